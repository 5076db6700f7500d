"""The scalar and object rows as one would write them with ctypes and `argtypes`. Nothing is checked."""

from __future__ import annotations

from ctypes import CDLL, PyDLL, c_double, c_int, c_long, c_void_p
from typing import Any

from benchmarks.calls.builds import BY_HAND


def _declare(name: str, result: Any, *parameters: Any, library: type[CDLL] = PyDLL) -> Any:
    """Calls through `PyDLL` keep the GIL, as the other tools' do."""
    function = library(str(BY_HAND))[name]
    function.restype, function.argtypes = result, parameters
    return function


_point_new = _declare("point_new", c_void_p, c_double, c_double)
_point_delete = _declare("point_delete", None, c_void_p)
_point_x = _declare("point_x", c_double, c_void_p)
_counter_new = _declare("counter_new", c_void_p)
_counter_delete = _declare("counter_delete", None, c_void_p)
_size = _declare("counter_size", c_int, c_void_p)
_at = _declare("counter_at", c_int, c_void_p, c_int)
_mix = _declare("counter_mix", c_double, c_void_p, c_int, c_double, c_long)
_distance = _declare("counter_distance", c_double, c_void_p, c_void_p)
_copy = _declare("counter_copy", c_void_p, c_void_p)
_corner = _declare("counter_corner", c_void_p, c_void_p)
_count = _declare("counter_count", c_int, c_void_p)
_set_count = _declare("counter_set_count", None, c_void_p, c_int)

add = _declare("subject_add", c_int, c_int, c_int)
out_of_line = _declare("subject_out_of_line", c_int, c_int, library=CDLL)


class Point:
    __slots__ = ("address", "lender")

    lender: object

    def __init__(self, x: float, y: float) -> None:
        self.address = _point_new(x, y)
        self.lender = None

    def __del__(self, delete: Any = _point_delete) -> None:
        if self.lender is None:
            delete(self.address)

    @property
    def x(self) -> Any:
        return _point_x(self.address)


def _point_at(address: int, lender: object) -> Point:
    point = Point.__new__(Point)
    point.address, point.lender = address, lender
    return point


class Counter:
    __slots__ = ("address",)

    def __init__(self) -> None:
        self.address = _counter_new()

    def __del__(self, delete: Any = _counter_delete) -> None:
        delete(self.address)

    def size(self) -> Any:
        return _size(self.address)

    def at(self, index: int) -> Any:
        return _at(self.address, index)

    def mix(self, a: int, b: float, c: int) -> Any:
        return _mix(self.address, a, b, c)

    def distance(self, point: Point) -> Any:
        return _distance(self.address, point.address)

    def copy(self) -> Point:
        return _point_at(_copy(self.address), None)

    def corner(self) -> Point:
        return _point_at(_corner(self.address), self)

    @property
    def count(self) -> Any:
        return _count(self.address)

    @count.setter
    def count(self, count: int) -> None:
        _set_count(self.address, count)
