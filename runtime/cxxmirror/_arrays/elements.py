"""How each kind of scalar is read from memory and checked on its way in."""

from __future__ import annotations

import ctypes
import struct
from operator import index
from typing import Any

from cxxmirror._core.layout import Layout
from cxxmirror._pointer.buffers import element_code

_CTYPES: dict[str, Any] = {
    "?": ctypes.c_bool,
    "b": ctypes.c_int8,
    "B": ctypes.c_uint8,
    "h": ctypes.c_int16,
    "H": ctypes.c_uint16,
    "i": ctypes.c_int32,
    "I": ctypes.c_uint32,
    "q": ctypes.c_int64,
    "Q": ctypes.c_uint64,
    "f": ctypes.c_float,
    "d": ctypes.c_double,
    "g": ctypes.c_longdouble,
}


class ScalarLayout(Layout):
    """The layout of a number, or of anything else that has a `struct` code."""

    def __init__(self, name: str, format: str) -> None:
        self.ctype = _CTYPES[format]
        super().__init__(name, ctypes.sizeof(self.ctype), format=format)

    def read(self, address: int) -> Any:
        """The value at an address."""
        return self.ctype.from_address(address).value

    def encode(self, value: Any) -> bytes:
        """The bytes of a value. Raises `TypeError` or `OverflowError` if it is not one of these."""
        return bytes(self.ctype(value))

    def matches(self, view: memoryview) -> bool:
        """Whether a buffer's elements are of this type. Bytes are bytes, whatever their sign."""
        code = element_code(view)
        return code == self.format or (self.format in "bB" and code in "bB")


class IntegerLayout(ScalarLayout):
    """An integer or a `bool`, which ctypes alone would wrap around."""

    def __init__(self, name: str, format: str) -> None:
        super().__init__(name, format)
        span = 2 if format == "?" else 256**self.size
        self._lowest = -span // 2 if format.islower() else 0
        self._highest = self._lowest + span - 1
        self._pack = struct.Struct(format).pack

    def encode(self, value: Any) -> bytes:
        number = index(value)
        if not self._lowest <= number <= self._highest:
            raise OverflowError(f"{number} is outside the range of {self.name}, {self._lowest} to {self._highest}")
        return self._pack(number)


class BoolLayout(IntegerLayout):
    """A `bool`, which also takes 0, 1 and NumPy's own boolean."""

    def encode(self, value: Any) -> bytes:
        is_numpy_bool = getattr(getattr(value, "dtype", None), "kind", None) == "b"
        return super().encode(bool(value) if is_numpy_bool else value)


class CodeUnitLayout(IntegerLayout):
    """A UTF-16 code unit, which Python sees as a string of one character."""

    def read(self, address: int) -> str:
        return chr(super().read(address))

    def encode(self, value: Any) -> bytes:
        return super().encode(ord(value) if isinstance(value, str) else value)


class FloatLayout(ScalarLayout):
    """A `float`, which ctypes alone would turn into infinity when it is too large."""

    def encode(self, value: Any) -> bytes:
        try:
            return struct.pack("=f", ctypes.c_double(value).value)
        except OverflowError:
            raise OverflowError(f"{value} is outside the range of {self.name}") from None


def integer_code(ctype: Any, *, signed: bool) -> str:
    """The fixed-width code of a C integer type whose width depends on the platform."""
    code = {4: "i", 8: "q"}[ctypes.sizeof(ctype)]
    return code if signed else code.upper()
