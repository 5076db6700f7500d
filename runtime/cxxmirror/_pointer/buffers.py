"""Python's buffer protocol in both directions, without a copy."""

from __future__ import annotations

import ctypes
import sys
from typing import Any

from cxxmirror._core.ownership import NULL, attach, keep
from cxxmirror._core.places import pin
from cxxmirror._core.state import BLOCK, READ_ONLY, Owner, State
from cxxmirror._pointer.extent import place

_PyBUF_FULL_RO = 0x11C
_PyBuffer = ctypes.c_void_p * 12  # room for a Py_buffer, whose first field is the address
_get_buffer = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_void_p, ctypes.c_int)(
    ("PyObject_GetBuffer", ctypes.pythonapi)
)
_release_buffer = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyBuffer_Release", ctypes.pythonapi))
_overlay = (ctypes.c_char * 0).from_buffer

_NATIVE_ORDER = "@=" + ("<" if sys.byteorder == "little" else ">!")
_SIGNED_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}
_CHARACTER_CODES = {"c": "B", "w": "I"}


class Storage:
    """Holds the buffer that an owner's bytes are in. Unlike all else that is kept, a copy has no use for it."""

    __slots__ = ("view",)

    def __init__(self, view: memoryview) -> None:
        self.view = view


def buffer_address(view: memoryview) -> int:
    """The address of a buffer's first element. The buffer may be read-only or empty."""
    if not view.readonly and view.c_contiguous:
        return ctypes.addressof(_overlay(view))
    request = _PyBuffer()
    _get_buffer(view, request, _PyBUF_FULL_RO)
    address: int | None = request[0]
    _release_buffer(request)
    return address or 0


def element_code(view: memoryview) -> str:
    """A buffer's element format, with every integer spelled by its width: `l` and `<q` both give `q`."""
    code = view.format.lstrip(_NATIVE_ORDER)
    if code in ("l", "n"):
        return _SIGNED_CODES[view.itemsize]
    if code in ("L", "N"):
        return _SIGNED_CODES[view.itemsize].upper()
    return _CHARACTER_CODES.get(code, code)


def is_exporter(value: Any) -> bool:
    """Whether it is a package's own container. That is an object or a sequence first, and a buffer only on request."""
    return hasattr(type(value), "_cxx_strided")


def is_aligned(view: memoryview) -> bool:
    return view.itemsize == 1 or not view.nbytes or not buffer_address(view) % view.itemsize


def as_memory(value: Any) -> memoryview | None:
    """A view of the value's memory, or None if it exports none."""
    if is_exporter(value):
        return None
    try:
        view = memoryview(value)
    except TypeError:
        return None
    # A read-only buffer with no dimensions is a NumPy scalar, which stands for its value.
    return view if view.ndim or not view.readonly else None


def borrow_buffer(wrapper: State, view: memoryview) -> None:
    """Point a wrapper at a buffer. Holding the view keeps its exporter alive and stops it from resizing."""
    if not view.c_contiguous:
        raise ValueError("the buffer is not C-contiguous; pass a contiguous copy")
    if element_code(view) == "O":
        raise TypeError("the buffer holds Python objects")
    address = buffer_address(view)
    if not address:
        attach(wrapper, 0, NULL)
        return
    owner = Owner(address, None, view.nbytes, BLOCK)
    keep(owner, Storage(view))
    count = view.nbytes // wrapper._cxx.size
    attach(wrapper, address, owner, READ_ONLY if view.readonly else 0)
    place(wrapper, owner, address, (0, count, count))


def export(wrapper: State, owner: Owner, count: int, element: Any = ctypes.c_ubyte) -> memoryview:
    """`count` ctypes elements from the position, in a view that holds the owner and keeps C++ from freeing them."""
    array = (element * count).from_address(wrapper._cxx_address)
    array.owner = pin(owner, wrapper._cxx_address)
    view = memoryview(array)
    return view.toreadonly() if wrapper._cxx_flags & READ_ONLY or not wrapper._cxx.trivially_copyable else view


def export_bytes(wrapper: State, owner: Owner, length: int) -> memoryview:
    """Like `export`, in the one format that `memoryview` can both index and cast."""
    return export(wrapper, owner, length).cast("B")
