"""Chooses the one converter for a type. A new value type needs no change here: see `value_types`."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from generator._errors import BuildError
from generator._model.adaptations import Adaptation
from generator._model.types import (
    ArrayType,
    EnumType,
    FunctionType,
    NullType,
    OtherType,
    PointerType,
    RecordType,
    ReferenceType,
    ScalarType,
    Type,
    VoidType,
)
from generator._model.value_types import VALUE_TYPES, c_complex_form, is_standard_class
from generator._plan.context.context import Context
from generator._plan.convert import adapters, arrays, callables, codecs, containers, indirect, memory, objects, scalars
from generator._plan.convert.base import IN, OUT, Conversion, Direction, argument, lent, unsupported
from generator._plan.ir.omissions import Reason, Unbindable
from generator._plan.ir.wires import Kind, Wire
from generator._plan.names.spelling import pointer_to, reference_to, with_const
from generator._plan.names.value_kinds import INDIRECT, STAYS_IN_CPP


def convert(type: Type, way: Direction, context: Context) -> Conversion:
    key = (type.spelling, type.const, way)
    if key not in context.conversions:
        chosen = _choose(type, way, context)
        context.conversions[key] = indirect.late(chosen) if is_standard_class(getattr(type, "target", type)) else chosen
    return cast(Conversion, context.conversions[key])


def value_shape(type: Type, context: Context) -> str | None:
    """The shape in which a class crosses, or None when it crosses as an object."""
    if not isinstance(type, RecordType) or (type.template and type.spelling in context.catalog.types):
        return None
    is_bound = type.spelling in context.catalog.types
    return context.catalog.shape(type) or (None if is_bound else INDIRECT.get(type.template or type.spelling))


def named_shape(type: Type, context: Context) -> str | None:
    """The shape of a container that has a class. An argument that is only read is still converted directly."""
    is_named = isinstance(type, RecordType) and type.template and type.spelling in context.catalog.types
    return context.catalog.shape(type) if is_named and isinstance(type, RecordType) else None


def also_taking(conversion: Conversion, type: Type, context: Context) -> Conversion:
    """An object of a container's class is one more Python container."""
    facts = context.catalog.types.get(type.spelling)
    return conversion if facts is None else replace(conversion, hint=f"`{facts.key}` | {conversion.hint}")


def is_object(type: Type, context: Context) -> bool:
    return (
        isinstance(type, RecordType) and not value_shape(type, context) and type.spelling not in context.adapter_names
    )


def adapted(type: Type, name: str, way: Direction, context: Context) -> Conversion:
    """Through an adapter whose `type` is the same for all that it adapts."""
    adapters.expression_of(type, name, way, context)
    return _by_way_of(type, name, context.adapter_type(name, str(context.preset.adapters[name].type)), way, context)


def _by_way_of(type: Type, name: str, seen: Type, way: Direction, context: Context) -> Conversion:
    if way.inbound or arrays.memory_of(seen, context, inbound=False) == "owned":
        inner = convert(seen, way, context)  # an array that copies what is stored comes out read-only
    else:
        inner = _as_python_value(seen, context)  # it ends with the conversion, so even a named container is copied out
    return adapters.adapted(type, name, seen, inner, way, context)


def adaptation(type: Type, way: Direction, context: Context) -> Adaptation | None:
    """A container that only has an adapter out of C++ stays a list where it went in as one, or must be hashed."""
    if (way.listed or way.hashed) and value_shape(type, context) and not context.adaptation(type, inbound=True):
        return None
    return context.adaptation(type, inbound=way.inbound)


def _matched(type: Type, found: Adaptation, way: Direction, context: Context) -> Conversion:
    way = lent(True) if way.lent and type.const else way
    if context.preset.adapters[found.adapter].data:
        return arrays.described(type, found, way, context)
    if way.inbound and isinstance(found.type, PointerType | ReferenceType):
        raise unsupported(type, "refers to an argument, so it can only be a parameter")
    if _leads_back(found.type, {type.spelling}, way, context):
        raise BuildError(f"{context.preset.source}: adapter {found.adapter} adapts {type.spelling} to itself")
    return _by_way_of(type, found.adapter, found.type, way, context)


