"""A typed pointer's position..limit, where JavaCPP passes that for a string or a container of numbers."""

from __future__ import annotations

import ctypes
import struct
from typing import Any

from cxxmirror._abi import LATE
from cxxmirror._arrays.scalar_pointer import ScalarPointer, read_at, write_at
from cxxmirror._arrays.strings import bytes_before_nul
from cxxmirror._call.frame import Frame
from cxxmirror._call.wire.memory import hold_pointer
from cxxmirror._core.closing import live_owner
from cxxmirror._core.ownership import checked_owner
from cxxmirror._pointer.casts import has_null_address
from cxxmirror._pointer.extent import bytes_to_limit, extent_of, known_bytes, reachable_bytes, selected_bytes, set_limit
from cxxmirror._pointer.memory import allocate_array

# The struct codes of the pointers that hold code units of each size.
UNITS = {1: "bB", 2: "hH", 4: "iI"}
_UNSIGNED = {1: "B", 2: "H", 4: "I", 8: "Q"}


class Range:
    """The stand-in for a pointer. With no limit, one that `is_text` ends at its NUL."""

    def __init__(self, pointer: ScalarPointer[Any], is_text: bool) -> None:
        self.pointer = pointer
        self.is_text = is_text
        self.size: int = pointer._cxx.size

    def rank(self, codes: str, order: int, length: int | None = None) -> int | None:
        """A pointer that cannot be used still fits, so that the error says what is wrong with it."""
        known = known_bytes(self.pointer) if live_owner(self.pointer) else None
        fits = length is None or known is None or known == length * self.size
        return LATE + 1 + order if fits and self.pointer._cxx.format in codes else None

    def count(self) -> int:
        pointer = self.pointer
        owner = checked_owner(pointer)
        if known_bytes(pointer) is not None:
            return selected_bytes(pointer, owner) // self.size
        size = bytes_before_nul(pointer, reachable_bytes(pointer, owner)) if self.is_text else bytes_to_limit(pointer)
        return size // self.size

    def hold(self, frame: Frame, *, writable: bool = False) -> tuple[int, int]:
        """The count and the address. C++ gets the pointer's own memory, unless that is not aligned."""
        count = self.count()
        address = hold_pointer(self.pointer, frame, writable=writable)
        if not address % self.size:
            return count, address
        if writable:
            raise ValueError(f"this {type(self.pointer).__qualname__} is not aligned, so C++ cannot write through it")
        frame.held.append(copy := (self.pointer._cxx.ctype * count)())
        ctypes.memmove(copy, address, count * self.size)
        return count, ctypes.addressof(copy)

    def slots(self) -> list[int]:
        """One for each element. A long double crosses as a double."""
        count, pointer = self.count(), self.pointer
        if self.size not in _UNSIGNED:
            data = struct.pack(f"={count}d", *(read_at(pointer, pointer._cxx, i * self.size) for i in range(count)))
        else:
            data = bytes((ctypes.c_char * (count * self.size)).from_address(pointer._cxx_address))
        return list(struct.unpack(f"={count}{_UNSIGNED.get(self.size, 'Q')}", data))

    def receive(self, raw: Any, room: int) -> None:
        """Take a last value as the thunk boxed it: in the `room` elements that went in, or else in a new array."""
        pointer, data = self.pointer, self._encoded(raw)
        count, end = len(data) // self.size, bytes(self.size * self.is_text)
        if has_null_address(pointer) or count > room:
            allocate_array(pointer, count + self.is_text)
            room = count + 1
        write_at(pointer, 0, data + end if count < room else data)
        set_limit(pointer, extent_of(pointer)[0] + count)

    def _encoded(self, raw: Any) -> bytes:
        if isinstance(raw, str | bytes):
            return raw.encode("utf-8", "surrogateescape") if isinstance(raw, str) else raw
        if self.pointer._cxx.format in "fdg":
            return b"".join(map(self.pointer._cxx.encode, raw))
        mask = (1 << 8 * self.size) - 1
        return struct.pack(f"={len(raw)}{_UNSIGNED[self.size]}", *(each & mask for each in raw))


def ranges_of(value: Any, *, is_text: bool) -> list[Range]:
    """A reference to a number must not pass for a sequence."""
    return [Range(value, is_text)] if isinstance(value, ScalarPointer) and not value._cxx_is_reference else []
