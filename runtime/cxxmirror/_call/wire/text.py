"""Strings and C strings."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

from cxxmirror._abi import EXACT
from cxxmirror._call.coercion import Coercion
from cxxmirror._call.converter import Converter
from cxxmirror._call.frame import Frame
from cxxmirror._call.host import Thunk
from cxxmirror._call.slots import address_of, pack
from cxxmirror._call.wire.memory import BorrowedText, OwnedMemory, hold_pointer, is_pointer_to
from cxxmirror._call.wire.ranges import UNITS, Range, ranges_of
from cxxmirror._core.ownership import attach
from cxxmirror._pointer.pointer import Pointer

_CODECS = {1: ("utf-8", "surrogateescape"), 2: ("utf-16-le", "surrogatepass"), 4: ("utf-32-le", "surrogatepass")}


def _is_bytes(value: Any) -> bool:
    return isinstance(value, bytes | bytearray) or (isinstance(value, memoryview) and value.itemsize == 1)


class Text(Converter):
    """Text with a length. `order` puts a string before a view, and narrow characters before wide ones."""

    def __init__(self, width: int, order: int, *, takes_pointers: bool = False) -> None:
        self._takes_pointers = takes_pointers
        self.width = width
        self.order = order + 4 * (width - 1)
        self.direct = width == 1
        self.lends = order > 0
        self._codec = _CODECS[width]

    def rank(self, value: Any) -> int | None:
        if isinstance(value, str) or (self.width == 1 and _is_bytes(value)):
            return EXACT + self.order
        return value.rank(UNITS[self.width], self.order) if isinstance(value, Range) else None

    def stand_ins(self, value: Any, coercion: Coercion) -> Iterable[Any]:
        if isinstance(value, os.PathLike):
            return [os.fspath(value)]
        return ranges_of(value, is_text=True) if self._takes_pointers else ()

    def encode(self, value: Any) -> bytes:
        return value.encode(*self._codec) if isinstance(value, str) else bytes(value)

    def lower(self, value: Any, frame: Frame) -> int:
        if isinstance(value, Range):
            return frame.record(*reversed(value.hold(frame)))
        data = self.encode(value)
        frame.held.append(data)
        return frame.record(address_of(data), len(data) // self.width)

    def lift(self, raw: Any, frame: Frame) -> Any:
        return raw if self.direct or raw is None else raw.decode(*self._codec)


class CString(Text):
    """C++ stops at a NUL, so one inside is refused, unless a length may follow and make it `binary`."""

    def __init__(self, width: int, binary: bool = False, *, takes_pointers: bool = False) -> None:
        super().__init__(width, 3, takes_pointers=takes_pointers)
        self.binary = binary

    def rank(self, value: Any) -> int | None:
        if value is None or (self.width == 1 and is_pointer_to(value, "bB")):
            return EXACT + 5
        return super().rank(value)

    def lower(self, value: Any, frame: Frame) -> int:
        if value is None:
            return 0
        if not isinstance(value, str) and not _is_bytes(value):
            return hold_pointer(value.pointer if isinstance(value, Range) else value, frame, writable=False)
        # A bytes object ends in one NUL of its own.
        data = self.encode(value) + bytes(self.width - 1)
        if not self.binary and ("\0" in value if isinstance(value, str) else 0 in data):
            raise ValueError("a C string cannot hold a NUL")
        frame.held.append(data)
        return address_of(data)

    def rank_filled(self, wrapper: Any) -> int | None:
        return EXACT + 1 if is_pointer_to(wrapper, UNITS[self.width]) else None

    def as_pointer(self) -> Converter:
        return BorrowedText(True)

    def lift_address(self, address: int, frame: Frame) -> str | None:
        if not address:
            return None
        if self.width == 1:
            return ctypes.string_at(address).decode(*self._codec)
        end = bytes(self.width)
        length = next(at for at in count(0, self.width) if ctypes.string_at(address + at, self.width) == end)
        return ctypes.string_at(address, length).decode(*self._codec)


class OwnedText(Converter):
    """A C string that the caller must release."""

    def __init__(self, release: Callable[[int], object]) -> None:
        self._release = release

    def as_pointer(self) -> Converter:
        return OwnedMemory(BorrowedText(False), self._release)

    def lift(self, raw: int, frame: Frame) -> str | None:
        if not raw:
            return None
        text = ctypes.string_at(raw).decode(*_CODECS[1])
        self._release(raw)
        return text


class LentText(str):
    """A `std::string&` inside a callback: its text, and a `value` through which to change it, as on an `Out`."""

    _place: Pointer
    _assign: Thunk
    _latest: str | bytes

    @property
    def value(self) -> Any:
        return getattr(self, "_latest", str(self))

    @value.setter
    def value(self, text: str | bytes) -> None:
        frame, converter = Frame(), Text(1, 0)
        if converter.rank(text) is None:
            raise TypeError(f"expected a str or bytes, not {type(text).__qualname__}")
        self._assign(pack([hold_pointer(self._place, frame, writable=True), converter.lower(text, frame)]))
        self._latest = text

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


class Lent(Converter):
    """Gives a callback a `LentText`."""

    def __init__(self, assign: Thunk) -> None:
        self._assign = assign

    def lift(self, raw: tuple[str, int] | None, frame: Frame) -> LentText | None:
        if raw is None:
            return None
        text = LentText(raw[0])
        text._place, text._assign = attach(Pointer.__new__(Pointer), raw[1], frame.place(raw[1])), self._assign
        return text
