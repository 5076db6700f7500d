"""Types whose bytes are all that they are, as the elements of an array."""

from __future__ import annotations

from dataclasses import dataclass

from generator._model.types import ScalarKind, ScalarType

_FLOATING = {"float": "float32", "double": "float64", "long double": "longdouble"}
COMPLEX = {"float": "complex64", "double": "complex128", "long double": "clongdouble"}


@dataclass(frozen=True)
class Cell:
    """`dtype` is NumPy's name for a number, or `char` for text in a struct. `extents` are those of nested arrays."""

    dtype: str | PlainStruct
    extents: tuple[int, ...] = ()


@dataclass(frozen=True)
class PlainField:
    name: str
    offset: int
    cell: Cell


@dataclass(frozen=True)
class PlainStruct:
    """A trivially copyable class of public, assignable cells. `fields` has those of its bases too, by offset."""

    size: int
    alignment: int
    fields: tuple[PlainField, ...]


def repeated(cell: Cell | None, length: int) -> Cell | None:
    return Cell(cell.dtype, (length, *cell.extents)) if cell and length else None


def number_cell(type: ScalarType) -> Cell | None:
    if type.kind is ScalarKind.BOOL:
        return Cell("bool")
    if type.kind is ScalarKind.FLOATING:
        return Cell(_FLOATING[type.spelling]) if type.spelling in _FLOATING else None
    # Whether plain char is signed differs by platform, and its pointer is a BytePointer on all.
    is_signed = type.signed or type.spelling == "char"
    return Cell(f"{'' if is_signed else 'u'}int{8 * type.size}") if type.size <= 8 else None
