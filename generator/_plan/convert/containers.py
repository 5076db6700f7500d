"""Containers, tuples, optionals and variants."""

from __future__ import annotations

from dataclasses import replace

from generator._model.types import RecordType, Type
from generator._plan.context.context import Context
from generator._plan.convert import bulk, memory
from generator._plan.convert.base import (
    IN,
    OUT,
    Conversion,
    Convert,
    Direction,
    Trait,
    argument,
    lent,
    traits_of,
    union,
    unsupported,
)
from generator._plan.ir.wires import Kind, Wire
from generator._plan.names.spelling import qualified, with_const

_BYTES = ("char", "unsigned char", "std::byte")


def _built(*parts: Conversion) -> Trait:
    return Trait.BUILT | traits_of(*parts)


def _as_key(way: Direction) -> Direction:
    return way if way.inbound else replace(way, hashed=True)


def sequence(type: RecordType, shape: str, way: Direction, context: Context, convert: Convert) -> Conversion:
    conversion = _sequence(type, shape, way, context, convert)
    if not way.inbound or shape == "multimap":
        return conversion
    return bulk.container(conversion, type, argument(type, 0), _count(type, 1) if shape == "array" else None, context)


def _sequence(type: RecordType, shape: str, way: Direction, context: Context, convert: Convert) -> Conversion:
    item = argument(type, 0)
    if shape == "multimap":
        key, value = argument(type, 0), argument(type, 1)
        spelling = f"std::pair<{key.spelling}, {value.spelling}>"
        item = RecordType(spelling=spelling, template="std::pair", arguments=(key, value))
    # The elements of a set cannot be changed in place.
    inner = lent(True) if way.lent and shape not in ("sequence", "array") else way
    element = convert(item, _as_key(inner) if shape == "set" else inner, context)
    python = "set" if shape == "set" else "list"
    hint = f"{python}[{element.hint}]"
    if way.inbound:
        hint = f"_t.{'Collection' if shape == 'set' else 'Sequence'}[{element.hint}]"
    if shape == "array":
        cpp, wire = (
            f"cxm::Fixed<{type.spelling}, {element.cpp}>",
            Wire(Kind.SEQUENCE, element.wire, python, _count(type, 1)),
        )
        return Conversion(cpp=cpp, wire=wire, hint=hint, traits=_built(element))
    if element.storage:
        cpp = f"cxm::Packed<{type.spelling}, {item.spelling}, {element.cpp}>"
        hint = f"{hint} | _t.Buffer" if way.inbound and python == "list" else hint
        return Conversion(cpp=cpp, wire=Wire(Kind.PACKED, element.wire, python), hint=hint, traits=Trait.BUILT)
    cpp = f"cxm::Sequence<{type.spelling}, {element.cpp}>"
    return Conversion(cpp=cpp, wire=Wire(Kind.SEQUENCE, element.wire, python), hint=hint, traits=_built(element))


def holds_bytes(type: RecordType) -> bool:
    return type.template == "std::vector" and argument(type, 0).spelling in _BYTES


def as_bytes() -> Conversion:
    return Conversion(cpp="cxm::Bytes", wire=Wire(Kind.BYTES), hint="bytes", traits=Trait.BUILT)


def _count(type: RecordType, position: int) -> int:
    return int(str(type.arguments[position]).rstrip("LU"))


def span(type: RecordType, shape: str, way: Direction, context: Context, convert: Convert) -> Conversion:
    """An `array_ref` has const elements whatever its argument says, and also takes a lone element."""
    item = with_const(argument(type, 0), argument(type, 0).const or shape == "array_ref")
    element = convert(with_const(item, False), way if way.inbound else lent(item.const), context)
    length = _count(type, 1) if type.template == "std::span" and _count(type, 1) in range(2**62) else None
    if way.inbound and not item.const and not element.storage:
        return _mutable_span(type, item, length, context)
    conversion = _span(type, item, element, way, length, lone=shape == "array_ref")
    return bulk.span(conversion, type, item, length, context) if way.inbound else conversion


def _span(
    type: RecordType, item: Type, element: Conversion, way: Direction, length: int | None, *, lone: bool
) -> Conversion:
    hint = f"_t.Sequence[{element.hint}]" if way.inbound else f"list[{element.hint}]"
    hint = union(hint, element.hint) if way.inbound and lone else hint
    if element.storage:
        writable = not item.const
        traits = Trait.BUILT | Trait.POINTS if way.inbound else Trait.NONE
        if writable:
            hint = "_t.Buffer" if way.inbound else "memoryview"
            traits |= Trait.NONE if way.inbound else Trait.BORROWS | Trait.BORROWS_MEMORY
        elif way.inbound:
            hint += " | _t.Buffer"
        cpp = f"cxm::PackedSpan<{type.spelling}, {qualified(item)}, {element.cpp}>"
        wire = Wire(Kind.PACKED, element.wire, "span", length, writable, lone)
        return Conversion(cpp=cpp, wire=wire, hint=hint, traits=traits)
    return Conversion(
        cpp=f"cxm::Span<{type.spelling}, {item.spelling}, {element.cpp}>",
        wire=Wire(Kind.SEQUENCE, element.wire, "list", length, lone),
        hint=hint,
        traits=_built(element) | Trait.SCRATCH | Trait.POINTS if way.inbound else element.traits,
    )


