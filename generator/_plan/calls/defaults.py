"""Default arguments: which Python can pass itself, and how C++ gives the others."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from generator._model.declarations import Constant, Default, Parameter
from generator._model.types import RecordType, ReferenceType, referent
from generator._plan.calls.calls import Call, formatted, written
from generator._plan.calls.thunks import Passed
from generator._plan.context.context import Context
from generator._plan.convert import is_object
from generator._plan.convert.base import Conversion
from generator._plan.ir.wires import Kind
from generator._plan.names import spelling, value_kinds

# Wires whose Python value for a constant default is that constant.
_SHOWN_AS_IS = (Kind.INT, Kind.FLOAT, Kind.BOOL, Kind.TEXT, Kind.CSTRING)
_NULLABLE = (
    *(Kind.POINTER, Kind.UNTYPED, Kind.CSTRING, Kind.OPTIONAL, Kind.NULLABLE, Kind.SHARED, Kind.OWNED),
    *(Kind.NUMBERS, Kind.POINTERS, Kind.FUNCTION, Kind.FUNCTION_POINTER, Kind.CHANGED, Kind.CELLS),
)


def may_dangle(call: Call, position: int, passed: Sequence[Passed]) -> bool:
    """Whether the result may refer to the temporary that a default creates, which would end with the thunk."""
    function, declared = call.function, call.function.parameters[position]
    wire = passed[position].argument.conversion.wire
    if not passed[position].lifetime.is_borrowed:
        return False
    if wire.kind is Kind.NDARRAY and wire.get("lends"):
        return True
    if not isinstance(declared.type, ReferenceType):
        return False
    # A result of the class of the receiver or of the first argument is taken to be that object.
    subject = call.owner if call.receiver else referent(function.parameters[0].type) if position else None
    result = referent(function.result).spelling
    return result == declared.type.target.spelling or subject is None or result != subject.spelling


def constant_of(default: Default, passed: Passed, context: Context) -> tuple[Constant | None, ...]:
    """The default's value, when passing it from Python is sure to give C++ the same."""
    wire, value = passed.argument.conversion.wire.converted, default.constant
    if passed.value.casts:
        return ()
    if default.null:
        return (None,) if wire.kind in _NULLABLE else ()
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return ()
    kind = (wire.parts[0] if wire.kind is Kind.OPTIONAL else wire).kind
    if isinstance(value, str):
        return (value,) if kind in (Kind.TEXT, Kind.CSTRING) else ()
    if kind in (Kind.INT, Kind.ENUM, Kind.FLOAT, Kind.BOOL):
        return (float(value) if kind is Kind.FLOAT else bool(value) if kind is Kind.BOOL else int(value),)
    target = referent(passed.value.type)
    takes_lone = isinstance(target, RecordType) and context.catalog.shape(target) == "array_ref"
    return (value,) if takes_lone else ()


def shown(constant: tuple[Constant | None, ...], conversion: Conversion) -> str:
    return repr(constant[0]) if constant and (constant[0] is None or conversion.wire.kind in _SHOWN_AS_IS) else "..."


def getter_call(call: Call, parameter: Parameter, context: Context, *, in_namespace: bool = False) -> Call | None:
    """What evaluates a default by itself, for when a later argument is given.

    libclang does not show a name that a using-declaration brings in, so that one resolves only `in_namespace`.
    """
    assert parameter.default is not None
    type, text = parameter.type, parameter.default.expression
    target = referent(type)
    if target is type or target.const or not is_object(target, context):
        type = spelling.with_const(target, False)
    facts = context.catalog.types.get(target.spelling)
    is_view = (facts and facts.view) or (
        isinstance(target, RecordType) and context.catalog.shape(target) in value_kinds.SPANS
    )
    if is_view and re.search(r"[\d,]", text) and "{" in text:
        return None  # it would view a list that has ended
    getter = written("default", type, place=call.function.place, may_block=call.function.may_block)
    returns = spelling.simple(type.spelling)
    namespace = call.function.namespace if in_namespace else ()
    usings = "".join(f"using namespace ::{'::'.join(namespace[: depth + 1])}; " for depth in range(len(namespace)))
    expression = formatted(f"[]() -> {returns} {{ {usings}return {text}; }}()")
    return Call(function=getter, expression=expression, signature=f"The default {text} of type {type.spelling}.")
