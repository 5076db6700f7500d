"""A Python file as C's `FILE*`."""

from __future__ import annotations

import ctypes
import os
from contextlib import suppress
from typing import Any

from cxxmirror._core.ownership import attach
from cxxmirror._core.state import OWNING, RELEASED, Owner

NAME = "_IO_FILE"
_UNBUFFERED = 2


def opened_on(file: Any, wrapper: Any) -> Any:
    """The stream has no buffer, so C and Python go on from where the other stopped. It ends with the wrapper."""
    libc = ctypes.CDLL(None, use_errno=True)
    libc.fdopen.restype = ctypes.c_void_p
    file.flush()
    if file.seekable():
        os.lseek(file.fileno(), file.tell(), os.SEEK_SET)  # Python may have read ahead.
    descriptor = os.dup(file.fileno())
    identity = os.fstat(descriptor)
    stream = libc.fdopen(
        descriptor, b"r+" if file.readable() and file.writable() else b"w" if file.writable() else b"r"
    )
    if not stream:
        os.close(descriptor)
        raise OSError(ctypes.get_errno(), f"C cannot open {file!r}")
    libc.setvbuf(ctypes.c_void_p(stream), None, _UNBUFFERED, 0)

    def close(address: int) -> None:
        with suppress(OSError):  # C may have closed the stream itself.
            if os.path.samestat(identity, os.fstat(descriptor)):
                libc.fclose(ctypes.c_void_p(address))
        if not file.closed and file.seekable():
            position = os.lseek(file.fileno(), 0, os.SEEK_CUR)
            file.seek(0, os.SEEK_END)  # which empties Python's buffer
            file.seek(position)

    return attach(wrapper, stream, Owner(stream, close, 0, RELEASED), OWNING)
