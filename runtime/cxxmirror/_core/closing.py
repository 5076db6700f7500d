"""Closing and reference counts. Nothing here frees memory: an owner does, once the last holder lets go of it."""

from __future__ import annotations

import sys

from cxxmirror._core.bonds import let_go
from cxxmirror._core.ownership import CLOSED, GIVEN_AWAY, NULL, arm, checked_owner, disarm, is_alive
from cxxmirror._core.state import BORROWED, OWNING, SUBCLASSED, Owner, State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Destroy = Callable[[int], object]

# Owners that collection must not destroy, with the way to destroy each on request. The key is the address,
# so the entry for a block that C++ freed goes when the allocator hands that address out again.
_suspended: dict[int, tuple[Owner, Destroy]] = {}


def live_owner(wrapper: State) -> Owner | None:
    """The wrapper's owner, or None if it is null, closed or otherwise unusable."""
    owner: Owner | None = getattr(wrapper, "_cxx_owner", None)
    return owner if owner is not None and is_alive(owner) else None


def invalidate(wrapper: State) -> None:
    """Let go of the owner, whatever the reference count."""
    if getattr(wrapper, "_cxx_owner", NULL) not in (NULL, GIVEN_AWAY):
        if wrapper._cxx_flags & SUBCLASSED:
            let_go(wrapper)
        wrapper._cxx_owner = CLOSED


def lender_of(owner: Owner) -> Owner:
    """For a place that was borrowed from one owner, that owner. Any other stands for itself."""
    while owner.kind == BORROWED and owner.roots[1:] == owner.roots[0].roots:
        owner = owner.roots[0]
    return owner


def _counted_owner(wrapper: State) -> Owner | None:
    owner = live_owner(wrapper)
    owner = owner and lender_of(owner)
    return owner if owner is not None and owner.destroy is not None else None


def reference_count(wrapper: State) -> int:
    """The owner's count, or -1 if there is nothing to free."""
    owner = _counted_owner(wrapper)
    return -1 if owner is None else owner.retained


def retain(wrapper: State) -> None:
    """Add one to the owner's count, if it has one."""
    if owner := _counted_owner(wrapper):
        owner.retained += 1


def release(wrapper: State) -> bool:
    """Take one from the owner's count, and close the wrapper if none is left."""
    owner = _counted_owner(wrapper)
    if owner is None:
        return False
    owner.retained = max(owner.retained - 1, 0)
    if owner.retained:
        return False
    invalidate(wrapper)
    return True


def close(wrapper: State) -> None:
    """Release an owning wrapper. Any other just lets go, and leaves its owner's count alone."""
    if not (_counted_owner(wrapper) and wrapper._cxx_flags & OWNING):
        invalidate(wrapper)
    elif not wrapper._cxx_owner.keepers or sys.is_finalizing():
        release(wrapper)
    else:
        held = [wrapper._cxx_owner]
        if release(wrapper):
            from cxxmirror._core.waiting import wait_for_keepers

            wait_for_keepers(wrapper, held)


def deallocate(wrapper: State) -> None:
    """Close whatever the count, and undo `abandon`."""
    owner = live_owner(wrapper)
    if owner is not None and wrapper._cxx_flags & OWNING and (destroy := resume(owner)):
        arm(owner, destroy)
    invalidate(wrapper)


def abandon(wrapper: State) -> None:
    """Stop an owning wrapper's memory from being counted or collected."""
    owner = checked_owner(wrapper)
    if wrapper._cxx_flags & OWNING and (destroy := disarm(owner)):
        suspend(owner, destroy)


def suspend(owner: Owner, destroy: Destroy) -> None:
    """Hold an unarmed owner, and so all that it keeps, until `resume`."""
    _suspended[owner.address] = owner, destroy


def suspended_destroy(owner: Owner) -> Destroy | None:
    """The way to destroy an owner that is suspended."""
    holder, destroy = _suspended.get(owner.address, (None, None))
    return destroy if holder is owner else None


def resume(owner: Owner) -> Destroy | None:
    """Stop holding a suspended owner, and return the way to destroy it."""
    destroy = suspended_destroy(owner)
    if destroy is not None:
        del _suspended[owner.address]
    return destroy
