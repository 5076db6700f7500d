"""Calls that overwrite a field or change a container, and so end some of what its owner keeps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from cxxmirror._abi import HOLD, KEEP, MOVE
from cxxmirror._call.effects import Effect
from cxxmirror._call.frame import owners_among
from cxxmirror._core import linking
from cxxmirror._core.links import reaches_links, word_at
from cxxmirror._core.state import Owner


class Contents(NamedTuple):
    """As `_abi.OverloadTable` has it, but `trace` is an address and `survey` can be called."""

    offset: int
    trace: int
    survey: Any
    only_adds: bool


class Overwriting:
    """It is made just before the call. `effects` are those on the container, or those with offsets from `base`."""

    def __init__(
        self, owner: Owner, base: int, effects: Sequence[Effect], contents: Contents | None, slots: bytes
    ) -> None:
        self._owner = owner
        self._base = base
        self._effects = effects
        self._before: dict[tuple[int, ...], list[int]] = {}
        self.change: linking.Change | None = None
        if not reaches_links(owner) and not any(map(_has_needs, effects)):
            return
        if contents is None:
            self._before = {each.offsets: [word_at(base + at) for at in each.offsets] for each in effects}
        else:
            address = base + contents.offset
            added = contents.survey(slots) if contents.survey else b""
            self.change = linking.Change(owner, address, contents.trace, contents.only_adds, added, self._sources(()))

    def finish(self) -> None:
        if self.change is not None:
            self.change.finish()
        for offsets, words in self._before.items():
            linking.assign(self._owner, [self._base + at for at in offsets], words, self._sources(offsets))

    def _sources(self, offsets: tuple[int, ...]) -> linking.Sources:
        effects = [each for each in self._effects if each.offsets == offsets]
        kept = [item for each in effects if each.kind in (KEEP, HOLD) for item in each.items]
        copied = [owner for each in effects if each.kind not in (KEEP, HOLD) for owner in owners_among(each.items)]
        return kept, copied, any(each.kind == MOVE for each in effects)


def _has_needs(effect: Effect) -> bool:
    if effect.kind in (KEEP, HOLD):
        return bool(effect.items)
    return any(linking.passes_on(each, effect.kind == MOVE) for each in owners_among(effect.items))
