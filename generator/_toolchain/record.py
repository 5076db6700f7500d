"""What the last build read and what it published."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PosixPath

from cxxmirror._store import are_unchanged
from cxxmirror._store import stamp_of as stamp_of

# A file's size, modification time and change time. Only the last cannot be set back.
# An empty one matches the lack of a file, and None matches nothing.
Stamp = list[int] | None


class AbsentPath(PosixPath):
    """An input that a build relied on not to exist."""


@dataclass(frozen=True)
class Record:
    """`inputs` is keyed by absolute path, `published` by path within the package."""

    key: str | None
    inputs: dict[str, Stamp]
    published: dict[str, Stamp]

    @staticmethod
    def load(file: Path) -> Record | None:
        try:
            return Record(**json.loads(file.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def save(self, file: Path) -> None:
        draft = file.with_suffix(".draft")
        draft.write_text(json.dumps(vars(self)), encoding="ascii")
        draft.replace(file)

    def still_holds(self, package: Path) -> bool:
        published = {os.path.join(package, name): stamp for name, stamp in self.published.items()}
        return are_unchanged(self.inputs) and are_unchanged(published)


def stamp_inputs(files: Iterable[Path], started_ns: int) -> dict[str, Stamp]:
    """The files' stamps, without one for a file that changed once the build began: it may have read the old text."""
    return {str(file.absolute()): _stamp_input(file, started_ns) for file in files}


def _stamp_input(file: Path, started_ns: int) -> Stamp:
    stamp = stamp_of(file)
    if isinstance(file, AbsentPath):
        return None if stamp else []
    return stamp if stamp and stamp[-1] <= started_ns else None
