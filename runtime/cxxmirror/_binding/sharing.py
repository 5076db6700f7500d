"""Turning an object that a wrapper owns into one that it shares with C++."""

from __future__ import annotations

from typing import Any

from cxxmirror._binding.slots import pack
from cxxmirror._ownership import arm, depend, disarm
from cxxmirror._state import OBJECT, OWNING, RELEASED, SHARED, Owner


def holder_of(wrapper: Any) -> int:
    """The holder of the `shared_ptr` behind a wrapper, or 0 if its object cannot have one.

    All that C++ gets from one wrapper then shares one count, which is what `weak_ptr` and `shared_from_this` need.
    """
    owner: Owner = wrapper._cxx_owner
    if owner.kind in (OBJECT, RELEASED) and wrapper._cxx_flags & OWNING and (destroy := disarm(owner)) is not None:
        # The object moves to an inner owner that the shared_ptr holds, with all that it keeps.
        inner = Owner(owner.address, destroy, owner.size, owner.kind)
        inner.kept, owner.kept = owner.kept, None
        share, release = wrapper._cxx.sharing
        owner.address = share(pack([wrapper._cxx_address, id(inner)]))
        owner.kind, owner.size = SHARED, 0
        arm(depend(owner, [inner]), release)
    return owner.address if owner.kind == SHARED else 0
