"""Replaces a package's folder in one step, and keeps the old one while a process uses it."""

import ctypes
import errno
import fcntl
import os
import shutil
from pathlib import Path

_AT_FDCWD = -100
_RENAME_EXCHANGE = 2


class FolderSwap:
    """Staged and retired versions of `package` share one folder in the cache, and `sweep` clears both."""

    def __init__(self, package: Path, cache: Path) -> None:
        self._package = package
        self._versions = cache / "versions"
        self._displaced = cache / "displaced"

    def new_folder(self) -> Path:
        folder = self._unused_name()
        folder.mkdir()
        return folder

    def install(self, staged: Path) -> None:
        if not self._package.exists():
            staged.rename(self._package)
        elif not exchange(staged, self._package):
            self._package.rename(self._displaced)
            try:
                staged.rename(self._package)
            finally:
                self.recover()

    def recover(self) -> None:
        """Finish or undo a swap by two renames."""
        if self._displaced.exists():
            self._displaced.rename(self._unused_name() if self._package.exists() else self._package)

    def sweep(self) -> None:
        """Delete the versions that no process uses. One that has imported a package holds a shared lock on it."""
        for folder in self._versions.glob("*"):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError:
                continue
            else:
                shutil.rmtree(folder, ignore_errors=True)
            finally:
                os.close(descriptor)

    def _unused_name(self) -> Path:
        self._versions.mkdir(exist_ok=True)
        return self._versions / os.urandom(8).hex()


def exchange(first: Path, second: Path) -> bool:
    """Swap two paths atomically. False if the C library, the kernel or the file system cannot."""
    renameat2 = getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None)
    if renameat2 is None:
        return False
    if renameat2(_AT_FDCWD, bytes(first), _AT_FDCWD, bytes(second), _RENAME_EXCHANGE) == 0:
        return True
    code = ctypes.get_errno()
    if code in (errno.EINVAL, errno.ENOSYS, errno.EOPNOTSUPP):
        return False
    raise OSError(code, os.strerror(code), str(second))
