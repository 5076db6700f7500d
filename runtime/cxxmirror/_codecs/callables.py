"""A callable that C++ calls with several lists of types."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast

from cxxmirror._abi import EXACT
from cxxmirror._codecs import Codec, Form


def repeated(wire: list[Any]) -> Codec:
    """The wire is a tuple with a function for each list, and every one of them gets the callable."""
    count = len(wire) - 1
    return Codec(Form(cast(type, Callable), EXACT, lambda function: (function,) * count), from_wire=tuple)
