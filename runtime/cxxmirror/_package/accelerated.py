"""Handing a package's tables to the accelerator. Each call is handed over when it is first made."""

from __future__ import annotations

import sys

from cxxmirror import _native
from cxxmirror._abi import DTYPES
from cxxmirror._core.lazy import import_module
from cxxmirror._pointer.pointer import Pointer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from cxxmirror._abi import OverloadTable, PartTable
    from cxxmirror._call.protocols import Resolver
    from cxxmirror._call.twin import Twin
    from cxxmirror._classes.bound_class import BoundClass
    from cxxmirror._codecs import Codec

    Spec = list[Any]


class Wires:
    """The wires of one package. A wire calls the other methods, with its own spec, for what it needs on first use."""

    def __init__(self, library: Resolver) -> None:
        self._library = library
        self._made: dict[str, _native.Wire] = {}
        self.shim = library.shim

    def make(self, spec: Spec) -> _native.Wire:
        name = repr(spec)
        if name not in self._made:
            inner = tuple(self.make(each) for each in spec if isinstance(each, list))
            self._made.setdefault(name, _native.Wire(self, spec, inner))
        return self._made[name]

    def native_class(self, spec: Spec) -> _native.Class:
        native: _native.Class = self._library.bound(spec[1]).native
        return native

    def may_take(self, spec: Spec, value: object) -> bool:
        return self._library.may_take(spec[1], value)

    def python_class(self, spec: Spec) -> Any:
        if spec[0] == "enum":
            return self._library.find(spec[1])
        if spec[0] in ("untyped", "holder"):
            return Pointer
        scalars = import_module("cxxmirror._arrays.scalars")
        if spec[0] == "pointers":
            return scalars.PointerPointer
        _, _, code, _, is_reference, *_ = spec
        return (scalars.REFERENCE_TYPES if is_reference else scalars.POINTER_TYPES)[code]

    def dtype(self, name: str) -> tuple[str, int]:
        return DTYPES[name]

    def codec(self, spec: Spec) -> Codec:
        from cxxmirror._codecs import load_codec

        return load_codec(*spec[1:])

    def array_facts(self, spec: Spec) -> tuple[Any, ...]:
        from cxxmirror._arrays.demands import Demand

        return Demand.of_wire(spec[1], *spec[3:7]).for_accelerator()

    def adapter_class(self, spec: Spec) -> Any:
        return self._library.helper(*spec[1:3])

    def twin(self, spec: Spec) -> Twin:
        from cxxmirror._call.twin import Twin

        return Twin(self._library.converters.make(spec))


class Descriptions:
    """The calls and the classes of one part. `resolver` gives what an open call asks about arguments."""

    def __init__(
        self, table: PartTable, library: Resolver, wires: Wires, resolver: Callable[[str, str], Callable[..., Any]]
    ) -> None:
        self._resolver = resolver
        self._table = table
        self._library = library
        self._wires = wires
        self._calls: dict[str, _native.Call] = {}

    def _wire(self, name: str) -> _native.Wire:
        return self._wires.make(self._table["wires"][name])

    def _overload(
        self, table: OverloadTable, constructs: _native.Class | None = None, subclassed: bool = False
    ) -> _native.Overload:
        parameters = table.get("parameters", ())
        return _native.Overload(
            table,
            self._wires.shim,
            self._wire(table["this"]) if "this" in table else None,
            tuple(self._wire(each["wire"]) for each in parameters),
            tuple(self._overload(each["default"]) if "default" in each else None for each in parameters),
            self._wire(table["result"]),
            constructs,
            subclassed,
        )

    def call(self, name: str) -> _native.Call | _native.Class:
        """A constructor's call is its class."""
        call = self._table["calls"][name]
        if call["role"] == "constructor":
            return self._wires.native_class(["value", call["name"]])
        if name not in self._calls:
            overloads = tuple(map(self._overload, call["overloads"]))
            self._calls[name] = _native.Call(call["role"], overloads, *self._opening(name, "overloads"))
        return self._calls[name]

    def _opening(self, name: str, key: str) -> tuple[Any, ...]:
        """An overload must not take a call from a template by a conversion that some other call has taught it."""
        call: Any = self._table["calls"].get(name, {})
        if (template := call.get("template")) is None:
            return ()
        is_rival = template.get("converts") and template["kind"] not in ("", "item", "constructor")
        return self._resolver(name, key), template.get("first") or is_rival

    def instance(self, name: str, subclassed: bool) -> _native.Call | _native.Class:
        """The call of one instance of a function template. A constructor's fills in the object that it is given."""
        call: Any = self._table["calls"][name]
        if call["role"] != "constructor":
            return self.call(name)
        native, tables = (
            self._library.bound(call["name"]).native,
            call["subclass_overloads" if subclassed else "overloads"],
        )
        key = f"{name} {subclassed}"
        if key not in self._calls:
            self._calls[key] = _native.Call(
                "function", tuple(self._overload(each, native, subclassed) for each in tables)
            )
        return self._calls[key]

    def bound_class(self, bound: BoundClass) -> _native.Class:
        table, shim = bound.table, self._wires.shim
        return _native.Class(
            bound=bound,
            python=bound.python,
            describe=self._constructors,
            destroy=bound.destroy,
            release=shim.release,
            share=shim.address(table.get("share", "cxxmirror_share")),
            size=bound.size,
            view=bound.view,
            polymorphic=bound.polymorphic,
            trivially_copyable=bound.trivially_copyable,
            accepts="accepts" in table,
            always_shared="share" in table,
            pool=bound.is_pool,
            footprint=bound.footprint,
            copies_to_move="copies to move" in table,
        )

    def _constructors(self, bound: BoundClass) -> tuple[Any, ...]:
        """What `describe_constructors` in construct.c reads."""

        def constructors(tables: Iterable[OverloadTable], key: str = "") -> _native.Call:
            overloads = tuple(self._overload(each, bound.native, key == "subclass_overloads") for each in tables)
            return _native.Call(
                "function", overloads, *(self._opening(table.get("constructor", ""), key) if key else ())
            )

        table, shim = bound.table, self._wires.shim
        call: Any = self._table["calls"][table["constructor"]] if "constructor" in table else {}
        plain, subclass = call.get("overloads", ()), table.get("subclass")
        return (
            constructors(plain, "overloads"),
            constructors(each for each in plain if "implicit" in each),
            _names(table.get("fields", ())),
            table.get("javacpp"),
            subclass
            and (
                constructors(call.get("subclass_overloads", ()), "subclass_overloads"),
                self._virtuals(subclass["methods"]),
                _names(subclass["sealed"]),
                bound.destroy_subclass,
                shim.address(subclass["attach"]),
                *(shim.address(each) if shim.has_bonds else 0 for each in ("cxxmirror_bond", "cxxmirror_use_count")),
            ),
        )

    def _virtuals(self, methods: list[list[Any]]) -> tuple[Any, ...]:
        specs = self._table["wires"]
        virtuals = {
            index: (_names(names), pure, self._wires.make(["function", "", *(specs[each] for each in wires)]))
            for index, names, pure, *wires in methods
        }
        return tuple(map(virtuals.get, range(max(virtuals, default=-1) + 1)))


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(sys.intern, names))
