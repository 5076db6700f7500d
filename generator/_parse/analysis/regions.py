"""The memory that a body can reach, in a few regions, and which of them may hold addresses in which."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from generator._model.flows import RESULT, STATIC, Evidence
from generator._parse.clang.cursors import ClangType


class Part(IntEnum):
    OBJECT = 0  # what an argument designates, with all that it owns by value
    CONTENTS = 1  # what the pointers in that point at, at any depth
    OWNED = 2  # the same, through a raw pointer whose target may end with the object
    ADOPTED = 3  # the object, once it is in a pointer that frees its target
    LOCAL = 4  # a variable, a temporary or a `new` of the body


class Region(NamedTuple):
    """`party` is that of a `Flow`, or for a local one the identity of its node."""

    party: int
    part: Part


Regions = Mapping[Region, Evidence]
NOWHERE: Regions = {}
STATICS = Region(STATIC, Part.OBJECT)
# The result points at these directly, and at these by way of an object that the call made.
RETURNED = Region(RESULT, Part.OBJECT)
RETURNED_INSIDE = Region(RESULT, Part.CONTENTS)
# What lambdas are called with. Any of them may be called with any of it, by the body or by one that it calls.
PASSED = Region(STATIC, Part.LOCAL)


def only(region: Region) -> Regions:
    return {region: Evidence.SHOWN}


def joined(*sets: Regions) -> Regions:
    filled = [each for each in sets if each]
    if len(filled) < 2:
        return filled[0] if filled else NOWHERE
    found = dict(filled[0])
    for each in filled[1:]:
        found.update({region: evidence for region, evidence in each.items() if evidence > found.get(region, 0)})
    return found


def at_most(regions: Regions, evidence: Evidence) -> Regions:
    if evidence is Evidence.SHOWN:
        return regions
    return {region: min(each, evidence) for region, each in regions.items()}


def adopted(regions: Regions) -> Regions:
    """A pointer that frees its target shares it with the object that it came from, and does not depend on that."""
    parts = {Part.OWNED: Part.CONTENTS, Part.OBJECT: Part.ADOPTED}
    return joined(
        *(
            {each if each == STATICS else Region(each.party, parts.get(each.part, each.part)): evidence}
            for each, evidence in regions.items()
        )
    )


class Value(NamedTuple):
    """An expression lies in `places`, or has no place and `holds` these addresses itself.

    If it is a raw pointer that was read from a field, it may be `owning`.
    """

    places: Regions = NOWHERE
    holds: Regions = NOWHERE
    owning: bool = False


NOTHING = Value()


class Operand(NamedTuple):
    """`type` is canonical. For a receiver it is the class, however the call reached it."""

    value: Value
    type: ClangType


@dataclass(frozen=True)
class Summary:
    """What a call does to the regions of its parties.

    `stores` has the addresses that each may hold afterwards, and `changes` those in which it may alter any address.
    `assigns` gives a field of the receiver, by its offset and type, for each source that goes there and nowhere else.
    """

    stores: Mapping[Region, Regions] = field(default_factory=dict)
    changes: frozenset[Region] = frozenset()
    assigns: Mapping[Region, tuple[int, ClangType]] = field(default_factory=dict)


class Memory:
    """Order and fields are ignored: an address that was ever stored in a region may be read from anywhere in it.

    It is `stale` once a region has gained an address after it was read. `spread` has all that was stored outside the
    body, except while it `is_assigning` a field of the receiver.
    """

    def __init__(self) -> None:
        self.stored: dict[Region, Regions] = {}
        self.changed: set[Region] = set()
        self.spread = NOWHERE
        self.stale = self.is_assigning = False
        self._read: set[Region] = set()

    def start_again(self) -> None:
        self.stale = False
        self._read.clear()

    def store(self, places: Regions, addresses: Regions) -> None:
        for place, evidence in places.items():
            place = _whole(place)
            self.changed.add(place)
            if place.part is not Part.LOCAL and not self.is_assigning:
                self.spread = joined(self.spread, addresses)
            former = self.stored.get(place, NOWHERE)
            if addresses and (now := joined(former, at_most(addresses, evidence))) != former:
                self.stored[place] = now
                self.stale |= place in self._read

    def load(self, places: Regions, owning: bool = False) -> Regions:
        return joined(*(at_most(self._held(_whole(place), owning), each) for place, each in places.items()))

    def _held(self, place: Region, owning: bool) -> Regions:
        if place == STATICS:
            return only(STATICS)
        self._read.add(place)
        stored = self.stored.get(place, NOWHERE)
        if place.part is Part.LOCAL:
            return stored
        part = Part.OWNED if owning and place.part is Part.OBJECT else Part.CONTENTS
        return joined(stored, only(Region(place.party, part)))

    def reach(self, places: Regions) -> Regions:
        """What they hold at any depth."""
        found = self.load(places)
        while (more := joined(found, self.load(found))) != found:
            found = more
        return found

    def through_locals(self, addresses: Regions) -> Regions:
        """These, and what the locals among them hold at any depth."""
        while (more := joined(addresses, self.load(local_ones(addresses)))) != addresses:
            addresses = more
        return addresses


def _whole(place: Region) -> Region:
    parts = {Part.ADOPTED: Part.OBJECT, Part.OWNED: Part.CONTENTS}
    return Region(place.party, parts[place.part]) if place.part in parts else place


def local_ones(regions: Regions) -> Regions:
    return {region: evidence for region, evidence in regions.items() if region.part is Part.LOCAL}


def outer_ones(regions: Regions) -> Regions:
    return {region: evidence for region, evidence in regions.items() if region.part is not Part.LOCAL}


def summary_of(stores: Iterable[tuple[Region, Region, Evidence]], changes: Iterable[Region] = ()) -> Summary:
    """From a source, a target and the evidence for each store."""
    found: dict[Region, Regions] = {}
    for source, target, evidence in stores:
        found[target] = joined(found.get(target, NOWHERE), {source: evidence})
    return Summary(found, frozenset(changes))
