"""Handing a package's tables to the accelerator. Each call is handed over when it is first made."""

from __future__ import annotations

import sys

from cxxmirror import _native
from cxxmirror._abi import DTYPES
from cxxmirror._core.lazy import import_module
from cxxmirror._pointer.pointer import Pointer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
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
    """The calls and the classes of one part."""

    def __init__(self, table: PartTable, library: Resolver, wires: Wires) -> None:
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
            self._calls[name] = _native.Call(call["role"], tuple(map(self._overload, call["overloads"])))
        return self._calls[name]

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

        def constructors(tables: Iterable[OverloadTable], subclassed: bool = False) -> _native.Call:
            return _native.Call("function", tuple(self._overload(each, bound.native, subclassed) for each in tables))

        table, shim = bound.table, self._wires.shim
        call: Any = self._table["calls"][table["constructor"]] if "constructor" in table else {}
        plain, subclass = call.get("overloads", ()), table.get("subclass")
        return (
            constructors(plain),
            constructors(each for each in plain if "implicit" in each),
            _names(table.get("fields", ())),
            table.get("javacpp"),
            subclass
            and (
                constructors(call.get("subclass_overloads", ()), subclassed=True),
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