def braced(type: RecordType, context: Context, convert: Convert) -> Conversion:
    """An initializer list is a span in all but its constructor."""
    item = with_const(argument(type, 0))
    elements = RecordType(spelling=f"cxm::Elements<{item.spelling}>", arguments=(item,))
    inner = span(elements, "span", IN, context, convert)
    return replace(inner, cpp=f"cxm::Braced<{item.spelling}, {inner.cpp}>")


def _mutable_span(type: RecordType, item: Type, length: int | None, context: Context) -> Conversion:
    """C++ may change the elements, so a converted copy will not do: this takes a native array, or a Python one."""
    if not isinstance(item, RecordType) or item.spelling not in context.catalog.types:
        if conversion := bulk.mutable_span(type, item, length, context):
            return conversion
        raise unsupported(type, "could change elements that Python would have to convert")
    key = context.facts(item).key
    cpp = f"cxm::PackedSpan<{type.spelling}, {item.spelling}, void>"
    native = Conversion(cpp=cpp, wire=Wire(Kind.NATIVE_SPAN, key), hint=f"`{key}`", traits=Trait.BUILT | Trait.POINTS)
    return bulk.span(native, type, item, length, context)


def native_array(type: RecordType, context: Context, convert: Convert) -> Conversion:
    """A vector result in JavaCPP's form: its first element, with the length as the limit."""
    item = argument(type, 0)
    element, cpp = convert(item, OUT, context), f"cxm::HeldArray<{type.spelling}>"
    if element.storage:
        hint = f"cxxmirror.{memory.POINTER_CLASSES[element.storage]} | None"
        return Conversion(cpp=cpp, wire=Wire(Kind.NUMBER_ARRAY, element.storage), hint=hint)
    key = context.facts(item).key
    return Conversion(cpp=cpp, wire=Wire(Kind.ARRAY, key), hint=f"`{key}` | None")


def mapping(type: RecordType, way: Direction, context: Context, convert: Convert) -> Conversion:
    key = convert(argument(type, 0), _as_key(lent(True) if way.lent else way), context)
    value = convert(argument(type, 1), way, context)
    return Conversion(
        cpp=f"cxm::Map<{type.spelling}, {key.cpp}, {value.cpp}>",
        wire=Wire(Kind.MAP, key.wire, value.wire),
        hint=f"_t.Mapping[{key.hint}, {value.hint}]" if way.inbound else f"dict[{key.hint}, {value.hint}]",
        traits=_built(key, value),
    )


def members(type: RecordType, shape: str, way: Direction, context: Context, convert: Convert) -> Conversion:
    """A tuple or a variant."""
    parts = [convert(argument(type, position), way, context) for position in range(len(type.arguments))]
    hints = [part.hint for part in parts]
    return Conversion(
        cpp=f"cxm::{shape.title()}<{', '.join([type.spelling, *(part.cpp for part in parts)])}>",
        wire=Wire(Kind(shape), *(part.wire for part in parts)),
        hint=f"tuple[{', '.join(hints) or '()'}]" if shape == "tuple" else union(*hints),
        traits=_built(*parts),
    )


def optional(type: RecordType, way: Direction, context: Context, convert: Convert) -> Conversion:
    element = convert(argument(type, 0), way, context)
    result = f"cxxmirror.Optional[{element.hint}]"
    hint = f"{element.hint} | {result} | None" if way.inbound else result
    return Conversion(
        cpp=f"cxm::Optional<{type.spelling}, {element.cpp}>",
        wire=Wire(Kind.NULLABLE if context.plain and not way.inbound else Kind.OPTIONAL, element.wire),
        hint=f"{element.hint.removesuffix(' | None')} | None" if context.plain else hint,
        traits=_built(element),
    )


def nullable(target: Type, value: Conversion, way: Direction) -> Conversion:
    """A pointer to a converted value."""
    return replace(
        value,
        cpp=f"cxm::Nullable<{target.spelling}, {value.cpp}>",
        wire=Wire(Kind.NULLABLE, value.wire),
        hint=f"{value.hint} | None",
        traits=value.traits | Trait.SCRATCH | Trait.POINTS_AT_TEXT if way.inbound else value.traits,
        scalar=None,
        returns="cxm::Slot",
    )


def held_value(pointer: RecordType, value: Conversion, way: Direction) -> Conversion:
    """A smart pointer to a converted value."""
    return replace(
        nullable(pointer, value, way),
        cpp=f"cxm::HeldValue<{pointer.spelling}, {value.cpp}>",
        traits=_built(value),
        storage=None,
    )
