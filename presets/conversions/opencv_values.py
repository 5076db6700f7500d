"""What an InputArray makes of a Python sequence."""

from __future__ import annotations

from numbers import Real
from typing import Any


class _Colour:
    """A tuple of up to four numbers is a cv::Scalar. A list of them is left to be an array."""

    @staticmethod
    def to_cpp(value: Any) -> Any:
        if isinstance(value, tuple):
            is_colour = 0 < len(value) <= 4 and all(isinstance(each, Real) for each in value)
            return (*map(float, value), 0.0, 0.0, 0.0)[:4] if is_colour else NotImplemented
        is_scalar = getattr(getattr(value, "_cxx", None), "name", None) == "cv::Scalar_<double>"
        return tuple(value.val) if is_scalar else NotImplemented


class _Lone:
    """Where C++ expects several arrays, a list is several even if NumPy could stack its items."""

    @staticmethod
    def to_cpp(value: Any) -> Any:
        return NotImplemented if isinstance(value, list | tuple) else value


class _Several:
    """An array is one Mat, and trying it as a list of its rows would slow every call."""

    @staticmethod
    def to_cpp(value: Any) -> Any:
        return NotImplemented if hasattr(type(value), "__array_interface__") else value
