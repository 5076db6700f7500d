"""The typed pointers, one for each scalar type."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable
from operator import index
from typing import Any, Self

from cxxmirror._arrays.c_strings import CStringPointer
from cxxmirror._arrays.elements import (
    BoolLayout,
    CodeUnitLayout,
    FloatLayout,
    IntegerLayout,
    ScalarLayout,
    integer_code,
)
from cxxmirror._arrays.pointer_pointer import PointerPointer, read_address, write_addresses
from cxxmirror._arrays.references import reference_type
from cxxmirror._arrays.scalar_pointer import ScalarPointer, read_at, write_at
from cxxmirror._arrays.strings import TextPointer
from cxxmirror._pointer.pointer import Pointer

__all__ = [
    "POINTER_TYPES",
    "REFERENCE_TYPES",
    "BoolPointer",
    "BooleanPointer",
    "BytePointer",
    "CLongPointer",
    "CharPointer",
    "DoublePointer",
    "FloatPointer",
    "IntPointer",
    "LongDoublePointer",
    "LongPointer",
    "PointerPointer",
    "ScalarPointer",
    "ShortPointer",
    "SizeTPointer",
    "UBytePointer",
    "UIntPointer",
    "ULongPointer",
    "UShortPointer",
]

_BYTE_ORDER = "le" if sys.byteorder == "little" else "be"


class BoolPointer(ScalarPointer[bool]):
    """A pointer to `bool`."""

    __slots__ = ()
    _cxx = BoolLayout("bool", "?")


class ShortPointer(ScalarPointer[int]):
    """A pointer to signed 16-bit integers."""

    __slots__ = ()
    _cxx = IntegerLayout("int16_t", "h")


class UShortPointer(ScalarPointer[int]):
    """A pointer to unsigned 16-bit integers."""

    __slots__ = ()
    _cxx = IntegerLayout("uint16_t", "H")


class UIntPointer(ScalarPointer[int]):
    """A pointer to unsigned 32-bit integers."""

    __slots__ = ()
    _cxx = IntegerLayout("uint32_t", "I")


class LongPointer(ScalarPointer[int]):
    """A pointer to signed 64-bit integers."""

    __slots__ = ()
    _cxx = IntegerLayout("int64_t", "q")


class ULongPointer(ScalarPointer[int]):
    """A pointer to unsigned 64-bit integers."""

    __slots__ = ()
    _cxx = IntegerLayout("uint64_t", "Q")


class CLongPointer(ScalarPointer[int]):
    """A pointer to C's `long`, whose width depends on the platform."""

    __slots__ = ()
    _cxx = IntegerLayout("long", integer_code(ctypes.c_long, signed=True))


class SizeTPointer(ScalarPointer[int]):
    """A pointer to `size_t`."""

    __slots__ = ()
    _cxx = IntegerLayout("size_t", integer_code(ctypes.c_size_t, signed=False))


class FloatPointer(ScalarPointer[float]):
    """A pointer to `float`."""

    __slots__ = ()
    _cxx = FloatLayout("float", "f")


class DoublePointer(ScalarPointer[float]):
    """A pointer to `double`."""

    __slots__ = ()
    _cxx = ScalarLayout("double", "d")


class LongDoublePointer(ScalarPointer[float]):
    """A pointer to `long double`. Values cross as Python floats; a NumPy view has the full precision."""

    __slots__ = ()
    _cxx = ScalarLayout("long double", "g")


class CharPointer(TextPointer[str]):
    """A pointer to UTF-16 code units, which is what Java's `char` is. C's `char` is `BytePointer`."""

    __slots__ = ()
    _cxx = CodeUnitLayout("char16_t", "H")
    _cxx_encoding = f"utf-16-{_BYTE_ORDER}"


class IntPointer(TextPointer[int]):
    """A pointer to signed 32-bit integers, or to UTF-32 text."""

    __slots__ = ()
    _cxx = IntegerLayout("int32_t", "i")
    _cxx_encoding = f"utf-32-{_BYTE_ORDER}"


class UBytePointer(TextPointer[int]):
    """A pointer to unsigned bytes, or to UTF-8 text."""

    __slots__ = ()
    _cxx = IntegerLayout("uint8_t", "B")
    _cxx_encoding = "utf-8"


def _accessors(layout: ScalarLayout) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """The pair of `BytePointer` methods that read and write one type at any byte offset."""

    def get(self: Pointer, offset: int = 0) -> Any:
        return read_at(self, layout, index(offset))

    def put(self: Pointer, *offset_and_value: Any) -> Pointer:
        offset, value = _offset_and_value(offset_and_value)
        write_at(self, offset, layout.encode(value))
        return self

    get.__doc__ = f"Read the `{layout.name}` at a byte offset from the position."
    put.__doc__ = f"Write one `{layout.name}`, given as `(value)` or `(byte offset, value)`."
    return get, put


def _offset_and_value(arguments: tuple[Any, ...]) -> tuple[int, Any]:
    if len(arguments) not in (1, 2):
        raise TypeError(f"expected (value) or (offset, value), not {len(arguments)} arguments")
    return index(arguments[0]) if len(arguments) == 2 else 0, arguments[-1]


class BytePointer(CStringPointer):
    """A pointer to signed bytes, to UTF-8 text, or to packed values of any type."""

    __slots__ = ()
    _cxx = IntegerLayout("int8_t", "b")
    _cxx_encoding = "utf-8"

    getUnsigned, putUnsigned = _accessors(UBytePointer._cxx)
    getBool, putBool = _accessors(BoolPointer._cxx)
    getChar, putChar = _accessors(CharPointer._cxx)
    getShort, putShort = _accessors(ShortPointer._cxx)
    getInt, putInt = _accessors(IntPointer._cxx)
    getLong, putLong = _accessors(LongPointer._cxx)
    getFloat, putFloat = _accessors(FloatPointer._cxx)
    getDouble, putDouble = _accessors(DoublePointer._cxx)

    def getPointerValue(self, offset: int = 0) -> Pointer | None:
        """Read the address at a byte offset from the position; None if it is null."""
        return read_address(self, Pointer, index(offset))

    def putPointerValue(self, *offset_and_pointer: Any) -> Self:
        """Write an address, given as `(pointer)` or `(byte offset, pointer)`, and keep its memory alive."""
        offset, pointer = _offset_and_value(offset_and_pointer)
        write_addresses(self, offset, [pointer])
        return self


BooleanPointer = BoolPointer

_FIXED_WIDTH: tuple[type[ScalarPointer[Any]], ...] = (
    BoolPointer,
    BytePointer,
    UBytePointer,
    ShortPointer,
    UShortPointer,
    IntPointer,
    UIntPointer,
    LongPointer,
    ULongPointer,
    FloatPointer,
    DoublePointer,
    LongDoublePointer,
)

# By struct code: the class of a `T*` result, and of a `T&` result.
POINTER_TYPES = {cls._cxx.format: cls for cls in _FIXED_WIDTH}
REFERENCE_TYPES = {code: reference_type(cls) for code, cls in POINTER_TYPES.items()}
