"""Python file objects as `std::istream&` and `std::ostream&`."""

from __future__ import annotations

import codecs
import io
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from cxxmirror._abi import DUCK
from cxxmirror._call.converter import Converter, Void
from cxxmirror._call.frame import Frame
from cxxmirror._call.upcalls import Callback, Signature
from cxxmirror._call.wire.numbers import Integer
from cxxmirror._call.wire.text import Text

_BLOCK = 8192
_READING = Signature(Text(1, 0), (Text(1, 0),))
_OFFSET = Integer("q")
_SEEKING = Signature(_OFFSET, (_OFFSET, _OFFSET))
_WRITING = Signature(Void(), (Text(1, 0),))


class Stream(Converter):
    """`method` is `read` or `write`. A text file carries UTF-8."""

    def __init__(self, method: str) -> None:
        self._method = method

    def rank(self, value: Any) -> int | None:
        return DUCK if callable(getattr(value, self._method, None)) else None

    def lower(self, value: Any, frame: Frame) -> int:
        is_read = self._method == "read"
        callback = Callback(_READING, _Reader(value)) if is_read else Callback(_WRITING, _writer(value))
        by_index = (callback, Callback(_SEEKING, partial(_seek, value)))
        frame.records.append(target := lambda index, *raw: by_index[index](index, *raw))
        return id(target)


def _is_binary(file: Any) -> bool:
    """`tempfile` wraps its files in classes of its own."""
    return isinstance(file, io.RawIOBase | io.BufferedIOBase) or "b" in str(getattr(file, "mode", ""))


def _seek(file: Any, offset: int, whence: int) -> int:
    """The positions of a text file are not counts of bytes."""
    if _is_binary(file):
        with suppress(OSError, ValueError):
            return int(file.seek(offset, whence))
    return -1


class _Reader:
    """Gives C++ blocks of a file, and seeks back over what it leaves. From a pipe it takes only a line at a time."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self._seeks = self._position() is not None
        by_line = not self._seeks and isinstance(file, io.BufferedIOBase | io.TextIOWrapper)
        self._read = file.readline if by_line else file.read
        self._block: str | bytes = b""
        self._start = self._end = 0

    def __call__(self, unused: str) -> str | bytes:
        if unused:
            self._take_back(unused.encode("utf-8", "surrogateescape"))
            return b""
        start = self._position() if self._seeks else None
        block: str | bytes = self._read(_BLOCK)
        if block and start is not None:
            self._block, self._start, self._end = block, start, self._file.tell()
        return block

    def _position(self) -> int | None:
        with suppress(OSError, ValueError, AttributeError):
            return self._file.tell() if self._file.seekable() else None
        return None

    def _take_back(self, unused: bytes) -> None:
        # Python may have moved or closed the file while an object kept the stream.
        if self._block and self._position() == self._end:
            used = _without(self._block, unused) if isinstance(self._block, str) else self._block[: -len(unused)]
            self._file.seek(self._start)
            self._file.read(len(used))


def _without(text: str, ending: bytes) -> str:
    return text.encode("utf-8", "surrogateescape")[: -len(ending)].decode("utf-8", "surrogateescape")


def _writer(file: Any) -> Callable[[str], object]:
    if _is_binary(file):
        return lambda text: file.write(text.encode("utf-8", "surrogateescape"))
    # C++ may write a character one byte at a time.
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    return lambda text: file.write(decoder.decode(text.encode("utf-8", "surrogateescape")))
