"""Filling the modules that stand for C++ namespaces."""

from __future__ import annotations

import sys

from cxxmirror._classes.absences import absence_error
from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.lazy import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    class Definitions(Protocol):
        package: str
        index: dict[str, Any]

        def find(self, key: str) -> Any: ...
        def absences(self, key: str) -> list[str]: ...


def populate(library: Definitions, module_name: str) -> None:
    """Define a namespace's names: at once in a small package, and on first use in a large one.

    The index says what each name is: a definition, a value of an enum, a variable, a module, a helper's name,
    a template, or an instance that is bound on first use.
    """
    module = sys.modules[module_name]
    key = module_name[len(library.package) + 1 :]
    entries: dict[str, list[str]] = library.index["namespaces"][key]
    names = vars(module)

    def resolve(name: str) -> Any:
        kind, key, *member = entries[name]
        if kind == "module":
            return import_module(f"{library.package}.{key}".rstrip("."))
        if kind == "template":
            return template_attribute(library, key, *member)
        if kind == "helper":
            return getattr(import_module(f"{library.package}.{key}"), name)
        return library.find(key)[member[0]] if member else library.find(key)

    def load(name: str) -> Any:
        if name not in entries or name in variables:
            scopes = [] if name.startswith("__") else [key] if key else ["", *library.index.get("absent", ())]
            if reasons := [
                each for one in dict.fromkeys(scopes) for each in library.absences(f"{one}.{name}".lstrip("."))
            ]:
                raise absence_error(f"module {module_name!r}", name, reasons)
            raise AttributeError(f"module {module_name!r} has no attribute {name!r}", name=name, obj=module)
        names[name] = resolve(name)
        return names[name]

    variables = {name: _Variable(library, entry[1]) for name, entry in entries.items() if entry[0] == "variable"}
    if variables:
        module.__class__ = type("Namespace", (type(sys),), variables | {"__delattr__": _delete})
    unlisted = set(library.index.get("unlisted", {}).get(key, ()))
    on_demand = {name for name, entry in entries.items() if entry[0] == "instance"}
    public = {name for name in (*names, *entries) if not name.startswith("_")}
    names["__all__"] = sorted(public - unlisted - on_demand - {"cxxmirror"})
    names["__dir__"] = lambda: sorted(
        {*names, *entries} - unlisted - {"__dir__", "__getattr__"}
    )  # or `help` lists these
    names["__getattr__"] = load
    if not library.index["lazy"]:
        for name in entries.keys() - variables.keys() - on_demand:
            load(name)
        # Python looks up the attributes of a module more slowly while it has this hook.
        if not on_demand and key not in library.index.get("absent", ()):
            del names["__getattr__"]


def template_attribute(library: Any, kind: str, name: str, doc: str, of: str = "") -> Any:
    from cxxmirror._templates.attributes import ClassTemplate, VariableTemplate

    if kind == "variable":
        return VariableTemplate(library, name, doc, of)
    template = ClassTemplate(library, name, doc, of)
    if not IS_NATIVE:
        return template
    from cxxmirror._native import Call, Template

    return Template(template.__getitem__, template, name, lambda _: Call("function", (), template.deduced, True))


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


class _Deleted:
    """A C++ variable cannot go, but `mock.patch.object` deletes one and restores it only if it is then missing."""

    def __init__(self, name: str, variable: Any) -> None:
        self._name = name
        self._variable = variable

    def __get__(self, module: object, owner: type | None = None) -> Any:
        raise AttributeError(self._name)

    def __set__(self, module: object, value: Any) -> None:
        setattr(type(module), self._name, self._variable)
        setattr(module, self._name, value)


def _delete(module: Any, name: str) -> None:
    if name in vars(type(module)):
        setattr(type(module), name, _Deleted(name, vars(type(module))[name]))
    else:
        type(sys).__delattr__(module, name)
