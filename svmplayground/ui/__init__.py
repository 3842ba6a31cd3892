"""The window. The only package that imports Qt; it must open without waiting for numba."""
