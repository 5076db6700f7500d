"""What a running call tells the callbacks and overrides that C++ makes on its thread."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cxxmirror._core.backend import IS_NATIVE


class _Thread(threading.local):
    # Set during a call whose callbacks get objects that last as long as its receiver and arguments.
    lenders: Sequence[object] = ()
    # The instance, and the name of its override, that asked for the base's version through `super()` or the class.
    bypassed: tuple[object, str] | None = None


thread = _Thread()
if IS_NATIVE and not TYPE_CHECKING:
    from cxxmirror._native import thread  # noqa: F401
