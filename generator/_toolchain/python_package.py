"""Finds an installed Python package that ships a C++ library, without importing it."""

import importlib.util
from pathlib import Path

from cxxmirror._abi import installed_version
from generator._errors import BuildError
from generator._toolchain.flags import absolute


def package_folder(name: str) -> Path:
    # Asking for a dotted name would import its parent.
    top, *nested = name.split(".")
    spec = importlib.util.find_spec(top)
    locations = (spec and spec.submodule_search_locations) or ()
    for location in locations:
        if (folder := absolute(location).joinpath(*nested)).is_dir():
            return folder
    raise BuildError(
        f"the Python package {name}, which holds the headers and libraries, is not installed. "
        f"Install it with `pip install {top}`, in the version that the preset is for."
    )


def package_version(name: str) -> str | None:
    """The version as the loader will read it."""
    return installed_version(str(package_folder(name.partition(".")[0])))
