"""Whether a thunk releases the GIL while C++ runs."""

from __future__ import annotations

from collections.abc import Sequence

from generator._model.types import PointerType, ReferenceType
from generator._plan.calls.calls import Call
from generator._plan.context import dynamic_types
from generator._plan.context.context import Context
from generator._plan.convert.base import Conversion, Trait
from generator._plan.ir.wires import Kind

_ALWAYS = "cxm::Unlocked unlocked_;"
_CALLABLES = (Kind.FUNCTION, Kind.FUNCTION_POINTER)
_OBJECTS = (Kind.REFERENCE, Kind.POINTER)
_CHOICES = ("CriticalRegion", "ReleaseGIL")


def unlocking(call: Call, arguments: Sequence[tuple[Conversion, str]], first_slot: int, context: Context) -> str | None:
    """The statement that releases it, if any. Each argument comes with its C++ expression."""
    function = call.function
    if chosen := call.settings.find(*_CHOICES) or call.class_settings.find(*_CHOICES):
        return _ALWAYS if chosen.name == "ReleaseGIL" else None
    if function.may_block and (conditions := _staying_in_sight(call, arguments, first_slot, context)):
        return f"cxm::Unlocked unlocked_({' || '.join(f'!{each}' for each in conditions)});"
    if function.may_block:
        return _unless_python_is_called(function.blocks_only_in, [each.wire.kind for each, _ in arguments], first_slot)
    if function.long_from is None or any(conversion.traits & ~Trait.BUILT for conversion, _ in arguments):
        return None
    # Other threads can reach a container that was already in C++, but not one that the thunk has built.
    conditions = [
        f"!cxm::record(slots_[{slot}])[0]"
        for slot, (conversion, _) in enumerate(arguments, first_slot)
        if conversion.wire.kind is Kind.IN_PLACE
    ]
    # A default that C++ fills in may be of any size.
    if function.long_from and len(arguments) == len(function.parameters):
        conditions.append(f"cxm::any_reaches({function.long_from}, {', '.join(text for _, text in arguments)})")
    return f"cxm::Unlocked unlocked_({' && '.join(conditions)});" if conditions else _ALWAYS


def _staying_in_sight(
    call: Call, arguments: Sequence[tuple[Conversion, str]], first_slot: int, context: Context
) -> list[str]:
    """The conditions under which each virtual call ends in a brief body or in Python. Empty if there are none."""
    function = call.function
    if function.brief and call.owner and call.receiver:
        names = dynamic_types.with_brief_method(call.owner, function.name, len(function.parameters), context)
        return [dynamic_types.is_one_of(names, "__builtin_addressof(self)")] if names else []
    conditions = []
    for each in function.dispatches:
        if each.position >= len(arguments) or arguments[each.position][0].wire.kind not in _OBJECTS:
            return []
        type = function.parameters[each.position].type
        if not isinstance(type, PointerType | ReferenceType) or not is_plain_object(arguments[each.position][0], type):
            return []
        names = dynamic_types.with_brief_method(type.target, each.method, each.arity, context)
        if not names:
            return []
        conditions.append(dynamic_types.is_one_of(names, f"cxm::address<void>(slots_[{first_slot + each.position}])"))
    return conditions


def is_plain_object(conversion: Conversion, type: PointerType | ReferenceType) -> bool:
    """Whether the slot holds the address of the declared class, which a preset's cast or adapter may change."""
    return conversion.cpp.endswith((f"<{type.target.spelling}>", f"<const {type.target.spelling}>"))


def _unless_python_is_called(positions: Sequence[int], kinds: Sequence[Kind], first_slot: int) -> str:
    """A Python callable would take the GIL straight back, and releases it by itself when it waits."""
    if not positions or any(each >= len(kinds) or kinds[each] not in _CALLABLES for each in positions):
        return _ALWAYS
    conditions = (f"cxm::is_native_callable(slots_[{first_slot + each}])" for each in positions)
    return f"cxm::Unlocked unlocked_({' || '.join(conditions)});"
