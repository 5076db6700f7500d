"""A loaded shim, and its thunks."""

from __future__ import annotations

import atexit

from cxxmirror._abi import RETURNS
from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.lazy import LazyModule, cached, lazy_attributes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from ctypes import PyDLL
    from typing import Any

    from cxxmirror._call import host

    Thunk = Callable[[bytes], Any]
else:
    host = LazyModule("cxxmirror._call.host", globals())

if IS_NATIVE:
    from cxxmirror import _native


class Shim:
    """Thunks are entered with the GIL: each releases it, and sets a Python error, by itself.

    `shim.int64.name` is the ctypes function of that name, with that result. `_abi.RETURNS` lists the results.
    The accelerator needs only addresses, so with it ctypes is imported when Python first calls a thunk.
    """

    void: Any
    uint64: Any

    def __init__(self, path: str) -> None:
        self._path = path
        if IS_NATIVE:
            self._handle = _native.load_shim(path)
        else:
            self._binary = host.load(path)
        for returns, name in RETURNS.items():
            setattr(self, name, self._thunks(returns))

    @cached
    def _binary(self) -> PyDLL:
        return host.load(self._path, self._handle)

    def _thunks(self, returns: str) -> Any:
        return lazy_attributes(lambda symbol: self.thunk(symbol, returns))

    def attach(self, raise_error: Callable[..., object], symbol: str = "cxxmirror_attach") -> None:
        """Lend the shim the interpreter's functions, and the one that raises its exceptions."""
        if not IS_NATIVE:
            host.attach(self._binary, raise_error, symbol)
        elif _native.attach_shim(self._handle, raise_error, symbol):
            atexit.register(_native.close_gate)
        self.release = self.destructor("cxxmirror_release")

    @cached
    def has_bonds(self) -> bool:
        """One of ABI 1 has not."""
        try:
            (self.address if IS_NATIVE else self.thunk)("cxxmirror_bond")
        except AttributeError:
            return False
        return True

    def thunk(self, symbol: str, returns: str = "Q") -> Thunk:
        return host.thunk(self._binary, symbol, returns)

    def address(self, symbol: str) -> int:
        """For the accelerator."""
        return _native.symbol_address(self._handle, symbol)

    def constant(self, symbol: str) -> int:
        """What a thunk of no arguments gives."""
        return _native.read_constant(self.address(symbol)) if IS_NATIVE else int(self.thunk(symbol)(b""))

    def destructor(self, symbol: str) -> Callable[[int], object]:
        return _native.Destructor(self.address(symbol)) if IS_NATIVE else host.destructor(self.thunk(symbol, ""))
