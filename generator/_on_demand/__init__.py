"""Templates on demand: the worker that a running program starts, the cache that it fills, and `freeze`."""
