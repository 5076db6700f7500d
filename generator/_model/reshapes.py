"""What a call may do in place to the containers inside its receiver and its arguments."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Layout(StrEnum):
    VECTOR = "kVector"
    DEQUE = "kDeque"
    HOLDER = "kHolder"  # an optional or a variant


class Shifting(StrEnum):
    """Under the last two, the call changes no element itself, so one whose bytes change has become another."""

    POPS = "pops"
    SHIFTS = "shifts"
    PERMUTES = "permutes"


@dataclass(frozen=True)
class Reshape:
    """`position` is that of a parameter, or None for the receiver. `size` is that of an element."""

    position: int | None
    offset: int
    layout: Layout
    size: int
    shifting: Shifting
