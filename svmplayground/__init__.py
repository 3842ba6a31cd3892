"""Train a support vector machine, look at it, and take it away."""

__version__ = "0.1.0"
