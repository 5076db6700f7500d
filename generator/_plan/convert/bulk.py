"""Parameters that also take an array, and the types that can be its elements."""

from __future__ import annotations

from dataclasses import replace

from cxxmirror._abi import DUCK, LATE, PROMOTED
from generator._model.cells import COMPLEX, Cell, number_cell, repeated
from generator._model.types import ArrayType, EnumType, RecordType, ScalarKind, ScalarType, Type
from generator._plan.context.context import Context
from generator._plan.convert.base import Conversion, Trait, argument
from generator._plan.ir.wires import Bulk, Kind, Wire
from generator._plan.names.spelling import qualified, simple

# What an array gets for each dimension when it is taken as any other sequence is.
_AS_SEQUENCE = DUCK + 2
# Ahead of that by enough for a pointer, a mutable span and a copy to rank in between.
_EXACT_DTYPE = _AS_SEQUENCE - 6


def cell_of(type: Type, context: Context) -> Cell | None:
    """None unless an array can stand for values of this type."""
    if type.spelling in context.adapter_names:
        return None
    match type:
        case ScalarType():
            return None if type.kind is ScalarKind.CHARACTER and type.size > 1 else number_cell(type)
        case EnumType():
            return number_cell(type.underlying)
        case ArrayType():
            return repeated(cell_of(type.element, context), type.length or 0)
        case RecordType(template="std::array"):
            return repeated(cell_of(argument(type, 0), context), int(str(type.arguments[1]).rstrip("LU")))
        case RecordType(template="std::complex"):
            part = argument(type, 0).spelling
            return Cell(COMPLEX[part]) if part in COMPLEX else None
    record, facts = context.model.records.get(type.spelling), context.catalog.types.get(type.spelling)
    plain = record and record.traits and record.traits.plain
    is_object = isinstance(type, RecordType) and not context.catalog.shape(type)
    return Cell(plain) if plain and is_object and facts and facts.complete and facts.copyable else None


def _innermost(type: Type) -> Type:
    if isinstance(type, ArrayType):
        return _innermost(type.element)
    return _innermost(argument(type, 0)) if isinstance(type, RecordType) and type.template == "std::array" else type


def _described(
    item: Type, length: int | None, context: Context, *, writes: bool, counted: bool, flattens: bool = False
) -> Bulk | None:
    """An array of `length` items. One that it `flattens` may have any dimensions."""
    cell, number = cell_of(item, context), _innermost(item)
    # A number is no enumerator.
    if cell is None or (isinstance(number, EnumType) and number.spelling in context.catalog.types):
        return None
    # Where a sequence is taken already, only the dtype is new. No other overload reads the fields of an array.
    is_expected = (counted and not writes) or not isinstance(cell.dtype, str)
    rank = _EXACT_DTYPE + _AS_SEQUENCE * len(cell.extents) if is_expected else LATE
    return Bulk(
        dtype=cell.dtype,
        shape=() if flattens and length is None and not cell.extents else (length, *cell.extents),
        rank=rank + (not writes) + counted,
        writes=writes,
        any_sign=number.spelling in ("char", "std::byte"),
    )


def _hint(bulk: Bulk) -> str:
    return "_t.AnyWritableArray" if bulk.writes else "_t.AnyArray"


def _taking(conversion: Conversion, bulk: Bulk, cpp: str | None = None) -> Conversion:
    hints = [each for each in conversion.hint.removesuffix(" | None").split(" | ") if each != "_t.Buffer"]
    hint = " | ".join([*hints, _hint(bulk), *(["None"] if conversion.hint.endswith(" | None") else [])])
    return replace(conversion, cpp=cpp or conversion.cpp, wire=conversion.wire.taking(bulk), hint=hint)


def container(conversion: Conversion, type: RecordType, item: Type, length: int | None, context: Context) -> Conversion:
    """The thunk copies the elements."""
    bulk = _described(item, length, context, writes=False, counted=True)
    is_set = conversion.wire.get("shape") == "set"
    if bulk is None or (length is not None and (type.template != "std::array" or not length)):
        return conversion
    bulk = replace(bulk, rank=bulk.rank + PROMOTED * is_set)
    if conversion.wire.kind is Kind.PACKED:
        return _taking(conversion, bulk)
    copying = f"CopiedArray<{type.spelling}, {item.spelling}" if length is None else f"WholeArray<{type.spelling}"
    return _taking(conversion, bulk, f"cxm::{copying}, {conversion.cpp}>")


def span(conversion: Conversion, type: RecordType, item: Type, length: int | None, context: Context) -> Conversion:
    kind = conversion.wire.kind
    bulk = _described(item, length, context, writes=not item.const, counted=True, flattens=kind is Kind.PACKED)
    if bulk is None:
        return conversion
    viewing = f"cxm::ViewedArray<{type.spelling}, {simple(item.spelling)}, {conversion.cpp}>"
    return _taking(conversion, bulk, viewing if kind is Kind.SEQUENCE else None)


def mutable_span(type: RecordType, item: Type, length: int | None, context: Context) -> Conversion | None:
    """One of elements that have no class, so that it takes nothing but an array."""
    bulk = _described(item, length, context, writes=True, counted=True)
    if bulk is None:
        return None
    return Conversion(
        cpp=f"cxm::PackedSpan<{type.spelling}, {item.spelling}, void>",
        wire=Wire(Kind.CELLS, True).taking(bulk),
        hint=_hint(bulk),
        traits=Trait.BUILT | Trait.POINTS,
    )


def pointer(conversion: Conversion, target: Type, least: int, context: Context) -> Conversion:
    """`conversion` takes a pointer to numbers, to an object, or to one converted value."""
    bulk = _described(target, None, context, writes=not target.const, counted=False, flattens=True)
    if bulk is None:
        return conversion
    ways = {Kind.NULLABLE: "AddressedArray", Kind.CHANGED: "ChangedArray"}
    way = ways.get(conversion.wire.kind)
    return _taking(conversion, replace(bulk, least=least), way and f"cxm::{way}<{target.spelling}, {conversion.cpp}>")


def mutable_array(conversion: Conversion, type: Type, context: Context) -> Conversion:
    """A `std::array` that C++ changes has the layout of the Python array, so nothing needs writing back."""
    cell = cell_of(type, context) if isinstance(type, RecordType) and type.template == "std::array" else None
    if cell is None or not isinstance(type, RecordType):
        return conversion
    bulk = _described(argument(type, 0), cell.extents[0], context, writes=True, counted=False)
    return _taking(conversion, bulk, f"cxm::ChangedArray<{type.spelling}, {conversion.cpp}>") if bulk else conversion


def rows(row: Type, length: int | None, context: Context, *, nullable: bool) -> Conversion | None:
    """A pointer to the first element of a C array that no other wire takes, as `T[N][M]` is."""
    writes = not _innermost(row).const and not row.const
    bulk = _described(row, length, context, writes=writes, counted=False)
    if bulk is None:
        return None
    takes_lists = not writes and isinstance(bulk.dtype, str)
    hints = [_hint(bulk), *(["_t.Sequence[_t.Any]"] if takes_lists else []), *(["None"] if nullable else [])]
    return Conversion(
        cpp=f"cxm::Pointer<{simple(qualified(row))}>",
        wire=Wire(Kind.CELLS, False, nullable).taking(bulk),
        hint=" | ".join(hints),
        traits=Trait.POINTS | Trait.WRITES if writes else Trait.POINTS,
    )
