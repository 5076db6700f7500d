"""Handing an object over to C++."""

from __future__ import annotations

from collections.abc import Sequence

from cxxmirror._call.frame import Gift, keep_all
from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.bonds import let_go
from cxxmirror._core.ownership import GIVEN_AWAY, arm, disarm, finalize, kept_by
from cxxmirror._core.places import end_if_removed
from cxxmirror._core.state import DEAD, OWNING, SHARED, SUBCLASSED, Owner
from cxxmirror._pointer.pointer import Pointer

# Instances of Python subclasses that C++ owns, by identity.
pinned: dict[int, Pointer] = {}
if IS_NATIVE:
    from cxxmirror._native import pinned


class Handover:
    """`kept` is what the object kept, for its new holder to keep. `undo` is for a call that never reached C++."""

    def __init__(self, gift: Gift, *, freed: bool = False) -> None:
        self.is_unique = gift.is_unique
        self._freed = freed
        self._wrapper = wrapper = gift.wrapper
        self._owner = owner = gift.owner
        self._state = owner.state
        self._owning = bool(wrapper._cxx_flags & OWNING)
        # Lowering a later argument may have closed, replaced or shared it.
        is_as_lowered = wrapper._cxx_owner is owner and owner.kind == gift.kind
        if is_as_lowered and wrapper._cxx_flags & SUBCLASSED and not let_go(wrapper):
            raise ValueError(f"C++ would take over this {type(wrapper).__qualname__}, which it also shares")
        self._destroy = disarm(owner) if self._owning and is_as_lowered else None
        if not is_as_lowered or (self._destroy is None and not freed):
            raise ValueError(f"C++ would take over this {type(wrapper).__qualname__}, which is not its to give")
        self.kept: list[object] = []
        if wrapper._cxx_flags & SUBCLASSED:
            pinned[id(wrapper)] = wrapper
            return
        wrapper._cxx_owner = GIVEN_AWAY
        if self._owning:
            self.kept = [*kept_by(owner), *owner.roots]
            owner.state = DEAD

    def complete(self, holder: Owner) -> None:
        """After the call: an object that was freed needs nothing more, and any other passes its needs on."""
        if not self._freed:
            keep_all(holder, self.kept)
        elif self._owner.state == DEAD and not self._owner.keepers:
            finalize(self._owner)

    def undo(self) -> None:
        pinned.pop(id(self._wrapper), None)
        self._wrapper._cxx_owner = self._owner
        self._owner.state = self._state
        if self._destroy is not None:
            arm(self._owner, self._destroy)


class Move:
    """Ends a wrapper that a call moves from. What is left of the object is still Python's to destroy.

    Its borrowers end too, unless the call's result may be one of them or C++ has a share in it.
    """

    is_unique = False

    def __init__(self, gift: Gift, sources: Sequence[object]) -> None:
        self._wrapper = wrapper = gift.wrapper
        self._owner = owner = gift.owner
        self._state = owner.state
        self._is_source = owner in sources
        if wrapper._cxx_owner is not owner:
            raise ValueError(f"C++ would move from this {type(wrapper).__qualname__} twice")
        if not wrapper._cxx_flags & SUBCLASSED:  # whose overrides may run during the call
            wrapper._cxx_owner = GIVEN_AWAY
            is_sole = wrapper._cxx_flags & OWNING and owner.kind != SHARED and wrapper._cxx_extent is None
            if is_sole and not self._is_source:
                owner.state = DEAD

    def complete(self, holder: Owner) -> None:
        if self._wrapper._cxx_flags & SUBCLASSED:
            self._wrapper._cxx_owner = GIVEN_AWAY
        if not self._is_source:
            end_if_removed(self._owner, getattr(self._wrapper._cxx, "footprint", 0))

    def undo(self) -> None:
        self._wrapper._cxx_owner = self._owner
        self._owner.state = self._state


Transfer = Handover | Move


def transfer(gift: Gift, sources: Sequence[object] = ()) -> Transfer:
    """`sources` are what the call's result may point into."""
    return Move(gift, sources) if gift.is_moved else Handover(gift)
