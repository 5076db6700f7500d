"""Takes the flags that decide what the headers mean from a compile_commands.json."""

import json
import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from generator._errors import BuildError
from generator._toolchain.dialect import meaningful
from generator._toolchain.flags import Flags, absolute, sort_flags

_NAME = "compile_commands.json"


@dataclass(frozen=True)
class _Entry:
    file: Path
    directory: Path
    command: str | list[str]

    def flags(self) -> Flags:
        # CMake names a map of modules that only its own build writes.
        flags = sort_flags((word for word in self._words()[1:] if not word.endswith(".modmap")), self.directory)
        written = re.findall(r'"[^"]*"|\S+', self.command) if isinstance(self.command, str) else self.command
        names = (word.strip('"') for word in written)
        flags.files += [file for name in names if name[:1] == "@" and (file := self.directory / name[1:]).is_file()]
        return flags

    def _words(self) -> list[str]:
        """libclang splits the command, drops its launcher and expands its response files.

        It is given this entry alone, since it takes neither a relative directory nor a key that it does not know.
        """
        from clang.cindex import CompilationDatabase

        form = "command" if isinstance(self.command, str) else "arguments"
        entry = {"directory": str(self.directory), "file": str(self.file), form: self.command}
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, _NAME).write_text(json.dumps([entry], ensure_ascii=False), encoding="utf-8")
            database = CompilationDatabase.fromDirectory(folder)
            commands = database.getAllCompileCommands()
            return list(commands[0].arguments)


def compile_commands_flags(database: Path, sources: Sequence[Path], headers: Sequence[Path]) -> Flags:
    """The flags of the entries for the sources or, if none has one, of the entries nearest to the headers."""
    if database.is_dir():
        database /= _NAME
    try:
        entries = _read(database)
        if not entries:
            raise BuildError(f"the compilation database {database} has no entries")
        wanted = {source.resolve() for source in sources}
        chosen = [entry for entry in entries if entry.file in wanted]
        chosen = chosen or [_nearest(entries, header.resolve()) for header in headers] or entries[:1]
        found = [entry.flags() for entry in {each.file: each for each in chosen}.values()]
    except OSError as error:
        raise BuildError(f"cannot read the compilation database {database}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise BuildError(f"{database} is not a valid compilation database: {error!r}") from error
    # A flag keeps its last place, since the last word on a macro or a feature holds. A folder keeps its first.
    pairs = [pair for flags in found for pair in flags.preprocessor]
    macros = [*dict.fromkeys(pair for pair in reversed(pairs) if pair[0] in ("-D", "-U"))][::-1]
    return Flags(
        standard=next((flags.standard for flags in found if flags.standard and "++" in flags.standard), None),
        preprocessor=list(dict.fromkeys([*macros, *pairs])),
        other=[*dict.fromkeys(reversed([word for flags in found for word in meaningful(flags.other)]))][::-1],
        files=[absolute(database), *(file for flags in found for file in flags.files)],
    )


def _read(database: Path) -> list[_Entry]:
    """The first entry for each file. Further ones belong to other targets or configurations."""
    entries: dict[Path, _Entry] = {}
    for entry in json.loads(database.read_bytes()):
        directory = absolute(database.parent / entry["directory"])
        command = entry.get("arguments") or entry["command"]
        if not isinstance(command, str | list) or not all(isinstance(each, str) for each in command):
            raise TypeError(f"the command for {entry['file']} is neither text nor a list of texts")
        file = (directory / entry["file"]).resolve()
        entries.setdefault(file, _Entry(file, directory, command))
    return list(entries.values())


def _nearest(entries: Sequence[_Entry], header: Path) -> _Entry:
    def closeness(entry: _Entry) -> tuple[int, bool, int]:
        shared = os.path.commonpath([entry.file, header])
        return len(shared), entry.file.stem == header.stem, -len(entry.file.parts)

    return max(entries, key=closeness)
