"""Reads C++ headers into the model, by asking libclang."""

from generator._parse.headers import Headers

__all__ = ["Headers"]
