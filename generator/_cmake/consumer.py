"""Reads how CMake compiled and linked an empty library that uses the target."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from generator._errors import BuildError

_OBJECT = "cxxmirror-consumer.cpp.o"
# These name the empty library's own files.
_OWN_WITH_VALUE = ("-o", "-c", "-MT", "-MF")
_OWN = re.compile(r"-MM?D|-shared|-Wl,--dependency-file[=,].*")
# The shim needs both features, and a library that was built without them still works with it.
_UNSUITABLE = ("-fno-exceptions", "-fno-rtti")
_STANDARD = re.compile(r"--?std=(.*)")
_BEFORE_17 = re.compile(r"(?<=\+\+)(98|03|0x|11|1y|14)$")
_SEARCHED = re.compile(r"-Wl,-rpath(?:-link)?[,=](.*)")


@dataclass(frozen=True)
class Consumer:
    """The compiler ran in `folder`."""

    folder: Path
    compiler: tuple[str, ...]
    standard: str
    flags: tuple[str, ...]
    link_flags: tuple[str, ...]

    def library_folders(self) -> list[str]:
        """Where its shared libraries are, and those that they need in turn."""
        paths = (found[1] for found in map(_SEARCHED.fullmatch, self.link_flags) if found)
        return [folder for path in paths for folder in path.split(":") if os.path.isabs(folder)]


def read_consumer(library: Path, default_standard: str) -> Consumer:
    link_folder, linking = _recorded(library)
    own_object = next(word for word in linking if os.path.basename(word) == _OBJECT)
    folder, compiling = _recorded(link_folder / own_object)
    # With CXX="ccache g++", CMake's compiler is two words.
    compiler = tuple(takewhile(lambda word: not word.startswith("-"), compiling))
    flags = list(_shared_words(compiling[len(compiler) :]))
    standards = [default_standard, *(found[1] for found in map(_STANDARD.fullmatch, flags) if found)]
    link_flags = (word for word in _shared_words(linking[len(compiler) :]) if word != own_object)
    return Consumer(
        folder=folder,
        compiler=compiler,
        standard=_BEFORE_17.sub("17", standards[-1]),  # the shim itself needs C++17
        flags=tuple(word for word in flags if not _STANDARD.match(word)),
        link_flags=tuple(_anchored(word, link_folder) for word in link_flags if not _STANDARD.match(word)),
    )


def _recorded(output: Path) -> tuple[Path, list[str]]:
    try:
        record = json.loads(Path(f"{output}.json").read_bytes())
    except (OSError, ValueError):
        raise BuildError(
            f"the command that made {output} was not recorded. Leave the launchers of its target "
            "as cxxmirror_add_package set them, and build again with --clean-first."
        ) from None
    return Path(record["folder"]), record["words"]


def _shared_words(words: Sequence[str]) -> Iterator[str]:
    """Those that any other user of the target would get too."""
    remaining = iter(words)
    for word in remaining:
        if word in _OWN_WITH_VALUE:
            next(remaining, None)
        elif word == "-Xlinker":
            if not (value := next(remaining, "")).startswith("--dependency-file="):
                yield from (word, value)
        elif not _OWN.fullmatch(word) and word not in _UNSUITABLE:
            yield word


def _anchored(word: str, folder: Path) -> str:
    """CMake names what it built by relative paths, and the shim is linked in another folder."""
    if word.startswith("-L") and word != "-L":
        return f"-L{folder / word[2:]}"
    return str(folder / word) if not word.startswith("-") and os.path.isfile(folder / word) else word
