"""Keeping alive what a call connects. `_abi` says what each effect means."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from cxxmirror._abi import INHERIT, KEEP, SWAP
from cxxmirror._call.frame import keep_all, owners_among
from cxxmirror._call.transfer import Transfer
from cxxmirror._core.ownership import UNOWNED, kept_by
from cxxmirror._core.state import OWNING, Owner
from cxxmirror._pointer.pointer import Pointer


class Effect(NamedTuple):
    """`items` are what the source argument held. The target is the results, or else the receiver or the holder."""

    kind: str
    items: list[object]
    on_results: bool


def apply_effects(
    effects: Sequence[Effect],
    handovers: Sequence[Transfer],
    receiver: list[Owner],
    results: list[Any] | None,
    first_argument: Sequence[Owner],
) -> None:
    """`results` is None when the call raised; C++ may have stored its arguments all the same."""
    owned = [each._cxx_owner for each in results or () if isinstance(each, Pointer) and each._cxx_flags & OWNING]
    for kind, items, on_results in effects:
        if on_results:
            keepers = owned
        elif receiver or owned or results is None:
            keepers = receiver or owned
        else:
            keepers = [owner for owner in first_argument if owner is not items[0]] or [UNOWNED]
        for keeper in keepers:
            _apply(kind, items, keeper)
    for handover in handovers:
        handover.complete((receiver or owned or [UNOWNED])[0])


def _apply(kind: str, items: list[object], keeper: Owner) -> None:
    if kind == KEEP:
        keep_all(keeper, items)
        return
    for source in owners_among(items):
        keep_all(keeper, kept_by(source))
        if kind != INHERIT and source.address:
            keep_all(keeper, source.roots)
        if kind == SWAP:
            keep_all(source, [*kept_by(keeper), *(keeper.roots if keeper.address else ())])
