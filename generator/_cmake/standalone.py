"""Copies built packages into the form that a wheel holds, which is what CMake installs."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from generator._packaging.contents import copy_package
from generator._packaging.shared_libraries import SharedLibraries, bundle_libraries
from generator._preset.preset import Preset


def write_standalone(
    preset: Preset, built: Path, out: Path, parent: str, library_folders: Sequence[str]
) -> SharedLibraries:
    """Fill `out` with the package and its ancestors. One that has not changed is left alone.

    `parent` is the Python package that they will be installed in, if any.
    """
    # A library that was built with its install RPATH does not find its own dependencies in the build tree.
    os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, [*library_folders, os.environ.get("LD_LIBRARY_PATH")]))
    draft, libraries = built.with_name("draft"), SharedLibraries()
    shutil.rmtree(draft, ignore_errors=True)
    for each in preset.lineage():
        copy_package(built / each.name, draft / each.name, ".".join(filter(None, [parent, each.lineage()[0].name])))
        bundle_libraries(each, built / each.name, draft / each.name, libraries)
    out.mkdir(parents=True, exist_ok=True)
    for package in list(draft.iterdir()):
        if _digests(package) != _digests(out / package.name):
            shutil.rmtree(out / package.name, ignore_errors=True)
            shutil.move(package, out)
    shutil.rmtree(draft)
    return libraries


def _digests(package: Path) -> dict[Path, bytes]:
    digests = {}
    for path in package.rglob("*"):
        if path.is_file() and path.parent.name != "__pycache__":
            with path.open("rb") as file:
                digests[path.relative_to(package)] = hashlib.file_digest(file, "sha256").digest()
    return digests
