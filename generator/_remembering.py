"""What one build leaves to the next, for as long as the files that it came from are unchanged."""

from __future__ import annotations

import pickle
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from cxxmirror._store import are_unchanged
from generator._toolchain.record import stamp_inputs

Value = TypeVar("Value")


@dataclass(frozen=True)
class Note(Generic[Value]):
    """A value in a file, or in none. `key` stands for what it depends on beside files, such as flags."""

    file: Path | None
    key: str
    started_ns: int

    def recall(self) -> Value | None:
        """The stamps come first, so that no other version of the generator's classes is ever unpickled."""
        if self.file is None:
            return None
        with suppress(OSError, EOFError, pickle.UnpicklingError), self.file.open("rb") as stored:
            key, stamps = pickle.load(stored)
            if key == self.key and are_unchanged(stamps):
                value: Value = pickle.load(stored)
                return value
        return None

    def forget(self) -> None:
        if self.file is not None:
            self.file.unlink(missing_ok=True)

    def write(self, value: Value, sources: Iterable[Path]) -> None:
        if self.file is None:
            return
        draft = self.file.with_suffix(".draft")
        # Types that nest too deeply to store are only read again.
        with suppress(RecursionError), draft.open("wb") as stored:
            pickle.dump((self.key, stamp_inputs(sources, self.started_ns)), stored)
            pickle.dump(value, stored)
            stored.flush()
            draft.replace(self.file)
