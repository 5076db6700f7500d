"""How Python changes a value that stays in C++, so that the elements which it holds follow.

The thunk of such a call has a `change_`, the `Changer` of changer.hpp.
"""

from __future__ import annotations

from dataclasses import replace

from generator._model.types import RecordType, Type
from generator._plan.calls.calls import Call, Change
from generator._plan.calls.handling import destroying_may_block
from generator._plan.context.context import Context
from generator._plan.convert import convert
from generator._plan.convert.base import OUT
from generator._plan.ir.omissions import Unbindable
from generator._plan.ir.wires import Kind
from generator._plan.members.elements import HOLDERS, HOLDERS_OR_UNIQUE
from generator._plan.names import hierarchy
from generator._plan.names.value_kinds import STAYS_IN_CPP


def _shape(type: Type | str, context: Context) -> str | None:
    return context.catalog.shape(type) if isinstance(type, RecordType) else None


def _element(container: Type, context: Context) -> Type | str:
    assert isinstance(container, RecordType)
    return container.arguments[_shape(container, context) == "map"]


def _renews(type: Type | str, context: Context) -> bool:
    """Whether copying and then moving it does what assigning it does, but for which memory its parts end up in."""
    record = context.model.records.get(type.spelling) if isinstance(type, RecordType) else None
    if record is None or record.traits is None or record.traits.trivially_copyable or _shape(type, context):
        return False
    if record.traits.copies_blindly or record.traits.copies_to_move:
        return False
    return all(each.implicit or each.defaulted for each in record.functions if hierarchy.copy_kind(each, record))


def _may_be_moved(type: Type | str, is_copied_anyway: bool, context: Context) -> bool:
    """Whether one more copy and destructor do no harm. A vector runs those itself, unless it is never changed."""
    if isinstance(type, RecordType) and _shape(type, context) in (*HOLDERS, "tuple", "array"):
        return all(_may_be_moved(each, is_copied_anyway, context) for each in type.arguments)
    record = context.model.records.get(type.spelling) if isinstance(type, RecordType) else None
    traits = record.traits if record else None
    return not (traits and traits.copies_blindly) or (is_copied_anyway and not traits.holds_pointer)


def change_of(whole: Type, context: Context, *, is_container: bool) -> Change:
    """For the elements of a container, or else for one value."""
    item = _element(whole, context) if is_container else whole
    options = {
        "kTakesAlong": context.plain,
        "kBuries": destroying_may_block(whole, context),
        "kHolds": _shape(item, context) in HOLDERS_OR_UNIQUE,
        "kRenews": _renews(item, context),
        "kTwoEnded": is_container and getattr(whole, "template", None) == "std::deque",
    }
    moves = _may_be_moved(
        item, getattr(whole, "template", None) in ("std::vector", "std::deque") and is_container, context
    )
    chosen = " | ".join(f"cxm::{name}" for name, is_on in options.items() if is_on)
    return Change(options=chosen or "0", moved=item.spelling if moves and isinstance(item, Type) else None)


def assignment(type: Type, place: str, value: str, context: Context) -> str | None:
    """The expression that assigns to a data member, if Python may hold an element of that."""
    shape = _shape(type, context)
    if shape in STAYS_IN_CPP:
        return f"change_.{'assign_array' if shape == 'array' else 'assign'}({place}, {value})"
    return f"change_.set_member({place}, {value})" if shape in HOLDERS_OR_UNIQUE or _renews(type, context) else None


def change_of_member(type: Type, context: Context) -> Change:
    return change_of(type, context, is_container=_shape(type, context) in STAYS_IN_CPP)


def popping(call: Call, context: Context) -> Call:
    """The call gives the element that it removes.

    Its expression has the word `IS_OBJECT`, which becomes whether that element reaches Python as a bound object.
    """
    try:
        result = convert(call.function.result, OUT, context)
    except Unbindable:
        result = None
    expression = call.expression
    if result is None or not result.scalar or result.wire.kind not in (Kind.VALUE, Kind.OWNED):
        return replace(call, expression=lambda arguments: expression(arguments).replace("IS_OBJECT", "false", 1))
    return replace(
        call,
        expression=lambda arguments: expression(arguments).replace("IS_OBJECT", "true", 1),
        result=replace(result, scalar=f"change_.popped_to({result.scalar})"),
    )
