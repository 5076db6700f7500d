"""The names that generated annotations use. Only a type checker and `typing.get_type_hints` import this."""

from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from ctypes import Array, _SimpleCData
from datetime import datetime, timedelta
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, ClassVar, Literal, Protocol, Self, TypeAlias, TypeVar, overload

from cxxmirror._binding import reference_hints as references
from cxxmirror._call.wire.text import LentText


class _NumPyArray(Protocol):
    @property
    def __array_interface__(self) -> Any: ...


class _Tensor(Protocol):
    """A NumPy array has no `stride`, so a checker still compares its dtype."""

    def __dlpack__(self) -> Any: ...
    def stride(self) -> Any: ...


class _GivesArray(Protocol):
    def __array__(self) -> Any: ...


class _SharesArray(Protocol):
    def __dlpack__(self) -> Any: ...


_Numbers: TypeAlias = Sequence[complex | _GivesArray | Sequence[Any]]

if TYPE_CHECKING:
    WritableArray: TypeAlias = bytearray | memoryview | array[Any] | Array[Any] | _Tensor
    _Writable: TypeAlias = WritableArray | _SimpleCData[Any]
    Buffer: TypeAlias = bytes | bytearray | memoryview | array[Any] | Array[Any] | _SimpleCData[Any] | _NumPyArray
else:  # Not all of these take a type argument at run time.
    WritableArray = bytearray | memoryview | array | Array | _Tensor
    _Writable = WritableArray | _SimpleCData
    Buffer = bytes | bytearray | memoryview | array | Array | _SimpleCData | _NumPyArray
ArrayLike: TypeAlias = WritableArray | bytes | _NumPyArray | _GivesArray | _SharesArray | _Numbers
AnyArray: TypeAlias = Buffer | _SharesArray
AnyWritableArray: TypeAlias = _Writable | _NumPyArray | _SharesArray

K = TypeVar("K", covariant=True)
V = TypeVar("V", covariant=True)


class Out(Protocol[V]):
    """A `cxxmirror.Out` of whichever copy of the runtime. Its first value need only convert."""

    @property
    def value(self) -> V: ...


class Mapping(Protocol[K, V]):
    """A mapping that is only read, so that a `dict[str, int]` passes where keys may be `str | bytes`."""

    def keys(self) -> Iterable[K]: ...
    def values(self) -> Iterable[V]: ...


__all__ = [
    "IO",
    "Any",
    "AnyArray",
    "AnyWritableArray",
    "ArrayLike",
    "Buffer",
    "Callable",
    "ClassVar",
    "Collection",
    "Iterable",
    "Iterator",
    "LentText",
    "Literal",
    "Mapping",
    "Out",
    "Path",
    "PathLike",
    "Self",
    "Sequence",
    "TypeAlias",
    "WritableArray",
    "datetime",
    "overload",
    "references",
    "timedelta",
]
