"""A C array that is a data member or a variable. A view reads and writes it in place, and keeps its object alive."""

from __future__ import annotations

from cxxmirror._classes.dunders import at_position, checked_index, listed, rising

TYPE_CHECKING = False  # `typing` and `collections` take longer to import than a whole package
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from collections.abc import Sequence as _Sequence
    from typing import Any, SupportsIndex, TypeVar, overload

    T = TypeVar("T")
else:
    from _collections_abc import Sequence

    # The real base would bring a metaclass that bound classes cannot have.
    class _Sequence:
        __slots__ = ()
        __class_getitem__ = classmethod(type(list[int]))
        index, count = Sequence.index, Sequence.count

    T = object


@Sequence.register
class _Array(_Sequence[T]):
    """A subclass says how one element is read and written."""

    __slots__ = ()

    if TYPE_CHECKING:

        def __len__(self) -> int: ...
        @overload
        def __getitem__(self, index: SupportsIndex) -> T: ...
        @overload
        def __getitem__(self, index: slice) -> list[T]: ...
        @overload
        def __getitem__(self, index: tuple[Any, ...]) -> Any: ...
        def __getitem__(self, index: Any) -> Any: ...
        def __setitem__(self, index: Any, value: Any) -> None: ...

    def _cxx_read_many(self, index: slice | tuple[Any, ...]) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        row: Any = self[index[0]]
        return row[index[1:]] if len(index) > 1 else row

    def _cxx_write_many(self, index: slice | tuple[Any, ...], value: Any) -> None:
        if isinstance(index, slice):
            places, values = range(len(self))[index], listed(value)
            if len(places) != len(values):
                raise ValueError(f"the array has room for {len(places)} elements there, not {len(values)}")
            self._cxx_write_slice(places, values)
        elif len(index) > 1:
            row: Any = self[index[0]]
            row[index[1:]] = value
        else:
            self[index[0]] = value

    def _cxx_write_slice(self, places: range, values: list[Any]) -> None:
        for place, item in zip(places, values, strict=True):
            self[place] = item

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, _Array | list | tuple) else NotImplemented

    def __repr__(self) -> str:
        return repr(list(self))


class ArrayMember(_Array[T]):
    """The base of the class that is generated for a type of array. That supplies `len`, indexing and iteration."""

    __slots__ = ()

    def _cxx_read(self, index: Any, read: Callable[[Any, int], T]) -> Any:
        return self._cxx_read_many(index) if isinstance(index, slice | tuple) else at_position(read, self, index)

    def _cxx_write(self, index: Any, value: Any, write: Callable[[Any, int, Any], None]) -> None:
        if isinstance(index, slice | tuple):
            self._cxx_write_many(index, value)
        else:
            at_position(write, self, index, value)

    def _cxx_write_slice(self, places: range, values: list[Any]) -> None:
        """In one call where there is one, which reads all the values before it changes an element."""
        if replace := getattr(self, "_cxx_replace", None):
            replace(*rising(places), values if places.step > 0 else values[::-1])
        else:
            super()._cxx_write_slice(places, values)

    def __setitem__(self, index: Any, value: Any) -> None:
        """For an array of arrays, which C++ cannot assign."""
        self._cxx_write(index, value, lambda rows, place, row: rows[place].__setitem__(slice(None), row))

    def __copy__(self) -> ArrayMember[T]:
        return self


class ArrayView(_Array[T]):
    """For any array, given calls that take `start` and then all its indices."""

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
        return map(self.__getitem__, range(self._shape[0]))

    def _cxx_row(self, index: int) -> ArrayView[Any]:
        return ArrayView(self._shape[1:], self._read, self._write, *self._start, index)

    if not TYPE_CHECKING:

        def __getitem__(self, index):
            if type(index) is not int or not 0 <= index < self._shape[0]:
                if isinstance(index, slice | tuple):
                    return self._cxx_read_many(index)
                index = checked_index(self, index)
            if len(self._shape) > 1:
                return self._cxx_row(index)
            return self._read(*self._start, index)

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, slice | tuple):
            self._cxx_write_many(index, value)
        elif len(self._shape) > 1:
            self[index][:] = value
        elif self._write is None:
            raise TypeError("the array is read-only")
        else:
            self._write(*self._start, checked_index(self, index), value)


class UnboundedArray:
    """One that is declared with no length. As in C++, an index is not checked, and so there is no loop over it."""

    __slots__ = ("_read", "_start", "_write")
    __iter__ = None

    def __init__(self, read: Callable[..., Any], write: Callable[..., Any] | None, *start: Any) -> None:
        self._read = read
        self._write = write
        self._start = start

    def __getitem__(self, index: int) -> Any:
        return self._read(*self._start, index)

    def __setitem__(self, index: int, value: Any) -> None:
        if self._write is None:
            raise TypeError("the array is read-only")
        self._write(*self._start, index, value)
