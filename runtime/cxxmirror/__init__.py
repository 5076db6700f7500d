"""The runtime that generated bindings share: `Pointer` and its family."""

from cxxmirror._backend import backend
from cxxmirror._memory import array
from cxxmirror._pointer import Pointer
from cxxmirror._scalars import (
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
from cxxmirror._scope import PointerScope
from cxxmirror._values import Optional, Out
from cxxmirror._views import cast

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
