"""What every pointer to numbers can do."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Iterator, MutableSequence
from functools import reduce
from operator import index, mul
from typing import Any, ClassVar, Generic, Self, TypeVar, overload

from cxxmirror._arrays.elements import ScalarLayout
from cxxmirror._core.ownership import checked_owner
from cxxmirror._pointer import buffers, memory
from cxxmirror._pointer.casts import has_null_address
from cxxmirror._pointer.extent import bytes_to_limit, checked_address, selected_bytes, writable_owner
from cxxmirror._pointer.pointer import Pointer

T = TypeVar("T")


class ScalarPointer(Pointer, Generic[T]):
    """A pointer to numbers. Indices count from the position, and are checked wherever a bound is known."""

    __slots__ = ()

    _cxx: ClassVar[ScalarLayout]
    _cxx_is_reference: ClassVar[bool] = False

    def __init__(self, *source: Any) -> None:
        """Null; a count of zeroed elements; a copy of values or of an iterable; or a view of a buffer or a pointer."""
        first = source[0] if source else None
        if len(source) > 1:
            allocate_from(self, encode_all(self._cxx, source))
        elif first is None or isinstance(first, Pointer | ctypes.c_void_p):
            Pointer.__init__(self, first)
        elif (view := buffers.as_memory(first)) is not None:
            if not self._cxx.matches(view):
                raise TypeError(f"expected a buffer of {self._cxx.name}, not one of format {view.format!r}")
            buffers.borrow_buffer(self, view)
        elif isinstance(first, Iterable):
            allocate_from(self, encode_all(self._cxx, first))
        elif hasattr(first, "__index__") and not isinstance(first, bool):
            memory.allocate_array(self, first)
        else:
            allocate_from(self, self._cxx.encode(first))

    @overload
    def get(self, i: int = 0, /) -> T: ...
    @overload
    def get(self, array: Any, offset: int = 0, length: int | None = None, /) -> Self: ...
    def get(self, target: Any = 0, offset: int = 0, length: int | None = None, /) -> T | Self:
        """Read element `i`, or fill a list or a buffer, or `length` of its items from `offset`."""
        if not _is_bulk(target):
            if offset or length is not None:
                raise TypeError("get() takes an offset and a length only after an array")
            value: T = read_at(self, self._cxx, index(target) * self._cxx.size)
            return value
        _read_into(self, target, offset, length)
        return self

    def put(self, *values: Any) -> Self:
        """Write `(value)`, `(i, value)`, three or more values, `(array)`, `(array, offset, length)` or `(pointer)`."""
        layout = self._cxx
        match values:
            case ():
                raise TypeError("put() needs a value")
            case (Pointer() as source,) if not getattr(source, "_cxx_is_reference", False):
                memory.copy_range(self, source)
            case (array,) if _is_bulk(array):
                write_at(self, 0, encode_all(layout, array))
            case (i, value):
                write_at(self, index(i) * layout.size, layout.encode(value))
            case (array, offset, length) if _is_bulk(array):
                write_at(self, 0, encode_all(layout, array[_window(len(array), offset, length)]))
            case _:
                write_at(self, 0, b"".join(map(layout.encode, values)))
        return self

    def asBuffer(self) -> memoryview | None:
        """The elements of position..limit, which stay valid for as long as the view lives; None if null."""
        if has_null_address(self):
            return None
        owner, layout = checked_owner(self), self._cxx
        length = selected_bytes(self, owner)
        if layout.format == "g":  # memoryview.cast does not know long double
            return buffers.export(self, owner, length // layout.size, layout.ctype)
        view: memoryview = buffers.export_bytes(self, owner, length).cast(layout.format)  # type: ignore[call-overload]
        return view

    def asNumpy(self, *shape: Any) -> Any:
        """A NumPy array over position..limit, or over the first elements of it in a row-major shape."""
        import numpy

        owner = checked_owner(self)
        sizes = [index(size) for size in (shape[0] if len(shape) == 1 and _is_bulk(shape[0]) else shape)]
        if sizes and min(sizes) >= 0:
            length = reduce(mul, sizes, self._cxx.size)
            checked_address(self, owner, 0, length)
        else:
            length = bytes_to_limit(self)
        array = numpy.frombuffer(buffers.export_bytes(self, owner, length), self._cxx.format)
        return array.reshape(sizes) if sizes else array

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        array = ScalarPointer.asNumpy(self)
        converted = array if dtype is None else array.astype(dtype, copy=False)
        if copy is False and converted is not array:
            raise ValueError(f"{self._cxx.name} elements cannot be seen as {converted.dtype} without a copy")
        return array.copy() if copy and converted is array else converted

    def __getitem__(self, i: int) -> T:
        value: T = read_at(self, self._cxx, index(i) * self._cxx.size)
        return value

    def __setitem__(self, i: int, value: T) -> None:
        write_at(self, index(i) * self._cxx.size, self._cxx.encode(value))

    def __iter__(self) -> Iterator[T]:
        checked_owner(self)
        layout = self._cxx
        return (read_at(self, layout, offset) for offset in range(0, bytes_to_limit(self), layout.size))


def _is_bulk(value: object) -> bool:
    return hasattr(value, "__iter__") and not getattr(value, "_cxx_is_reference", False)


def _window(available: int, offset: int, length: int | None) -> slice:
    offset = index(offset)
    length = available - offset if length is None else index(length)
    if offset < 0 or length < 0 or offset + length > available:
        raise IndexError(f"{length} items from offset {offset} are outside an array of {available}")
    return slice(offset, offset + length)


def encode_all(layout: ScalarLayout, values: Iterable[Any]) -> bytes:
    """The bytes of all the values, so that a bad one is found before any is written."""
    view = buffers.as_memory(values)
    if view is not None and layout.matches(view):
        return view.tobytes()
    return b"".join(map(layout.encode, values))


def allocate_from(pointer: Pointer, data: bytes) -> None:
    """Make `pointer` the owner of a copy of some encoded elements."""
    memory.allocate_array(pointer, len(data) // pointer._cxx.size)
    write_at(pointer, 0, data)


def read_at(pointer: Pointer, layout: ScalarLayout, offset: int) -> Any:
    """The scalar that is `offset` bytes after the position."""
    owner = checked_owner(pointer)
    return layout.read(checked_address(pointer, owner, offset, layout.size))


def write_at(pointer: Pointer, offset: int, data: bytes) -> None:
    """Store bytes `offset` bytes after the position."""
    owner = writable_owner(pointer)
    ctypes.memmove(checked_address(pointer, owner, offset, len(data)), data, len(data))


def _read_into(pointer: ScalarPointer[Any], target: Any, offset: int, length: int | None) -> None:
    owner, layout = checked_owner(pointer), pointer._cxx
    view = buffers.as_memory(target)
    if view is None and isinstance(target, MutableSequence):
        window = _window(len(target), offset, length)
        start = checked_address(pointer, owner, 0, (window.stop - window.start) * layout.size)
        for i in range(window.stop - window.start):
            target[window.start + i] = layout.read(start + i * layout.size)
    elif view is not None and layout.matches(view) and view.c_contiguous and not view.readonly:
        window = _window(view.nbytes // layout.size, offset, length)
        size = (window.stop - window.start) * layout.size
        start = checked_address(pointer, owner, 0, size)
        ctypes.memmove(buffers.buffer_address(view) + window.start * layout.size, start, size)
    else:
        raise TypeError(f"expected an index, a list, or a writable contiguous buffer of {layout.name}")
