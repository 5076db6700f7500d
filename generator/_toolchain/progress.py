"""What a build says while it runs: a line for each stage, and on a terminal a clock below them."""

import sys
import time

_QUIET_SECONDS = 2
_CLEARED_LINE = "\r\x1b[K"


class Progress:
    def __init__(self) -> None:
        self._start = time.monotonic()
        self._clearing = _CLEARED_LINE if sys.stderr.isatty() else ""

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    def say(self, message: str) -> None:
        self._write(f"[{self.seconds:5.1f} s] {message}\n")

    def tick(self) -> None:
        if self._clearing and self.seconds >= _QUIET_SECONDS:
            self._write(f"[{self.seconds:5.1f} s]")

    def clear(self) -> None:
        self._write("")

    def _write(self, text: str) -> None:
        print(self._clearing + text, end="", file=sys.stderr, flush=True)
