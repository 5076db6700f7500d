"""A C array that is a data member."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, SupportsIndex, TypeVar, overload

from cxxmirror._classes.dunders import checked_index

T = TypeVar("T")


class ArrayView(Sequence[T]):
    """It reads and writes the member itself, and keeps its object alive."""

    __slots__ = ("_read", "_shape", "_start", "_write")

    def __init__(
        self, shape: tuple[int, ...], read: Callable[..., Any], write: Callable[..., Any] | None, *start: Any
    ) -> None:
        self._shape = shape
        self._read = read
        self._write = write
        self._start = start

    def __len__(self) -> int:
        return self._shape[0]

    def __iter__(self) -> Iterator[T]:
        return (self[index] for index in range(len(self)))

    @overload
    def __getitem__(self, index: SupportsIndex) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    @overload
    def __getitem__(self, index: tuple[Any, ...]) -> Any: ...
    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        if isinstance(index, tuple):
            row: Any = self[index[0]]
            return row[index[1:]] if len(index) > 1 else row
        place = (*self._start, checked_index(range(len(self)), index))
        return ArrayView(self._shape[1:], self._read, self._write, *place) if self._shape[1:] else self._read(*place)

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, slice):
            places, values = range(len(self))[index], list(value)
            if len(places) != len(values):
                raise ValueError(f"the array has room for {len(places)} elements there, not {len(values)}")
            for place, item in zip(places, values, strict=True):
                self[place] = item
        elif isinstance(index, tuple) and len(index) > 1:
            row: Any = self[index[0]]
            row[index[1:]] = value
        elif isinstance(index, tuple):
            self[index[0]] = value
        elif self._shape[1:]:
            self[index][:] = value
        elif self._write is None:
            raise TypeError("the array is read-only")
        else:
            self._write(*self._start, checked_index(range(len(self)), index), value)

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, ArrayView | list | tuple) else NotImplemented

    def __repr__(self) -> str:
        return repr(list(self))
