"""The cache on disk, which the runtime reads and the generator fills.

    builds/BUILD/answers/   what each question led to
    builds/BUILD/units/     the instances: their modules and tables, and their shims
    builds/BUILD/tools/     the headers as they were, precompiled
    builds/BUILD/package/   the package itself, if `load` built it
    loads/CALL/             which build a call of `load` led to

An entry appears whole or not at all, and ends in a checksum. Any that is missing or damaged is made again.
"""

from __future__ import annotations

import marshal
import os
from _blake2 import blake2b  # `hashlib` takes longer to import than an instance takes to load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

BUILDS, LOADS = "builds", "loads"
ANSWERS, UNITS, TOOLS, PACKAGE = "answers", "units", "tools", "package"
RECORD = "record"
_CHECKSUM_BYTES = 16
_WRITABLE_BY_OTHERS = 0o022
_MARSHAL_VERSION = 4


def cache_folder() -> str:
    """Raises `PermissionError` for one that another user could put code in."""
    usual = os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "cxxmirror")
    folder = os.path.abspath(os.environ.get("CXXMIRROR_CACHE") or usual)
    try:
        status = os.stat(folder)
    except OSError:
        return folder
    if status.st_uid not in (0, os.geteuid()) or status.st_mode & _WRITABLE_BY_OTHERS:
        raise PermissionError(
            f"the cache {folder} is refused, since another user can write to it and code is loaded from it. "
            "Own it and run `chmod go-w` on it, or name another folder in CXXMIRROR_CACHE."
        )
    return folder


def digest(text: str) -> str:
    return blake2b(text.encode(errors="backslashreplace"), digest_size=12).hexdigest()


def make_folder(path: str | os.PathLike[str]) -> None:
    """With its parents, all for this user alone."""
    if not os.path.isdir(path):
        make_folder(os.path.dirname(path))
        try:  # noqa: SIM105
            os.mkdir(path, 0o700)
        except FileExistsError:
            pass


def _checksum(data: bytes) -> bytes:
    return blake2b(data, digest_size=_CHECKSUM_BYTES).digest()


def read_sealed(path: str | os.PathLike[str]) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:
            sealed = file.read()
    except OSError:
        return None
    data = sealed[:-_CHECKSUM_BYTES]
    return data if sealed[-_CHECKSUM_BYTES:] == _checksum(data) else None


def write_sealed(path: str | os.PathLike[str], data: bytes) -> None:
    """A shared object still loads with the checksum after it."""
    make_folder(os.path.dirname(path))
    draft = f"{os.fspath(path)}.{os.urandom(6).hex()}.draft"
    try:
        with open(draft, "wb") as file:
            file.write(data + _checksum(data))
        os.replace(draft, path)
    finally:
        if os.path.lexists(draft):
            os.unlink(draft)


def read_entry(path: str | os.PathLike[str]) -> Any:
    data = read_sealed(path)
    return None if data is None else marshal.loads(data)


def write_entry(path: str | os.PathLike[str], value: Any) -> None:
    write_sealed(path, marshal.dumps(value, _MARSHAL_VERSION))


def note_use(folder: str) -> None:
    """What was used longest ago is the first to go when the cache is full."""
    try:  # noqa: SIM105
        os.utime(folder)
    except OSError:  # A cache that is read-only still serves.
        pass


def are_unchanged(stamps: Mapping[str, list[int] | None]) -> bool:
    """Whether each file still has this size, modification time and change time. An empty stamp means no file."""
    return all(stamp == (stamp_of(file) or []) for file, stamp in stamps.items())


def stamp_of(file: str | os.PathLike[str]) -> list[int] | None:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
