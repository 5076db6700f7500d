"""Turning an object that a wrapper owns into one that it shares with C++."""

from __future__ import annotations

from typing import Any

from cxxmirror._call.frame import keep_all
from cxxmirror._call.slots import pack
from cxxmirror._core.ownership import arm, depend, disarm, kept_by
from cxxmirror._core.state import LIVE, OBJECT, OWNING, RELEASED, SHARED, Owner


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


def unshare(wrapper: Any) -> None:
    """Undo `holder_of`, if C++ has no share in the object any longer."""
    owner: Owner = wrapper._cxx_owner
    inner = owner.roots[-1] if owner.kind == SHARED and owner.roots and wrapper._cxx_flags & OWNING else None
    if inner is None or wrapper._cxx.library.shim.thunk("cxxmirror_use_count")(pack([owner.address])) != 1:
        return
    if (release := disarm(owner)) is not None and (destroy := disarm(inner)) is not None:
        holder, owner.address, owner.kind, owner.size = owner.address, inner.address, inner.kind, inner.size
        owner.roots = owner.roots[:-1]
        owner.state = owner.state if owner.roots else LIVE
        keep_all(owner, kept_by(inner))
        arm(owner, destroy)
        release(holder)