def _leads_back(type: Type | str, passed: set[str], way: Direction, context: Context) -> bool:
    if not isinstance(type, RecordType):
        return False
    if found := context.adaptation(type, inbound=way.inbound):
        return type.spelling in passed or _leads_back(found.type, {*passed, type.spelling}, way, context)
    return bool(value_shape(type, context)) and any(_leads_back(each, passed, way, context) for each in type.arguments)


def _as_python_value(type: Type, context: Context) -> Conversion:
    shape = named_shape(type, context)
    return shaped(type, shape, OUT, context) if shape and isinstance(type, RecordType) else convert(type, OUT, context)


def _choose(type: Type, way: Direction, context: Context) -> Conversion:
    if found := adaptation(type, way, context):
        return _matched(type, found, way, context)
    if name := context.adapter_names.get(type.spelling):
        if not context.preset.adapters[name].is_matching:
            return adapted(type, name, way, context)
        if not value_shape(type, context):
            raise unsupported(type, f"has no adapter {'into' if way.inbound else 'out of'} C++")
    match type:
        case ScalarType():
            return scalars.number(type, way)
        case EnumType():
            return scalars.enumeration(type, way, context)
        case NullType():
            return scalars.nothing(type, Kind.NULLPTR)
        case PointerType():
            return _pointer(type, way, context)
        case ReferenceType():
            return _reference(type, way, context)
        case RecordType():
            if way.inbound and (shape := named_shape(type, context)):
                return also_taking(shaped(type, shape, way, context), type, context)
            shape = value_shape(type, context)
            return shaped(type, shape, way, context) if shape else objects.by_value(type, way, context)
        case OtherType(what="va_list"):
            raise Unbindable(Reason.VARIADIC, "it takes a va_list")
        case OtherType(what="a C complex number"):
            return indirect.late(codecs.coded(type, "_Complex", c_complex_form(type), way, context))
        case OtherType():
            raise unsupported(type, f"is {type.what}")
    raise unsupported(type)


def shaped(type: RecordType, shape: str, way: Direction, context: Context) -> Conversion:
    if way.lent and type.const:
        way = replace(way, const=True)
    if way.lent and way.const is not True and shape in STAYS_IN_CPP:
        context.companion(with_const(type, False))
        return objects.by_reference(type, way, way.const, context)
    if context.plain and not way.inbound and not way.listed and containers.holds_bytes(type):
        return containers.as_bytes()
    way = replace(way, listed=False)
    if shape in VALUE_TYPES:
        return codecs.coded(type, VALUE_TYPES[shape].name, VALUE_TYPES[shape].form(type), way, context)
    if shape in INDIRECT.values():
        return indirect.indirect(type, shape, way, context, convert)
    match shape:
        case "string" | "string_view":
            return scalars.text(type, way, shape == "string_view")
        case "sequence" | "array" | "set" | "bag" | "multimap":
            return containers.sequence(type, shape, way, context, convert)
        case "span" | "array_ref":
            return containers.span(type, shape, way, context, convert)
        case "braced" if way.inbound:
            return containers.braced(type, context, convert)
        case "map":
            return containers.mapping(type, way, context, convert)
        case "tuple" | "variant":
            return containers.members(type, shape, way, context, convert)
        case "optional":
            return containers.optional(type, way, context, convert)
        case "nothing":
            return scalars.nothing(type, Kind.NOTHING)
        case "function":
            return callables.function_object(type, way, context, convert)
        case "overloaded" if way.inbound:
            each = containers.members(type, "tuple", way, context, convert)
            wire = Wire(Kind.CODEC, "callables", "repeated", each.wire)
            return replace(each, wire=wire, hint="_t.Callable[..., object]")
        case "shared" | "unique" if _holds_a_value(type, shape, context):
            return containers.held_value(type, convert(with_const(argument(type, 0), False), way, context), way)
        case "shared" | "unique" if isinstance(argument(type, 0), ArrayType):
            return indirect.smart_array(type, shape, way, context, convert)
        case "shared" if value_shape(argument(type, 0), context) in STAYS_IN_CPP:
            return indirect.shared_container(type, argument(type, 0), way, context, convert)
        case "shared" | "weak":
            return objects.shared(type, shape.title(), way, context)
        case "unique":
            return objects.unique(type, way, context)
        case "reference" if is_object(argument(type, 0), context):
            if way.inbound:
                return indirect.referring(type, context, convert)
            plain = convert(reference_to(argument(type, 0)), way, context)
            return replace(plain, scalar=None, wire=Wire(Kind.BOXED, plain.wire))
        case "atomic" if isinstance(argument(type, 0), ScalarType | EnumType):
            return convert(argument(type, 0), way, context)
    raise unsupported(type)


