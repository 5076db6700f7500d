"""What Python expects of OpenCV's small values, and the macros that take arguments."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

__all__ = ["CV_MAKETYPE", "CV_RGB"]


def CV_MAKETYPE(depth: int, channels: int) -> int:
    """The type of an element, as CV_8UC3 is for CV_8U and 3."""
    return (depth & 7) + ((channels - 1) << 3)


def CV_RGB(r: float, g: float, b: float) -> tuple[float, float, float]:
    """A colour in OpenCV's order."""
    return b, g, r


class _Fields:
    """A value that reads as the tuple that may stand for it."""

    __slots__ = ()
    _NAMES: tuple[str, ...] = ()

    def _values(self) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name in self._NAMES)

    def __len__(self) -> int:
        return len(self._values())

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values())

    def __getitem__(self, index: int | slice) -> Any:
        return self._values()[index]

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self._values()}"


class PointFields(_Fields):
    __slots__ = ()
    _NAMES = ("x", "y")


class SizeFields(_Fields):
    __slots__ = ()
    _NAMES = ("width", "height")


class RectFields(_Fields):
    __slots__ = ()
    _NAMES = ("x", "y", "width", "height")


class RotatedRectFields(_Fields):
    __slots__ = ()
    _NAMES = ("center", "size", "angle")


class TermCriteriaFields(_Fields):
    __slots__ = ()
    _NAMES = ("type", "maxCount", "epsilon")


class ScalarFields(_Fields):
    __slots__ = ()

    def _values(self: Any) -> tuple[Any, ...]:
        return tuple(self.val)

    def __setitem__(self: Any, index: int, value: float) -> None:
        self.val[index] = value


class MomentsByName:
    __slots__ = ()

    def __getitem__(self, name: str) -> float:
        value = getattr(self, name, None)
        if not isinstance(value, float):
            raise KeyError(name)
        return value
