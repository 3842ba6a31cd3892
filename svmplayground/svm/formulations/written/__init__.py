"""Each formulation's words and LaTeX, in symbols and with a small problem's own numbers."""
