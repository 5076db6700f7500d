"""Passing a container that is already in C++ by its address, with no conversion of its elements."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from generator._model.types import PointerType, RecordType, Type, referent
from generator._plan.calls.calls import Call
from generator._plan.calls.passing import Argument, takes_elements
from generator._plan.context.annotated import Annotated
from generator._plan.context.context import Context
from generator._plan.convert.base import Trait
from generator._plan.ir.wires import Kind, Wire

_CONVERTED = (Kind.SEQUENCE, Kind.PACKED, Kind.MAP)
_CHANGING = (Kind.CHANGED, Kind.MOVED, Kind.OWNED, Kind.FREED, Kind.NATIVE_SPAN, Kind.FUNCTION, Kind.FUNCTION_POINTER)
_REFERRING = (Kind.REFERENCE, Kind.POINTER, Kind.SHARED)


def passed_in_place(
    call: Call, values: Sequence[Annotated], arguments: Sequence[Argument], context: Context
) -> list[Argument]:
    """A call that may change the container by another way, as `bag.add_all(bag.items)` does, reads a copy of it."""
    may_alias = call.receiver in ("mutable", "rvalue") or any(_changes(each.conversion.wire) for each in arguments)
    return [
        argument if call.shape else _in_place(value, argument, may_alias, bool(call.assigned), context)
        for value, argument in zip(values, arguments, strict=True)
    ]


def _changes(wire: Wire) -> bool:
    return (
        wire.kind in _CHANGING or (wire.kind in _REFERRING and not wire.get("const")) or any(map(_changes, wire.parts))
    )


def owns(argument: Wire) -> bool:
    """Whether a thunk owns an object once it has loaded this argument, and so can no longer refuse the call."""
    return argument.kind is Kind.OWNED or any(map(owns, argument.parts))


def _in_place(value: Annotated, argument: Argument, may_alias: bool, assigns: bool, context: Context) -> Argument:
    type = value.type.target if isinstance(value.type, PointerType) else referent(value.type)
    is_adapted = value.adapter or value.find("StdVector") or type.spelling in context.adapter_names
    if is_adapted or type.spelling not in context.held_containers:
        return argument
    kind, traits = argument.conversion.wire.kind, argument.conversion.traits
    # The pointers that C++ stores in a container keep their objects only when Python assigns them.
    if kind is Kind.CHANGED and not traits & (Trait.BORROWS | Trait.BORROWS_MEMORY):
        return _wrapped(argument, "ChangedInPlace", type, Trait.POINTS)
    if kind is Kind.NULLABLE and not may_alias:
        return _wrapped(argument, "PointerInPlace", type, Trait.POINTS if Trait.OBJECTS in traits else Trait.NONE)
    if kind not in _CONVERTED:
        return argument
    copying = _wrapped(argument, "InPlace", type, Trait.NONE)
    if argument.temporary and (not may_alias or takes_elements(argument.conversion.wire)):
        cpp = copying.conversion.cpp
        local = f"const {cpp}::View @view_($); const auto& @ = @view_.get();"
        return replace(copying, local=local, kept=f"const auto& @ = {cpp}::keep($);")
    if assigns and not argument.temporary and owns(argument.conversion.wire):
        return _wrapped(argument, "OnlyItself", type, Trait.NONE)
    return copying if _is_copyable(type, context) else argument


def _wrapped(argument: Argument, converter: str, type: Type, traits: Trait) -> Argument:
    inner = argument.conversion
    conversion = replace(
        inner,
        cpp=f"cxm::{converter}<{type.spelling}, {inner.cpp}>",
        wire=Wire(Kind.IN_PLACE, type.spelling, inner.wire.kind is Kind.CHANGED, inner.wire),
        traits=inner.traits | traits,
    )
    return replace(argument, conversion=conversion, local=argument.local.replace(inner.cpp, conversion.cpp))


def _is_copyable(type: Type | str, context: Context) -> bool:
    """Whether a copy is sure to compile where converting the elements does. A library's own container is not."""
    if not isinstance(type, RecordType):
        return True
    shape = context.catalog.shape(type)
    if shape is None and type.spelling in context.catalog.types:
        return context.catalog.types[type.spelling].copyable and type.spelling not in context.adapter_names
    is_standard = type.spelling.startswith("std::") and shape not in ("unique", "atomic")
    return is_standard and (shape in ("shared", "weak") or all(_is_copyable(each, context) for each in type.arguments))
