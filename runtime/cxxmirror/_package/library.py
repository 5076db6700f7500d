"""A generated package at run time: its shim, its tables, and its definitions by key."""

from __future__ import annotations

import builtins
import sys

from cxxmirror._abi import INDEX, TYPES
from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.lazy import cached, import_module
from cxxmirror._package.folder import Folder
from cxxmirror._package.hint_scope import HintScope
from cxxmirror._package.loader import load_shim
from cxxmirror._package.parse_json import parse_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from cxxmirror._call.wire import Converters
    from cxxmirror._classes.bound_class import BoundClass
    from cxxmirror._classes.errors import Translator


if IS_NATIVE:
    from cxxmirror._native import Raiser
    from cxxmirror._package.accelerated import Wires


class Library:
    """A key is a definition's dotted name inside the package, or `parent:name` for one that is inherited."""

    def __init__(self, package: str) -> None:
        self.package = package
        self.folder: str = sys.modules[package].__path__[0]
        self._files = Folder(self.folder)
        self.index: dict[str, Any] = self.read(INDEX)
        self._children: list[Library] = []
        self.parents = {name: self._import_parent(name, build) for name, build in self.index["parents"].items()}
        self.shim = load_shim(self.folder, self.index)
        self._thrown: dict[str, Any] = {}
        if IS_NATIVE:
            self.shim.attach(Raiser(self._raise, self._thrown, vars(builtins)))
            self.native_wires = Wires(self)
        else:
            self.shim.attach(self._raise)
        self.hint_scope = HintScope(self)
        self._found: dict[str, Any] = {}

    def read(self, name: str) -> Any:
        return parse_json(self._files.read(name))

    def _import_parent(self, name: str, fingerprint: str) -> Library:
        """A parent beside this package comes first; then one that is already imported, under whatever name."""
        beside = f"{self.package.rpartition('.')[0]}.{name}".lstrip(".")
        loaded = (module for module in list(sys.modules) if module.rpartition(".")[2] == name)
        candidates = [module for module in loaded if hasattr(sys.modules[module], "_library")]
        parent: Library = import_module(beside if beside in candidates or not candidates else candidates[0])._library
        if parent.index["fingerprint"] != fingerprint:
            cause = f"{self.index['name']} was built on another version of {name}"
            raise ImportError(f"{cause}. Rebuild it with: {self.index['rebuild']}")
        parent._children.append(self)
        return parent

    def lineage(self) -> Iterator[Library]:
        yield self
        for parent in self.parents.values():
            yield from parent.lineage()

    def find(self, key: str) -> Any:
        """The class, enum, function or variable with this key."""
        if key not in self._found:
            parent, _, name = key.rpartition(":")
            if parent:
                self._found[key] = next(each for each in self.lineage() if each.index["name"] == parent).find(name)
            else:
                part, identifier = self.index["definitions"][key]
                self._found[key] = getattr(import_module(f"{self.package}.{part}"), identifier)
        return self._found[key]

    def bound(self, key: str) -> BoundClass:
        bound: BoundClass = self.find(key)._cxx
        return bound

    def helper(self, module: str, name: str) -> Any:
        return getattr(import_module(f"{self.package}.{module}"), name)

    def class_named(self, spelling: str) -> BoundClass | None:
        """A class by its C++ name. This reads a large table."""
        for library in self.lineage():
            if facts := library.read(TYPES).get(spelling):
                return getattr(library.find(facts["key"]), "_cxx", None)
        return None

    def derived(self, key: str) -> Iterator[tuple[Library, str, str]]:
        """The classes derived directly from a polymorphic one, each with its library and its downcast."""
        for derived, symbol in self.index["derived"].get(key, ()):
            yield self, derived, symbol
        for child in self._children:
            yield from child.derived(key if ":" in key else f"{self.index['name']}:{key}")

    @cached
    def converters(self) -> Converters:
        from cxxmirror._call.wire import Converters

        return Converters(self)

    @cached
    def _translator(self) -> Translator:
        from cxxmirror._classes.errors import Translator

        return Translator(self, self._thrown)

    def _raise(self, *exception: Any) -> None:
        self._translator(*exception)

    def module_of(self, key: str) -> tuple[str, str]:
        """The module that a definition appears in, and its qualified name there."""
        namespace = key.rpartition(".")[0]
        while namespace not in self.index["namespaces"]:
            namespace = namespace.rpartition(".")[0]
        return f"{self.package}.{namespace}".rstrip("."), key.removeprefix(f"{namespace}." if namespace else "")
