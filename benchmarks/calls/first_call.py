"""Import and a first call of a small package, timed inside a new process."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from benchmarks.calls import builds
from benchmarks.calls.rows import BACKENDS, CTYPES, NANOBIND, NATIVE

NAME = "import"
SUBJECT = "small"
TOOLS = (NATIVE, NANOBIND, CTYPES)

# The process starts as in an empty environment. It runs no .pth file, since an editable install's imports pathlib, re
# and much else, which would hide what a package pays for them. The failed import lists the folders, as `site` does.
_PROGRAM = """
import site, sys, time
sys.path += {folders!r}
try: import no_such_module
except ImportError: pass
start = time.perf_counter()
import {module} as small
total = small.add(1, 2)
end = time.perf_counter()
assert total == 3 and small.Point(1.0, 2.0).dot(small.Point(3.0, 4.0)) == 11.0
print((end - start) * 1e3)
"""


def _milliseconds(tool: str) -> float:
    runtime = find_spec("cxxmirror")
    assert runtime is not None and runtime.origin is not None
    folders = [str(builds.OUT), str(Path(runtime.origin).parents[1])]
    program = _PROGRAM.format(folders=folders, module=builds.module_name(tool, SUBJECT))
    backend = {"CXXMIRROR_BACKEND": tool} if tool in BACKENDS else {}
    # -I also ignores PYTHONDONTWRITEBYTECODE.
    command = [sys.executable, "-I", "-S", "-c", program]
    done = subprocess.run(command, env=os.environ | backend, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"The first call with {tool} failed.\n{done.stderr}")
    return float(done.stdout)


def measure(tools: Sequence[str], processes: int) -> dict[str, float]:
    """Each tool's median, in milliseconds. The tools take turns, after one turn that caches the bytecode."""
    _, *turns = ([_milliseconds(tool) for tool in tools] for _ in range(1 + processes))
    return dict(zip(tools, map(median, zip(*turns, strict=True)), strict=True))
