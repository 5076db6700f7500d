"""Python callables as `std::function` and as function pointers."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from functools import partial
from typing import Any

from cxxmirror._abi import EXACT
from cxxmirror._call.converter import Converter
from cxxmirror._call.frame import Frame
from cxxmirror._call.shim import Shim
from cxxmirror._call.slots import pack_one
from cxxmirror._call.upcalls import Callback, Signature
from cxxmirror._call.wire.memory import hold_pointer
from cxxmirror._core.finalizers import finalizer
from cxxmirror._pointer.pointer import Pointer


def _accepts_count(function: Any, count: int) -> bool:
    """Whether a plain Python function takes that many arguments. It settles overloads that differ only in this."""
    code = getattr(function, "__code__", None)
    if code is None:
        return True
    positional = code.co_argcount - hasattr(function, "__self__")
    takes_more = bool(code.co_flags & 0x04)
    return bool(positional - len(function.__defaults__ or ()) <= count and (takes_more or count <= positional))


class _CallableConverter(Converter):
    """`name` is the C++ type, by which a function that came from C++ is known again."""

    order = 0

    def __init__(self, signature: Signature, name: str) -> None:
        self.signature = signature
        self._name = name

    def _is_native(self, value: Any) -> bool:
        return isinstance(value, Pointer) and value._cxx.name == self._name

    def rank(self, value: Any) -> int | None:
        if value is None:
            return EXACT + 5 + self.order
        if self._is_native(value):
            return EXACT
        if not callable(value):
            return None
        return 10 + self.order + (0 if _accepts_count(value, len(self.signature.arguments)) else 10)


class FunctionObject(_CallableConverter):
    """C++ holds the callable for as long as it holds a copy of the `std::function`."""

    def lower(self, value: Any, frame: Frame) -> int:
        if value is None:
            return 0
        if self._is_native(value):
            return frame.record(0, hold_pointer(value, frame, writable=False))
        callback = Callback(self.signature, value)
        frame.records.append(callback)
        if self.signature.result.lends:  # C++ may hand on what the callable returns
            frame.sources.append(callback.keeper)
        return frame.record(id(callback), 0)


class _Stub:
    __slots__ = ("_callback", "_free", "_packed", "address")

    def __init__(self, callback: Callback, new: Callable[[bytes], int], free: Callable[[bytes], object]) -> None:
        self._callback = callback
        self._free = free
        self.address = new(pack_one(id(callback)))
        self._packed = pack_one(self.address)

    @finalizer
    def __del__(self) -> None:
        if packed := getattr(self, "_packed", b""):
            self._packed = b""
            self._free(packed)


class Closure:
    """Holds a stub that C++ can call as a plain function.

    It has no `__del__` of its own: while one ran, another thread could still take it from the weak cache.
    """

    __slots__ = ("__weakref__", "stub")

    def __init__(self, stub: _Stub) -> None:
        self.stub = stub


class FunctionPointer(_CallableConverter):
    order = 1

    def __init__(self, signature: Signature, name: str, shim: Shim) -> None:
        super().__init__(signature, name)
        self._new = shim.thunk("cxxmirror_new_closure")
        self._free = shim.thunk("cxxmirror_free_closure", "")
        # One callable has one address, so that C++ can find it again and a loop does not pile up stubs.
        self._closures: dict[object, weakref.ref[Closure]] = {}

    def _is_native(self, value: Any) -> bool:
        return type(value) is Pointer or super()._is_native(value)

    def lower(self, value: Any, frame: Frame) -> int:
        if value is None:
            return 0
        if self._is_native(value):
            return frame.record(0, hold_pointer(value, frame, writable=False))
        key = (id(getattr(value, "__self__", None)), id(getattr(value, "__func__", value)))
        known = self._closures.get(key)
        closure = None if known is None else known()
        if closure is None:
            closure = Closure(_Stub(Callback(self.signature, value), self._new, self._free))
            # A callback written in Python, as a WeakValueDictionary has, could swallow Ctrl-C.
            self._closures[key] = weakref.ref(closure, partial(self._closures.pop, key))
        frame.held.append(closure)
        return frame.record(closure.stub.address, 0)
