"""Where a call may leave the addresses that it is given."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum

# A party to a call is a parameter's position, or one of these.
RECEIVER = -1  # for a constructor, the new object
RESULT = -2
STATIC = -3  # variables that outlast the call
HOLDER = -4  # as a target: wherever a function that is out of sight keeps its callbacks
POINTEES = -5  # as a target: what the receiver's pointers at the flow's offsets point at


class Evidence(IntEnum):
    """Why an address is thought to be stored. A flow of several steps has that of its weakest."""

    POSSIBLE = 1  # code that is out of sight gets it, and no type suggests that it is stored
    CONST_POINTER = 2  # the same, but a method gets it as a `const T*`
    ASSUMED = 3  # code that is out of sight gets it, in a way or with types that suggest so
    SHOWN = 4  # by a body or an attribute


@dataclass(frozen=True, kw_only=True)
class Flow:
    """After the call, `target` may hold the address of `source` or of a part of it.

    If the flow is `copied`, it holds only addresses that the source holds, as a copy does. `offsets` are those of the
    pointers in the receiver that an assignment overwrites with it, if they are the only place where it can end up.
    A target that is `linked_back` is held by its source too, and is to be destroyed after it.
    """

    source: int
    target: int
    copied: bool = False
    evidence: Evidence = Evidence.SHOWN
    offsets: tuple[int, ...] = ()
    linked_back: bool = False

    def with_receiver(self, position: int) -> Flow:
        """As it is when that parameter of a free function is the receiver instead."""
        source, target = (
            RECEIVER if each == position else each - (each > position) for each in (self.source, self.target)
        )
        return replace(self, source=source, target=target)
