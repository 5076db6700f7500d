"""Imports cxxmirror: the installed one or, if there is none, the copy in this folder.

cxxmirror puts this file and that copy into each wheel of a binding.
"""

import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec


class _BundledRuntime:
    """With a finder, Python's import lock leaves the process one runtime even if two threads bring one each."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [os.path.dirname(__file__)]) if name == "cxxmirror" else None


_installed = find_spec("cxxmirror")
# With no origin it is only a folder of that name, such as a checkout in the working directory.
if _installed is None or _installed.origin is None:
    sys.meta_path.insert(0, _BundledRuntime)

runtime = import_module("cxxmirror")
