"""The watcher of include/cxxmirror/watch.h, through ctypes. The accelerator calls it directly."""

from __future__ import annotations

import ctypes
from ctypes import PYFUNCTYPE, c_bool, c_int, c_int32, c_int64, c_long, c_uint8, c_uint32, c_uint64, c_void_p

# Watch.role
FIXED, MOVABLE, ORPHAN, PIN = range(4)
# Watch.ending
NOT_ENDED, FREED, REMOVED = range(3)
# What a witness says of an element that is not in its container's memory.
ELSEWHERE = (1 << 30) + 1
NO_OUTER_SIZE = 2**64 - 1


class Watch(ctypes.Structure):
    _fields_ = (
        ("state", c_int32),
        ("role", c_uint8),
        ("ending", c_uint8),
        ("is_copied", c_bool),
        ("is_listed", c_bool),
        ("is_checked", c_bool),
        ("next", c_void_p),
        ("link", c_void_p),
        ("address", c_uint64),
        ("size", c_uint64),
        ("shift", c_int64),
        ("outer_size", c_uint64),
        ("identity", c_uint64),
        ("index", c_uint64),
        ("token", c_uint32),
        ("epoch", c_uint32),
        ("remains", c_void_p),
    )


_WatchPointer = ctypes.POINTER(Watch)


class _Functions(ctypes.Structure):
    _fields_ = (
        # These take a watch. With its type declared, ctypes would turn a RecursionError into an error of its own.
        ("add", PYFUNCTYPE(None)),
        ("forget", PYFUNCTYPE(None)),
        ("identity", PYFUNCTYPE(c_uint64, _WatchPointer)),
        ("bequeath", PYFUNCTYPE(None, c_uint64, c_uint64, ctypes.py_object)),
        ("orphans", c_long),
        ("movable", c_long),
        ("sees_frees", c_bool),
        ("any", c_void_p),
        ("lift", PYFUNCTYPE(None, c_uint64, c_uint64, c_uint64, ctypes.POINTER(_WatchPointer))),
        ("end", PYFUNCTYPE(None, _WatchPointer, c_int)),
    )


class Watcher:
    """It has no functions until a shim has lent them."""

    def __init__(self) -> None:
        self.is_lent = False
        self._byref = ctypes.byref  # for finalizers that outlive this module's globals
        self.shared = _Functions()
        # The table points into these, so not even the end of the interpreter may free them.
        self.listed: dict[int, Watch] = {}
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self.listed))

    def lend(self, address: int) -> None:
        self.shared = _Functions.from_address(address)
        self._add, self._forget = self.shared.add, self.shared.forget
        self.is_lent = True

    def watch(self, address: int, size: int, role: int = FIXED) -> Watch:
        watch = Watch(address=address, size=size, role=role)
        if self.is_lent:
            self.listed[id(watch)] = watch
            self._add(self._byref(watch))
        return watch

    def end_within(self, start: int, size: int) -> None:
        """End the movable watches in a range."""
        found = _WatchPointer()
        self.shared.lift(start, size, size, found)
        while found:
            self.shared.end(found, REMOVED)

    def forget(self, watch: Watch) -> None:
        """It may be repeated after an interrupt."""
        if id(watch) in self.listed:
            try:
                self._forget(self._byref(watch))
            finally:
                if not watch.link:
                    del self.listed[id(watch)]


watcher = Watcher()
UNWATCHED = Watch()
call_witness = PYFUNCTYPE(c_uint64, ctypes.c_char_p)
