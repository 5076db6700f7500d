"""Running mypy as a user of a generated package would."""

import os
import subprocess
import sys

from support import PACKAGES, ROOT


def mypy_errors(*files):
    """The errors in these files alone. As with an installed package, those in what they import are not shown."""
    options = ["--strict", "--config-file=", "--follow-imports=silent", f"--cache-dir={PACKAGES / 'mypy'}"]
    environment = {**os.environ, "MYPYPATH": os.pathsep.join([str(ROOT / "runtime"), str(PACKAGES)])}
    command = [sys.executable, "-m", "mypy", *options, *map(str, files)]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    errors = [line for line in done.stdout.splitlines() if ": error: " in line]
    assert done.returncode == (1 if errors else 0), done.stdout + done.stderr
    return errors
