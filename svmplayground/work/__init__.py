"""Background jobs, without Qt. Only immutable values cross between threads."""
