"""Says why libclang cannot be used, and how to mend that."""

import os
import shlex
import sys

from generator._errors import BuildError

_OURS = "libclang-ng"
_RIVALS = ("libclang", "clang")  # each has a `clang/cindex.py` too, and pip overwrites without a word
_VARIABLES = ("LIBCLANG_LIBRARY_FILE", "LIBCLANG_LIBRARY_PATH")


def unusable(error: Exception) -> BuildError:
    pip = shlex.join([sys.executable, "-m", "pip"])
    version = _installed_version(_OURS)
    reinstall = f"{pip} install --force-reinstall " + (f"{_OURS}=={version}" if version else f"'{_OURS}>=22.1,<23'")
    variable = next((name for name in _VARIABLES if os.environ.get(name)), None)
    if rivals := [name for name in _RIVALS if _installed_version(name)]:
        cause = f"Installing {' or '.join(rivals)} overwrites the files of {_OURS}, which cxxmirror needs"
        cure = f"Mend it with:\n  {pip} uninstall -y {' '.join(rivals)} && {reinstall}"
    elif variable:
        cause, cure = f"{variable} puts another in place of the one from {_OURS}", f"Unset {variable}."
    else:
        cause = f"Files of {_OURS} are missing or hidden, as happens when {' or '.join(_RIVALS)} is uninstalled"
        cure = f"Mend it with:\n  {reinstall}"
    return BuildError(f"cannot use libclang ({error}). {cause}. {cure}")


def _installed_version(name: str) -> str | None:
    from importlib import metadata

    return next((each.version for each in metadata.distributions(name=name)), None)
