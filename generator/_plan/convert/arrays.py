"""Classes that a preset describes as arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from cxxmirror import _abi
from generator._model.adaptations import Adaptation
from generator._model.types import EnumType, RecordType, ScalarKind, ScalarType, Type
from generator._plan.context.context import Context
from generator._plan.convert.adapters import registered, support_of
from generator._plan.convert.base import Conversion, Direction, Trait, unsupported
from generator._plan.ir.data import ArrayAdapter
from generator._plan.ir.wires import Kind, Wire
from generator._plan.names.spelling import qualified
from generator._preset.schema import AdapterTable

_DTYPES = {each: name for name, each in _abi.DTYPES.items()}
_CALLABLES = (Kind.FUNCTION, Kind.FUNCTION_POINTER)


def dtype_of(element: Type | str) -> str | None:
    if isinstance(element, EnumType):
        return dtype_of(element.underlying)
    if isinstance(element, RecordType) and element.template == "std::complex":
        part = element.arguments[0]
        is_floating = isinstance(part, ScalarType) and part.kind is ScalarKind.FLOATING
        return _DTYPES.get(("c", 2 * part.size)) if isinstance(part, ScalarType) and is_floating else None
    if not isinstance(element, ScalarType):
        return None
    kind = {ScalarKind.BOOL: "b", ScalarKind.FLOATING: "f"}.get(element.kind, "i" if element.signed else "u")
    return _DTYPES.get((kind, element.size))


def memory_of(type: Type, context: Context, *, inbound: bool) -> str | None:
    """Whose the elements are, if it crosses this way as an array."""
    found = context.adaptation(type, inbound=inbound)
    table = found and context.preset.adapters[found.adapter]
    return table.memory if table and table.data else None


def described(type: Type, found: Adaptation, way: Direction, context: Context) -> Conversion:
    table, element = context.preset.adapters[found.adapter], found.type
    dtypes = table.dtypes or list(filter(None, [dtype_of(element)]))
    if not dtypes:
        raise unsupported(type, f"has elements of type {element.spelling}, which are no numbers")
    layout, *extents = found.constants
    shape = " ".join(str(each) if each >= 0 else "*" for each in extents)
    adapter = ArrayAdapter(
        symbol="",
        type=type.spelling,
        element=qualified(element),
        description=_description(table, dtypes, element),
        support=support_of(found.adapter, context),
    )
    hint = _hint(dtypes)
    if not way.inbound:
        is_lent = way.lent or table.memory == "viewed"
        options = (f"cxm::Memory::k{table.memory.title()}", way.lent, way.const is True, _hidden_axes(extents))
        boxing = ", ".join(str(each).lower() if isinstance(each, bool) else str(each) for each in options)
        adapter = replace(adapter, boxing=boxing, fleeting=table.fleeting or "false")
        return Conversion(
            cpp=registered(adapter, found.adapter, context),
            wire=Wire(Kind.NDARRAY, " ".join(dtypes), way.const, shape),
            hint=hint,
            traits=Trait.BORROWS | Trait.BORROWS_MEMORY if is_lent else Trait.NONE,
        )
    is_view = table.memory == "viewed"
    access = _abi.READS if element.const or table.memory == "owned" or table.make else _abi.SHARES
    access = _abi.WRITES if is_view and not element.const else access
    return Conversion(
        cpp=registered(replace(adapter, to_cpp=table.to_cpp, make=table.make), found.adapter, context),
        wire=Wire(Kind.NDARRAY, " ".join(dtypes), False, shape, _abi.LAYOUTS[layout], access, table.column, is_view),
        hint=f"{hint} | _t.{'WritableArray' if access == _abi.WRITES else 'ArrayLike'}",
        traits=Trait.BUILT | Trait.POINTS if is_view else Trait.BUILT,
    )


def _hint(dtypes: Sequence[str]) -> str:
    return f"`numpy:NDArray`[{' | '.join(f'`numpy:{each}`' for each in dtypes)}]"


def _description(table: AdapterTable, dtypes: Sequence[str], element: Type) -> tuple[str, ...]:
    def sizes(given: list[str] | str | None) -> str:
        return given if isinstance(given, str) else f"cxm::Sizes({', '.join(given or ())})"

    item_sizes = ", ".join(str(_abi.DTYPES[each][1]) for each in dtypes)
    return (
        str(table.data),
        f"cxm::arrays::item_size<{item_sizes}>({table.dtype})" if table.dtype else item_sizes,
        sizes(table.shape),
        sizes(table.strides),
        f"int({table.dtype})" if table.dtype else "0",
        f"bool({table.read_only})" if table.read_only else str(element.const).lower(),
    )


def _hidden_axes(extents: Sequence[int]) -> int:
    """A bit for each axis whose length is always one. One axis stays."""
    bits = sum(1 << axis for axis, extent in enumerate(extents) if extent == 1)
    return bits - 1 if extents and set(extents) == {1} else bits


def arrays_in(wire: Wire) -> Iterator[Wire]:
    """Those that cross with the value, as a callback's do not."""
    if wire.kind is Kind.NDARRAY:
        yield wire
    for part in () if wire.kind in _CALLABLES else wire.parts:
        yield from arrays_in(part)


