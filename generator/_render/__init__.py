"""The render stage: lays the plan out as the shim, the wrappers, their stubs and their tables."""
