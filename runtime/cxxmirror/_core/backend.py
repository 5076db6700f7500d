"""The choice between the two back ends: the accelerator where it is built, and otherwise ctypes."""

from __future__ import annotations

import os

_VARIABLE = "CXXMIRROR_BACKEND"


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
            return "ctypes"
        cure = "Reinstall cxxmirror with a C compiler and Python's headers present"
        raise ImportError(f"{_VARIABLE} is 'native', but the accelerator is not built ({error}). {cure}.") from error
    return "native"


backend = _choose()
IS_NATIVE = backend == "native"
