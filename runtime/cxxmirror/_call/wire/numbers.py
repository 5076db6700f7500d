"""Integers, floats, booleans, characters and enums."""

from __future__ import annotations

import operator
import struct
import sys
from collections.abc import Callable
from enum import IntEnum
from typing import Any

from cxxmirror._abi import DUCK, EXACT, IMPLICIT, OUT_OF_RANGE, PROMOTED
from cxxmirror._call.converter import Converter
from cxxmirror._call.enums import ScopedEnum
from cxxmirror._call.frame import Frame
from cxxmirror._call.slots import MASK, padded
from cxxmirror._core.lazy import cached

# A Python int suits these in the order in which a C++ literal would.
_INTEGER_ORDER = "iqIQhHbB"


def integer_range(code: str) -> tuple[int, int]:
    bits = 8 * struct.calcsize("=" + code)
    return (-(1 << bits - 1), (1 << bits - 1) - 1) if code.islower() else (0, (1 << bits) - 1)


def _is_like(value: Any, protocol: str) -> bool:
    """Whether it is one number. Arrays have the number protocols too, but only one with no dimensions has no length."""
    return hasattr(type(value), protocol) and not _converts(len, value)


def _converts(convert: Callable[[Any], object], value: Any) -> bool:
    try:
        convert(value)
    except (TypeError, ValueError, RuntimeError):
        return False
    return True


def _penalty_for_scope(value: int) -> int:
    """C++ never takes an `enum class` for a number, so even a converting constructor comes first."""
    return IMPLICIT + DUCK if isinstance(value, ScopedEnum) else 0


def _is_numpy_bool(value: Any) -> bool:
    return type(value) is getattr(sys.modules.get("numpy"), "bool_", None)


class Integer(Converter):
    direct = True

    def __init__(self, code: str, bits: int | None = None) -> None:
        self.storage = code
        self.order = _INTEGER_ORDER.index(code)
        if bits is None:
            self.low, self.high = integer_range(code)
        else:
            self.low = -(1 << bits - 1) if code.islower() else 0
            self.high = self.low + (1 << bits) - 1

    def rank(self, value: Any) -> int | None:
        if isinstance(value, int):
            base = PROMOTED if isinstance(value, bool | IntEnum) else EXACT
            base += _penalty_for_scope(value)
        elif _is_like(value, "__index__") and _converts(operator.index, value):
            base = DUCK
        else:
            return None
        return base + self.order if self.low <= operator.index(value) <= self.high else OUT_OF_RANGE

    def take(self, value: Any, frame: Frame) -> int | None:
        return value & MASK if type(value) is int and self.low <= value <= self.high else super().take(value, frame)

    def lower(self, value: Any, frame: Frame) -> int:
        number = operator.index(value)
        if not self.low <= number <= self.high:
            shown = number if number.bit_length() < 256 else "the value"
            raise OverflowError(f"{shown} is outside the C++ type's range, {self.low} to {self.high}")
        return number & MASK


class Floating(Converter):
    direct = True

    def __init__(self, code: str) -> None:
        self.storage = code
        self.order = "dgf".index(code)
        self._pack = struct.Struct("=" + padded("f" if code == "f" else "d")).pack

    def rank(self, value: Any) -> int | None:
        if isinstance(value, float):
            return EXACT + self.order
        if isinstance(value, int):
            return PROMOTED + 20 + self.order + _penalty_for_scope(value)
        if _is_like(value, "__float__") and not getattr(type(value), "_cxx_no_number", False):
            return DUCK + 20 + self.order
        return None

    def lower(self, value: Any, frame: Frame) -> int:
        return int.from_bytes(self._pack(float(value)), sys.byteorder)


class Boolean(Converter):
    storage = "?"
    direct = True

    def rank(self, value: Any) -> int | None:
        if isinstance(value, bool) or _is_numpy_bool(value):
            return EXACT
        if isinstance(value, int):
            return DUCK + 50 if value in (0, 1) else OUT_OF_RANGE
        return None

    def lower(self, value: Any, frame: Frame) -> int:
        if value not in (0, 1):
            raise OverflowError("a C++ bool takes only True, False, 0 or 1")
        return int(value)


class Character(Converter):
    """A one-character `str`, or its number. Bytes past ASCII follow `surrogateescape`, as in longer text."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.high = (1 << 8 * size) - 1
        self.low = -(1 << 8 * size - 1)

    def _number(self, value: Any) -> int:
        if not isinstance(value, str):
            return value[0] if isinstance(value, bytes) else int(value)
        number = ord(value)
        if self.size > 1 or number < 0x80:
            return number
        return number - 0xDC00 if 0xDC80 <= number <= 0xDCFF else self.high + 1

    def rank(self, value: Any) -> int | None:
        if isinstance(value, str | bytes) and len(value) == 1:
            base = PROMOTED + self.size  # text overloads come first
        elif isinstance(value, int):
            base = PROMOTED + 10 + self.size
        else:
            return None
        return base if self.low <= self._number(value) <= self.high else OUT_OF_RANGE

    def lower(self, value: Any, frame: Frame) -> int:
        number = self._number(value)
        if not self.low <= number <= self.high:
            raise OverflowError(f"{value!r} does not fit in a C++ character of {self.size} byte(s)")
        return number & MASK

    def lift(self, raw: int, frame: Frame) -> str:
        number = raw & self.high
        return chr(number + 0xDC00 if self.size == 1 and number >= 0x80 else number)


class Enumeration(Converter):
    """An unscoped enum also takes a plain int, since that is what combining its flags gives."""

    def __init__(self, find: Callable[[], Any], code: str, bits: int | None = None) -> None:
        self._find = find
        # An enum's bit-field holds its enumerators, whatever the sign of the underlying type.
        self.number = Integer(code if bits is None else code.upper(), bits)
        self.storage = code

    @cached
    def enum(self) -> Any:
        return self._find()

    def rank(self, value: Any) -> int | None:
        if isinstance(value, self.enum):
            return EXACT
        if type(value) is int and not issubclass(self.enum, ScopedEnum):
            return DUCK + 40
        return None

    def lower(self, value: Any, frame: Frame) -> int:
        return self.number.lower(value, frame)

    def lift(self, raw: int, frame: Frame) -> Any:
        return self.enum(int(raw))

    def constant(self, value: Any) -> Any:
        return self.enum(int(value))
