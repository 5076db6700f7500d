"""Reads C++ headers into the model, by asking libclang."""

from generator._parse.headers import Headers
from generator._parse.limits import MAX_INSTANCES, MAX_TEMPLATE_DEPTH

__all__ = ["MAX_INSTANCES", "MAX_TEMPLATE_DEPTH", "Headers"]
