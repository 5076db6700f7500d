"""Dividing the definitions among modules, and naming them there."""

from __future__ import annotations

import builtins
import keyword
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from generator._plan.ir.bodies import SHIM, WIRES
from generator._plan.ir.data import ClassPlan, Definition, EnumPlan, Plan
from generator._plan.names.identifiers import unused

# Up to this many calls a package loads whole. Past it, parts load on first use.
_CALLS_LOADED_AT_ONCE = 3000
_CALLS_PER_LAZY_PART = 120
_MODULE_NAMES = ("annotations", "TYPE_CHECKING", "property", "staticmethod", SHIM, WIRES, *keyword.kwlist)


@dataclass(frozen=True)
class Part:
    name: str
    definitions: tuple[Definition, ...]


@dataclass(frozen=True)
class Layout:
    """`places` gives each key its part and its identifier there, and `depths` each class's generation."""

    parts: tuple[Part, ...]
    places: Mapping[str, tuple[str, str]]
    depths: Mapping[str, int]
    lazy: bool


def _weight(definition: Definition) -> int:
    return 1 if isinstance(definition, EnumPlan) else 1 + len(definition.calls)


def _chunks(plan: Plan) -> Iterator[list[Definition]]:
    """In the plan's order, so a part imports only from earlier ones."""
    chunk: list[Definition] = []
    weight = 0
    for definition in plan.definitions:
        if chunk and weight + _weight(definition) > _CALLS_PER_LAZY_PART:
            yield chunk
            chunk, weight = [], 0
        chunk.append(definition)
        weight += _weight(definition)
    yield chunk


def _depths(plan: Plan) -> dict[str, int]:
    """The plan has bases before the classes derived from them. One from another package counts as a root."""
    depths: dict[str, int] = {}
    for each in plan.definitions:
        if isinstance(each, ClassPlan):
            depths[each.key] = max((1 + depths.get(base[1:-1], 0) for base in each.bases if base[0] == "`"), default=0)
    return depths


def lay_out(plan: Plan, *, whole: bool = False) -> Layout:
    """A plan that is to stay `whole` gets one part, however large it is."""
    lazy = not whole and sum(map(_weight, plan.definitions)) > _CALLS_LOADED_AT_ONCE
    if lazy:
        parts = tuple(Part(f"_api_{number}", tuple(chunk)) for number, chunk in enumerate(_chunks(plan), 1))
    else:
        parts = (Part("_api", plan.definitions),)
    taken = {*dir(builtins), *_MODULE_NAMES}
    taken |= {body.name for each in plan.definitions if not isinstance(each, EnumPlan) for body in each.private}
    part_of = {definition.key: part.name for part in parts for definition in part.definitions}
    places = {}
    # Classes choose first, since their identifiers show in signatures.
    for definition in sorted(plan.definitions, key=lambda each: (not isinstance(each, ClassPlan), each.key.count("."))):
        identifier = unused(definition.key.replace(".", "_"), taken)
        taken.add(identifier)
        places[definition.key] = (part_of[definition.key], identifier)
    return Layout(parts, {each.key: places[each.key] for each in plan.definitions}, _depths(plan), lazy)
