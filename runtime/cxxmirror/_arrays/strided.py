"""The one description of an array, made from a buffer, a DLPack tensor or what C++ gives."""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace
from math import prod
from typing import Any

from cxxmirror._arrays import dtypes
from cxxmirror._pointer.buffers import buffer_address


@dataclass(frozen=True, slots=True)
class Strided:
    """`strides` are in bytes. The memory lasts as long as `owner`."""

    address: int
    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    read_only: bool
    owner: Any
    swapped: bool = False

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        dtype = dtypes.numpy_dtype(self.dtype)
        return {
            "version": 3,
            "data": (self.address, self.read_only),
            "typestr": (dtype.newbyteorder() if self.swapped else dtype).str,
            "shape": self.shape,
            "strides": self.strides,
        }

    def at(self, indices: tuple[int, ...]) -> Strided:
        """The part that these first indices select."""
        address = self.address + sum(index * stride for index, stride in zip(indices, self.strides, strict=False))
        return replace(self, address=address, shape=self.shape[len(indices) :], strides=self.strides[len(indices) :])

    def to_numpy(self) -> Any:
        """A view, which holds the owner."""
        numpy = dtypes.numpy()
        if self.size:
            array = numpy.asarray(self)
            return array.view(dtypes.numpy_dtype(self.dtype)) if isinstance(self.dtype, dtypes.Struct) else array
        empty = numpy.empty(self.shape, dtypes.numpy_dtype(self.dtype))  # it may have no address
        empty.flags.writeable = not self.read_only
        return empty


class NoExport(Exception):
    """A value is an array, but will not share its memory."""


def is_numpy(value: Any) -> bool:
    return isinstance(value, getattr(sys.modules.get("numpy"), "ndarray", ()))


def strided_of(value: Any) -> Strided | None:
    """The memory of an array that has dimensions, with no copy. None for any other value."""
    if isinstance(value, str | int | float | list | tuple) or value is None:
        return None
    found = _from_numpy(value) if is_numpy(value) else _from_buffer(value) or _from_dlpack(value)
    return found if found is not None and found.shape else None


def _from_numpy(array: Any) -> Strided:
    address, read_only = array.__array_interface__["data"]
    dtype = array.dtype
    name = dtypes.name_of(dtype.kind, dtype.itemsize) or str(dtype)
    return Strided(address, name, array.shape, array.strides, read_only, array, not dtype.isnative)


def _from_buffer(value: Any) -> Strided | None:
    try:
        view = memoryview(value)
    except (TypeError, BufferError):
        return None
    name, swapped = dtypes.from_format(view.format, view.itemsize)
    return Strided(buffer_address(view), name, view.shape or (), view.strides or (), view.readonly, view, swapped)


def _from_dlpack(value: Any) -> Strided | None:
    if not hasattr(type(value), "__dlpack__"):
        return None
    try:
        return _from_numpy(dtypes.numpy().from_dlpack(value))
    except (BufferError, RuntimeError) as error:
        raise NoExport(f"does not share its memory: {error}") from None
