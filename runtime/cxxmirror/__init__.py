"""The runtime that generated bindings share: `Pointer` and its family, and `load`."""

import os as _os

from cxxmirror._core.backend import backend
from cxxmirror._core.lazy import import_module as _import_module
from cxxmirror._core.values import Optional, Out
from cxxmirror._pointer.pointer import Pointer

TYPE_CHECKING = False
if TYPE_CHECKING:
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
    from cxxmirror._core.build_errors import BuildError
    from cxxmirror._core.output import redirect_output
    from cxxmirror._package.loading import load
    from cxxmirror._package.watching import why_unwatched
    from cxxmirror._pointer.casts import cast
    from cxxmirror._pointer.memory import array
    from cxxmirror._pointer.scope import PointerScope
else:
    # The names that load on first use. Those that are not listed here are typed pointers.
    _MODULES = {
        "BuildError": "_core.build_errors",
        "PointerScope": "_pointer.scope",
        "load": "_package.loading",
        "load_ipython_extension": "_package.magic",
        "array": "_pointer.memory",
        "cast": "_pointer.casts",
        "redirect_output": "_core.output",
        "why_unwatched": "_package.watching",
    }

    def __getattr__(name):
        if name not in __all__ and name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(_import_module(f"{__name__}.{_MODULES.get(name, '_arrays.scalars')}"), name)
        return value

    def __dir__():
        return sorted({*globals(), *__all__} - {"TYPE_CHECKING", "__dir__", "__getattr__"})


if "CXXMIRROR_MAX_BYTES" in _os.environ or "CXXMIRROR_MAX_PHYSICAL_BYTES" in _os.environ:
    from cxxmirror._pointer.admission import enforce_limits as _enforce_limits

    _enforce_limits()

__all__ = [
    "BoolPointer",
    "BooleanPointer",
    "BuildError",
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
    "load",
    "redirect_output",
    "why_unwatched",
]
