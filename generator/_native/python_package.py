"""Finds an installed Python package that ships a C++ library, without importing it."""

import importlib.util
from pathlib import Path

from generator._errors import BuildError
from generator._native.flags import absolute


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
        f"Install it with: pip install {top}"
    )


def package_version(name: str) -> str | None:
    """The version in the name of the package's dist-info folder, which the loader can read just as cheaply."""
    top = name.partition(".")[0]
    for record in sorted(package_folder(top).parent.glob("*.dist-info")):
        distribution, _, version = record.stem.partition("-")
        if distribution.lower() == top.lower():
            return version
    return None
