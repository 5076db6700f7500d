"""The base of classes that export their elements through the buffer protocol and DLPack."""

from __future__ import annotations

from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.lazy import LazyModule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from cxxmirror._arrays import exports
    from cxxmirror._arrays.strided import Strided

    class _Buffer:
        """Its slot calls `_cxx_export`. Python 3.11 cannot give a class one, and ctypes cannot raise from one."""

        __slots__ = ()

        def __buffer__(self, flags: int, /) -> memoryview: ...

else:
    exports = LazyModule("cxxmirror._arrays.exports", globals())
    if IS_NATIVE:
        from cxxmirror._native import Buffer as _Buffer
    else:
        from cxxmirror._call.host import buffer_class

        _Buffer = buffer_class()

_CPU = (1, 0)
_WIDE_INTEGERS = ("int16", "int32", "int64", "uint16", "uint32", "uint64")


class Exporter(_Buffer):
    """A bound class has a call `_cxx_memory`, which finds its elements, and their dtype and extents as `_cxx_cell`."""

    __slots__ = ()

    def _cxx_strided(self: Any) -> Strided:
        return exports.exported(self, self._cxx_memory(), self._cxx_cell)

    def _cxx_export(self, request: int, flags: int) -> object:
        kind = type(self)
        if hasattr(kind, "__array__") or hasattr(kind, "__array_interface__"):
            raise TypeError(f"a {kind.__qualname__} has no buffer, since NumPy would prefer that to its own array")
        array = self._cxx_strided()
        return _Lease(array, exports.fill_request(array, request, flags))

    def __bytes__(self: Any) -> bytes:
        """Integers give a byte each, as those of a list do, and anything else gives its memory."""
        if hasattr(super(), "__bytes__"):
            return bytes(super().__bytes__())  # type: ignore[misc]
        try:
            array = self._cxx_strided()
        except TypeError:
            return bytes(iter(self))
        is_listed = hasattr(self, "__iter__") and len(array.shape) == 1 and array.dtype in _WIDE_INTEGERS
        return bytes(iter(self)) if is_listed else memoryview(_Lease(array, None)).tobytes()

    def __dlpack__(self, **options: Any) -> Any:
        try:
            array = self._cxx_strided()
        except TypeError as error:
            raise BufferError(error) from None
        return array.to_numpy().__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CPU


class _Lease(Exporter):
    """Holds the memory of one request. A consumer may ask it again, and then gets that same memory."""

    __slots__ = ("_array", "_kept")

    def __init__(self, array: Strided, kept: object) -> None:
        self._array = array
        self._kept = kept

    def _cxx_strided(self) -> Strided:
        return self._array
