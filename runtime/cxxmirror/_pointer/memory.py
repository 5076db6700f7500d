"""Allocation and raw byte operations, checked against every bound that is known."""

from __future__ import annotations

import ctypes
import sys
from operator import index
from typing import TypeVar

from cxxmirror._core import libc
from cxxmirror._core.closing import invalidate, resume, suspend, suspended_destroy
from cxxmirror._core.ownership import arm, attach, checked_owner, keep, kept_by
from cxxmirror._core.state import BLOCK, DEAD, OUTSIDE, OWNING, READ_ONLY, VIEW, Owner, State
from cxxmirror._pointer.buffers import Storage
from cxxmirror._pointer.casts import blank, has_null_address, require_pointer
from cxxmirror._pointer.extent import (
    checked_address,
    copyable_owner,
    element_size,
    reachable_bytes,
    selected_bytes,
    writable_owner,
)

P = TypeVar("P", bound=State)


def checked_size(name: str, value: int) -> int:
    value = index(value)
    if value < 0:
        raise ValueError(f"the {name} cannot be negative, and this one is {value}")
    return value


def checked_byte(value: int) -> int:
    value = index(value)
    if not -128 <= value <= 255:
        raise OverflowError(f"{value} does not fit in a byte")
    return value & 0xFF


def allocate_array(wrapper: State, count: int) -> None:
    """Make `wrapper` the owner of `count` new elements, constructed or zeroed."""
    count = checked_size("count", count)
    length = count * element_size(wrapper)
    array = None
    if length <= sys.maxsize:
        array = wrapper._cxx.new_array(count) or (libc.calloc(length or 1, 1) or 0, libc.free)
    if array is None or not array[0]:
        raise MemoryError(f"cannot allocate {count} elements of {wrapper._cxx.name} ({length} bytes)")
    address, destroy = array
    flags = OWNING if count else OWNING | OUTSIDE
    attach(wrapper, address, Owner(address, destroy, length, BLOCK), flags, (0, count, count))


def array(cls: type[P], count: int) -> P:
    """Allocate a native array of `count` elements of `cls`."""
    wrapper = blank(cls)
    allocate_array(wrapper, count)
    return wrapper


def _heap_block(cls: type[P], address: int | None, length: int) -> P | None:
    if not address:
        return None
    owner = Owner(address, None, length, BLOCK)
    suspend(owner, libc.free)
    return attach(blank(cls), address, owner) if length else attach(blank(cls), address, owner, OUTSIDE, (0, 0, 0))


def malloc(cls: type[P], size: int) -> P | None:
    """A block that only `free` releases, or None."""
    size = checked_size("size", size)
    return _heap_block(cls, libc.malloc(size or 1), size) if size <= sys.maxsize else None


def calloc(cls: type[P], count: int, size: int) -> P | None:
    """A zeroed block that only `free` releases, or None."""
    length = checked_size("count", count) * checked_size("size", size)
    return _heap_block(cls, libc.calloc(length or 1, 1), length) if length <= sys.maxsize else None


def _is_heap_block(pointer: State, owner: Owner) -> bool:
    """True for a block from `malloc` here, False for one from C, and an error for memory that has an owner."""
    address = pointer._cxx_address
    if suspended_destroy(owner) is libc.free and address == owner.address:
        return True
    holders = [owner, *owner.roots, *(item for item in kept_by(owner) if isinstance(item, Owner))]
    if pointer._cxx_flags & OWNING or any(0 <= address - each.address <= each.size for each in holders):
        raise ValueError("this pointer is not the start of a block from malloc(); memory with an owner takes close()")
    return False


def free(pointer: State | None) -> None:
    """Free a block from `malloc` and close the pointer. None and a null pointer are ignored."""
    if pointer is None:
        return
    require_pointer(pointer)
    if has_null_address(pointer):
        return
    owner = checked_owner(pointer)
    if _is_heap_block(pointer, owner):
        # Other wrappers fail from now on; buffers and running calls cannot be told, so the block waits for them.
        owner.state = DEAD
        resume(owner)
        arm(owner, libc.free)
    else:
        libc.free(pointer._cxx_address)
    invalidate(pointer)


def realloc(cls: type[P], pointer: State | None, size: int) -> P | None:
    """Move a block into one of another size and close the old pointer, or return None and leave it as it was."""
    if pointer is None or has_null_address(pointer):
        return malloc(cls, size)
    require_pointer(pointer)
    size = checked_size("size", size)
    owner = copyable_owner(pointer)
    if _is_heap_block(pointer, owner):
        # C's realloc would free the old block at once, under any buffer that is still exported.
        if (moved := malloc(cls, size)) is not None:
            ctypes.memmove(moved._cxx_address, owner.address, min(size, owner.size))
            _inherit(moved._cxx_owner, owner)
            free(pointer)
        return moved
    moved = _heap_block(cls, libc.realloc(pointer._cxx_address, size or 1), size) if size <= sys.maxsize else None
    if moved is not None:
        invalidate(pointer)
    return moved


def _inherit(destination: Owner, source: Owner) -> None:
    """Copied bytes may hold pointers, so their new home keeps whatever the old one kept."""
    for item in (*kept_by(source), *(source.roots if source.kind == VIEW else ())):
        if not isinstance(item, Storage):
            keep(destination, item)


def memmove(destination: P, source: State, size: int) -> P:
    """Copy `size` bytes between ranges that may overlap, and return the destination."""
    require_pointer(destination)
    require_pointer(source)
    size = checked_size("size", size)
    to_owner, from_owner = writable_owner(destination), copyable_owner(source)
    to_address = checked_address(destination, to_owner, 0, size)
    ctypes.memmove(to_address, checked_address(source, from_owner, 0, size), size)
    _inherit(to_owner, from_owner)
    return destination


def memset(destination: P, value: int, size: int) -> P:
    """Set `size` bytes to one value, and return the destination."""
    require_pointer(destination)
    size = checked_size("size", size)
    owner = writable_owner(destination)
    ctypes.memset(checked_address(destination, owner, 0, size), checked_byte(value), size)
    return destination


def memcmp(first: State, second: State, size: int) -> int:
    """Compare `size` bytes: negative, zero or positive as the first range is less, equal or greater."""
    require_pointer(first)
    require_pointer(second)
    size = checked_size("size", size)
    first_owner, second_owner = checked_owner(first), checked_owner(second)
    first_address = checked_address(first, first_owner, 0, size)
    return libc.memcmp(first_address, checked_address(second, second_owner, 0, size), size)


def memchr(cls: type[P], pointer: State, value: int, size: int) -> P | None:
    """A view that starts at the first byte with this value, or None."""
    require_pointer(pointer)
    size = checked_size("size", size)
    owner = checked_owner(pointer)
    start = checked_address(pointer, owner, 0, size)
    found = libc.memchr(start, checked_byte(value), size)
    if not found:
        return None
    reachable = reachable_bytes(pointer, owner)
    extent = None
    if reachable is not None:
        remaining = start + reachable - found
        extent = (0, remaining, remaining)
    return attach(blank(cls), found, owner, pointer._cxx_flags & READ_ONLY, extent)


def copy_range(destination: P, source: State) -> P:
    """Copy the source's position..limit to the destination's position."""
    require_pointer(source)
    writable_owner(destination)
    return memmove(destination, source, selected_bytes(source, copyable_owner(source)))


def fill_range(destination: P, value: int) -> P:
    """Set every byte of position..limit."""
    return memset(destination, value, selected_bytes(destination, writable_owner(destination)))
