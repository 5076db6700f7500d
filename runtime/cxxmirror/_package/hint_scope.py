"""Lets `typing.get_type_hints` resolve the names that a generated module imports only for a type checker."""

from __future__ import annotations

import builtins
import sys

from cxxmirror._core.lazy import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Protocol

    from cxxmirror._package.namespace import Definitions

    class Heir(Definitions, Protocol):
        def lineage(self) -> Iterator[Definitions]: ...


class HintScope(dict[str, object]):
    """Stands as a module's `__builtins__`, the last place where a name is looked up. It loads what is asked for."""

    def __init__(self, library: Heir) -> None:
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
        if name.lstrip("_") in ("np", "NDArray"):
            return import_module("numpy.typing").NDArray if name.endswith("NDArray") else import_module("numpy")
        if name in library.index.get("helpers", ()):
            return import_module(f"{library.package}.{name}")
        if name.startswith("_") and name[1:] in sys.stdlib_module_names:
            return import_module(name[1:])
        return import_module({f"_{each.index['name']}": each.package for each in library.lineage()}[name])
