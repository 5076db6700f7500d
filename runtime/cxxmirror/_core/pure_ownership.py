"""Who keeps whom alive. The accelerator has its twin in C."""

from __future__ import annotations

import struct

from cxxmirror._core.pure_state import (
    BLOCK,
    BORROWED,
    DEAD,
    DEPENDENT,
    LINK,
    LIVE,
    OWNING,
    SHARED,
    VIEW,
    Owner,
    State,
    ledger,
)
from cxxmirror._core.pure_watching import ELSEWHERE, FREED, NO_OUTER_SIZE, NOT_ENDED, REMOVED, watcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypeVar

    S = TypeVar("S", bound=State)


def _marker(state: int) -> Owner:
    owner = Owner(0, None, 0, BLOCK)
    owner.state = state
    return owner


UNOWNED = _marker(LIVE)  # memory that C++ manages; what it keeps stays for good
NULL = _marker(DEAD)
CLOSED = _marker(DEAD)
GIVEN_AWAY = _marker(DEAD)

_ENDINGS = {
    NOT_ENDED: "it was lent to a callback, or C++ took, freed or emptied its owner",
    FREED: "C++ freed its memory",
    REMOVED: "it is gone from the place that it was taken from",
}


def is_alive(owner: Owner) -> bool:
    if owner.state != DEPENDENT or owner.watch.ending:
        return owner.state == LIVE and not owner.watch.ending
    epochs = 0
    for root in owner.roots:
        if root.state == DEAD or root.watch.ending:
            return False
        epochs += root.watch.epoch
    return owner.kind != BORROWED or (epochs == owner.epochs and (not owner.watch.is_checked or _is_there(owner)))


def ask_witness(place: Owner) -> int:
    container = place.container + (place.parent.watch.shift if place.parent else 0)
    return place.witness(struct.pack("QQ", container, place.watch.address))


def _is_there(place: Owner) -> bool:
    """Whether C++ has left an element in its container. One whose container has ended is there until it is freed."""
    watch = place.watch
    if place.parent is not None and not is_alive(place.parent):
        is_there = watch.outer_size == NO_OUTER_SIZE and bool(watcher.shared.sees_frees)
    elif place.parent is not None and place.parent_epoch not in (None, place.parent.watch.epoch):
        is_there = False
    else:
        is_there = not watch.token or ask_witness(place) in (watch.token, ELSEWHERE)
    if not is_there:
        watcher.shared.end(watch, REMOVED)
    return is_there


def checked_owner(wrapper: State) -> Owner:
    """Return the wrapper's owner, to be held while its memory is in use, or raise if that memory is gone."""
    owner: Owner | None = getattr(wrapper, "_cxx_owner", None)
    if owner is not None and is_alive(owner):
        return owner
    name = type(wrapper).__qualname__
    if owner is None:
        raise ValueError(f"this {name} has no C++ object: its __init__ must call super().__init__()")
    if owner is NULL:
        raise ValueError(f"this {name} is null")
    if owner is CLOSED:
        raise ValueError(f"this {name} is closed")
    if owner is GIVEN_AWAY:
        raise ValueError(f"this {name} was handed over to C++, or moved from")
    raise ValueError(f"this {name} is no longer valid: {_ENDINGS[owner.watch.ending]}")


def attach(wrapper: S, address: int, owner: Owner, flags: int = 0, extent: tuple[int, int, int] | None = None) -> S:
    """Point a wrapper at memory."""
    wrapper._cxx_origin = address - owner.watch.shift
    wrapper._cxx_owner = owner
    wrapper._cxx_flags = flags
    wrapper._cxx_extent = extent
    if flags & OWNING and watcher.shared.orphans:
        watcher.shared.bequeath(address, owner.size, owner)
    if ledger.watchers and flags & OWNING:
        ledger.admit(wrapper)
    return wrapper


