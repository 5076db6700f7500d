"""Runs external programs, never through a shell."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from generator._errors import BuildError

_EXCERPT_LINES = 40


def tool_environment() -> dict[str, str]:
    """The environment in which tools print the untranslated messages that this stage reads."""
    # In its direct mode, a compiler cache misses a new header that shadows an old one.
    return {"CCACHE_NODIRECT": "1", "SCCACHE_DIRECT": "false", **os.environ, "LC_ALL": "C"}


def installed_program(name: str) -> str:
    """A program that comes as a Python distribution of the same name, whether or not its folder is on PATH."""
    from importlib import metadata

    for distribution in metadata.distributions(name=name):
        for file in distribution.files or ():
            if file.name == name and os.path.isfile(path := str(file.locate())):
                return os.path.abspath(path)
    return name


def run(command: Sequence[str], *, folder: Path | None = None, stdin: str = "") -> subprocess.CompletedProcess[str]:
    """Run a program to its end, whatever its exit status."""
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env=tool_environment(),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
        )
    except OSError as error:
        raise BuildError(f"cannot run {command[0]}: {error.strerror}. Install it, or put it on PATH.") from error


def output_of(command: Sequence[str], failure: str, *, folder: Path | None = None, stdin: str = "") -> str:
    """What a program prints. If it fails, the error opens with `failure`."""
    result = run(command, folder=folder, stdin=stdin)
    if result.returncode:
        raise BuildError(f"{failure}:\n{excerpt(result.stderr)}")
    return result.stdout


def excerpt(output: str) -> str:
    """The start of a tool's output, fit to be printed."""
    lines = output.encode(errors="surrogateescape").decode(errors="replace").strip().splitlines()
    if len(lines) > _EXCERPT_LINES:
        lines[_EXCERPT_LINES:] = [f"... and {len(lines) - _EXCERPT_LINES} more lines"]
    return "\n".join(lines) or "(it printed nothing, and may have been killed for lack of memory)"
