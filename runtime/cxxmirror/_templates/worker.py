"""The process that compiles for this one. It stays warm between requests, and this one never loads libclang."""

from __future__ import annotations

import atexit
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from multiprocessing.connection import Pipe
from typing import Any

from cxxmirror._core.build_errors import BuildError
from cxxmirror._templates.progress import Progress

_POLL_SECONDS = 0.25
_LOG_LINES = 15
# A sanitizer or an allocator that this process runs under is not meant for the compiler.
_NOT_PASSED_ON = ("LD_PRELOAD", "PYTHONMALLOC", "PYTHONINSPECT")


class NoCompilerError(BuildError):
    """The generator or the compiler is not on this machine."""


def _environment() -> dict[str, str]:
    """The worker calls no C++, and an accelerator that was built with a sanitizer would not load in it."""
    passed_on = {name: value for name, value in os.environ.items() if name not in _NOT_PASSED_ON}
    return passed_on | {"CXXMIRROR_BACKEND": "ctypes"}


class _Worker:
    """It leads a process group of its own, so that its compilers end with it, and a terminal's Ctrl-C comes here."""

    def __init__(self) -> None:
        self._scratch = tempfile.mkdtemp(prefix="cxxmirror-")
        self._log = os.path.join(self._scratch, "log")
        self.connection, theirs = Pipe()
        command = [sys.executable, "-P", "-m", "generator._on_demand", str(theirs.fileno()), self._scratch]
        with theirs, open(self._log, "wb") as log:
            self.process = subprocess.Popen(
                command,
                env=_environment(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def run(self, request: dict[str, Any], progress: Progress) -> tuple[str, Any]:
        try:
            self.connection.send(request | {"environment": _environment(), "folder": os.getcwd()})
            while True:
                if self.connection.poll(_POLL_SECONDS):
                    kind, value = self.connection.recv()
                    if kind != "progress":
                        return kind, value
                    progress.stage = value
                progress.show()
        except (EOFError, ConnectionError):
            raise self._last_words() from None

    def _last_words(self) -> BuildError:
        status = self.process.wait()
        with open(self._log, encoding="utf-8", errors="replace") as log:
            said = "".join(log.readlines()[-_LOG_LINES:]).strip()
        if "No module named 'generator" in said or "No module named generator" in said:
            return NoCompilerError("cxxmirror's generator is not installed")
        cause = f"was ended by {signal.Signals(-status).name}" if status < 0 else f"exited with status {status}"
        return BuildError(f"the compiling worker crashed: it {cause}. The next use starts another.\n{said}".strip())

    def stop(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.connection.close()
        shutil.rmtree(self._scratch, ignore_errors=True)


class _Workers:
    """The one that this process has, if any."""

    def __init__(self) -> None:
        self._current: _Worker | None = None
        self._lock = threading.RLock()
        self._inherited: list[_Worker] = []

    def ask(self, request: dict[str, Any], subject: str) -> Any:
        with self._lock, Progress(subject) as progress:
            if self._current is not None and self._current.process.poll() is not None:
                self.stop()
            try:
                self._current = self._current or _Worker()
                kind, value = self._current.run(request, progress)
            except BaseException:
                self.stop()
                raise
        if kind == "done":
            return value
        raise (NoCompilerError if kind == "no compiler" else BuildError)(value)

    def stop(self) -> None:
        current, self._current = self._current, None
        if current is not None:
            current.stop()

    def forget(self) -> None:
        """In the child of a fork, which must neither use its parent's worker nor end it."""
        if self._current is not None:
            self._current.connection.close()
            self._inherited.append(self._current)
        self._current, self._lock = None, threading.RLock()


_workers = _Workers()
ask = _workers.ask
atexit.register(_workers.stop)
os.register_at_fork(after_in_child=_workers.forget)