def with_access(conversion: Conversion, access: str) -> Conversion:
    """A class whose copies share their elements may be written through, unless the parameter shows more."""

    def changed(wire: Wire) -> Wire:
        if wire.kind is Kind.NDARRAY:
            return wire.having("access", access) if wire.get("access") == _abi.SHARES else wire
        # A container gets new items, which would not pass on a write to the copy of an old one.
        if not any(arrays_in(wire)) or (access == _abi.UPDATES and wire.kind in (Kind.SEQUENCE, Kind.MAP)):
            return wire
        return _with_parts(wire, changed)

    return replace(conversion, wire=changed(conversion.wire))


def for_storing(conversion: Conversion) -> Conversion:
    """A stored copy of a const object that shares its elements may be written later, so they must be writable."""

    def changed(wire: Wire) -> Wire:
        if wire.kind is not Kind.NDARRAY:
            return _with_parts(wire, changed) if any(arrays_in(wire)) else wire
        is_shared = wire.get("layout") != _abi.ANY_STRIDES and not wire.get("lends")
        return wire.having("access", _abi.UPDATES) if is_shared and wire.get("access") == _abi.READS else wire

    return replace(conversion, wire=changed(conversion.wire))


def _with_parts(wire: Wire, change: Callable[[Wire], Wire]) -> Wire:
    return Wire(
        wire.kind, *(change(each) if isinstance(each, Wire) else each for each in wire.arguments), bulk=wire.bulk
    )


def is_written_back(wire: Wire) -> bool:
    """Whether C++ changes a copy, whose last value an array may get when the call returns."""
    if wire.kind is not Kind.CHANGED:
        return False
    first = wire.parts[0]
    return first.kind is Kind.PACKED or (first.kind is Kind.NDARRAY and first.get("layout") == _abi.ANY_STRIDES)


def target_hint(first: Conversion) -> list[str]:
    """The arrays that can receive what C++ makes of them."""
    if first.wire.kind is Kind.PACKED and first.wire.get("shape") == "list":
        return ["_t.AnyWritableArray"]
    wires = first.wire.parts if first.wire.kind is Kind.VARIANT else (first.wire,)
    dtypes = [name for each in wires if each.kind is Kind.NDARRAY for name in str(each.get("dtypes")).split()]
    hint = f"{_hint(dtypes)} | _t.WritableArray"
    has_list = any((each.parts[0] if each.kind is Kind.ADAPTED else each).kind is Kind.SEQUENCE for each in wires)
    return [hint, *(["list[_t.Any]"] if has_list else [])] if dtypes else []


def in_words(wire: Wire) -> str:
    """For a docstring. It is empty if the wire carries no array with a known shape."""
    array = next(arrays_in(wire), None)
    if array is None or not array.get("shape") or wire.kind is Kind.ADAPTED:
        return ""
    shown = [each.replace("*", "any") for each in str(array.get("shape")).split() if each != "1"] or ["1"]
    dtypes, shape = str(array.get("dtypes")).replace(" ", " or "), ", ".join(shown) + "," * (len(shown) == 1)
    is_changed = wire.kind is Kind.CHANGED
    is_whole = array == (wire.parts[0] if is_changed or wire.kind is Kind.BOXED else wire)
    writing = ", written in place" if is_changed or array.get("access") == _abi.WRITES else ""
    return f"{'' if is_whole else 'holds '}{dtypes} array of shape ({shape}){writing}"