def depend(owner: Owner, sources: Iterable[Owner]) -> Owner:
    """Make `owner` hold `sources` and their roots, and be valid only while they are."""
    roots = {id(root): root for source in (*owner.roots, *sources) for root in (source, *source.roots)}
    roots.pop(id(UNOWNED), None)
    roots.pop(id(owner), None)
    # A mere group adds nothing to its members, and dropping it keeps chains of borrows flat.
    owner.roots = tuple(root for root in roots.values() if not _is_dispensable(root))
    if owner.roots:
        owner.state = DEPENDENT
    return owner


def is_group(owner: Owner) -> bool:
    return bool(owner.roots) and not owner.address


def _is_dispensable(owner: Owner) -> bool:
    """Whether holding its roots does as well as holding it. They do not hold an element that was removed."""
    place: Owner | None = owner
    while place is not None and place.kind == BORROWED and not place.watch.remains:
        place = place.parent
    return is_group(owner) and (place is None or place.kind != BORROWED)


def joint_owner(sources: list[Owner]) -> Owner:
    """The owner of something that may point into any of `sources`."""
    if not sources:
        return UNOWNED
    if all(source is sources[0] for source in sources):
        return sources[0]
    group = depend(Owner(0, None, 0, BLOCK), sources)
    return group if len(group.roots) > 1 else next(iter(group.roots), UNOWNED)


def holding(*objects: object) -> Owner:
    """An owner for memory that belongs to Python objects, such as a buffer."""
    owner = Owner(0, None, 0, BLOCK)
    if objects:
        owner.kept = {id(item): item for item in objects}
        for item in owner.kept.values():
            if isinstance(item, Owner):
                item.keepers += 1
    return owner


def keep(owner: Owner, item: object) -> None:
    """Keep an owner or any Python object alive until the roots of `owner` have been destroyed."""
    items = (item,) if not isinstance(item, Owner) else item.roots if _is_dispensable(item) else (item, *item.roots)
    # A pointer given to a view may be stored in what it views.
    keepers = owner.roots if is_group(owner) else (owner, *owner.roots)
    for keeper in keepers:
        for each in items:
            if each is not UNOWNED and not any(each is other for other in keepers):
                keep_alone(keeper, each)


def keep_alone(keeper: Owner, item: object) -> None:
    """With no regard to the roots of either."""
    if keeper.kept is None:
        keeper.kept = {}
    if (key := _identity(item)) not in keeper.kept:
        keeper.kept[key] = item
        if isinstance(item, Owner):
            item.keepers += 1


def _identity(item: object) -> int:
    """Each call exports a buffer anew, and one export is enough to pin it. A tuple is from `hold`."""
    return id(item[0]) + 1 if type(item) is tuple else id(item.obj if isinstance(item, memoryview) else item)


def hold(owner: Owner, item: object) -> None:
    """Keep it, but if the two become garbage together, it need not wait for the owner."""
    if not isinstance(item, Owner):
        keep(owner, item)
        return
    for each in item.roots if _is_dispensable(item) else (item, *item.roots):
        # The tuple hides the holder from the order of destruction, so that lets go as soon as it is garbage.
        if not any(each is other for other in (owner, UNOWNED, *owner.roots)):
            # C++ may hold the inner owner of a shared object from the item, in a ring that nothing could see.
            (keep_alone if owner.kind == SHARED else keep)(owner, (each, holding(each)))


def kept_by(owner: Owner) -> list[object]:
    """What a copy of an object under this owner inherits."""
    holders = owner.roots if is_group(owner) else (owner,)
    pending = [holder for holder in holders if holder is not UNOWNED]
    found, seen = [], set()
    for holder in pending:
        for key, item in list((holder.kept or {}).items()):
            if not isinstance(item, Owner) or item.kind != LINK:
                found += [] if key is None else [item]
            elif id(item) not in seen:
                seen.add(id(item))
                pending.append(item)
    return found


def sources_of(owner: Owner, addresses: Iterable[int]) -> tuple[Owner, ...]:
    """The owners to hold for pointers obtained through `owner`. A view is skipped unless it is pointed into."""
    if owner.kind != VIEW or owner.kept or any(0 <= each - owner.address <= owner.size for each in addresses):
        return (owner,)
    return owner.roots
