"""The overrides of a virtual method whose bodies the headers show."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from generator._parse.analysis.holding import remembered
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import RECORDS, Kind
from generator._parse.clang.units import Position, Unit
from generator._parse.scan.index import is_reserved


@remembered(())
def overrides_of(method: Cursor) -> tuple[Cursor, ...]:
    """A unit on top of a precompiled header does not list what that declares, so they are found by position."""
    unit, owner = method.unit, method.parent
    positions = _defined_virtuals(unit.prelude or unit).get((owner.symbol, method.name), ()) if owner else ()
    found = (Cursor.at(unit, each) for each in positions)
    return tuple(each for each in found if each and each.kind == Kind.METHOD and _signature(each) == _signature(method))


def _signature(method: Cursor) -> list[object]:
    return [method.name, method.is_const(), *(each.identity for each in method.type.canonical.parameters())]


def _defined_virtuals(unit: Unit) -> dict[tuple[str, str], list[Position]]:
    """By the symbol of each base of their class, and their name."""
    if (key := (_defined_virtuals,)) not in unit.memo:
        unit.memo[key] = defaultdict(list)
        for record, method in _virtuals_in(Cursor.root(unit)):
            for base in _bases(record.type.canonical) if method.definition is not None else ():
                unit.memo[key][base, method.name].append(method.position)
    found: dict[tuple[str, str], list[Position]] = unit.memo[key]
    return found


@remembered(frozenset())
def _bases(record: ClangType) -> frozenset[str]:
    direct = [each.type.canonical for each in record.bases()]
    return frozenset(each.declaration.symbol for each in direct).union(*map(_bases, direct))


def _virtuals_in(scope: Cursor) -> Iterator[tuple[Cursor, Cursor]]:
    for child in scope.children():
        if child.kind in (*RECORDS, Kind.LINKAGE) or (child.kind == Kind.NAMESPACE and not is_reserved((child.name,))):
            yield from _virtuals_in(child)
        elif child.kind == Kind.METHOD and scope.kind in RECORDS and child.is_virtual():
            yield scope, child
