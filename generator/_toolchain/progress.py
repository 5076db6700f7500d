"""What a build says while it runs: a line for each stage, and on a terminal a clock below them."""

import sys
import time
from collections.abc import Callable

from generator._toolchain.child import Result, in_child

_QUIET_SECONDS = 2
_CLEARED_LINE = "\r\x1b[K"


def with_progress(build: Callable[[Callable[[str], None]], Result]) -> Result:
    """Run `build` in a child process, and give it a function with which to announce each stage."""
    start = time.monotonic()
    clearing = _CLEARED_LINE if sys.stderr.isatty() else ""

    def show(rest: str) -> None:
        print(f"{clearing}[{time.monotonic() - start:5.1f} s]{rest}", end="", file=sys.stderr, flush=True)

    def tick() -> None:
        if clearing and time.monotonic() - start >= _QUIET_SECONDS:
            show("")

    try:
        return in_child(lambda: build(lambda stage: show(f" {stage}\n")), tick)
    finally:
        print(clearing, end="", file=sys.stderr, flush=True)
