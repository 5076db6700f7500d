"""Pointers to numbers and to pointers. They load on first use."""
