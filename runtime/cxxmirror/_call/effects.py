"""Keeping alive what a call connects. `_abi` says what each effect means."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from cxxmirror._abi import HOLD, HOLD_BACK, INHERIT, KEEP, PROCESS, RESULT, SWAP
from cxxmirror._call.frame import keep_all, owners_among
from cxxmirror._call.transfer import Transfer
from cxxmirror._core.linking import inherit, passes_on
from cxxmirror._core.ownership import UNOWNED, hold, keep
from cxxmirror._core.state import OWNING, SHARED, Owner
from cxxmirror._core.values import Optional
from cxxmirror._pointer.pointer import Pointer


class Effect(NamedTuple):
    """`items` are what the source held. `target` is a word of `_abi`, or the owners that an argument held."""

    kind: str
    items: list[object]
    target: str | list[Owner]
    offsets: tuple[int, ...] = ()


def apply_effects(
    effects: Sequence[Effect],
    handovers: Sequence[Transfer],
    receiver: list[Owner],
    results: list[Any] | None,
    first_argument: Sequence[Owner],
) -> None:
    """`results` is None when the call raised; C++ may have stored its arguments all the same."""
    owned = [each._cxx_owner for each in results or () if isinstance(each, Pointer) and each._cxx_flags & OWNING]
    for kind, items, target, offsets in effects:
        if not isinstance(target, str):
            keepers = target
        elif target == RESULT:
            keepers = [*_owned_in(results)]
        elif target == PROCESS:
            keepers = [UNOWNED]
        elif receiver or owned or results is None:
            keepers = receiver or owned
        else:
            keepers = [owner for owner in first_argument if owner is not items[0]] or [UNOWNED]
        for keeper in keepers:
            _apply(kind, items, keeper, target == RESULT or (keepers is owned and not receiver), offsets)
    for handover in handovers:
        handover.complete((receiver or owned or [UNOWNED])[0])


def _owned_in(result: object) -> Iterator[Owner]:
    """The objects that a result owns, alone or in a container."""
    if isinstance(result, Pointer):
        yield from [result._cxx_owner] if result._cxx_flags & OWNING else []
    elif isinstance(result, Optional):
        yield from _owned_in(result.value_or(None))
    elif isinstance(result, dict | list | tuple | set):
        for item in result.items() if isinstance(result, dict) else result:
            yield from _owned_in(item)


def _apply(kind: str, items: list[object], keeper: Owner, is_new: bool, offsets: tuple[int, ...]) -> None:
    if kind in (KEEP, HOLD, HOLD_BACK):
        for item in items if kind != HOLD_BACK or keeper.kind == SHARED else ():
            (keep if kind == KEEP else hold)(keeper, item)
        return
    for source in owners_among(items):
        _pass_on(source, keeper, kind != INHERIT, is_new, offsets)
        if kind == SWAP:
            _pass_on(keeper, source, True, False, ())


def _pass_on(source: Owner, keeper: Owner, with_roots: bool, is_new: bool, offsets: tuple[int, ...]) -> None:
    if passes_on(source, False):
        inherit(keeper, source, is_new, offsets)
    if with_roots and source.address:
        keep_all(keeper, source.roots)
