"""Standard types that cross by way of another: adaptors, views, exceptions and the rarer smart pointers."""

from __future__ import annotations

from dataclasses import replace

from generator._model.types import ArrayType, RecordType, Type
from generator._model.value_types import bitset_form
from generator._plan.context import object_thunks
from generator._plan.context.context import Context, symbol_for
from generator._plan.convert import codecs, containers, objects
from generator._plan.convert.base import OUT, Conversion, Convert, Direction, Trait, argument, unsupported
from generator._plan.ir.data import Adapter
from generator._plan.ir.omissions import Unbindable
from generator._plan.ir.wires import Kind, Wire
from generator._plan.names.spelling import pointer_to, reference_to, vector_holding, with_const

# The expressions from a vector to each shape, and back to a range.
_AS_VECTOR = {
    "valarray": ("Target(value.data(), value.size())", "value"),
    "adaptor": (
        "Target(Target::container_type(std::make_move_iterator(value.begin()), std::make_move_iterator(value.end())))",
        "cxm::underlying(value)",
    ),
    "gathered": (None, "value"),
}


def late(conversion: Conversion) -> Conversion:
    return replace(conversion, traits=conversion.traits | Trait.LATE)


def indirect(type: RecordType, shape: str, way: Direction, context: Context, convert: Convert) -> Conversion:
    if shape == "bitset":
        return late(codecs.coded(type, "std::bitset", bitset_form(type), way, context))
    if shape in _AS_VECTOR:
        return late(_as_vector(type, *_AS_VECTOR[shape], way, context, convert))
    is_pointer = shape == "exception pointer"
    return Conversion(
        cpp="cxm::ExceptionPointer" if is_pointer else "cxm::StandardException",
        wire=Wire(Kind.EXCEPTION, is_pointer),
        hint="BaseException" + " | None" * is_pointer,
        traits=Trait.BUILT | Trait.LATE,
    )


def _as_vector(
    type: RecordType, to_cpp: str | None, as_range: str, way: Direction, context: Context, convert: Convert
) -> Conversion:
    item = argument(type, 0)
    vector = vector_holding(item)
    inner = containers.sequence(vector, "sequence", way if way.inbound else OUT, context, convert)
    adapter = Adapter(
        symbol=symbol_for(f"{type.template} adapter", f"{type.spelling} {inner.cpp} {way.inbound}"),
        type=type.spelling,
        inner_type=vector.spelling,
        inner=inner.cpp,
        to_cpp=to_cpp if way.inbound else None,
        from_cpp=None if way.inbound else f"cxm::Gathered<{item.spelling}>({as_range})",
    )
    if failure := context.failures.get(adapter.symbol):
        raise Unbindable(failure.reason, failure.detail)
    context.adapters[adapter.symbol] = adapter
    conversion = replace(inner, cpp=adapter.symbol, traits=inner.traits | Trait.BUILT)
    if way.lent and way.const is not True:
        hint = f"tuple[{inner.hint.removeprefix('list[')[:-1]}, ...]"
        return replace(conversion, wire=Wire(Kind.CODEC, "sequences", "frozen", inner.wire), hint=hint)
    return conversion


def referring(type: RecordType, context: Context, convert: Convert) -> Conversion:
    """A `reference_wrapper` on its way in."""
    plain = convert(reference_to(argument(type, 0)), Direction(True), context)
    return replace(plain, cpp=f"cxm::Wrapped<{type.spelling}>", traits=plain.traits | Trait.LATE)


def smart_array(type: RecordType, shape: str, way: Direction, context: Context, convert: Convert) -> Conversion:
    """A smart pointer to an array is the pointer that it holds."""
    array = argument(type, 0)
    assert isinstance(array, ArrayType)
    plain = convert(pointer_to(array.element), OUT, context)
    if way.inbound or plain.scalar is None or plain.wire.kind not in (Kind.NUMBERS, Kind.POINTER):
        raise unsupported(type)
    if way.lent:
        return late(replace(plain, cpp=f"cxm::Peeked<{type.spelling}>", scalar="cxm::Slot(({}).get())"))
    deleter = getattr(type.arguments[-1], "template", None)
    if shape != "unique" or deleter != "std::default_delete" or plain.wire.kind is not Kind.NUMBERS:
        raise unsupported(type)
    wire = Wire(Kind.OWNED_MEMORY, plain.wire, object_thunks.release(array.element, "delete[] self", context))
    cpp, scalar = f"cxm::Unique<{type.spelling}>", "cxm::Slot(({}).release())"
    return replace(plain, cpp=cpp, wire=wire, scalar=scalar, traits=Trait.LATE)


def shared_container(type: RecordType, target: Type, way: Direction, context: Context, convert: Convert) -> Conversion:
    """It stays in C++, where its other owners see it change. A Python container becomes a new one."""
    context.companion(with_const(target, False))
    shared = objects.shared(type, "Shared", way, context)
    if not way.inbound:
        return late(shared)
    copied = containers.held_value(type, convert(target, way, context), way)
    return Conversion(
        cpp=f"cxm::Either<{shared.cpp}, {copied.cpp}>",
        wire=Wire(Kind.VARIANT, shared.wire, copied.wire),
        hint=f"{shared.hint.removesuffix(' | None')} | {copied.hint}",
        traits=shared.traits | copied.traits | Trait.LATE,
    )
