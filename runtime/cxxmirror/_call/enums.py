"""The bases of generated enums."""

from __future__ import annotations

from collections.abc import Callable
from enum import EnumType, IntEnum
from typing import Any, ClassVar, Self

from cxxmirror._abi import IMPLICIT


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

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return type(self), (int(self),)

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

    _cxx_mask: ClassVar[int]  # -1 if it is signed

    def __invert__(self) -> Any:
        return type(self)(~int(self) & getattr(self, "_cxx_mask", -1))


def add_operator(enum: type, name: str, find: Callable[[], Any]) -> None:
    """One that C++ declares. What that does not take is left to the integer."""
    inherited = getattr(enum, name)

    def operator(self: Enum, *other: Any) -> Any:
        function = find()
        match = function.choose(None, (self, *other), {})
        if match is None or max(match.ranks) >= IMPLICIT:
            return inherited(self, *other)
        return match.overload.invoke(None, match.values)

    setattr(enum, name, operator)
    if name == "__or__" and "__invert__" not in vars(enum):  # its values are flags
        enum.__invert__ = ScopedEnum.__invert__  # type: ignore[operator]
