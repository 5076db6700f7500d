"""Keeping the cache within its limit, showing it, and clearing it."""

from __future__ import annotations

import fcntl
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ByteSize, TypeAdapter, ValidationError

from cxxmirror import _store
from generator._errors import BuildError

_LIMIT_VARIABLE = "CXXMIRROR_CACHE_SIZE"
_USUAL_LIMIT = "5 GB"
_SMALL_CHANGES_BETWEEN_TRIMS = 32


@dataclass(frozen=True)
class Build:
    folder: Path
    used_at: float
    size: int
    tools_size: int


def limit() -> int:
    text = os.environ.get(_LIMIT_VARIABLE) or _USUAL_LIMIT
    try:
        return int(TypeAdapter(ByteSize).validate_python(text))
    except ValidationError:
        raise BuildError(f"{_LIMIT_VARIABLE} must be a size such as 500 MB or 2 GiB, not {text!r}") from None


def builds(cache: Path) -> list[Build]:
    """The one that was used longest ago comes first."""
    found = []
    for folder in (cache / _store.BUILDS).glob("*"):
        with suppress(FileNotFoundError):
            found.append(Build(folder, folder.stat().st_mtime, _size(folder), _size(folder / _store.TOOLS)))
    return sorted(found, key=lambda each: each.used_at)


def _size(folder: Path) -> int:
    stamps = (_store.stamp_of(os.path.join(inside, name)) for inside, _, names in os.walk(folder) for name in names)
    return sum(each[0] for each in stamps if each)


class Trimmer:
    """Measuring the cache takes a moment, so it is not done after every small instance."""

    def __init__(self) -> None:
        self._changes = 0

    def after_change(self, cache: Path, spared: str, *, is_large: bool) -> None:
        self._changes += 1
        if is_large or self._changes >= _SMALL_CHANGES_BETWEEN_TRIMS:
            self._changes = 0
            trim(cache, limit(), spared)


def trim(cache: Path, most: int, spared: str = "") -> None:
    """Precompiled headers go first: they are nearly all of the size, and no instance is lost with them."""
    found = builds(cache)
    excess = sum(each.size for each in found) - most
    others = [each for each in found if each.folder.name != spared]
    for each in others:
        if excess > 0 and _remove_unless_held(each.folder / _store.TOOLS, [each.folder / _store.TOOLS]):
            excess -= each.tools_size
            os.utime(each.folder, (each.used_at, each.used_at))
    for each in others:
        if excess > 0 and _remove_build(each.folder):
            excess -= each.size - each.tools_size
    _forget_calls(cache)


def clear(cache: Path) -> list[str]:
    """Returns the builds that a running program has open. Of those, only the instances go."""
    kept = [each.folder for each in builds(cache) if not _remove_build(each.folder)]
    for folder in (folder / name for folder in kept for name in (_store.ANSWERS, _store.UNITS)):
        shutil.rmtree(folder, ignore_errors=True)
    _forget_calls(cache)
    return [each.name for each in kept]


def _remove_build(folder: Path) -> bool:
    return _remove_unless_held(folder, [folder / _store.TOOLS, *(folder / _store.PACKAGE).glob("*")])


def _remove_unless_held(folder: Path, locks: list[Path]) -> bool:
    """A worker holds the tools that it uses, and a program each package that it has imported."""
    with ExitStack() as held:
        for each in filter(Path.exists, locks):
            descriptor = os.open(each, os.O_RDONLY)
            held.callback(os.close, descriptor)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
        if not folder.exists():
            return False
        shutil.rmtree(folder)
    return True


def _forget_calls(cache: Path) -> None:
    """Those of `load` whose builds are gone. One with no record may still be building."""
    for folder in (cache / _store.LOADS).glob("*"):
        record = _store.read_entry(folder / _store.RECORD)
        if record is None or not (cache / _store.BUILDS / record["build"]).exists():
            _remove_unless_held(folder, [folder / "lock"])


def listing(cache: Path) -> Iterator[str]:
    found = builds(cache)
    for each in reversed(found):
        count = sum(1 for _ in (each.folder / _store.UNITS).glob("*.py"))
        used = time.strftime("%Y-%m-%d %H:%M", time.localtime(each.used_at))
        yield f"{each.folder.name}  {_readable(each.size):>9}  {count:4} instance{'s' * (count != 1):1}  used {used}"
    yield f"{cache}: {_readable(sum(each.size for each in found))} of at most {_readable(limit())}."


def _readable(size: int) -> str:
    return ByteSize(size).human_readable(decimal=True, separator=" ")
