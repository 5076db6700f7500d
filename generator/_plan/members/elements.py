"""Marks the calls that give an element, which Python then checks and follows as its container changes."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from generator._model.types import RecordType, Type
from generator._plan.calls.reshaping import lends_object
from generator._plan.context.context import Context
from generator._plan.ir.data import OverloadPlan
from generator._plan.ir.omissions import Unbindable

# The shapes that hold one value, in their own bytes or behind a pointer.
HOLDERS = ("optional", "variant")
HOLDERS_OR_UNIQUE = (*HOLDERS, "unique")


def as_element(plan: OverloadPlan, whole: Type, place: str, owner: Type | None, context: Context) -> OverloadPlan:
    """`place` is the expression for the `whole` that the element is in. In it, `self` is an `owner`."""
    if not lends_object(plan.result):
        return plan
    shape = context.catalog.shape(whole) if isinstance(whole, RecordType) else None
    is_shiftable = shape == "sequence" and getattr(whole, "template", None) != "std::list"
    witness = None
    # What leaves any other container is freed, and that is seen.
    if shape in HOLDERS or is_shiftable:
        receiver = [f"auto& self = *cxm::address<{owner.spelling}>(slots_[0]);"] if owner else []
        asking = f"return cxm::{'sequence' if is_shiftable else 'holder'}_witness({place}, slots_[1]);"
        scope = (owner or whole).spelling
        with suppress(Unbindable):
            witness = context.thunk(
                f"{scope.partition('<')[0]} witness",
                [*receiver, asking],
                comment=f"Whether an element is still in a {whole.spelling}.",
                group=scope,
            )
    return replace(plan, flags=replace(plan.flags, element=True, witness=witness))
