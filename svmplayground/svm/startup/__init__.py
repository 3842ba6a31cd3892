"""Makes the compiled loops ready, from the cache or by compiling."""
