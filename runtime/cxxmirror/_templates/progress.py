"""One line that says what is being compiled, on a terminal or in a notebook. A program's log gets nothing."""

from __future__ import annotations

import shutil
import sys
import time
from typing import Self

_QUIET_SECONDS = 1.0


class Progress:
    def __init__(self, subject: str) -> None:
        self.stage = "starting"
        self._subject = subject
        self._start = time.monotonic()
        self._shown = ""
        is_notebook = hasattr(sys.stderr, "pub_thread")  # as ipykernel's has
        self._is_watched = sys.stderr is not None and (is_notebook or sys.stderr.isatty())

    def show(self) -> None:
        seconds = time.monotonic() - self._start
        if self._is_watched and seconds >= _QUIET_SECONDS:
            self._write(
                f"cxxmirror: {seconds:.0f} s, {self.stage}: {self._subject}"[: shutil.get_terminal_size().columns - 1]
            )

    def _write(self, line: str) -> None:
        if line != self._shown:
            print(f"\r{line:{len(self._shown)}}", end="" if line else "\r", file=sys.stderr, flush=True)
            self._shown = line

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._write("")
