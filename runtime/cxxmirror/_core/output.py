"""Sending what C and C++ print to Python's own streams."""

from __future__ import annotations

import codecs
import ctypes
import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

_POLL_SECONDS = 0.1


def _flush_c() -> None:
    """The C++ streams write through C's, unless a program has turned that off."""
    ctypes.CDLL(None).fflush(None)


class _Relay:
    """Stands in for one of Python's streams. What C has written goes first, so the two keep their order."""

    def __init__(self, stream: Any, file: int) -> None:
        self._stream = stream
        self._file = file
        self._position = 0
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._lock = threading.RLock()

    def drain(self) -> None:
        with self._lock:
            _flush_c()
            while data := os.pread(self._file, 1 << 16, self._position):
                self._position += len(data)
                self._stream.write(self._decoder.decode(data))

    def write(self, text: str) -> Any:
        with self._lock:
            self.drain()
            return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def _relayed(name: str, descriptor: int) -> Iterator[None]:
    stream = getattr(sys, name)
    with suppress(OSError, ValueError, AttributeError):
        stream = None if stream.fileno() == descriptor else stream
    if stream is None:  # Python's stream leads to the same place already.
        yield
        return
    with tempfile.TemporaryFile() as file:
        relay, former, ended = _Relay(stream, file.fileno()), os.dup(descriptor), threading.Event()

        def follow() -> None:
            while not ended.wait(_POLL_SECONDS):
                relay.drain()

        os.dup2(file.fileno(), descriptor)
        setattr(sys, name, relay)
        (thread := threading.Thread(target=follow, daemon=True)).start()
        try:
            yield
        finally:
            ended.set()
            thread.join()
            _flush_c()
            os.dup2(former, descriptor)
            os.close(former)
            if getattr(sys, name) is relay:
                setattr(sys, name, stream)
            relay.drain()  # last, since Python's stream may refuse the text


@contextmanager
def redirect_output() -> Iterator[None]:
    """Send `std::cout`, `std::cerr` and C's `stdout` and `stderr` to `sys.stdout` and `sys.stderr` as they are now."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    _flush_c()
    with ExitStack() as stack:
        stack.callback(_flush_c)
        stack.enter_context(_relayed("stdout", 1))
        stack.enter_context(_relayed("stderr", 2))
        yield
