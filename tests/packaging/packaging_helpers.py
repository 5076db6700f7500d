"""Virtual environments that know nothing of this checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT

EXAMPLE = ROOT / "examples" / "project"
# What the test targets set for this checkout's Python. Another Python has no accelerator to be forced to.
_OF_THIS_CHECKOUT = ("LD_PRELOAD", "PYTHONPATH", "CXXMIRROR_BACKEND")


def run(*command, cwd=None, env=None):
    """Return what the command prints. It has to succeed."""
    inherited = {name: value for name, value in os.environ.items() if name not in _OF_THIS_CHECKOUT}
    done = subprocess.run([*map(str, command)], cwd=cwd, env=inherited | (env or {}), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def find_python(version):
    if version == "{}.{}".format(*sys.version_info):
        return sys.executable
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    for python in filter(None, [*pyenv.glob(f"versions/{version}.*/bin/python"), shutil.which(f"python{version}")]):
        if subprocess.run([python, "-c", "import ctypes, venv"], capture_output=True).returncode == 0:
            return python
    pytest.skip(f"Python {version} is not installed")


class Venv:
    def __init__(self, folder, python=sys.executable):
        run(python, "-m", "venv", "--without-pip", folder)
        self.folder = folder
        self.python = folder / "bin" / "python"
        (self.site,) = folder.glob("lib/python*/site-packages")

    def install(self, *arguments):
        run(sys.executable, "-m", "pip", "--python", self.python, "install", "--no-compile", *arguments)

    def output(self, code, **variables):
        """Run code with no compiler on PATH."""
        return run(self.python, "-c", code, cwd=self.folder, env={"PATH": str(self.python.parent), **variables})
