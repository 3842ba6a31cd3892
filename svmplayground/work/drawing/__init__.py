"""From a fit and a view to a frame: shading and lines."""
