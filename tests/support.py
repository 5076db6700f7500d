"""Building bindings for tests. Packages stay under build/, so a second run compiles nothing."""

import functools
import hashlib
import importlib
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SANITIZED = "libasan" in os.environ.get("LD_PRELOAD", "")
_TOOLCHAIN = " ".join([sys.version, *(os.environ.get(name, "") for name in ("CXX", "CXXFLAGS", "LDFLAGS"))])
PACKAGES = ROOT / "build" / "tests" / hashlib.sha256(_TOOLCHAIN.encode()).hexdigest()[:8]


def run_generator(*arguments, cwd=ROOT, env=None):
    """Run the command line. A sanitizer and its copy of the runtime are for the tests, not for the compiler."""
    dropped = ("LD_PRELOAD", "PYTHONPATH", "PYTHONMALLOC") if SANITIZED else ()
    environment = {name: value for name, value in os.environ.items() if name not in dropped} | (env or {})
    command = [sys.executable, "-m", "generator", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, errors="replace")


@functools.cache
def build(name, *arguments):
    """Build the package `name` with these arguments of `build`, and return its folder."""
    done = run_generator("build", *arguments, "--out", PACKAGES)
    assert done.returncode == 0, done.stderr
    return PACKAGES / name


def load(folder):
    if str(folder.parent) not in sys.path:
        sys.path.insert(0, str(folder.parent))
    importlib.invalidate_caches()
    return importlib.import_module(folder.name)


def bind_header(header, *arguments, name=None):
    """Bind a header with no preset. Give each header a namespace of its own: a process shares inline statics."""
    name = name or f"{Path(header).stem}_binding"
    return load(build(name, "--header", header, "--name", name, *arguments))


def bind_preset(preset, name):
    """`preset` is a bundled name or a file, and `name` is the package that it declares."""
    return load(build(name, preset))


def report_of(package):
    return json.loads((Path(package.__file__).parent / "_report.json").read_text(encoding="utf-8"))


def run_python(code, timeout=120, env=None):
    """Run code in a new interpreter that can import the test packages."""
    path = os.pathsep.join(
        [str(PACKAGES), str(ROOT), *([os.environ["PYTHONPATH"]] if "PYTHONPATH" in os.environ else [])]
    )
    environment = {**os.environ, "PYTHONPATH": path, **(env or {})}
    return subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True, timeout=timeout
    )


def lets_others_run(call, tries=2000):
    """Whether another thread ever runs during the call. With switching turned off, only a release allows that."""
    call()  # A first call may import, which releases the GIL too.
    ran, gate = [], threading.Lock()
    gate.acquire()
    other = threading.Thread(target=lambda: ran.append(gate.acquire()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.release()
        while tries and not ran:
            call()
            tries -= 1
        return bool(ran)
    finally:
        sys.setswitchinterval(interval)
        other.join()
