"""Reads C++ headers into the model, by asking libclang."""

from generator._parse.clang.libclang import RESOURCE_FOLDER
from generator._parse.headers import Headers

__all__ = ["RESOURCE_FOLDER", "Headers"]
