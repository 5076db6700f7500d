"""The functions of C's `string.h`, checked against every bound that is known.

A string ends at its first NUL, or at the pointer's limit if that comes first. A write may go on to the capacity.
"""

from __future__ import annotations

import _thread
import ctypes
import os
from operator import index
from typing import Any, Self, TypeVar

from cxxmirror._arrays.strings import TextPointer, bytes_before_nul
from cxxmirror._core import libc
from cxxmirror._core.ownership import attach, checked_owner
from cxxmirror._core.state import READ_ONLY
from cxxmirror._pointer.casts import blank, view_class
from cxxmirror._pointer.extent import UNKNOWN, ceiling, extent_of, place, reachable_bytes, set_limit, writable_owner
from cxxmirror._pointer.memory import checked_byte, checked_size

P = TypeVar("P", bound=TextPointer[int])
Source = TextPointer[int] | str | bytes


class _Tokens(_thread._local):  # threading.local, without the time that importing threading takes
    # What `strtok` has yet to split. The view keeps its memory alive.
    rest: Any = None


_tokens = _Tokens()


class CStringPointer(TextPointer[int]):
    """The static string functions of `BytePointer`. What they only read may also be a `str` or `bytes`."""

    __slots__ = ()

    @staticmethod
    def strlen(text: Source, /) -> int:
        """The number of bytes before the end of the string."""
        return len(_read(text))

    @staticmethod
    def strcmp(first: Source, second: Source, /) -> int:
        """Negative, zero or positive as the first string is less, equal or greater, byte by byte."""
        return _compared(_read(first), _read(second))

    @staticmethod
    def strncmp(first: Source, second: Source, count: int, /) -> int:
        """As `strcmp`, for at most `count` bytes."""
        return _compared(_read(first, count), _read(second, count))

    @staticmethod
    def strcoll(first: Source, second: Source, /) -> int:
        """As `strcmp`, in the order of the current locale."""
        return libc.strcoll(_read(first), _read(second))

    @staticmethod
    def strxfrm(destination: TextPointer[int] | None, source: Source, count: int, /) -> int:
        """The length of a form that `strcmp` orders as `strcoll` does. It is written if it and a NUL fit in `count`."""
        data, count = _read(source), checked_size("count", count)
        length = libc.strxfrm(None, data, 0)
        if count:
            _check_room(destination, count)
        if destination is not None and length < count:
            form = ctypes.create_string_buffer(length + 1)
            libc.strxfrm(form, data, length + 1)
            _write(destination, 0, form.raw)
        return length

    @staticmethod
    def strcpy(destination: P, source: Source, /) -> P:
        """Copy a string and its NUL, and return the destination."""
        return _write(destination, 0, _read(source) + b"\0")

    @staticmethod
    def strncpy(destination: P, source: Source, count: int, /) -> P:
        """Write exactly `count` bytes: the string, cut short or padded with NULs."""
        data = _read(source, count)
        _check_room(destination, index(count))
        return _write(destination, 0, data.ljust(count, b"\0"))

    @staticmethod
    def strcat(destination: P, source: Source, /) -> P:
        """Append a string and a NUL, and return the destination."""
        return _write(destination, len(_read(_pointer(destination))), _read(source) + b"\0")

    @staticmethod
    def strncat(destination: P, source: Source, count: int, /) -> P:
        """As `strcat`, for at most `count` bytes of the source."""
        return _write(destination, len(_read(_pointer(destination))), _read(source, count) + b"\0")

    @staticmethod
    def strchr(text: P, character: int, /) -> P | None:
        """A view that starts at the first byte with this value, or None. Zero finds the end."""
        return _view(text, (_read(_pointer(text)) + b"\0").find(checked_byte(character)))

    @staticmethod
    def strrchr(text: P, character: int, /) -> P | None:
        """As `strchr`, for the last such byte."""
        return _view(text, (_read(_pointer(text)) + b"\0").rfind(checked_byte(character)))

    @staticmethod
    def strstr(text: P, part: Source, /) -> P | None:
        """A view that starts where `part` first occurs, or None."""
        return _view(text, _read(_pointer(text)).find(_read(part)))

    @staticmethod
    def strpbrk(text: P, wanted: Source, /) -> P | None:
        """A view that starts at the first byte that is among those `wanted`, or None."""
        data = _read(_pointer(text))
        offset = _run_without(data, _read(wanted))
        return _view(text, offset if offset < len(data) else -1)

    @staticmethod
    def strspn(text: Source, accepted: Source, /) -> int:
        """How many bytes at the start are among those `accepted`."""
        data = _read(text)
        return len(data) - len(data.lstrip(_read(accepted)))

    @staticmethod
    def strcspn(text: Source, rejected: Source, /) -> int:
        """How many bytes at the start are not among those `rejected`."""
        return _run_without(_read(text), _read(rejected))

    @classmethod
    def strtok(cls, text: Self | None, delimiters: Source, /) -> Self | None:
        """The next token, ended with a NUL in place, or None. Given None, it goes on with this thread's last string."""
        stops = _read(delimiters)
        rest = _tokens.rest if text is None else _pointer(text)
        _tokens.rest = None
        if rest is None:
            return None
        writable_owner(rest)
        data = _read(rest)
        start = len(data) - len(data.lstrip(stops))
        end = start + _run_without(data[start:], stops)
        if end < len(data):
            ctypes.memset(rest._cxx_address + end, 0, 1)
            _tokens.rest = _view(rest, end + 1)
        token: Self | None = _view(rest, start) if start < end else None
        if token is not None:
            set_limit(token, end - start)
        return token

    @classmethod
    def strerror(cls, number: int, /) -> Self:
        """A copy of the message for an `errno` value."""
        return cls(os.strerror(number))


