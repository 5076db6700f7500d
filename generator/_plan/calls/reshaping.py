"""What a call means for the elements inside its receiver and its arguments, where no free shows it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from generator._model.reshapes import Shifting
from generator._model.types import PointerType, ReferenceType, Type
from generator._plan.calls.calls import Call
from generator._plan.calls.gil import is_plain_object
from generator._plan.context.context import Context
from generator._plan.convert.base import Conversion
from generator._plan.ir.wires import Kind, Wire


def reshaping(call: Call, arguments: Sequence[Conversion], first_slot: int, context: Context) -> Iterator[str]:
    """The statements that notice what C++ destroys or shifts.

    Outside the plain style a held element stays with its place while a call only reorders its container.
    """
    function = call.function
    for number, each in enumerate(function.reshapes):
        if each.position is None:
            is_known = call.receiver and function.parent in context.model.records
            subject = f"cxm::Slot(({function.parent}*)__builtin_addressof(self))" if is_known else None
        elif each.position < len(arguments):
            slot = f"slots_[{first_slot + each.position}]"
            subject = _address(function.parameters[each.position].type, arguments[each.position], slot)
        else:
            subject = None
        if subject:
            compares = each.shifting is Shifting.SHIFTS or (each.shifting is Shifting.PERMUTES and context.plain)
            member = f"cxm::{each.layout}, {each.offset}, {each.size}, {str(compares).lower()}"
            yield f"cxm::Reshaping reshaping{number}_({subject}, {{{member}}});"


def lends_object(wire: Wire) -> bool:
    return wire.kind in (Kind.REFERENCE, Kind.POINTER) or any(map(lends_object, wire.parts))


def may_give_element(call: Call, result: Wire, context: Context) -> bool:
    """Whether a result inside the bytes of the receiver or an argument may be other than a data member."""
    if call.result_way.lent or not lends_object(result):
        return False
    given = (
        call.owner if call.receiver else None,
        *(getattr(each.type, "target", None) for each in call.function.parameters),
    )
    records = (context.model.records.get(each.spelling) for each in given if each)
    return any(each.traits.inline_elements for each in records if each and each.traits)


def _address(type: Type, conversion: Conversion, slot: str) -> str | None:
    if conversion.wire.kind is Kind.IN_PLACE:
        return f"cxm::record({slot})[0]"
    if conversion.wire.kind not in (Kind.REFERENCE, Kind.POINTER) or not isinstance(type, PointerType | ReferenceType):
        return None
    return slot if is_plain_object(conversion, type) else None
