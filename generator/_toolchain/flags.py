"""Sorts command-line flags by who needs them."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from generator._errors import BuildError

_SEARCH_OPTIONS = ("-iquote", "-I", "-isystem", "-idirafter")  # in the order that the compiler searches them
FILE_OPTIONS = ("-include", "-imacros")
MACRO_OPTIONS = ("-D", "-U")
_FRONT_END_OPTIONS = ("-Xclang", "-Xpreprocessor")
# The word after one of these belongs to another tool, however much it looks like a flag of the compiler's.
_FORWARDING_OPTIONS = (*_FRONT_END_OPTIONS, "-Xlinker", "-Xassembler", "-mllvm", "-include-pch")
_PREPROCESSOR_OPTIONS = (*_SEARCH_OPTIONS, *FILE_OPTIONS, *MACRO_OPTIONS)
_LONG_OPTIONS = {
    "--include-directory": "-I",
    "--include-directory-after": "-idirafter",
    "--define-macro": "-D",
    "--undefine-macro": "-U",
    "--include": "-include",
    "--imacros": "-imacros",
    "--std": "-std=",
    "--stdlib": "-stdlib=",
    "--sysroot": "--sysroot=",
    "-target": "--target=",
}
# The compiler runs in another folder, so these need absolute paths too.
_FOLDER_OPTIONS = ("--sysroot=", "--gcc-toolchain=")
_DEEPEST_RESPONSE_FILE = 20


@dataclass
class Flags:
    """Compiler flags. `preprocessor` holds (option, value) pairs, with paths made absolute.

    `files` are those that the flags were read from. `of_sources` has the flags of each source's own compile command.
    """

    standard: str | None = None
    preprocessor: list[tuple[str, str]] = field(default_factory=list)
    other: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    of_sources: dict[Path, "Flags"] = field(default_factory=dict)

    def macros(self) -> dict[str, str]:
        """The last word on each macro."""
        pairs = (pair for pair in self.preprocessor if pair[0] in MACRO_OPTIONS)
        return {re.split("[=(]", value)[0]: option + value for option, value in pairs}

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
    plain = list(_in_short_form(_unwrapped(expanded(words, base, flags.files))))
    sysroot = next((word.partition("=")[2] for word in reversed(plain) if word.startswith("--sysroot=")), "")
    remaining = iter(plain)
    for word in remaining:
        option = next((each for each in _PREPROCESSOR_OPTIONS if word.startswith(each)), None)
        if word in _FORWARDING_OPTIONS:
            flags.other += [word, next(remaining, "")]
        elif word.startswith("-std="):
            flags.standard = word.partition("=")[2]
        elif word == "-ansi":
            flags.standard = "c++98"
        elif word.startswith(_FOLDER_OPTIONS) and not word.endswith("="):
            name, _, folder = word.partition("=")
            flags.other.append(f"{name}={absolute(base / folder)}")
        elif option is None:
            flags.other.append(word)
        else:
            value = word.removeprefix(option) or next(remaining, "")
            if not value:
                raise BuildError(f"the compiler flag {option} needs a value")
            if option in _SEARCH_OPTIONS and value.startswith("="):
                value = sysroot + value[1:]
            # A forced include that is not beside `base` is a name to look up on the include path.
            if option in _SEARCH_OPTIONS or (option in FILE_OPTIONS and (base / value).is_file()):
                value = str(absolute(base / value))
            flags.preprocessor.append((option, value))
    return flags


def options_in(words: Iterable[str]) -> Iterator[str]:
    """The words that are meant for the compiler's driver, and the `-f` options that it hands to its front end."""
    remaining = iter(words)
    for word in remaining:
        if word.startswith("-Wp,"):
            yield from (each for each in word.split(",") if each.startswith("-f"))
        elif word in _FORWARDING_OPTIONS:
            if (value := next(remaining, "")).startswith("-f") and word in _FRONT_END_OPTIONS:
                yield value
        else:
            yield word


def expanded(words: Iterable[str], base: Path, files: list[Path], depth: int = 0) -> Iterator[str]:
    """With the contents of each `@file` in its place. Those files are added to `files`."""
    for word in words:
        if not word.startswith("@"):
            yield word
            continue
        files.append(file := absolute(base / word[1:]))
        if depth > _DEEPEST_RESPONSE_FILE:
            raise BuildError(f"the response file {file} includes itself")
        try:
            inner = shlex.split(os.fsdecode(file.read_bytes()))
        except (OSError, ValueError) as error:
            raise BuildError(f"cannot read the response file {file}: {getattr(error, 'strerror', error)}") from error
        yield from expanded(inner, base, files, depth + 1)


def _unwrapped(words: Iterable[str]) -> Iterator[str]:
    """Takes definitions and include options out of `-Wp,`, `-Xpreprocessor` and `-Xclang`."""
    remaining = iter(words)
    awaits_value = False
    for word in remaining:
        if word.startswith("-Wp,"):
            inner = word.split(",")[1:]
        elif word in _FRONT_END_OPTIONS:
            inner = [next(remaining, "")]
        else:
            yield word
            continue
        kept = []
        for each in inner:
            if awaits_value or (each.startswith(_PREPROCESSOR_OPTIONS) and each != "-include-pch"):
                awaits_value = not awaits_value and each in _PREPROCESSOR_OPTIONS
                yield each
            else:
                kept.append(each)
        if kept:
            yield from [",".join(["-Wp", *kept])] if word.startswith("-Wp,") else [word, *kept]


def _in_short_form(words: Iterable[str]) -> Iterator[str]:
    remaining = iter(words)
    for word in remaining:
        name, equals, value = word.partition("=")
        if word in _FORWARDING_OPTIONS:
            yield from (word, next(remaining, ""))
        elif name in _LONG_OPTIONS:
            yield _LONG_OPTIONS[name] + (value if equals else next(remaining, ""))
        else:
            yield word


def words_of_variable(name: str) -> list[str]:
    """An environment variable, split as make's shell would split it."""
    try:
        return shlex.split(os.environ.get(name, ""))
    except ValueError as error:
        raise BuildError(f"cannot read the environment variable {name}: {error}") from error


def folders_of_variable(name: str) -> list[Path]:
    """A search path such as CPATH, in which an empty item is the current folder."""
    value = os.environ.get(name)
    return [absolute(each) for each in value.split(os.pathsep)] if value else []


def absolute(path: Path | str) -> Path:
    """An absolute path without `..`. Symbolic links stay, since a header finds its neighbours through them."""
    return Path(os.path.abspath(path))
