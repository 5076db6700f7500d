"""Has auditwheel turn a wheel for this machine into a manylinux wheel."""

import glob
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from generator._errors import BuildError
from generator._packaging.shared_libraries import SharedLibraries
from generator._toolchain.tools import excerpt, installed_program, tool_environment

_FOLDER_SUFFIX = ".libs"


def repair(draft: Path, out: Path, libraries: SharedLibraries) -> Path:
    """Write it into the new folder `out`, and note in `libraries` the system's that it now holds."""
    command = [sys.executable, "-P", "-m", "auditwheel", "repair", "--lib-sdir", _FOLDER_SUFFIX, f"--wheel-dir={out}"]
    # A copy of a parent's shim, or of a Python package's library, would have static variables of its own.
    command += (f"--exclude={glob.escape(name)}" for name in sorted(libraries.borrowed))
    environment = tool_environment()
    _prepend(environment, "PATH", os.path.dirname(installed_program("patchelf")))
    _prepend(environment, "AUDITWHEEL_LD_LIBRARY_PATH", *map(str, sorted(libraries.runtime_folders)))
    done = subprocess.run(
        [*command, str(draft.absolute())], env=environment, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        cause = _cause(done.stderr).replace(str(draft.absolute()), draft.name)
        raise BuildError(f"auditwheel cannot make a manylinux wheel:\n{cause}")
    (wheel,) = out.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        files = [*map(Path, archive.namelist())]
    folder = Path(wheel.name.partition("-")[0] + _FOLDER_SUFFIX)
    libraries.bundled |= {Path(file.name) for file in files if file.parent == folder}
    libraries.expected.clear()  # The tag promises the rest.
    return wheel


def _prepend(environment: dict[str, str], variable: str, *folders: str) -> None:
    environment[variable] = os.pathsep.join(filter(None, [*folders, environment.get(variable)]))


def _cause(output: str) -> str:
    """Its warnings and its last line, without the usage or the traceback between them."""
    lines = output.replace("__main__.py: error: ", "").strip().splitlines()
    return excerpt("\n".join([*(line for line in lines[:-1] if line.startswith("WARNING")), *lines[-1:]]))
