"""Whether a thunk releases the GIL while C++ runs."""

from __future__ import annotations

from collections.abc import Sequence

from generator._plan.calls.calls import Call
from generator._plan.convert.base import Conversion, Trait
from generator._plan.ir.wires import Kind

_ALWAYS = "cxm::Unlocked unlocked_;"
_CALLABLES = (Kind.FUNCTION, Kind.FUNCTION_POINTER)
_CHOICES = ("CriticalRegion", "ReleaseGIL")


def unlocking(call: Call, arguments: Sequence[tuple[Conversion, str]], first_slot: int) -> str | None:
    """The statement that releases it, if any. Each argument comes with its C++ expression."""
    function = call.function
    if chosen := call.settings.find(*_CHOICES) or call.class_settings.find(*_CHOICES):
        return _ALWAYS if chosen.name == "ReleaseGIL" else None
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


def _unless_python_is_called(positions: Sequence[int], kinds: Sequence[Kind], first_slot: int) -> str:
    """A Python callable would take the GIL straight back, and releases it by itself when it waits."""
    if not positions or any(each >= len(kinds) or kinds[each] not in _CALLABLES for each in positions):
        return _ALWAYS
    conditions = (f"cxm::is_native_callable(slots_[{first_slot + each}])" for each in positions)
    return f"cxm::Unlocked unlocked_({' || '.join(conditions)});"
