"""The paths in a preset, which count from its folder."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, MutableMapping
from pathlib import Path
from typing import Any

_LIBRARY_PATHS = ("include_paths", "link_paths", "sources", "compile_commands")
# These also hold names, such as box2d/box2d.h, z and pytorch.
_FILES_OR_NAMES = ("headers", "link", "inherit")


def rebase(preset: MutableMapping[str, Any], old: Path, new: Path) -> None:
    """Change the tables of a preset in the folder `old`, so that they mean the same in `new`."""

    def moved(path: str, key: str) -> str:
        is_name = key in _FILES_OR_NAMES and not ((old / path).is_file() and (key == "headers" or "." in path))
        return path if is_name or not path or os.path.isabs(path) else os.path.relpath(old / path, new)

    for table, key in _places(preset) if old.resolve() != new.resolve() else ():
        if isinstance(table.get(key), str):
            table[key] = moved(table[key], key)
        for position, each in enumerate(table[key]) if isinstance(table.get(key), list) else ():
            table[key][position] = moved(each, key)


def _places(preset: Mapping[str, Any]) -> Iterator[tuple[Any, str]]:
    for library in (preset.get("library", {}), *preset.get("platform", {}).values()):
        yield from ((library, key) for key in (*_LIBRARY_PATHS, "headers", "link"))
    yield from ((preset, key) for key in ("include", "inherit"))
    yield from ((preset.get("helpers", {}), key) for key in ("cpp", "python"))
    yield from ((adapter, "include") for adapter in preset.get("adapter", {}).values())
