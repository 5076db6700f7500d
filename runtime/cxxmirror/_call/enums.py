"""The bases of generated enums."""

from __future__ import annotations

from enum import EnumType, IntEnum
from typing import Any, Self


class _Meta(EnumType):
    def __call__(cls, value: Any, *args: Any, **kwargs: Any) -> Any:
        # An enum with no enumerators is C++'s strong integer, and Python's own refuses to have values.
        if not cls._member_map_ and isinstance(value, int):
            return cls._missing_(value)  # type: ignore[attr-defined]
        return super().__call__(value, *args, **kwargs)


class Enum(IntEnum, metaclass=_Meta):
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
