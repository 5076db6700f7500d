"""Takes include paths, definitions and the standard from a compile_commands.json."""

import json
import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from generator._errors import BuildError
from generator._toolchain.flags import Flags, absolute, sort_flags


@dataclass(frozen=True)
class _Entry:
    file: Path
    directory: Path
    command: str | list[str]

    def flags(self) -> Flags:
        words = shlex.split(self.command) if isinstance(self.command, str) else self.command
        return sort_flags(words[1:], self.directory)


def compile_commands_flags(database: Path, sources: Sequence[Path], headers: Sequence[Path]) -> Flags:
    """The flags of the entries for the sources or, if none has one, of the entries nearest to the headers."""
    if database.is_dir():
        database /= "compile_commands.json"
    try:
        entries = _read(database)
        if not entries:
            raise BuildError(f"the compilation database {database} has no entries")
        wanted = {source.resolve() for source in sources}
        chosen = [entry for entry in entries if entry.file in wanted]
        chosen = chosen or [_nearest(entries, header.resolve()) for header in headers] or entries[:1]
        found = [entry.flags() for entry in chosen]
    except OSError as error:
        raise BuildError(f"cannot read the compilation database {database}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise BuildError(f"{database} is not a valid compilation database: {error!r}") from error
    return Flags(
        standard=next((flags.standard for flags in found if flags.standard and "++" in flags.standard), None),
        preprocessor=list(dict.fromkeys(pair for flags in found for pair in flags.preprocessor)),
    )


def _read(database: Path) -> list[_Entry]:
    entries = []
    for entry in json.loads(database.read_bytes()):
        directory = absolute(database.parent / entry["directory"])
        command = entry.get("arguments") or entry["command"]
        entries.append(_Entry((directory / entry["file"]).resolve(), directory, command))
    return entries


def _nearest(entries: Sequence[_Entry], header: Path) -> _Entry:
    def closeness(entry: _Entry) -> tuple[int, bool, int]:
        shared = os.path.commonpath([entry.file, header])
        return len(shared), entry.file.stem == header.stem, -len(entry.file.parts)

    return max(entries, key=closeness)
