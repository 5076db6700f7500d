"""`std::exception` and `std::exception_ptr` as values."""

from __future__ import annotations

from typing import Any

from cxxmirror._abi import EXACT
from cxxmirror._call.converter import Converter
from cxxmirror._call.crossing import exception_of
from cxxmirror._call.frame import Frame


class Exceptions(Converter):
    """It crosses as its type, its value and its traceback."""

    def __init__(self, nullable: bool) -> None:
        self._nullable = nullable

    def rank(self, value: Any) -> int | None:
        return EXACT if isinstance(value, BaseException) or (value is None and self._nullable) else None

    def lower(self, value: Any, frame: Frame) -> int:
        if value is None:
            return 0
        frame.records.append(parts := (type(value), value, value.__traceback__))
        return id(parts)

    def lift(self, raw: Any, frame: Frame) -> Any:
        return None if raw is None else exception_of(*raw)
