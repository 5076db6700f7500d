"""Filling the modules that stand for C++ namespaces."""

from __future__ import annotations

import sys

from cxxmirror._core.lazy import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    class Definitions(Protocol):
        package: str
        index: dict[str, Any]

        def find(self, key: str) -> Any: ...


def populate(library: Definitions, module_name: str) -> None:
    """Define a namespace's names: at once in a small package, and on first use in a large one.

    The index says what each name is: a definition, a value of an enum, a variable, a module or a helper's name.
    """
    module = sys.modules[module_name]
    entries: dict[str, list[str]] = library.index["namespaces"][module_name[len(library.package) + 1 :]]
    names = vars(module)

    def resolve(name: str) -> Any:
        kind, key, *member = entries[name]
        if kind == "module":
            return import_module(f"{library.package}.{key}".rstrip("."))
        if kind == "helper":
            return getattr(import_module(f"{library.package}.{key}"), name)
        return library.find(key)[member[0]] if member else library.find(key)

    def load(name: str) -> Any:
        if name not in entries:
            raise AttributeError(f"module {module_name!r} has no attribute {name!r}", name=name, obj=module)
        names[name] = resolve(name)
        return names[name]

    variables = {name: _Variable(library, entry[1]) for name, entry in entries.items() if entry[0] == "variable"}
    if variables:
        module.__class__ = type("Namespace", (type(sys),), variables)
    public = {name for name in (*names, *entries) if not name.startswith("_")}
    names["__all__"] = sorted(public - {"cxxmirror"})
    names["__dir__"] = lambda: sorted({*names, *entries} - {"__dir__", "__getattr__"})  # or `help` lists these
    names["__getattr__"] = load
    if not library.index["lazy"]:
        for name in entries.keys() - variables.keys():
            load(name)
        # Python looks up the attributes of a module more slowly while it has this hook.
        del names["__getattr__"]


class _Variable:
    def __init__(self, library: Definitions, key: str) -> None:
        self._library = library
        self._key = key

    def __set_name__(self, namespace: type, name: str) -> None:
        self._namespace = namespace
        self._name = name

    def _loaded(self) -> Any:
        """The variable's own descriptor, which takes this one's place."""
        variable = self._library.find(self._key)
        setattr(self._namespace, self._name, variable)
        return variable

    def __get__(self, module: object, owner: type | None = None) -> Any:
        return self._loaded().__get__(module, owner)

    def __set__(self, module: object, value: Any) -> None:
        self._loaded().__set__(module, value)
