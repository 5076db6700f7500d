"""The runtime that generated bindings share: `Pointer` and its family."""

from cxxmirror._arrays.scalars import (
    BooleanPointer,
    BoolPointer,
    BytePointer,
    CharPointer,
    CLongPointer,
    DoublePointer,
    FloatPointer,
    IntPointer,
    LongDoublePointer,
    LongPointer,
    PointerPointer,
    ScalarPointer,
    ShortPointer,
    SizeTPointer,
    UBytePointer,
    UIntPointer,
    ULongPointer,
    UShortPointer,
)
from cxxmirror._core.backend import backend
from cxxmirror._core.values import Optional, Out
from cxxmirror._pointer.casts import cast
from cxxmirror._pointer.memory import array
from cxxmirror._pointer.pointer import Pointer
from cxxmirror._pointer.scope import PointerScope

__all__ = [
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
    "Optional",
    "Out",
    "Pointer",
    "PointerPointer",
    "PointerScope",
    "ScalarPointer",
    "ShortPointer",
    "SizeTPointer",
    "UBytePointer",
    "UIntPointer",
    "ULongPointer",
    "UShortPointer",
    "array",
    "backend",
    "cast",
]
