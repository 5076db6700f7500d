"""Dividing the thunks of a large class, so that only the overloads that a program calls are compiled."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from generator._plan.ir.data import ClassPlan, Plan, Thunk
from generator._render.shim import Shard, shards

# Up to this many, one run of the compiler is quicker than the few that a program would otherwise need.
_MOST_THUNKS_AT_ONCE = 120


@dataclass(frozen=True)
class Pieces:
    """The `first` has all that the class needs to exist."""

    first: Shard
    later: tuple[Shard, ...]


def in_pieces(plan: Plan, standard_includes: Sequence[str]) -> Pieces:
    includes = tuple(f"<{name}>" for name in standard_includes)
    left = {each.symbol: replace(each, includes=(*includes, *each.includes)) for each in plan.thunks}
    classes = [each for each in plan.definitions if isinstance(each, ClassPlan) and len(left) > _MOST_THUNKS_AT_ONCE]
    later = []
    for overload in (overload for each in classes for call in each.calls for overload in call.overloads):
        if thunks := [left.pop(symbol) for symbol in (overload.thunks or {}).values() if symbol in left]:
            later.append(_shard(replace(plan, trampolines=()), thunks))
    return Pieces(_shard(plan, list(left.values())), tuple(later))


def _shard(plan: Plan, thunks: Sequence[Thunk]) -> Shard:
    return shards(replace(plan, thunks=tuple(thunks)), 1)[0]
