"""Runs a build in a child process, so that a crash in libclang becomes a message."""

import ctypes
import gc
import multiprocessing
import os
import signal
from collections.abc import Callable
from typing import TypeVar

from generator._errors import BuildError

_PR_SET_PDEATHSIG = 1

Result = TypeVar("Result")


def end_with(parent: int, ending: signal.Signals) -> None:
    """In a new child: have the kernel send this signal when the parent dies, however it dies."""
    if prctl := getattr(ctypes.CDLL(None), "prctl", None):
        prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(ending))
    if os.getppid() != parent:
        os._exit(1)


def in_child(action: Callable[[], Result], each_second: Callable[[], None] = lambda: None) -> Result:
    """Return what `action` returns, or raise the `BuildError` or `OSError` that it raises."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    parent = os.getpid()

    def run() -> None:
        end_with(parent, signal.SIGKILL)
        gc.freeze()  # What came from the parent stays, so the collector need not look at it again and again.
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler would wait for libclang to return.
        try:
            sender.send(action())
        except (BuildError, OSError) as error:
            sender.send(error)

    child = context.Process(target=run)
    child.start()
    sender.close()
    try:
        while not receiver.poll(1):
            each_second()
        outcome: Result | Exception = receiver.recv()
    except EOFError:
        child.join()
        raise _explained(child.exitcode or 0) from None
    except BaseException:
        child.kill()
        raise
    finally:
        receiver.close()
        child.join()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _explained(status: int) -> BaseException:
    if status >= 0:
        return BuildError("the build stopped on an error inside cxxmirror. Please report it, with the text above.")
    if status == -signal.SIGINT:
        return KeyboardInterrupt()
    if status in (-signal.SIGKILL, -signal.SIGTERM):
        return BuildError("the build was killed. If it ran out of memory, bind fewer headers or lower --jobs.")
    return BuildError(
        f"the build crashed ({signal.strsignal(-status)}), most likely inside libclang. "
        "To find the code that it cannot read, bind fewer headers."
    )
