"""A translation unit: parsing, saving, its files and its errors."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Iterator, Sequence
from ctypes import byref, c_char_p, c_size_t, c_uint, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from generator._errors import BuildError
from generator._parse.clang.libclang import CXLocation, CXUnsavedFile, InclusionVisitor, api, file_name, take_text

_RECORD_MACROS = 0x01
_KEEP_GOING = 0x200  # without it, one fatal error stops all later instantiation
_ERROR_SEVERITY = 3


class Position(NamedTuple):
    """`file` is empty for what the compiler itself declares."""

    file: str
    line: int
    offset: int


@dataclass(frozen=True)
class CompileError:
    """`positions` starts with the error's own, and goes on with those of its notes."""

    message: str
    positions: tuple[Position, ...]
    notes: tuple[str, ...] = ()

    def lines_in(self, file: str) -> tuple[int, ...]:
        return tuple(dict.fromkeys(position.line for position in self.positions if position.file == file))


class Unit:
    """Lives as long as any of its cursors. With `text`, the file at `path` need not exist.

    `prelude` is the unit that its precompiled header was saved from.
    """

    def __init__(
        self,
        path: Path,
        arguments: Sequence[str],
        *,
        text: str | None = None,
        macros: bool = False,
        prelude: Unit | None = None,
    ) -> None:
        self.path = str(path)
        self.prelude = prelude
        self.handle = c_void_p()
        # Answers about nodes, which are keyed by address and so must not outlive the unit.
        self.memo: dict[tuple[object, ...], Any] = {}
        self._names: dict[int | None, str] = {None: ""}
        self._files: dict[str, int] = {}
        self._contents: dict[str, bytes] = {"": b""}
        self._dispose = (api.disposeTranslationUnit, api.disposeIndex)
        # For text on top of a precompiled header, the root then lists the text's own declarations only.
        self._index = api.createIndex(text is not None, False)
        encoded = (c_char_p * len(arguments))(*map(os.fsencode, arguments))
        data = (text or "").encode(errors="surrogateescape")
        unsaved = CXUnsavedFile(os.fsencode(path), data, len(data))
        options = _KEEP_GOING | (_RECORD_MACROS if macros else 0)
        status = api.parseTranslationUnit2(
            self._index,
            unsaved.name,
            encoded,
            len(encoded),
            byref(unsaved),
            text is not None,
            options,
            byref(self.handle),
        )
        if status:
            raise BuildError(
                f"libclang could not parse {path.name} (status {status}); check the language standard and the flags"
            )

    def __del__(self) -> None:
        dispose_unit, dispose_index = self._dispose
        dispose_unit(self.handle)
        dispose_index(self._index)

    def save(self, path: Path) -> None:
        if api.saveTranslationUnit(self.handle, os.fsencode(path), 0):
            raise BuildError(f"cannot write the precompiled header {path}")

    def position(self, location: CXLocation, locate: Callable[..., None] = api.getExpansionLocation) -> Position:
        file, line, offset = c_void_p(), c_uint(), c_uint()
        locate(location, byref(file), byref(line), None, byref(offset))
        return Position(self._name(file.value), line.value, offset.value)

    def contents(self, file: str) -> bytes:
        """The text of a file that a position named."""
        if file not in self._contents:
            size = c_size_t()
            address = api.getFileContents(self.handle, self._files[file], byref(size))
            self._contents[file] = ctypes.string_at(address, size.value) if address else b""
        return self._contents[file]

    def inclusions(self) -> list[tuple[str, Position]]:
        """Each included file, with the place of the directive that included it, in order."""
        found: list[tuple[str, Position]] = []

        def note(file: int, stack: Sequence[CXLocation], depth: int, _: object) -> None:
            if depth:
                found.append((self._name(file), self.position(stack[0])))

        api.getInclusions(self.handle, InclusionVisitor(note), None)
        return found

    def errors(self) -> Iterator[CompileError]:
        for diagnostic in _members(api.getDiagnosticSetFromTU(self.handle)):
            if api.getDiagnosticSeverity(diagnostic) < _ERROR_SEVERITY:
                continue
            notes = [note for note in _members(api.getChildDiagnostics(diagnostic)) if not _is_include_trail(note)]
            locations = map(api.getDiagnosticLocation, (diagnostic, *notes))
            positions = tuple(
                self.position(location, locate)
                for location in locations
                for locate in (api.getExpansionLocation, api.getSpellingLocation)
            )
            message, *said = (take_text(api.getDiagnosticSpelling(each)) for each in (diagnostic, *notes))
            yield CompileError(message, positions, tuple(said))

    def _name(self, file: int | None) -> str:
        if file is not None and file not in self._names:
            self._names[file] = file_name(file)
            self._files[self._names[file]] = file
        return self._names[file]


def _is_include_trail(note: int) -> bool:
    """The trail to a precompiled header starts at line 1 of the source, which has nothing to do with the error."""
    return take_text(api.getDiagnosticSpelling(note)).startswith("in file included from")


def _members(diagnostics: int | None) -> list[int]:
    count = api.getNumDiagnosticsInSet(diagnostics) if diagnostics else 0
    return [api.getDiagnosticInSet(diagnostics, index) for index in range(count)]
