"""The controls around the canvas. Panels talk to the store, never to each other."""
