"""Brings object files up to date with Ninja."""

import fcntl
import functools
import os
import re
import shlex
import signal
import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from generator._errors import BuildError
from generator._model.library import Environment
from generator._toolchain.child import end_with
from generator._toolchain.shadows import HeaderSearch
from generator._toolchain.tools import excerpt, installed_program, tool_environment

# A step's log outlives it only if it fails, which keeps each compiler's output apart from the others'.
_RULE = """\
rule compile
  command = $words -MD -MF $out.d -o $out > $out.log 2>&1 && rm $out.log
  depfile = $out.d
  deps = gcc
  description = $out
"""
_STATUS = re.compile(r"finished (\d+/\d+) ")
_DEPFILE_WORD = re.compile(r"(?:\\ |[^ \n])+")
_DEPFILE_ESCAPE = re.compile(r"\\([ #:])|\$(\$)")


@dataclass(frozen=True)
class Step:
    """One run of the compiler. Its depfile names what it reads; `after` adds files that the depfile leaves out."""

    output: str
    command: tuple[str, ...]
    after: tuple[str, ...]


def run_steps(
    folder: Path, steps: Sequence[Step], jobs: int, progress: Callable[[str], None], environment: Environment
) -> dict[str, str]:
    """Run the steps that are out of date, past any failure. Return what each failed one printed, by its output."""
    with _compilers_lock(folder, progress) as lock:
        _drop_outdated(folder, steps, HeaderSearch(environment))
        return _run_ninja(folder, steps, jobs, progress, lock)


@contextmanager
def _compilers_lock(folder: Path, progress: Callable[[str], None]) -> Iterator[int]:
    """The compilers inherit this lock. Those that outlive a killed build must not write over the next one's work."""
    with (folder / "compilers.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            progress("waiting for the compilers of an earlier build to end")
            fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            yield lock.fileno()
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # Closing is not enough: a compiler cache may have started a server.


def _run_ninja(
    folder: Path, steps: Sequence[Step], jobs: int, progress: Callable[[str], None], lock: int
) -> dict[str, str]:
    (folder / "build.ninja").write_bytes(os.fsencode(_RULE + "".join(map(_statement, steps))))
    logs = {step.output: folder / f"{step.output}.log" for step in steps}
    for log in logs.values():
        log.unlink(missing_ok=True)

    other_output = []
    with subprocess.Popen(
        [installed_program("ninja"), "-j", str(jobs), "-k", "0", "-d", "keepdepfile"],
        cwd=folder,
        env={**tool_environment(), "NINJA_STATUS": "finished %f/%t "},
        pass_fds=[lock],
        preexec_fn=functools.partial(end_with, os.getpid(), signal.SIGTERM),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                if status := _STATUS.match(line):
                    progress(f"compiled {status[1]}")
                else:
                    other_output.append(line)
        except BaseException:
            process.terminate()  # Ninja passes this on to the compilers.
            raise
    failures = {output: log.read_text("utf-8", "replace") for output, log in logs.items() if log.exists()}
    if process.returncode and not failures:
        raise BuildError(f"Ninja failed in {folder}:\n{excerpt(''.join(other_output))}")
    return failures


def files_read(folder: Path, outputs: Iterable[str]) -> set[str]:
    """The files that the compiler read for these outputs. Those in `folder` have relative names."""
    words: set[str] = set()
    for output in outputs:
        rule = os.fsdecode((folder / f"{output}.d").read_bytes()).replace("\\\n", " ").partition("\n")[0]
        words.update(_DEPFILE_WORD.findall(rule)[1:])
    return {_DEPFILE_ESCAPE.sub(r"\1\2", word) for word in words}


def _drop_outdated(folder: Path, steps: Sequence[Step], search: HeaderSearch) -> None:
    """Ninja misses a header replaced by an older one, as `mv` and package managers do. Its change time shows it.

    It also misses a new header that comes before an old one on the include path.
    """

    @functools.cache
    def changed_at(name: str) -> int:
        try:
            return os.stat(os.path.join(folder, name)).st_ctime_ns
        except OSError:
            return 0  # Ninja does see a file that is gone.

    for step in steps:
        output = folder / step.output
        if not output.exists():
            continue
        if not (folder / f"{step.output}.d").exists():
            output.unlink()
            continue
        outside = [*filter(os.path.isabs, files_read(folder, [step.output]))]
        if max([*map(changed_at, outside), search.newest_rival(outside)]) > output.stat().st_mtime_ns:
            output.unlink()


def _statement(step: Step) -> str:
    from ninja.ninja_syntax import escape, escape_path

    for word in step.command:
        if "\n" in word or "\r" in word:
            raise BuildError(f"a compiler flag or path cannot hold a line break: {word!r}")
    after = " ".join(map(escape_path, step.after))
    return f"build {escape_path(step.output)}: compile | {after}\n  words = {escape(shlex.join(step.command))}\n"
