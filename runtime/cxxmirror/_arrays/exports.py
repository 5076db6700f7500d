"""Describing elements that C++ holds, and answering a request of the buffer protocol with them."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Sequence
from typing import Any

from cxxmirror._arrays import dtypes
from cxxmirror._arrays.loans import loan_under
from cxxmirror._arrays.strided import Strided
from cxxmirror._arrays.structs import dtype_of
from cxxmirror._core.ownership import checked_owner
from cxxmirror._core.places import covers, pin
from cxxmirror._core.state import READ_ONLY, State

_WRITABLE, _FORMAT, _SHAPE, _STRIDES, _FORTRAN_ORDER = 0x1, 0x4, 0x8, 0x10, 0x40
_PY_BUFFER = struct.Struct("PPnniiPPPPP")
_MOST_ALIGNMENT = 256
_spare = ctypes.create_string_buffer(2 * _MOST_ALIGNMENT)
# Where an empty container's elements are, since consumers take a null address for an error.
_NOWHERE = ctypes.addressof(_spare) + -ctypes.addressof(_spare) % _MOST_ALIGNMENT
_dtypes: dict[str, str] = {}


def exported(holder: State | None, memory: tuple[int, int, bool], cell: Sequence[Any]) -> Strided:
    """`memory` is what a `cxm::Exported` gives. Static memory has no `holder`."""
    (address, count, is_const), (table, extents) = memory, cell
    dtype = _dtypes.get(key := repr(table)) or _dtypes.setdefault(key, dtype_of(table))
    strides = [dtypes.size_of(dtype)]
    for extent in reversed(extents):
        strides.insert(0, strides[0] * extent)
    read_only = is_const or bool(holder is not None and holder._cxx_flags & READ_ONLY)
    owner: tuple[object, ...] = ()  # a tuple, so that a call does not take a pin for the owner of an object
    if holder is not None and count:
        source = checked_owner(holder)
        if read_only and loan_under(source) and covers(source, address, 0):  # It may be on a stack.
            copy = ctypes.create_string_buffer(ctypes.string_at(address, count * strides[0]))
            owner, address = (copy,), ctypes.addressof(copy)
        else:
            owner = (pin(source, address),)
    return Strided(address if count else _NOWHERE, dtype, (count, *extents), tuple(strides), read_only, owner)


def fill_request(array: Strided, request: int, flags: int) -> object:
    """Write the `Py_buffer` at this address, but for its `obj`. Returns what that must keep."""
    if flags & _WRITABLE and array.read_only:
        raise BufferError("the elements are read-only")
    if flags & _FORTRAN_ORDER and array.size and sum(length > 1 for length in array.shape) > 1:
        raise BufferError("the elements are in C order")
    count, size = len(array.shape), dtypes.size_of(array.dtype)
    sizes = (ctypes.c_ssize_t * (2 * count))(*array.shape, *array.strides)
    format = ctypes.create_string_buffer(dtypes.format_of(array.dtype).encode())
    head = (array.address, 0, array.size * size, size, array.read_only, count if flags & _SHAPE else 1)
    optional = {
        _FORMAT: ctypes.addressof(format),
        _SHAPE: ctypes.addressof(sizes),
        _STRIDES: ctypes.addressof(sizes) + ctypes.sizeof(sizes) // 2,
    }
    fields = _PY_BUFFER.pack(*head, *(address if flags & flag else 0 for flag, address in optional.items()), 0, 0)
    ctypes.memmove(request, fields, len(fields))
    return sizes, format
