"""Loading a shim through ctypes, and lending it the few functions of the interpreter that it needs."""

from __future__ import annotations

import atexit
import ctypes
import os
import struct
import time
from collections.abc import Callable
from functools import cache
from typing import Any

from cxxmirror._call.slots import pack
from cxxmirror._core.pure_watching import watcher

Thunk = Callable[[bytes], Any]

# The order of `struct Host` in core.hpp. All are in Python's stable ABI.
_FUNCTIONS = (
    "PyLong_FromLongLong",
    "PyLong_FromUnsignedLongLong",
    "PyFloat_FromDouble",
    "PyBool_FromLong",
    "PyUnicode_DecodeUTF8",
    "PyBytes_FromStringAndSize",
    "PyList_New",
    "PyList_SetItem",
    "PyList_Append",
    "PyTuple_New",
    "PyTuple_SetItem",
    "PyTuple_GetItem",
    "PyLong_AsUnsignedLongLongMask",
    "PyObject_CallObject",
    "Py_IncRef",
    "Py_DecRef",
    "PyEval_SaveThread",
    "PyEval_RestoreThread",
    "PyGILState_Ensure",
    "PyGILState_Release",
    "PyGILState_GetThisThreadState",
    "Py_IsInitialized",
    "PyErr_Fetch",
    "PyErr_Restore",
    "PyErr_WriteUnraisable",
)
_EXIT_GRACE_SECONDS = 2.0
_GET_BUFFER, _RELEASE_BUFFER, _IS_BASE = 1, 2, 1 << 10
_attached: list[ctypes.PyDLL] = []

# How a thunk's scalar is read, by its key in `_abi.RETURNS`.
_RESULT_TYPES: dict[str, Any] = {
    "": None,
    "?": ctypes.c_bool,
    "q": ctypes.c_int64,
    "Q": ctypes.c_uint64,
    "d": ctypes.c_double,
    "O": ctypes.py_object,
}


class _Gate(ctypes.Structure):
    _fields_ = (("closed", ctypes.c_int), ("entered", ctypes.c_int))


class _Slot(ctypes.Structure):
    _fields_ = (("slot", ctypes.c_int), ("function", ctypes.c_void_p))


class _TypeSpec(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("size", ctypes.c_int),
        ("item_size", ctypes.c_int),
        ("flags", ctypes.c_uint),
        ("slots", ctypes.POINTER(_Slot)),
    )


def _immortal(value: object) -> int:
    """The address of something that C++ may use for as long as the process lasts."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(value))
    return id(value)


@cache
def _host() -> ctypes.Array[ctypes.c_void_p]:
    gate = _Gate()
    _immortal(gate)
    atexit.register(_close, gate)
    os.register_at_fork(after_in_child=lambda: setattr(gate, "entered", 0))
    functions = [ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p) for name in _FUNCTIONS]
    fields = (*functions, None, ctypes.addressof(gate), id(None), None, None)
    return (ctypes.c_void_p * len(fields))(*fields)


def _close(gate: _Gate) -> None:
    """Keep C++'s own threads out of Python from now on, and let those that are inside finish."""
    gate.closed = 1
    deadline = time.monotonic() + _EXIT_GRACE_SECONDS
    while gate.entered > 0 and time.monotonic() < deadline:
        time.sleep(0.001)


def load(path: str, handle: int | None = None) -> ctypes.PyDLL:
    return ctypes.PyDLL(path, handle=handle)


def attach(binary: ctypes.PyDLL, raise_error: Callable[..., object], symbol: str) -> None:
    thunk(binary, symbol, "")(pack([ctypes.addressof(_host()), _immortal(raise_error)]))
    if address := _host()[-1]:
        watcher.lend(address)
    _attached.append(binary)


def buffer_class() -> type:
    """A base whose buffer slot calls `_cxx_export`. The shim of any package that needs one has the code."""
    binary = next(each for each in _attached if hasattr(each, "cxxmirror_get_buffer"))
    hook = _immortal(lambda exporter, request, flags: exporter._cxx_export(request, flags))
    thunk(binary, "cxxmirror_set_buffer_hook", "")(pack([hook]))
    get, release = (ctypes.cast(binary[f"cxxmirror_{each}_buffer"], ctypes.c_void_p) for each in ("get", "release"))
    slots = (_Slot * 3)(_Slot(_GET_BUFFER, get), _Slot(_RELEASE_BUFFER, release))
    spec = _TypeSpec(b"cxxmirror.Buffer", 0, 0, _IS_BASE, slots)
    _immortal(spec)
    make = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.POINTER(_TypeSpec))(("PyType_FromSpec", ctypes.pythonapi))
    made: type = make(spec)
    return made


def thunk(binary: ctypes.PyDLL, symbol: str, returns: str) -> Thunk:
    function = binary[symbol]
    function.restype = _RESULT_TYPES[returns]
    return function


class _Address:
    from_param = struct.Struct("L").pack  # the native long is the quickest to pack


def destructor(thunk: Any) -> Callable[[int], object]:
    """It runs no Python code, so neither Ctrl-C nor the teardown of modules can come between."""
    thunk.argtypes = (_Address,)
    return thunk  # type: ignore[no-any-return]
