"""The choice between the two back ends: the accelerator where it is built, and otherwise ctypes."""

from __future__ import annotations

import os
import sys

_VARIABLE = "CXXMIRROR_BACKEND"
_CURE = "install cxxmirror for this Python, with a C compiler and Python's headers present"


def _refuse_free_threading() -> None:
    """Turning the GIL on is not enough: both back ends also write to a collector's header that such a build lacks."""
    if "t" in getattr(sys, "abiflags", ""):
        raise ImportError(
            f"cxxmirror does not support free-threaded CPython ({sys.executable}), even with the GIL turned on. "
            f"Use the default build of Python {sys.version_info.major}.{sys.version_info.minor}.",
            name="cxxmirror",
        )


def _warn_of_slow_calls(error: ImportError) -> None:
    import warnings

    warnings.warn(
        f"cxxmirror's accelerator is missing ({error}), so calls go through ctypes and are about 100 times slower. "
        f"To get it, {_CURE}. To do without it and without this warning, set {_VARIABLE}=ctypes.",
        RuntimeWarning,
        stacklevel=1,
    )


def _choose() -> str:
    asked = os.environ.get(_VARIABLE, "")
    if asked not in ("", "ctypes", "native"):
        raise ImportError(f"{_VARIABLE} must be 'ctypes' or 'native', not {asked!r}", name="cxxmirror")
    if asked == "ctypes":
        return asked
    try:
        import cxxmirror._native  # noqa: F401
    except ImportError as error:
        if not asked:
            _warn_of_slow_calls(error)
            return "ctypes"
        problem = f"{_VARIABLE} is 'native', but the accelerator is not built ({error})"
        raise ImportError(f"{problem}. To get it, {_CURE}.") from error
    return "native"


_refuse_free_threading()
backend = _choose()
IS_NATIVE = backend == "native"
