"""Running mypy as a user of a generated package would."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from support import PACKAGES, ROOT

CACHE = PACKAGES / f"mypy-{os.environ.get('PYTEST_XDIST_WORKER', 'alone')}"


def mypy_errors(*files):
    """The errors in these files alone. As with an installed package, those in what they import are not shown."""
    options = ["--strict", "--config-file=", "--follow-imports=silent", f"--cache-dir={CACHE}"]
    environment = {**os.environ, "LD_PRELOAD": "", "MYPYPATH": os.pathsep.join([str(ROOT / "runtime"), str(PACKAGES)])}
    command = [sys.executable, "-m", "mypy", *options, *map(str, files)]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    errors = [line for line in done.stdout.splitlines() if ": error: " in line]
    assert done.returncode == (1 if errors else 0), done.stdout + done.stderr
    return errors


def example_errors(example):
    """The errors in an example, with the test builds standing in for generated/."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, example.name)
        copy.write_text(example.read_text().replace("from generated import", "import"))
        return mypy_errors(copy)
