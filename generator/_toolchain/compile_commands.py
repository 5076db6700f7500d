"""Takes the flags that decide what the headers mean from a compile_commands.json."""

import json
import os
import re
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from generator._errors import BuildError
from generator._toolchain.dialect import meaningful
from generator._toolchain.flags import MACRO_OPTIONS, Flags, absolute, sort_flags

_NAME = "compile_commands.json"
_CPP_SOURCES = (".cpp", ".cc", ".cxx", ".c++", ".C")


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

    @cached_property
    def search_paths(self) -> list[Path]:
        try:
            return [folder.resolve() for folder in self.flags().search_paths()]
        except BuildError:  # Its response file may be gone, which matters only if the entry is chosen.
            return []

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


def compile_commands_flags(
    database: Path, sources: Sequence[Path], headers: Sequence[Path | str], include_paths: Sequence[Path]
) -> Flags:
    """The flags of the entries for the sources or, if none has one, of the entries nearest to the headers.

    A header's include name is looked up in the entries' own folders and, failing that, in `include_paths`.
    """
    if database.is_dir():
        database /= _NAME
    try:
        entries = _read(database)
        if not entries:
            raise BuildError(f"the compilation database {database} has no entries")
        wanted = {source.resolve() for source in sources}
        chosen = [entry for entry in entries if entry.file in wanted]
        chosen = chosen or [_nearest(entries, each) for each in _files(headers, entries, include_paths)] or entries[:1]
        by_file = {file: entry.flags() for file, entry in {each.file: each for each in chosen}.items()}
    except OSError as error:
        raise BuildError(f"cannot read the compilation database {database}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise BuildError(f"{database} is not a valid compilation database: {error!r}") from error
    found = by_file.values()
    # A flag keeps its last place, since the last word on a macro or a feature holds. A folder keeps its first.
    pairs = [pair for flags in found for pair in flags.preprocessor]
    macros = [*dict.fromkeys(pair for pair in reversed(pairs) if pair[0] in MACRO_OPTIONS)][::-1]
    return Flags(
        standard=next((flags.standard for flags in found if flags.standard and "++" in flags.standard), None),
        preprocessor=list(dict.fromkeys([*macros, *pairs])),
        other=[*dict.fromkeys(reversed([word for flags in found for word in meaningful(flags.other)]))][::-1],
        files=[absolute(database), *(file for flags in found for file in flags.files)],
        of_sources={absolute(each): by_file[each.resolve()] for each in sources if each.resolve() in by_file},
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


def _files(headers: Sequence[Path | str], entries: Sequence[_Entry], include_paths: Sequence[Path]) -> list[Path]:
    def find(header: Path | str, folders: Iterable[Path]) -> Path | None:
        places = [header] if isinstance(header, Path) else (folder / header for folder in folders)
        return next((each.resolve() for each in places if os.path.isfile(each)), None)

    files = [find(each, (folder for entry in entries for folder in entry.search_paths)) for each in headers]
    return [*filter(None, files if any(files) else (find(each, include_paths) for each in headers))]


def _nearest(entries: Sequence[_Entry], header: Path) -> _Entry:
    suitable = (*_CPP_SOURCES, ".c") if header.suffix == ".h" else _CPP_SOURCES

    def closeness(entry: _Entry) -> tuple[bool, int, bool]:
        shared = os.path.commonpath([entry.file, header])
        return entry.file.suffix in suitable, len(shared), entry.file.stem == header.stem

    def reaches(entry: _Entry) -> bool:
        return entry.file.parent == header.parent or any(map(header.is_relative_to, entry.search_paths))

    # From include/, src/ is no nearer than third_party/. Only the include paths tell them apart.
    scored = [(closeness(each), each) for each in entries]
    best = max(score for score, _ in scored)
    nearest = sorted((each for score, each in scored if score == best), key=lambda each: len(each.file.parts))
    return next(filter(reaches, nearest), nearest[0])
