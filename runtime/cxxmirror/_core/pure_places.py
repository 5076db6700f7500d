"""Places: the owners of borrowed results. The accelerator has its twin in C.

A result that is part of its lender's object shares that owner. Any other gets a place, which holds the lender's roots
and has a watch on the result's own memory. A place that was reached through an element holds that as its *parent*.
"""

from __future__ import annotations

import ctypes

from cxxmirror._core.pure_ownership import ask_witness, is_group
from cxxmirror._core.pure_state import BLOCK, BORROWED, DEPENDENT, Owner, State
from cxxmirror._core.pure_watching import ELSEWHERE, FIXED, MOVABLE, NO_OUTER_SIZE, PIN, Watch, call_witness, watcher

_MOST_DEPTH = 16  # so that walking from element to element builds no long chain


def covers(owner: Owner, address: int, size: int) -> bool:
    """Whether this memory is part of the object or the block that the owner stands for."""
    offset: int = address - owner.watch.address
    return 0 <= offset <= owner.watch.size - (0 if owner.kind == BLOCK else size)


def extent_of(owner: Owner) -> tuple[int, int]:
    """The address and the size of that object or block."""
    return owner.watch.address, owner.watch.size


def container_of(place: Owner) -> int:
    """The address of the sequence or the holder that an element is known to be in, or zero."""
    is_in = place.kind == BORROWED and place.watch.token
    return place.container + (place.parent.watch.shift if place.parent else 0) if is_in else 0


def has_twin(place: Owner) -> bool:
    """Whether another place stands for its memory, or for a part of that."""
    found, count = ctypes.POINTER(Watch)(), 0
    watcher.shared.lift(place.watch.address, place.watch.size, place.watch.size, ctypes.byref(found))
    while found:
        watcher.shared.add(found)
        count += 1
    return count > 1


def stand_for(owner: Owner, address: int, is_pool: bool) -> None:
    """Note the object of a shared_ptr's owner. It cannot be freed, so only a pool needs to be in the table."""
    owner.watch = watcher.watch(address, owner.size) if is_pool else Watch(address=address, size=owner.size)


def place_in(
    lender: Owner, source: Owner | None, address: int, size: int, element: tuple[int, int] | None, is_pool: bool
) -> Owner:
    """The owner of memory that is borrowed from `lender`, through `source`. A size of zero is unknown.

    An `element` comes with the addresses of its witness, which may be zero, and of its container.
    """
    if not watcher.is_lent or (element is None and not is_pool and covers(lender, address, size)):
        return lender
    for owner in (lender, *lender.roots) if is_pool else ():
        if owner.address and owner.watch.is_listed and owner.watch.address == address:
            return owner
    is_inside = source is not None and covers(source, address, size)
    parent = _parent_for(source, is_inside or element is not None)
    place = _new_place(lender, parent, address, size, MOVABLE if size else FIXED)
    if source is not None and is_inside:
        place.watch.outer_size = source.watch.size
        place.watch.is_checked = source is parent
    if element is not None:
        place.is_element = True
        if parent is not None and parent.watch.is_copied and not is_inside:
            place.parent_epoch, place.watch.is_checked = parent.watch.epoch, True
        if element[0] and (source is None or source.kind != BORROWED or source is parent):
            _note_witness(place, *element)
    if is_pool:
        place.address = address  # so it is no mere group, and its borrowers have it among their roots
    return place


def _parent_for(source: Owner | None, is_part: bool) -> Owner | None:
    if source is None or source.kind != BORROWED:
        return None
    parent = source if is_part or source.is_element or source.watch.remains else source.parent
    return parent if parent is not None and parent.depth < _MOST_DEPTH else None


def _note_witness(place: Owner, witness: int, container: int) -> None:
    place.witness = call_witness(witness)
    place.container = container - (place.parent.watch.shift if place.parent else 0)
    if (token := ask_witness(place)) and token != ELSEWHERE:
        place.watch.token, place.watch.is_checked = token, True


def _new_place(lender: Owner, parent: Owner | None, address: int, size: int, role: int) -> Owner:
    place = Owner(0, None, 0, BORROWED)
    place.roots = lender.roots if is_group(lender) else (lender, *lender.roots)
    place.state = DEPENDENT
    place.epochs = sum(root.watch.epoch for root in place.roots)
    place.parent, place.depth = parent, parent.depth + 1 if parent else 0
    place.is_element, place.parent_epoch = False, None
    place.watch = watcher.watch(address, size, role)
    place.watch.outer_size = NO_OUTER_SIZE
    return place


def note_copied(place: Owner, address: int) -> None:
    """The object at this address is copied in place of moved, so the elements inside it end when it moves."""
    if place.kind == BORROWED and place.watch.address == address:
        place.watch.is_copied = True


def pin(owner: Owner, address: int) -> Owner:
    """An owner that also stops C++ from freeing the block at this address."""
    parent = owner if owner.kind == BORROWED else None
    return _new_place(owner, parent, address, 0, PIN) if watcher.is_lent else owner


def end_if_removed(owner: Owner, size: int) -> None:
    """End every place in an element of this size that was removed, once a call has moved from it."""
    watch = owner.watch
    if watch.remains and watch.size == size and not watch.is_checked:
        watcher.end_within(watch.address, size)


def identity(wrapper: State) -> int:
    """The wrapper's address, or what that was before its element moved."""
    address: int = getattr(wrapper, "_cxx_address", 0)
    if not address or id(watch := wrapper._cxx_owner.watch) not in watcher.listed:
        return address
    moved: int = watcher.shared.identity(watch) - watch.address
    return address + moved
