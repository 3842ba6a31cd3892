"""The distribution of y·f(x)."""
