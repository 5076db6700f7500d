"""A generated package at run time: its shim, its tables, and the parts that load on first use."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from importlib import import_module
from types import FunctionType
from typing import Any

from cxxmirror._abi import INDEX, TYPES
from cxxmirror._call.function import Function
from cxxmirror._call.overload import Overload
from cxxmirror._call.wire import Converters
from cxxmirror._classes.bound_class import BoundClass
from cxxmirror._classes.errors import Translator
from cxxmirror._classes.members import StaticProperty
from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._package.folder import Folder
from cxxmirror._package.hint_scope import HintScope
from cxxmirror._package.loader import load_shim

if IS_NATIVE:
    from cxxmirror._package import accelerated
else:
    from cxxmirror._package import fast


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
        self.shim.attach(accelerated.raiser(Translator(self)) if IS_NATIVE else Translator(self))
        self.converters = Converters(self)
        self.hint_scope = HintScope(self)
        self._found: dict[str, Any] = {}

    def read(self, name: str) -> Any:
        return json.loads(self._files.read(name))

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

    @cached_property
    def new_scratch(self) -> Callable[[], int]:
        thunk = self.shim.thunk("cxxmirror_new_scratch")
        return lambda: int(thunk(b""))

    def module_of(self, key: str) -> tuple[str, str]:
        """The module that a definition appears in, and its qualified name there."""
        namespace = key.rpartition(".")[0]
        while namespace not in self.index["namespaces"]:
            namespace = namespace.rpartition(".")[0]
        return f"{self.package}.{namespace}".rstrip("."), key.removeprefix(f"{namespace}." if namespace else "")


class Nested:
    """A class or an enum inside a class, or one of that enum's values. It loads when it is first asked for."""

    def __init__(self, library: Library, key: str, member: str | None) -> None:
        self._library = library
        self._key = key
        self._member = member

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        found = self._library.find(self._key)
        return found if self._member is None else found[self._member]


class Calls:
    """The calls of one part, as attributes. Each is prepared from the part's table when it is first made."""

    def __init__(self, part: Part) -> None:
        self.__part = part

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in self.__part.table["calls"]:
            raise AttributeError(name)
        entry = self.__part.backend.call(name)
        setattr(self, name, entry)
        return entry


class Part:
    """One generated module of wrappers, with its table."""

    def __init__(self, module: str) -> None:
        package, _, name = module.rpartition(".")
        self.library: Library = sys.modules[package]._library
        self.table: dict[str, Any] = self.library.read(f"{name}.json")
        if self.table["fingerprint"] != self.library.index["fingerprint"]:
            raise ImportError(f"{package} was rebuilt after this process imported it")
        self.calls: Any = Calls(self)
        prepare = cache(self.function)
        self.backend = accelerated.Accelerated(prepare) if IS_NATIVE else fast.ShortCuts(prepare)

    def runs(self, name: str, *, retry: bool = False, gives: str = "") -> Callable[[Any], Any]:
        return lambda function: function

    def layout(self, key: str) -> BoundClass:
        return BoundClass(self.table["classes"][key], self.library, key)

    def nested(self, key: str, member: str | None = None) -> Any:
        return Nested(self.library, key, member)

    def find(self, key: str) -> Any:
        return self.library.find(key)

    def function(self, name: str) -> Callable[..., Any]:
        call = self.table["calls"][name]
        if call["role"] == "constructor":
            return self.library.bound(call["name"]).constructor
        return Function(call["name"], call["role"], [Overload(each, self.library) for each in call["overloads"]])

    def finish(self, names: dict[str, Any]) -> None:
        """Give each definition the name and the module under which users see it, and hand it to the back end."""
        names["__builtins__"] = self.library.hint_scope
        for key, identifier in self.table["definitions"].items():
            definition = names[identifier]
            if not isinstance(definition, StaticProperty):
                definition.__module__, definition.__qualname__ = self.library.module_of(key)
                definition.__name__ = key.rpartition(".")[2]
            if isinstance(definition, type) and definition.__qualname__ != identifier:
                for member in vars(definition).values():
                    function = member.__func__ if isinstance(member, staticmethod) else member
                    if isinstance(function, FunctionType) and function.__qualname__.startswith(f"{identifier}."):
                        function.__qualname__ = f"{definition.__qualname__}.{function.__name__}"
            names[identifier] = self.backend.adopt(definition)
