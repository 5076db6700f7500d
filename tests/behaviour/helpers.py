"""What the behaviour tests share."""

import gc
import os
from pathlib import Path

import pytest

from support import bind_header

HEADERS = Path(__file__).parent / "headers"


def bind(stem, *arguments):
    """Bind the namespace that is named after its header."""
    return bind_header(HEADERS / f"{stem}.hpp", "--namespace", stem, *arguments)


def raises(kind, call, *arguments, **keywords):
    """Return the exception that the call must raise, without the traceback that would hold its arguments."""
    with pytest.raises(kind) as caught:
        call(*arguments, **keywords)
    error = caught.value.with_traceback(None)
    del caught
    return error


def alive(counted):
    """How many objects C++ has constructed and not destroyed, once garbage is collected."""
    gc.collect()
    return counted.alive


class Tensor:
    """Offers its numbers through DLPack only."""

    def __init__(self, array):
        self._array = array

    def __dlpack__(self, **options):
        return self._array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self._array.__dlpack_device__()


needs_recent_cpp20 = pytest.mark.skipif(
    "clang" in os.environ.get("CXX", ""), reason="clang 14 cannot compile libstdc++'s views or source_location"
)
