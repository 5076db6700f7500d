"""Calling a thunk from Python, and being called back."""
