"""What a call of a function does with addresses, by its body, by those of its overrides, or else by types."""

from __future__ import annotations

from generator._model.flows import RECEIVER, Evidence
from generator._parse.analysis.attributes import as_declared
from generator._parse.analysis.callees import is_copy
from generator._parse.analysis.escapes import Body
from generator._parse.analysis.holding import holds_addresses, remembered
from generator._parse.analysis.overrides import overrides_of
from generator._parse.analysis.regions import NOWHERE, RETURNED, Part, Region, Summary, joined, summary_of
from generator._parse.analysis.standard_flows import is_standard
from generator._parse.analysis.unseen import unseen_summary
from generator._parse.clang.cursors import Cursor
from generator._parse.clang.kinds import Kind

_MAX_DEPTH = 12
_MOST_PASSES = 6


def summary(function: Cursor, dispatched: bool = False) -> Summary:
    """A call that is `dispatched` may run an override instead, which may be out of sight."""
    if not dispatched:
        known: _Summaries = function.unit.memo.setdefault((_Summaries,), _Summaries())
        return known.of(function)
    versions = [_unseen(function), *map(summary, (function, *overrides_of(function)))]
    targets = {target for each in versions for target in each.stores}
    stores = {target: joined(*(each.stores.get(target, NOWHERE) for each in versions)) for target in targets}
    return Summary(stores, frozenset().union(*(each.changes for each in versions)))


@remembered(Summary())
def _unseen(function: Cursor) -> Summary:
    return as_declared(unseen_summary(function), function)


class _Summaries:
    """Those of one unit. A function that calls itself is read again until its summary stays the same."""

    def __init__(self) -> None:
        self._known: dict[int, Summary] = {}
        # The functions that are being read, and whether each has been asked for meanwhile.
        self._open: dict[int, bool] = {}

    def of(self, function: Cursor) -> Summary:
        key = function.identity
        if key in self._open:
            self._open[key] = True
        if key in self._known:
            return self._known[key]
        if len(self._open) >= _MAX_DEPTH:
            return _unseen(function)
        self._known[key] = Summary()
        count = len(self._known)
        for _ in range(_MOST_PASSES):
            self._open[key] = False
            former, self._known[key] = self._known[key], _seen(function)
            if not self._open.pop(key) or former.stores == self._known[key].stores:
                break
            while len(self._known) > count:  # These were made from the former one.
                self._known.popitem()
        return self._known[key]


def _seen(function: Cursor) -> Summary:
    if is_copy(function):
        # A class knows how to copy what it owns, so the copy depends only on what the original points at.
        source = [(Region(0, Part.CONTENTS), Region(RECEIVER, Part.OBJECT), Evidence.SHOWN)]
        itself = (Region(RECEIVER, Part.OBJECT), RETURNED, Evidence.SHOWN)
        return summary_of([*(source if holds_addresses(function.type.canonical.parameters()[0]) else []), itself])
    definition = function.definition
    if definition is None or is_standard(function) or _is_inherited(definition):
        return _unseen(function)
    return as_declared(Body(definition, summary).summary(), function)


def _is_inherited(function: Cursor) -> bool:
    """libclang does not say which constructor of the base it stands for, and gives it no name of its own."""
    parent = function.parent
    return function.kind == Kind.CONSTRUCTOR and parent is not None and function.name.partition("<")[0] != parent.name
