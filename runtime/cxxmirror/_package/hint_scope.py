"""Lets `typing.get_type_hints` resolve the names that a generated module imports only for a type checker."""

from __future__ import annotations

import builtins
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cxxmirror._package.library import Library


class HintScope(dict[str, Any]):
    """Stands as a module's `__builtins__`, the last place where a name is looked up. It loads what is asked for."""

    def __init__(self, library: Library) -> None:
        super().__init__(vars(builtins))
        self._library = library

    def __missing__(self, name: str) -> Any:
        library = self._library
        if name == "_t":
            return import_module("cxxmirror._binding.hints")
        for key, (part, identifier) in library.index["definitions"].items():
            if name == identifier:
                return library.find(key)
            if name == part:
                return import_module(f"{library.package}.{part}")
        if name.startswith("_") and name[1:] in sys.stdlib_module_names:
            return import_module(name[1:])
        return import_module({f"_{each.index['name']}": each.package for each in library.lineage()}[name])