def _holds_a_value(pointer: RecordType, shape: str, context: Context) -> bool:
    """Whether a copy of what a smart pointer holds does as well. It does not if two holders could see it change."""
    target = argument(pointer, 0)
    is_value = isinstance(target, ScalarType | EnumType) or value_shape(target, context) is not None
    is_value = is_value or target.spelling in context.model.adapted
    if shape == "shared":
        return is_value and target.const
    return is_value and getattr(argument(pointer, 1), "template", None) == "std::default_delete"


def _pointer(type: PointerType, way: Direction, context: Context) -> Conversion:
    target = type.target
    if isinstance(target, VoidType):
        return memory.untyped(target, way)
    if isinstance(target, ScalarType) and scalars.is_character(target) and target.const:
        return scalars.c_string(target, way)
    if isinstance(target, ScalarType | EnumType):
        return memory.numbers(target, way, target.const, context, reference=False)
    if isinstance(target, FunctionType):
        return callables.function_pointer(target, way, context, convert)
    if isinstance(target, PointerType):
        return pointer_to_pointer(target, way, context, reference=False)
    if is_object(target, context):
        return objects.by_pointer(target, way, context)
    if not isinstance(target, RecordType):
        raise unsupported(type)
    stays = value_shape(target, context) in STAYS_IN_CPP and not adaptation(target, way, context)
    if not way.inbound and not target.const and stays:
        context.companion(target)
        return objects.by_pointer(target, way, context)
    return containers.nullable(
        target, convert(with_const(target, False), way if way.inbound else lent(target.const), context), way
    )


def pointer_to_pointer(
    target: PointerType, way: Direction, context: Context, *, reference: bool, last: Conversion | None = None
) -> Conversion:
    """A target that has no converter of its own is still an address."""
    try:
        first, last = convert(target, IN, context), last or convert(target, OUT, context)
        is_address = first.wire.kind not in (Kind.NULLABLE, Kind.FUNCTION_POINTER)
    except Unbindable:
        is_address = False
    if not is_address or last is None:
        anything = pointer_to(VoidType(spelling="void"))
        first, last = convert(anything, IN, context), convert(anything, OUT, context)
    return memory.pointers(target, way, first, last, reference=reference)


def _reference(type: ReferenceType, way: Direction, context: Context) -> Conversion:
    target = type.target
    if is_object(target, context):
        if type.rvalue and not target.const:
            return objects.moved(target, False, context) if way.inbound else objects.by_value(target, OUT, context)
        if type.rvalue and not way.inbound:
            return indirect.late(objects.by_value(with_const(target, False), OUT, context))
        return objects.by_reference(target, way, target.const, context)
    if isinstance(target, FunctionType):
        raise unsupported(type, "is a reference to a function")
    if not target.const and not type.rvalue:
        if isinstance(target, ScalarType | EnumType) and (way.inbound or not context.plain):
            return memory.numbers(target, way, False, context, reference=True)
        if isinstance(target, PointerType) and way.inbound:
            return pointer_to_pointer(target, way, context, reference=True)
    if way.inbound:
        raise unsupported(type, "would refer to a temporary here")
    return convert(with_const(target, False), OUT if type.rvalue else lent(target.const), context)
