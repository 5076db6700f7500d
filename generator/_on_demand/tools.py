"""The folder in the cache with all that the instances of one build are compiled from."""

from __future__ import annotations

import fcntl
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from filelock import FileLock

from cxxmirror import _store
from generator._errors import BuildError
from generator._recipe import Recipe
from generator._toolchain.additions import Host
from generator._toolchain.builder import guarded_prelude
from generator._toolchain.commands import PRELUDE
from generator._toolchain.environment import runtime_include_path
from generator._toolchain.record import Record, stamp_of
from generator._toolchain.staging import SHIM

_RECORD = "unpacked.json"


class NoCompilerError(BuildError):
    pass


class Tools:
    """It is in use, and so stays in the cache, until `close`. `shims` has the folder of each package by its soname."""

    def __init__(self, recipe: Recipe, shims: Mapping[str, Path], build: Path) -> None:
        compiler = recipe.environment.compiler[0]
        if shutil.which(compiler) is None:
            raise NoCompilerError(f"the compiler that built its package, {compiler}, is not there")
        if changed := recipe.changed_file():
            raise BuildError(f"{changed} has changed since the package was built. Build or load the package again.")
        self._recipe = recipe
        # What is precompiled must not outlast an upgrade of the compiler or of cxxmirror.
        ours = (*sorted(runtime_include_path().rglob("*.*")), Path(compiler).resolve())
        self.folder = build / _store.TOOLS / _store.digest(repr([(stamp_of(each) or [])[:2] for each in ours]))
        self.sources = self.folder / "sources"
        copies = {soname: self.folder / f"package-{number}.so" for number, soname in enumerate(shims)}
        self.host = Host(copies, recipe.libraries, recipe.build if recipe.is_loaded else None)
        _store.make_folder(build)
        with FileLock(build / "tools.lock"):
            if not self.is_intact():
                self._unpack({copies[soname]: package / SHIM for soname, package in shims.items()})
            self._descriptor = os.open(self.folder.parent, os.O_RDONLY)
            fcntl.flock(self._descriptor, fcntl.LOCK_SH)

    def is_intact(self) -> bool:
        record = Record.load(self.folder / _RECORD)
        return record is not None and record.still_holds(self.folder)

    def _unpack(self, shims: Mapping[Path, Path]) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        _store.make_folder(self.sources)
        self._recipe.unpack(self.sources)
        (self.folder / PRELUDE).write_text(guarded_prelude(self._recipe.prelude), "utf-8", "surrogateescape")
        for copy, shim in shims.items():
            shutil.copyfile(shim, copy)
        files = {
            str(each.relative_to(self.folder)): stamp_of(each) for each in self.folder.rglob("*") if each.is_file()
        }
        Record(None, {}, files).save(self.folder / _RECORD)

    def close(self) -> None:
        os.close(self._descriptor)
