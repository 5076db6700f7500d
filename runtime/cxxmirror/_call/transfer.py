"""Handing an object over to C++."""

from __future__ import annotations

from cxxmirror._call.frame import Gift, keep_all
from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.ownership import GIVEN_AWAY, arm, disarm, finalize, kept_by
from cxxmirror._core.state import DEAD, OWNING, SUBCLASSED, Owner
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
