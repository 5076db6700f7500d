"""Exceptions that cross from one language to the other, and back."""

from __future__ import annotations

import gc
import traceback
from contextlib import suppress
from typing import Any

from cxxmirror._core.state import Owner


class Thrown:
    """The C++ exception that a Python one stands for, so that it can go back to C++ as itself."""

    def __init__(self, holder: Owner, pointer: int) -> None:
        self.holder = holder
        self.pointer = pointer

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()


# The Python exception that last went back to C++ as itself. If C++ lets it through, it arrives as the same object.
in_flight: list[BaseException] = []


def _land(*_: object) -> None:
    """If C++ has caught it, nothing says so. The collector is then the first to ask for its traceback's objects."""
    in_flight.clear()
    with suppress(ValueError):
        gc.callbacks.remove(_land)


def for_cpp(kind: type[BaseException], value: Any) -> tuple[int, str]:
    """For a Python exception that enters C++: the `exception_ptr` that it came from or zero, and its `what()`."""
    if isinstance(thrown := getattr(value, "__dict__", {}).get("_cxx_thrown"), Thrown):
        in_flight[:] = [value]
        if _land not in gc.callbacks:
            gc.callbacks.append(_land)
        return thrown.pointer, ""
    text = (
        "".join(traceback.format_exception_only(value))
        if isinstance(value, BaseException)
        else f"{kind.__name__}: {value}"
    )
    return 0, text.strip()


def exception_of(kind: type[BaseException], value: Any, trace: Any) -> BaseException:
    """From the three parts that the interpreter keeps. The value may still be only its arguments."""
    arguments = value if isinstance(value, tuple) else () if value is None else (value,)
    return (value if isinstance(value, kind) else kind(*arguments)).with_traceback(trace)
