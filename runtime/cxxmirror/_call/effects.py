"""Keeping alive what a call connects. `Parameter` lists the ties."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cxxmirror._call.frame import keep_all, owners_among
from cxxmirror._call.transfer import Handover
from cxxmirror._core.ownership import UNOWNED, kept_by
from cxxmirror._core.state import OWNING, Owner
from cxxmirror._pointer.pointer import Pointer


def tie_after_call(
    receiver: list[Owner],
    results: list[Any] | None,
    ties: list[tuple[str, list[object]]],
    handovers: list[Handover],
    first_argument: Sequence[Owner] = (),
) -> None:
    """`results` is None when the call raised; C++ may have stored its arguments all the same."""
    owned = [each._cxx_owner for each in results or () if isinstance(each, Pointer) and each._cxx_flags & OWNING]
    for tie, items in ties:
        if tie == "result":
            keepers = owned
        elif receiver or owned or results is None:
            keepers = receiver or owned
        else:
            keepers = [owner for owner in first_argument if owner is not items[0]] or [UNOWNED]
        for keeper in keepers:
            if tie in ("keep", "result"):
                keep_all(keeper, items)
                continue
            for source in owners_among(items):
                keep_all(keeper, kept_by(source))
                if tie != "copy" and source.address:
                    keep_all(keeper, source.roots)
                if tie == "swap":
                    keep_all(source, [*kept_by(keeper), *(keeper.roots if keeper.address else ())])
    for handover in handovers:
        handover.complete((receiver or owned or [UNOWNED])[0])
