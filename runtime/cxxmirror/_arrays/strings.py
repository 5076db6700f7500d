"""Pointers whose elements can be text."""

from __future__ import annotations

import ctypes
from typing import Any, ClassVar, Self, TypeVar

from cxxmirror._arrays.scalar_pointer import ScalarPointer, allocate_from, write_at
from cxxmirror._core import libc
from cxxmirror._core.ownership import checked_owner
from cxxmirror._pointer.extent import ceiling, extent_of, known_bytes, reachable_bytes, set_limit, writable_owner
from cxxmirror._pointer.pointer import Pointer

T = TypeVar("T")


class TextPointer(ScalarPointer[T]):
    """A pointer to code units, which also converts to and from `str`."""

    __slots__ = ()

    _cxx_encoding: ClassVar[str]

    def __init__(self, *source: Any, encoding: str | None = None) -> None:
        """As any typed pointer, or a NUL-terminated copy of a string, whose limit leaves the NUL out."""
        if len(source) == 1 and _is_text(self, source[0]):
            data = _encode(self, source[0], encoding)
            allocate_from(self, data + bytes(self._cxx.size))
            set_limit(self, len(data) // self._cxx.size)
        elif encoding is not None:
            raise TypeError("an encoding applies only to a single string")
        else:
            super().__init__(*source)

    def getStringBytes(self) -> bytes:
        """The bytes of position..limit or, when the limit is unknown, those before the first NUL."""
        owner = checked_owner(self)
        length = known_bytes(self)
        if length is None:
            length = bytes_before_nul(self, reachable_bytes(self, owner))
        # ctypes.string_at takes its size as a C int.
        return bytes((ctypes.c_char * length).from_address(self._cxx_address))

    def getString(self, encoding: str | None = None) -> str:
        """The text of position..limit or, when the limit is unknown, that before the first NUL."""
        return TextPointer.getStringBytes(self).decode(encoding or self._cxx_encoding, _error_handler(self))

    def putString(self, text: str | bytes, encoding: str | None = None) -> Self:
        """Write a string and a NUL at the position, up to the capacity, and put the limit at the NUL."""
        if not _is_text(self, text):
            raise TypeError(f"expected a string, not {type(text).__qualname__}")
        owner, size = writable_owner(self), self._cxx.size
        data = _encode(self, text, encoding)
        end = extent_of(self)[0] + len(data) // size
        highest = ceiling(self, owner)
        if highest is not None and end >= highest:
            raise IndexError(f"the string and its NUL need a capacity of {end + 1}, and there is only {highest}")
        set_limit(self, end + 1)
        write_at(self, 0, data + bytes(size))
        set_limit(self, end)
        return self


def _is_text(pointer: Pointer, value: object) -> bool:
    return isinstance(value, str) or (isinstance(value, bytes) and pointer._cxx.size == 1)


def _error_handler(pointer: Pointer) -> str:
    return "surrogateescape" if pointer._cxx.size == 1 else "surrogatepass"


def _encode(pointer: TextPointer[Any], text: str | bytes, encoding: str | None) -> bytes:
    data = text if isinstance(text, bytes) else text.encode(encoding or pointer._cxx_encoding, _error_handler(pointer))
    if len(data) % pointer._cxx.size:
        raise ValueError(f"{encoding} does not give whole {pointer._cxx.name} elements")
    return data


def bytes_before_nul(pointer: ScalarPointer[Any], reachable: int | None) -> int:
    address, size = pointer._cxx_address, pointer._cxx.size
    if size == 1:
        if reachable is None:
            return libc.strlen(address)
        return (libc.memchr(address, 0, reachable) or address + reachable) - address
    length = 0
    while (reachable is None or length + size <= reachable) and pointer._cxx.ctype.from_address(address + length):
        length += size
    return length
