"""Sorts command-line flags by who needs them."""

import os
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from generator._errors import BuildError

_SEARCH_OPTIONS = ("-iquote", "-I", "-isystem", "-idirafter")  # in the order that the compiler searches them
_FILE_OPTIONS = ("-include", "-imacros")
_MACRO_OPTIONS = ("-D", "-U")
# The word after one of these belongs to another tool, however much it looks like a flag of the compiler's.
_FORWARDING_OPTIONS = ("-Xclang", "-Xlinker", "-Xassembler", "-Xpreprocessor", "-mllvm", "-include-pch")


@dataclass
class Flags:
    """Compiler flags. `preprocessor` holds (option, value) pairs, with paths made absolute."""

    standard: str | None = None
    preprocessor: list[tuple[str, str]] = field(default_factory=list)
    other: list[str] = field(default_factory=list)

    def search_paths(self, *options: str) -> list[Path]:
        """The folders given with these options, or with any, in the order that they are searched."""
        return [
            Path(value)
            for wanted in options or _SEARCH_OPTIONS
            for option, value in self.preprocessor
            if option == wanted
        ]

    def preprocessor_words(self) -> list[str]:
        words: list[str] = []
        for option, value in self.preprocessor:
            words += [option + value] if len(option) == 2 else [option, value]
        return words


def sort_flags(words: Iterable[str], base: Path) -> Flags:
    """Sort a command line whose relative paths start at `base`."""
    flags = Flags()
    remaining = iter(words)
    for word in remaining:
        option = next((o for o in (*_SEARCH_OPTIONS, *_FILE_OPTIONS, *_MACRO_OPTIONS) if word.startswith(o)), None)
        if word in _FORWARDING_OPTIONS:
            flags.other += [word, next(remaining, "")]
        elif word.startswith(("-std=", "--std=")):
            flags.standard = word.partition("=")[2]
        elif option is None:
            flags.other.append(word)
        else:
            value = word.removeprefix(option) or next(remaining, "")
            if not value:
                raise BuildError(f"the compiler flag {option} needs a value")
            # A forced include that is not beside `base` is a name to look up on the include path.
            if option in _SEARCH_OPTIONS or (option in _FILE_OPTIONS and (base / value).is_file()):
                value = str(absolute(base / value))
            flags.preprocessor.append((option, value))
    return flags


def words_of_variable(name: str) -> list[str]:
    """An environment variable, split as make's shell would split it."""
    try:
        return shlex.split(os.environ.get(name, ""))
    except ValueError as error:
        raise BuildError(f"cannot read the environment variable {name}: {error}") from error


def absolute(path: Path | str) -> Path:
    """An absolute path without `..`. Symbolic links stay, since a header finds its neighbours through them."""
    return Path(os.path.abspath(path))
