"""Questions that only the compiler can answer."""
