"""The compiled loops as WebAssembly, for the playground in a web page."""
