"""A loaded shim, and its thunks."""

from __future__ import annotations

from cxxmirror._abi import RETURNS
from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.lazy import Lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Thunk = Callable[[bytes], Any]


class Shim:
    """Thunks are entered with the GIL: each releases it, and sets a Python error, by itself.

    `shim.int64.name` is the ctypes function of that name, with that result. `_abi.RETURNS` lists the results.
    """

    void: Any
    uint64: Any

    def __init__(self, path: str) -> None:
        from cxxmirror._call import host

        self._binary = host.load(path)
        for returns, name in RETURNS.items():
            setattr(self, name, Lazy(lambda symbol, returns=returns: self.thunk(symbol, returns)))  # type: ignore[misc]

    def attach(self, raise_error: Callable[..., object]) -> None:
        """Lend the shim the interpreter's functions, and the one that raises its exceptions."""
        from cxxmirror._call import host

        host.attach(self._binary, raise_error)
        self.release = self.destructor("cxxmirror_release")

    def thunk(self, symbol: str, returns: str = "Q") -> Thunk:
        from cxxmirror._call import host

        return host.thunk(self._binary, symbol, returns)

    def destructor(self, symbol: str) -> Callable[[int], object]:
        from cxxmirror._call import host

        if IS_NATIVE:
            import ctypes

            from cxxmirror import _native

            return _native.Destructor(ctypes.cast(self.thunk(symbol, ""), ctypes.c_void_p).value)  # type: ignore[arg-type]
        return host.destructor(self.thunk(symbol, ""))
