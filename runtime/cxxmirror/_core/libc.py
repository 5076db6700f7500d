"""The few C library functions that the runtime needs."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from typing import Any

# PyDLL holds the GIL: most of these calls take less time than releasing it would.
_library = ctypes.PyDLL(None)


def _function(name: str, result: Any, *parameters: Any) -> Any:
    function = _library[name]
    function.restype, function.argtypes = result, parameters
    return function


malloc: Callable[[int], int | None] = _function("malloc", c_void_p, c_size_t)
calloc: Callable[[int, int], int | None] = _function("calloc", c_void_p, c_size_t, c_size_t)
realloc: Callable[[int, int], int | None] = _function("realloc", c_void_p, c_void_p, c_size_t)
free: Callable[[int], None] = _function("free", None, c_void_p)
memchr: Callable[[int, int, int], int | None] = _function("memchr", c_void_p, c_void_p, c_int, c_size_t)
memcmp: Callable[[int, int, int], int] = _function("memcmp", c_int, c_void_p, c_void_p, c_size_t)
strlen: Callable[[int], int] = _function("strlen", c_size_t, c_void_p)
strcoll: Callable[[bytes, bytes], int] = _function("strcoll", c_int, c_char_p, c_char_p)
strxfrm: Callable[[Any, bytes, int], int] = _function("strxfrm", c_size_t, c_void_p, c_char_p, c_size_t)


def trim() -> None:
    """Return free heap pages to the system, where the allocator has a way to ask for it."""
    if hasattr(_library, "malloc_trim"):
        _function("malloc_trim", c_int, c_size_t)(0)
