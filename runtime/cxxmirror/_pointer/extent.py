"""Position, limit and capacity, and the bounds that follow from them."""

from __future__ import annotations

import sys
from operator import index

from cxxmirror._core.ownership import checked_owner
from cxxmirror._core.state import BLOCK, OUTSIDE, OWNING, READ_ONLY, Owner, State

Extent = tuple[int, int, int]

UNKNOWN = -1  # a limit or capacity; zero is taken, since an empty array is known to be empty
UNBOUNDED: Extent = (0, UNKNOWN, UNKNOWN)
ONE_ELEMENT: Extent = (0, 1, 1)

# A bit of State._cxx_flags: the capacity is the caller's word, so the caller may raise it.
SIZED_BY_CALLER = 128

_LAST_ADDRESS = 2 * sys.maxsize + 1


def extent_of(wrapper: State) -> Extent:
    """The wrapper's position, limit and capacity, including those that it only implies."""
    extent: Extent | None = getattr(wrapper, "_cxx_extent", UNBOUNDED)
    return extent or (ONE_ELEMENT if wrapper._cxx_flags & OWNING else UNBOUNDED)


def base_address(wrapper: State) -> int:
    """The address of element zero. It outlasts `close`, which keeps the hash still."""
    address: int = getattr(wrapper, "_cxx_address", 0)
    return address - extent_of(wrapper)[0] * wrapper._cxx.size


def element_size(wrapper: State) -> int:
    """The size of an element, for an operation that is meaningless without one."""
    if not wrapper._cxx.size:
        raise TypeError(f"{wrapper._cxx.name} is an incomplete type, so its size is unknown")
    return wrapper._cxx.size


def known_bytes(wrapper: State) -> int | None:
    """The bytes from the position to the limit, or None if they are unknown."""
    position, limit, _ = extent_of(wrapper)
    size = wrapper._cxx.size
    return None if limit == UNKNOWN or not size else max(limit - position, 0) * size


def bytes_to_limit(wrapper: State) -> int:
    """Like `known_bytes`, for an operation that is meaningless without a limit."""
    length = known_bytes(wrapper)
    if length is None:
        raise ValueError(f"the length of this {type(wrapper).__qualname__} is unknown; state it with limit(n)")
    return length


def block_around(owner: Owner, address: int) -> tuple[int, int] | None:
    """The start and end of the owner's allocation, if `address` is in it or just past it."""
    if owner.kind == BLOCK and owner.size and owner.address <= address <= owner.address + owner.size:
        return owner.address, owner.address + owner.size
    return None


def reachable_bytes(wrapper: State, owner: Owner) -> int | None:
    """The bytes from the position to the limit or, with no limit, to the end of the allocation."""
    known = known_bytes(wrapper)
    if known is None and (block := block_around(owner, wrapper._cxx_address)):
        return block[1] - wrapper._cxx_address
    return known


def checked_address(wrapper: State, owner: Owner, offset: int, length: int) -> int:
    """The address of `length` bytes that start `offset` bytes after the position, if they are in bounds."""
    if length < 0:
        raise ValueError(f"a length cannot be negative, and this one is {length}")
    reachable = reachable_bytes(wrapper, owner)
    before = extent_of(wrapper)[0] * wrapper._cxx.size if offset < 0 else 0
    if offset < -before or offset + length > (sys.maxsize if reachable is None else reachable):
        available = "" if reachable is None else f", which has {reachable} bytes from its position"
        name = type(wrapper).__qualname__
        raise IndexError(f"{length} bytes at byte offset {offset} are outside this {name}{available}")
    return wrapper._cxx_address + offset


def selected_bytes(wrapper: State, owner: Owner) -> int:
    """The bytes that a whole-range operation covers: position to limit, or one element with no limit."""
    size = element_size(wrapper)
    position, limit, _ = extent_of(wrapper)
    if limit == UNKNOWN:
        checked_address(wrapper, owner, 0, size)
        return size
    if position > limit:
        raise ValueError(f"the position {position} is past the limit {limit}")
    return (limit - position) * size


def writable_owner(wrapper: State) -> Owner:
    """Like `checked_owner`, for memory whose bytes are about to be overwritten."""
    owner = copyable_owner(wrapper)
    if wrapper._cxx_flags & READ_ONLY:
        raise TypeError(f"this {type(wrapper).__qualname__} is read-only")
    return owner