def _pointer(value: Any) -> Any:
    if not isinstance(value, TextPointer) or value._cxx.size != 1:
        raise TypeError(f"expected a BytePointer, not {type(value).__qualname__}")
    return value


def _read(source: Source, most: int | None = None) -> bytes:
    most = None if most is None else checked_size("count", most)
    if isinstance(source, str | bytes):
        data = source.encode("utf-8", "surrogateescape") if isinstance(source, str) else source
        return data[:most].partition(b"\0")[0]
    owner = checked_owner(_pointer(source))
    bounds = (each for each in (reachable_bytes(source, owner), most) if each is not None)
    length = bytes_before_nul(source, min(bounds, default=None))
    return bytes((ctypes.c_char * length).from_address(source._cxx_address))


def _compared(first: bytes, second: bytes) -> int:
    return (first > second) - (first < second)


def _run_without(data: bytes, stops: bytes) -> int:
    return min((at for at in map(data.find, stops) if at >= 0), default=len(data))


def _check_room(destination: Any, size: int) -> None:
    highest = ceiling(destination, writable_owner(_pointer(destination)))
    needed = extent_of(destination)[0] + size
    if highest is not None and needed > highest:
        raise IndexError(f"the string needs a capacity of {needed}, and there is only {highest}")


def _write(destination: P, offset: int, data: bytes) -> P:
    """A limit that would cut the new string short moves to its end."""
    _check_room(destination, offset + len(data))
    ctypes.memmove(destination._cxx_address + offset, data, len(data))
    position, limit, _ = extent_of(destination)
    end = position + offset + len(data.rstrip(b"\0"))
    if UNKNOWN < limit < end:
        set_limit(destination, end)
    return destination


def _view(text: P, offset: int) -> P | None:
    """It starts `offset` bytes after the position, and has the bounds that remain."""
    if offset < 0:
        return None
    owner, address = checked_owner(text), text._cxx_address + offset
    position, *bounds = extent_of(text)
    limit, capacity = (UNKNOWN if each == UNKNOWN else max(each - position - offset, 0) for each in bounds)
    view = attach(blank(view_class(text)), address, owner, text._cxx_flags & READ_ONLY)
    place(view, owner, address, (0, limit, capacity))
    return view
