"""Python file objects as `std::istream&` and `std::ostream&`."""

from __future__ import annotations

import codecs
import io
from collections.abc import Callable
from typing import Any

from cxxmirror._binding.convert.base import DUCK, Converter, Void
from cxxmirror._binding.convert.text import Text
from cxxmirror._binding.frame import Frame
from cxxmirror._binding.upcalls import Callback, Signature

_BLOCK = 8192
_READING = Signature(Text(1, 0), ())
_WRITING = Signature(Void(), (Text(1, 0),))


class Stream(Converter):
    """`method` is `read` or `write`. A text file carries UTF-8."""

    def __init__(self, method: str) -> None:
        self._method = method

    def rank(self, value: Any) -> int | None:
        return DUCK if callable(getattr(value, self._method, None)) else None

    def lower(self, value: Any, frame: Frame) -> int:
        if self._method == "read":
            callback = Callback(_READING, lambda: value.read(_BLOCK))
        else:
            callback = Callback(_WRITING, _writer(value))
        frame.records.append(callback)
        return id(callback)


def _writer(file: Any) -> Callable[[str], object]:
    if isinstance(file, io.RawIOBase | io.BufferedIOBase):
        return lambda text: file.write(text.encode("utf-8", "surrogateescape"))
    # C++ may write a character one byte at a time.
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    return lambda text: file.write(decoder.decode(text.encode("utf-8", "surrogateescape")))
