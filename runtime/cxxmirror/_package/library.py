"""A generated package at run time."""

from __future__ import annotations

import builtins
import sys

from cxxmirror._abi import INDEX, TYPES
from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.lazy import cached, import_module
from cxxmirror._package.definitions import Definitions
from cxxmirror._package.folder import Folder
from cxxmirror._package.loader import load_shim
from cxxmirror._package.parse_json import parse_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from cxxmirror._classes.errors import Translator
    from cxxmirror._package.instances import Instances


if IS_NATIVE:
    from cxxmirror._native import Raiser


LOADED = "_cxxmirror_"  # how the module around a package from `load` is named, before its build


class Library(Definitions):
    """`build` names its instances in the cache. A package from before there were any has none."""

    def __init__(self, package: str) -> None:
        self.home = self
        self.package = package
        self.folder: str = sys.modules[package].__path__[0]
        self.files = Folder(self.folder)
        self.index = self.read(INDEX)
        self.children: list[Library] = []
        self.throwing_units: list[Definitions] = []
        self.parents = {name: self._import_parent(name, build) for name, build in self.index["parents"].items()}
        shim, self.build = load_shim(self.folder, self.index)
        self.thrown: dict[str, Any] = {}
        self.raiser: Callable[..., None] = (
            Raiser(self._raise, self.thrown, vars(builtins)) if IS_NATIVE else self._raise
        )
        shim.attach(self.raiser)
        super().__init__(package, self.index, shim)

    def read(self, name: str) -> Any:
        return parse_json(self.files.read(name))

    def _import_parent(self, name: str, fingerprint: str) -> Library:
        """A parent beside this package comes first; then one that is already imported, under whatever name."""
        beside = f"{self.package.rpartition('.')[0]}.{name}".lstrip(".")
        loaded = (module for module in list(sys.modules) if module.rpartition(".")[2] == name)
        candidates = [module for module in loaded if hasattr(sys.modules[module], "_library")]
        is_beside = beside in candidates or not candidates or self.package.startswith(LOADED)
        parent: Library = import_module(beside if is_beside else candidates[0])._library
        if parent.index["fingerprint"] != fingerprint:
            cause = f"{self.index['name']} was built on another version of {name}"
            raise ImportError(f"{cause}. Rebuild it with: {self.index['rebuild']}")
        parent.children.append(self)
        return parent

    def lineage(self) -> Iterator[Library]:
        yield self
        for parent in self.parents.values():
            yield from parent.lineage()

    @cached
    def types(self) -> dict[str, Any]:
        """What is known of each class and enum, by its C++ name."""
        types: dict[str, Any] = self.read(TYPES)
        return types

    @cached
    def own_instances(self) -> Instances:
        from cxxmirror._package.instances import Instances

        return Instances(self)

    def derived(self, key: str) -> Iterator[tuple[Definitions, str, str]]:
        yield from super().derived(key)
        for child in self.children:
            yield from child.derived(key if ":" in key else f"{self.index['name']}:{key}")

    @cached
    def _translator(self) -> Translator:
        from cxxmirror._classes.errors import Translator

        return Translator(self, self.thrown)

    def _raise(self, *exception: Any) -> Any:
        """With a Python exception's three parts, the shim asks how to throw that."""
        if len(exception) == 3:
            pointer, text = import_module("cxxmirror._call.crossing").for_cpp(*exception[:2])
            what = text.encode(errors="replace")
            # The reply keeps the text alive until the shim has copied it, whatever other threads do.
            return pointer, import_module("cxxmirror._call.slots").address_of(what), what
        self._translator(*exception)
