"""What outlives a call. `cxxmirror._abi` says what each word means."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from cxxmirror import _abi


class EffectKind(StrEnum):
    BORROW = _abi.BORROW
    KEEP = _abi.KEEP
    HOLD = _abi.HOLD
    HOLD_BACK = _abi.HOLD_BACK
    INHERIT = _abi.INHERIT
    MOVE = _abi.MOVE
    SWAP = _abi.SWAP


class Party(StrEnum):
    """A source or a target that is no parameter."""

    RECEIVER = _abi.RECEIVER
    SCRATCH = _abi.SCRATCH
    RESULT = _abi.RESULT
    HOLDER = _abi.HOLDER
    PROCESS = _abi.PROCESS
    POINTEES = _abi.POINTEES


@dataclass(frozen=True)
class Effect:
    """A number is the position of a parameter. `offsets` are those of the target's pointers that it writes."""

    kind: EffectKind
    source: int | Party
    target: int | Party
    offsets: tuple[int, ...] = ()


@dataclass(frozen=True)
class Contents:
    """A container that a call changes, at an offset in the receiver. `_abi.OverloadTable` explains the rest."""

    offset: int
    trace: str
    survey: str | None
    only_adds: bool
