"""Operator templates between two different classes, which can be tried only once all classes are known."""

from __future__ import annotations

from itertools import product

from generator._model.declarations import (
    Unread,
    UnreadKind,
)
from generator._parse.ask.probes import Prober
from generator._parse.closure.adapting import Adapting
from generator._parse.closure.frontier import Frontier
from generator._parse.closure.mentions import tags_in
from generator._parse.closure.raw_reader import RawReader
from generator._parse.read.declarations import as_unread
from generator._parse.scan.limits import MAX_OPERAND_DEPTH, MAX_OPERANDS
from generator._parse.scan.selection import Selection


def add_mixed_operators(
    frontier: Frontier, raw: RawReader, selection: Selection, prober: Prober, adapting: Adapting
) -> list[Unread]:
    """One whose result would be a new class is not taken. Returns the classes that were not tried."""
    depths = {each: 0 if each in frontier.used else len(chain) for each, chain in frontier.exposed.items()}
    near = sorted((each for each in depths if depths[each] <= MAX_OPERAND_DEPTH), key=depths.__getitem__)
    types = [raw.records[each].type for each in near]
    whole = [each for each in types if selection.member_filter(each) is None]
    operands = list(filter(raw.operators.may_combine, whole))
    unread = []
    for each in operands[MAX_OPERANDS:]:
        detail = f"operator templates are tried between {MAX_OPERANDS} classes, and not with {each.spelling}"
        unread.append(as_unread(raw.records[each.spelling].tag.declaration, UnreadKind.OVER_LIMIT, detail))
    pairs = list(product(operands[:MAX_OPERANDS], repeat=2))
    jobs = (raw.operators.between(raw.records[left.spelling].scope, left, right) for left, right in pairs)
    for (left, _), found in zip(pairs, prober.run(jobs), strict=True):
        results = ((each, tags_in(each.result, selection.request, adapting)) for each in found)
        known = [each for each, tags in results if all(tag.spelling in frontier.exposed for tag in tags)]
        raw.records[left.spelling].add_functions(known)
    return unread
