"""The headers that `load` has parsed, which save its package's first instance a second parse."""

from __future__ import annotations

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cxxmirror import _store
from generator._parse import Headers


class LastParsed:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._headers: Headers | None = None
        self._record: Mapping[str, Any] | None = None

    def emptied_folder(self) -> Path:
        self._headers = self._record = None
        shutil.rmtree(self._folder, ignore_errors=True)
        return self._folder

    def keep(self, headers: Headers) -> None:
        self._headers = headers

    def confirm(self, record: Mapping[str, Any]) -> None:
        """They are those of this record's build."""
        self._record = record

    def of(self, build: str) -> Headers | None:
        """libclang reads the files again, so they must be as they were."""
        record = self._record
        return self._headers if record and record["build"] == build and _store.are_unchanged(record["stamps"]) else None
