"""Which of the included files are the library's own, and what each is called."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path, PurePosixPath

from generator._model.declarations import Place
from generator._model.library import Environment
from generator._parse.clang.cursors import Cursor
from generator._parse.clang.libclang import RESOURCE_FOLDER
from generator._parse.clang.units import Position, Unit

RUNTIME = "cxxmirror"


def search_flags(environment: Environment) -> list[str]:
    """The compiler's search list, with clang's builtin headers in place of the compiler's, which clang cannot read."""
    builtin = RESOURCE_FOLDER / "include"
    replaced = [path for path in environment.system_paths if _holds_builtin_headers(path)]
    folders = dict.fromkeys([*(builtin if path in replaced else path for path in environment.system_paths), builtin])
    flags = ["-nostdinc", "-resource-dir", str(RESOURCE_FOLDER)]
    flags += [flag for folder in folders for flag in ("-isystem", str(folder))]
    # Last of all come the few that only the compiler has, such as <omp.h>.
    return flags + [flag for folder in replaced for flag in ("-idirafter", str(folder))]


def _holds_builtin_headers(folder: Path) -> bool:
    return (folder / "stdarg.h").exists() and not (folder / "stdio.h").exists()


def _fits(include_name: str, glob: str) -> bool:
    return fnmatchcase(f"/{include_name}", f"*/{glob}")


class Sources:
    """A glob in `foreign` stands for another library's headers, unless one of the named headers fits it."""

    def __init__(self, unit: Unit, environment: Environment, foreign: Sequence[str] = ()) -> None:
        self._unit = unit
        self._real = cache(lambda file: Path(os.path.realpath(file)))
        self._named = [self._real(header) for header in environment.headers]
        self._system = {self._real(path) for path in (*environment.system_paths, RESOURCE_FOLDER / "include")}
        self._roots = self._system | {self._real(path) for path in environment.include_paths}
        self._names: dict[str, str] = {"": "<built-in>"}
        self._library_folders = {self._top_folder(path) for path in self._named if self._is_system(path)}
        named = [self.include_name(str(path)) for path in self._named]
        self._foreign = [glob for glob in foreign if not any(_fits(name, glob) for name in named)]
        self._own: set[str] = set()
        inclusions = unit.inclusions()
        for file, directive in inclusions:
            if self._belongs(file, directive, unit):
                self._own.add(file)
        self.files = tuple(dict.fromkeys(Path(os.path.abspath(self._real(file))) for file, _ in inclusions))
        # As the directives reached them, through links and `..`.
        self.included = tuple(dict.fromkeys(file for file, _ in inclusions))
        self._own_paths = {self._real(file) for file in self._own}

    def is_own(self, file: str) -> bool:
        return self._real(file) in self._own_paths

    def own_texts(self) -> Iterator[tuple[str, bytes]]:
        return ((file, self._unit.contents(file)) for file in self.included if file in self._own)

    def is_guest(self, file: str) -> bool:
        """Whether it is one of the other libraries' that `foreign` names."""
        return self.is_guest_name(self.include_name(file))

    def is_guest_name(self, include_name: str) -> bool:
        return any(_fits(include_name, glob) for glob in self._foreign)

    def include_name(self, file: str) -> str:
        if file not in self._names:
            # A link in an include folder is named as it was found, not after its target.
            paths = (self._real(file), Path(os.path.abspath(file)))
            rooted = (path.relative_to(root) for path in paths if (root := self._root(path)))
            self._names[file] = (next(rooted, None) or self._beside_named_header(paths[0])).as_posix()
        return self._names[file]

    def place(self, cursor: Cursor) -> Place:
        position = cursor.position
        return Place(self.include_name(position.file), position.line)

    def _belongs(self, file: str, directive: Position, unit: Unit) -> bool:
        path = self._real(file)
        if path in self._named:
            return True
        if self.include_name(file).startswith(f"{RUNTIME}/") or directive.file not in self._own:
            return False
        if self.is_guest(file):
            return False
        if not self._is_system(path) or self._top_folder(path) in self._library_folders:
            return True
        is_quoted = unit.contents(directive.file).startswith(b'"', directive.offset)
        is_sibling = path.parent == self._real(directive.file).parent
        return is_quoted and is_sibling and not self._is_standard(path)

    def _is_standard(self, path: Path) -> bool:
        """Some libraries write `#include "stdio.h"`."""
        return path.parent in self._system and _STANDARD_HEADER.fullmatch(path.name) is not None

    def _root(self, path: Path) -> Path | None:
        return next((folder for folder in path.parents if folder in self._roots), None)

    def _is_system(self, path: Path) -> bool:
        return self._root(path) in self._system

    def _top_folder(self, path: Path) -> str:
        """`name` for both `name/any.h` and `name.h`, since an umbrella header often sits beside its folder."""
        return PurePosixPath(PurePosixPath(self.include_name(str(path))).parts[0]).stem

    def _beside_named_header(self, path: Path) -> Path:
        folders = (header.parent for header in self._named if path.is_relative_to(header.parent))
        return path.relative_to(next(folders, path.parent))


_STANDARD_HEADER = re.compile(
    r"(assert|complex|ctype|errno|fcntl|fenv|float|inttypes|limits|locale|math|pthread|setjmp|signal|std[a-z]+"
    r"|strings?|time|unistd|wchar|wctype)\.h"
)
