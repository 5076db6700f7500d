"""Holding on to a package's folder, so that what loads late comes from the same build as the shim."""

from __future__ import annotations

import os
import sys

# What `importlib.machinery` and `importlib.util` offer. Unlike those, it is loaded already.
from _frozen_importlib_external import (
    EXTENSION_SUFFIXES,
    SOURCE_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    SourceFileLoader,
    spec_from_file_location,
)

from cxxmirror._core.backend import IS_NATIVE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

if IS_NATIVE:
    from cxxmirror._native import lock_shared
else:
    import fcntl

    def lock_shared(descriptor: int, /) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)


class Folder:
    """The folder that is at `path` now, wherever a later build moves it. The package's modules load from it.

    A build keeps a folder that it has replaced for as long as a process holds a shared lock on it.
    """

    def __init__(self, path: str) -> None:
        self._prefix = os.path.join(path, "")
        while True:
            self._descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
            try:  # noqa: SIM105
                lock_shared(self._descriptor)
            except OSError:  # Some file systems have no locks.
                pass
            self._identity = os.fstat(self._descriptor)
            if not self.is_replaced():
                break
            os.close(self._descriptor)  # The lock came too late to keep it.
        sys.path_importer_cache[path] = _Finder(path, self)

    def is_replaced(self) -> bool:
        try:
            return not os.path.samestat(self._identity, os.stat(self._prefix))
        except OSError:
            return True

    def present_path(self) -> str:
        """One by which another process finds it."""
        return f"/proc/{os.getpid()}/fd/{self._descriptor}" if self.is_replaced() else self._prefix

    def read(self, name: str) -> bytes:
        """A file by its name inside the folder, or by the path that it had there."""
        name, folder = self._locate(name)
        with open(os.open(name, os.O_RDONLY, dir_fd=folder), "rb", buffering=0) as file:
            return file.read()

    def stat(self, name: str) -> os.stat_result:
        name, folder = self._locate(name)
        return os.stat(name, dir_fd=folder)

    def _locate(self, name: str) -> tuple[str, int | None]:
        # A daemon may have closed every descriptor, and the number may now stand for something else.
        try:
            if os.path.samestat(self._identity, os.fstat(self._descriptor)):
                return name.removeprefix(self._prefix), self._descriptor
        except OSError:
            pass
        return os.path.join(self._prefix, name), None


class _Finder(FileFinder):
    def __init__(self, path: str, folder: Folder) -> None:
        super().__init__(path, (ExtensionFileLoader, EXTENSION_SUFFIXES), (SourceFileLoader, SOURCE_SUFFIXES))
        self._folder = folder

    def find_spec(self, fullname: str, target: ModuleType | None = None) -> ModuleSpec | None:
        stem = os.path.join(self.path, fullname.rpartition(".")[2])
        if self._has(file := os.path.join(stem, "__init__.py")):
            sys.path_importer_cache[stem] = _Finder(stem, self._folder)
        elif not self._has(file := f"{stem}.py"):
            return super().find_spec(fullname, target)
        return spec_from_file_location(fullname, file, loader=_Loader(fullname, file, self._folder))

    def _has(self, file: str) -> bool:
        try:
            self._folder.stat(file)
        except OSError:
            return False
        return True


class _Loader(SourceFileLoader):
    def __init__(self, fullname: str, path: str, folder: Folder) -> None:
        super().__init__(fullname, path)
        self._folder = folder

    def get_data(self, path: str) -> bytes:
        return self._folder.read(os.fspath(path))

    def path_stats(self, path: str) -> Mapping[str, Any]:
        status = self._folder.stat(path)
        return {"mtime": status.st_mtime, "size": status.st_size}

    def set_data(self, path: str, data: Any, *, _mode: int = 0o666) -> None:
        if not self._folder.is_replaced():  # Old bytecode has no place in the new package.
            super().set_data(path, data, _mode=_mode)
