"""One generated module of wrappers, with its table."""

from __future__ import annotations

import sys

from cxxmirror._classes.absences import explanation
from cxxmirror._classes.bound_class import BoundClass
from cxxmirror._classes.members import StaticProperty
from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.lazy import lazy_attributes
from cxxmirror._package.namespace import template_attribute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from cxxmirror._abi import PartTable
    from cxxmirror._call.function import Function
    from cxxmirror._call.overload import Overload
    from cxxmirror._package.definitions import Definitions
    from cxxmirror._templates.deduction import Deduction


if IS_NATIVE:
    from cxxmirror._native import Call, Entry, Template
    from cxxmirror._package.accelerated import Descriptions


class Nested:
    """A class or an enum inside a class, or one of that enum's values. It loads when it is first asked for."""

    def __init__(self, library: Definitions, key: str, member: str | None) -> None:
        self._library = library
        self._key = key
        self._member = member

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        found = self._library.find(self._key)
        return found if self._member is None else found[self._member]


class Part:
    """`calls`, `wires` and `shim` are what generated code knows as `_call`, `_wire` and `_shim`.

    `functions` are the calls as Python runs them. On the ctypes back end, `calls` is the same.
    """

    def __init__(self, module: str) -> None:
        package, _, name = module.rpartition(".")
        self.library: Definitions = sys.modules[package]._library
        self.table: PartTable = self.library.read(f"{name}.json")
        if self.table["fingerprint"] != self.library.index["fingerprint"]:
            raise ImportError(f"{package} was rebuilt after this process imported it")
        names = vars(sys.modules[module])
        self._find_body: Callable[[Any], Any] = lambda overload: names.get(overload.get("body", ""))
        if self.library.index["abi"] == 1:
            from cxxmirror._package.abi1 import Upgrade

            upgrade = Upgrade(self)
            self.table, self._find_body = upgrade.table(self.table), upgrade.body
        self.shim = self.library.shim
        self.wires = lazy_attributes(lambda name: self.library.converters.make(self.table["wires"][name]))
        self.functions = lazy_attributes(self._function)
        self.calls = lazy_attributes(self._entry) if IS_NATIVE else self.functions
        if IS_NATIVE:
            self.descriptions = Descriptions(self.table, self.library, self.library.native_wires, self._resolver)

    def runs(
        self, call: str, *, retry: bool = False, gives: str = "", subscripted: bool = False
    ) -> Callable[[Any], Any]:
        """Declares that a function equals the call whenever its arguments fit, so the accelerator may run that.

        With `retry`, the function also takes over when the call fails before C++ runs.
        It `gives` its receiver for `self`, and the opposite of the call's result for `not`.
        One that is `subscripted` also takes template arguments in brackets.
        """
        if subscripted:
            return lambda function: self._subscripted(function, call)
        return lambda function: Entry(function, call, self.descriptions.call, retry, gives) if IS_NATIVE else function

    def _subscripted(self, function: Any, call: str) -> Any:
        named: dict[str, Any] = {}

        def name_instance(given: object) -> Any:
            deduction = self._deduction(call).named(given)
            key = repr((deduction.package, deduction.table["brackets"]))
            return named.get(key) or named.setdefault(key, self._named(function, call, deduction))

        if IS_NATIVE:
            return Template(name_instance, function, call, self.descriptions.call)
        from cxxmirror._templates.attributes import FunctionTemplate

        return FunctionTemplate(function, name_instance)

    def _named(self, template: Any, call: str, deduction: Deduction) -> Any:
        """With brackets, only templates take part."""
        table = self.table["calls"][call]
        made: list[Function] = []

        def instance(*args: Any, **kwargs: Any) -> Any:
            from cxxmirror._templates.open_function import OpenFunction

            if not made:
                made.append(OpenFunction(table["name"], table["role"], (), deduction, self.library))
            return made[0](*args, **kwargs)

        for name in ("__name__", "__qualname__", "__module__", "__doc__"):
            setattr(instance, name, getattr(template, name))
        if not IS_NATIVE:
            return instance
        return Entry(instance, call, lambda _: Call(table["role"], (), deduction.for_accelerator, True))

    def template(self, kind: str, name: str, doc: str, of: str) -> Any:
        """A member template of classes or of variables."""
        return staticmethod(template_attribute(self.library, kind, name, doc, of))

    def iterates(self, *steps: str) -> Callable[[Any], Any]:
        """Declares that `__iter__` is just `iterate` with these calls or, if there are two, `iterate_by_index`."""

        def describe(name: str) -> tuple[Any, ...]:
            return tuple(getattr(self.calls, step) for step in steps)

        return lambda function: Entry(function, "__iter__", describe) if IS_NATIVE else function

    def searching(self, call: str) -> type:
        """A base that answers `in` with this call. It stands in for Python's own loop, and is no member from C++."""

        def __contains__(sequence: Any, value: object) -> bool:
            from cxxmirror._classes.dunders import holds

            return holds(sequence, value, getattr(self.calls, call))

        members = {"__slots__": (), "_cxx_searches": True, "__contains__": self.runs(call, retry=True)(__contains__)}
        return type("Searched", (), members)

    def exporting(self, key: str) -> type:
        """A base that exports a class's elements. Each class has its own, so that it can come first among any bases."""
        from cxxmirror._classes.exporter import Exporter

        call, *cell = self.table["classes"][key]["export"]

        def _cxx_memory(container: Any) -> Any:
            return getattr(self.functions, call)(container)

        members = {"__slots__": (), "_cxx_cell": cell, "_cxx_memory": self.runs(call)(_cxx_memory)}
        return type("Exporting", (Exporter,), members)

    def _entry(self, name: str) -> Callable[..., Any]:
        def reference(*args: Any, **kwargs: Any) -> Any:
            return getattr(self.functions, name)(*args, **kwargs)

        return Entry(reference, name, self.descriptions.call)

    def layout(self, key: str) -> BoundClass:
        return BoundClass(self.table["classes"][key], self, key)

    def nested(self, key: str, member: str | None = None) -> Any:
        return Nested(self.library, key, member)

    def find(self, key: str) -> Any:
        return self.library.find(key)

    def overloads(self, call: str, key: Any = "overloads") -> list[Overload]:
        from cxxmirror._call.overload import Overload

        tables: Any = self.table["calls"][call].get(key, ())
        return [Overload(each, self.wires, self._find_body(each)) for each in tables]

    def _function(self, name: str) -> Callable[..., Any]:
        call = self.table["calls"][name]
        if call["role"] == "constructor":
            return self.library.bound(call["name"]).constructor
        return self.function(call["name"], name, "overloads")

    def function(self, shown: str, call: str, key: str) -> Function:
        """The overloads that a call has under this key."""
        from cxxmirror._call.function import Function

        table = self.table["calls"][call]
        role = "function" if table["role"] == "constructor" else table["role"]
        if "template" in table:
            from cxxmirror._templates.open_function import OpenFunction

            function: Function = OpenFunction(
                shown, role, self.overloads(call, key), self._deduction(call, key), self.library
            )
        else:
            function = Function(shown, role, self.overloads(call, key))
        name = table["name"] + ".__init__" * (table["role"] == "constructor")
        function.left_out = lambda: explanation("\nThe build left out", self.library.absences(name))
        return function

    def _deduction(self, call: str, key: str = "overloads") -> Deduction:
        from cxxmirror._templates.deduction import Deduction

        table = self.table["calls"][call]
        template = {**table["template"], **({} if key == "overloads" else {"kind": "subclass constructor"})}
        return Deduction(self.library, template, table["role"] in ("method", "operator"))

    def _resolver(self, call: str, key: str) -> Callable[..., Any]:
        """A function that is only a template gets by without the modules that rank overloads in Python."""
        table: Any = self.table["calls"][call]
        if table["role"] in ("function", "constructor") and not table.get(key):
            return self._deduction(call, key).for_accelerator
        made = lazy_attributes(lambda _: self.function(table["name"], call, key))
        return lambda *args, **kwargs: made.function.for_accelerator(*args, **kwargs)

    def conversion(self, spelling: str) -> Any:
        from cxxmirror._templates.conversion import Conversion

        return Conversion(self.library, spelling)

    def _finish_enum(self, enum: Any, key: str) -> None:
        from cxxmirror._call.enums import add_operator

        def finder(holder: str) -> Callable[[], Any]:
            return lambda: getattr(
                self.library.part(self.library.index["definitions"][holder][0]).functions, holder.lstrip("_")
            )

        enum._cxx_type = (self.library, self.table["enums"][key])
        if key in self.table.get("masks", ()):
            enum._cxx_mask = self.table["masks"][key]
        for name, holder in self.table.get("operators", {}).get(key, {}).items():
            add_operator(enum, name, finder(holder))

    def finish(self, names: dict[str, Any]) -> None:
        """Give each definition the name and the module under which users see it."""
        names["__builtins__"] = self.library.hint_scope
        if sys.version_info >= (3, 14) and names["__name__"].rpartition(".")[2].startswith("_api_"):
            from cxxmirror._package.bare_hints import resolve_on_demand

            resolve_on_demand([names[each] for each in self.table["definitions"].values()], names)
        for key, identifier in self.table["definitions"].items():
            definition = names[identifier]
            if not isinstance(definition, StaticProperty):
                definition.__module__, definition.__qualname__ = self.library.module_of(key)
                definition.__name__ = key.rpartition(".")[2]
            if key in self.table.get("enums", ()):
                self._finish_enum(definition, key)
            if isinstance(definition, type) and definition.__qualname__ != identifier:
                _rename_methods(definition, identifier)


def _rename_methods(cls: type, identifier: str) -> None:
    for member in vars(cls).values():
        function = member.__func__ if isinstance(member, staticmethod) else member
        if hasattr(function, "__code__") and function.__qualname__.startswith(f"{identifier}."):
            function.__qualname__ = f"{cls.__qualname__}.{function.__name__}"