def copyable_owner(wrapper: State) -> Owner:
    """Like `checked_owner`, for memory whose bytes are about to be copied."""
    owner = checked_owner(wrapper)
    if not wrapper._cxx.trivially_copyable:
        raise TypeError(f"{wrapper._cxx.name} is not trivially copyable, so its bytes cannot be copied or set")
    return owner


def place(wrapper: State, owner: Owner, base: int, extent: Extent) -> None:
    """Store an extent, with the address and the OUTSIDE flag that go with it."""
    position, limit, _ = extent
    size = wrapper._cxx.size
    address = base + position * size
    if not 0 < address <= _LAST_ADDRESS:
        raise IndexError(f"{address:#x} is outside the address space")
    if limit != UNKNOWN:
        outside = position >= limit
    else:
        block = block_around(owner, address)
        outside = block is not None and address + size > block[1]
    wrapper._cxx_address = address
    wrapper._cxx_extent = extent
    wrapper._cxx_flags = wrapper._cxx_flags & ~OUTSIDE | (OUTSIDE if outside else 0)


def _allocated_elements(wrapper: State, owner: Owner) -> int | None:
    base = base_address(wrapper)
    block = block_around(owner, base)
    return (block[1] - base) // element_size(wrapper) if block else None


def ceiling(wrapper: State, owner: Owner) -> int | None:
    """The highest position or limit that the wrapper may take, if that is known."""
    capacity = extent_of(wrapper)[2]
    return _allocated_elements(wrapper, owner) if capacity == UNKNOWN else capacity


def _in_range(name: str, value: int, highest: int | None) -> int:
    value = index(value)
    if value < 0:
        raise IndexError(f"the {name} cannot be negative, and this one is {value}")
    if highest is not None and value > highest:
        raise IndexError(f"the {name} {value} is past the end of memory that has {highest} elements")
    if value > sys.maxsize:
        raise IndexError(f"the {name} {value} is outside the address space")
    return value


def set_position(wrapper: State, position: int) -> None:
    """Move to an element, or to just past the last one."""
    owner = checked_owner(wrapper)
    position = _in_range("position", position, ceiling(wrapper, owner))
    if position:
        element_size(wrapper)
    _, limit, capacity = extent_of(wrapper)
    place(wrapper, owner, base_address(wrapper), (position, limit, capacity))


def set_limit(wrapper: State, limit: int) -> None:
    """End the range anywhere up to the capacity."""
    owner = checked_owner(wrapper)
    limit = _in_range("limit", limit, ceiling(wrapper, owner))
    position, _, capacity = extent_of(wrapper)
    place(wrapper, owner, base_address(wrapper), (position, limit, capacity))


def set_capacity(wrapper: State, capacity: int) -> None:
    """Set the capacity and the limit, and pull the position back if it is past them."""
    owner = checked_owner(wrapper)
    position, _, current = extent_of(wrapper)
    by_caller = current == UNKNOWN or wrapper._cxx_flags & SIZED_BY_CALLER
    highest = _allocated_elements(wrapper, owner)
    if highest is None and not by_caller:
        highest = current
    capacity = _in_range("capacity", capacity, highest)
    place(wrapper, owner, base_address(wrapper), (min(position, capacity), capacity, capacity))
    if by_caller:
        wrapper._cxx_flags |= SIZED_BY_CALLER


def shift(wrapper: State, count: int) -> None:
    """Move element zero by `count` elements. The limit and the capacity stay at the same addresses."""
    owner = checked_owner(wrapper)
    count = index(count)
    if not count:
        return
    size = element_size(wrapper)
    base = base_address(wrapper)
    position, limit, capacity = extent_of(wrapper)
    if count > 0:
        _in_range("element", position + count, ceiling(wrapper, owner))
    else:
        # Going back uses up the position first, so that element zero never precedes the allocation.
        position, count = max(position + count, 0), min(position + count, 0)
        block = block_around(owner, base)
        if count and (base + count * size < block[0] if block else capacity != UNKNOWN):
            raise IndexError(f"the element {count} is before the start of the memory")
    if limit != UNKNOWN:
        limit = max(limit - count, 0)
    if capacity != UNKNOWN:
        capacity -= count
    place(wrapper, owner, base + count * size, (position, limit, capacity))
