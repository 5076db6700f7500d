"""The names that generated annotations use. Only a type checker imports this."""

from array import array
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from ctypes import Array, _SimpleCData
from datetime import timedelta
from os import PathLike
from pathlib import Path
from typing import IO, Any, ClassVar, Protocol, Self, TypeAlias, overload


class _NumPyArray(Protocol):
    @property
    def __array_interface__(self) -> Any: ...


Buffer: TypeAlias = "bytes | bytearray | memoryview | array[Any] | Array[Any] | _SimpleCData[Any] | _NumPyArray"

__all__ = [
    "IO",
    "Any",
    "Buffer",
    "Callable",
    "ClassVar",
    "Collection",
    "Iterator",
    "Mapping",
    "Path",
    "PathLike",
    "Self",
    "Sequence",
    "TypeAlias",
    "overload",
    "timedelta",
]
