"""Tells Ninja or Make which files a package was built from."""

import os
import re
from collections.abc import Iterable
from pathlib import Path


def write_depfile(depfile: Path, output: Path, inputs: Iterable[Path], build_tree: Path) -> None:
    names = sorted({_escaped(str(each)) for file in inputs if (each := _watched(file, build_tree))})
    depfile.write_bytes(os.fsencode(" \\\n ".join([f"{_escaped(str(output))}:", *names]) + "\n"))


def _watched(file: Path, build_tree: Path) -> Path | None:
    """A header that would hide another is an input while it is absent. Creating it changes the nearest folder."""
    if os.path.exists(file):
        return file
    folder = next(each for each in file.parents if os.path.isdir(each))
    return None if folder.is_relative_to(build_tree) else folder  # Those change in every build.


def _escaped(path: str) -> str:
    return re.sub(r"[ #]", r"\\\g<0>", path).replace("$", "$$")
