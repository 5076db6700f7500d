"""How a type crosses between Python and C++, in the closed vocabulary of `cxxmirror._abi`."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import Any

from cxxmirror import _abi
from generator._model.cells import Cell, PlainStruct


class Kind(Enum):
    VOID = "void"
    RECEIVER = "receiver"
    NOTHING = "nothing"
    BOXED = "boxed"
    NULLPTR = "nullptr"
    BOOL = "bool"
    INT = "int"
    FLOAT = "float"
    CHAR = "char"
    ENUM = "enum"
    TEXT = "text"
    CSTRING = "cstring"
    BYTES = "bytes"
    LENT_TEXT = "lent text"
    OWNED_TEXT = "owned text"
    UNTYPED = "untyped"
    NUMBERS = "numbers"
    POINTERS = "pointers"
    CHANGED = "changed"
    OWNED_MEMORY = "owned memory"
    THIS = "this"
    REFERENCE = "reference"
    POINTER = "pointer"
    MOVED = "moved"
    VALUE = "value"
    OWNED = "owned"
    FREED = "freed"
    SHARED = "shared"
    NATIVE_SPAN = "native span"
    ARRAY = "array"
    NUMBER_ARRAY = "number array"
    HOLDER = "holder"
    CELLS = "cells"
    SEQUENCE = "sequence"
    PACKED = "packed"
    MAP = "map"
    TUPLE = "tuple"
    OPTIONAL = "optional"
    NULLABLE = "nullable"
    VARIANT = "variant"
    IN_PLACE = "in place"
    STREAM = "stream"
    EXCEPTION = "exception"
    FUNCTION = "function"
    FUNCTION_POINTER = "function pointer"
    NDARRAY = "ndarray"
    ADAPTED = "adapted"
    CODEC = "codec"


_NAMES = {Kind(kind): names.split() for kind, (_, names) in _abi.WIRES.items()}


def listed_dtype(dtype: str | PlainStruct) -> Any:
    """An `_abi.Dtype`."""
    if isinstance(dtype, str):
        return dtype
    fields = [[each.name, each.offset, *listed_cell(each.cell)] for each in dtype.fields]
    return {"size": dtype.size, "alignment": dtype.alignment, "fields": fields}


def listed_cell(cell: Cell) -> list[Any]:
    return [listed_dtype(cell.dtype), list(cell.extents)]


@dataclass(frozen=True, kw_only=True)
class Bulk:
    """The arrays that a wire takes beside its own values. `_abi.BulkTable` explains the fields."""

    dtype: str | PlainStruct
    shape: tuple[int | None, ...]
    rank: int
    writes: bool = False
    any_sign: bool = False
    least: int = 0

    def listed(self) -> dict[str, Any]:
        table = vars(self) | {"dtype": listed_dtype(self.dtype), "shape": list(self.shape)}
        return {name: value for name, value in table.items() if value}


@dataclass(frozen=True, init=False)
class Wire:
    """Its arguments are those that `_abi.WIRES` names for its kind."""

    kind: Kind
    arguments: tuple[WireArgument, ...]
    bulk: Bulk | None

    def __init__(self, kind: Kind, *arguments: WireArgument, bulk: Bulk | None = None) -> None:
        names = _NAMES[kind]
        too_many = len(arguments) > len(names) and not (names and names[-1].endswith("*"))
        if too_many or len(arguments) < sum(name.isidentifier() for name in names):
            raise TypeError(f"the wire '{kind.value}' takes ({', '.join(names)}), not {arguments}")
        object.__setattr__(self, "kind", kind)
        object.__setattr__(self, "arguments", arguments)
        object.__setattr__(self, "bulk", bulk)

    def get(self, name: str) -> WireArgument:
        """An argument by its name. An optional one that is absent is None."""
        position = self._position(name)
        return self.arguments[position] if position < len(self.arguments) else None

    def having(self, name: str, value: WireArgument) -> Wire:
        position = self._position(name)
        return Wire(self.kind, *self.arguments[:position], value, *self.arguments[position + 1 :], bulk=self.bulk)

    def taking(self, bulk: Bulk) -> Wire:
        return Wire(self.kind, *self.arguments, bulk=bulk)

    def _position(self, name: str) -> int:
        return [each.rstrip("?") for each in _NAMES[self.kind]].index(name)

    @property
    def parts(self) -> tuple[Wire, ...]:
        """The wires that it is made of."""
        return tuple(each for each in self.arguments if isinstance(each, Wire))

    @property
    def converted(self) -> Wire:
        """The wire of a value that is not already in C++."""
        return self.parts[0] if self.kind is Kind.IN_PLACE else self

    @property
    def returns(self) -> str:
        """How the result of a thunk is read: a key of `_abi.RETURNS`."""
        return _abi.returns_of(self.listed())

    def listed(self) -> list[Any]:
        """As a table has it."""
        arguments = (*self.arguments, *filter(None, [self.bulk]))
        return [self.kind.value, *(each.listed() if isinstance(each, Wire | Bulk) else each for each in arguments)]


WireArgument = Wire | str | int | bool | None
