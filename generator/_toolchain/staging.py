"""Fills the folder that is about to become the package."""

import filecmp
import os
import py_compile
import shutil
from collections.abc import Collection, Iterator, Mapping
from importlib.util import cache_from_source
from pathlib import Path, PurePosixPath

from cxxmirror._abi import ANSWERS
from generator._errors import BuildError

SHIM = "_shim.so"


def write_package(staged: Path, package: Path, files: Mapping[str, str | bytes], shim: Path) -> None:
    """Write the files into `staged`, byte-compiled for their place in `package`."""
    for name, text in files.items():
        file = staged / name
        file.parent.mkdir(parents=True, exist_ok=True)
        contents = text if isinstance(text, bytes) else text.replace("\r\n", "\n").encode()
        if file.suffix == ".py" and _copy_compiled(package / name, file, contents):
            continue
        file.write_bytes(contents)
        if file.suffix == ".py":
            try:
                py_compile.compile(str(file), dfile=str(package / name), doraise=True)
            except py_compile.PyCompileError as error:
                raise BuildError(f"{name} in the package is not valid Python:\n{error.msg.rstrip()}") from error
    # A copy, since a process that has this file mapped would crash when the next link wrote to it.
    shutil.copy(shim, staged / SHIM)


def _copy_compiled(former: Path, file: Path, contents: bytes) -> bool:
    """Copy a module that has not changed, with its bytecode. That stays valid, as the file's time is copied too."""
    bytecode, copy = Path(cache_from_source(former)), Path(cache_from_source(file))
    if not (bytecode.is_file() and former.is_file() and former.read_bytes() == contents):
        return False
    shutil.copy2(former, file)
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(bytecode, copy)
    return True


def generated_files(package: Path, written: Collection[str]) -> set[str]:
    """The files that look generated, for a package that comes without its cache, as in a fresh clone."""
    return {name for name in _entries(package) if name in written or name.startswith(("_api", "shim/", ANSWERS))}


def carry_over(package: Path, staged: Path, published: Collection[str]) -> None:
    """Copy what the user added to `package` into `staged`."""
    for name in _entries(package):
        if name in published:
            continue
        source, target = package / name, staged / name
        if source.is_dir() and not source.is_symlink():
            target.mkdir(parents=True, exist_ok=True)
            continue
        if source.is_file() and target.is_file() and filecmp.cmp(source, target, shallow=False):
            continue
        if os.path.lexists(target):  # The build has come to write a file of this name.
            while os.path.lexists(target) or os.path.lexists(package / target.relative_to(staged)):
                target = target.with_name(target.name + ".orig")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, target, follow_symlinks=False)


def _entries(package: Path) -> Iterator[str]:
    """The files, links and empty folders in a package, other than Python's caches."""
    for folder, folders, files in os.walk(package):
        inside = PurePosixPath(os.path.relpath(folder, package))
        if not folders and not files and inside.name:
            yield str(inside)
        folders[:] = [name for name in folders if name != "__pycache__"]
        links = [name for name in folders if os.path.islink(os.path.join(folder, name))]
        yield from (str(inside / name) for name in (*files, *links))
