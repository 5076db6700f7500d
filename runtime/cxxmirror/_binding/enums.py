"""The bases of generated enums."""

from __future__ import annotations

from enum import IntEnum
from typing import Any, Self


class Enum(IntEnum):
    """A C++ enum may hold any value of its underlying type, so one that is not listed is still of the enum."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        if not isinstance(value, int):
            return None
        unlisted = int.__new__(cls, value)
        unlisted._name_ = str(int(value))
        unlisted._value_ = int(value)
        return unlisted

    def _combined(self, other: object, value: Any) -> Any:
        return type(self)(value) if type(other) is type(self) else value

    def __or__(self, other: int) -> Any:
        return self._combined(other, int.__or__(self, other))

    def __and__(self, other: int) -> Any:
        return self._combined(other, int.__and__(self, other))

    def __xor__(self, other: int) -> Any:
        return self._combined(other, int.__xor__(self, other))


class ScopedEnum(Enum):
    """An `enum class`: as in C++, a plain integer is not accepted in its place."""
