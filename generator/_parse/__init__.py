"""Reads C++ headers into the model, by asking libclang."""

from generator._parse.checking import Precompiled
from generator._parse.clang.libclang import RESOURCE_FOLDER
from generator._parse.headers import Headers
from generator._parse.refitting import Transcript, read, refitted

__all__ = ["RESOURCE_FOLDER", "Headers", "Precompiled", "Transcript", "read", "refitted"]
