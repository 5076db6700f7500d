"""Gives each header an include name that holds nothing of this machine's layout."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from generator._errors import BuildError
from generator._toolchain.flags import Flags, absolute

_NESTED_INCLUDE = re.compile(rb'^\W*#\s*include\s*[<"]([^<>"\n./][^<>"\n]*/[^<>"\n]+)[>"]', re.M)
_INCLUDE_FOLDER_DEPTH = 3


@dataclass(frozen=True)
class Headers:
    """What follows each `#include`, the files meant, and the search options that make them so."""

    includes: tuple[str, ...]
    files: tuple[Path, ...]
    added_paths: list[tuple[str, str]]


def name_headers(headers: Sequence[Path | str], flags: Flags, system_paths: Sequence[Path]) -> Headers:
    angled = [*flags.search_paths("-I", "-isystem"), *system_paths, *flags.search_paths("-idirafter")]
    files = {header: _find(header, [*angled, *flags.search_paths("-iquote")]) for header in headers}
    roots = {file: _root(file, angled) for file in files.values()}
    for header, file in files.items():
        if _is_include_name(header):
            roots[file] = file.parents[len(Path(header).parts) - 1]
    while True:
        added = _search_options(roots, angled, system_paths)
        search = Flags(preprocessor=[*flags.preprocessor, *added])
        includes = {file: _include(file, root, search, system_paths) for file, root in roots.items()}
        hidden = [file for file, include in includes.items() if include is None]
        if not hidden:
            return Headers(tuple(filter(None, includes.values())), tuple(includes), added)
        for file in hidden:  # Another file has this name, so take one more folder into it.
            if roots[file] == roots[file].parent:
                raise BuildError(f"another file on the include path hides the header {file}")
            roots[file] = roots[file].parent


def _is_include_name(header: Path | str) -> bool:
    return isinstance(header, str) and not os.path.isabs(header) and ".." not in Path(header).parts


def _first(name: Path | str, folders: Sequence[Path]) -> Path | None:
    return next((folder / name for folder in folders if os.path.isfile(folder / name)), None)


def _find(header: Path | str, folders: Sequence[Path]) -> Path:
    if not _is_include_name(header):
        if not os.path.isfile(header):
            raise BuildError(f"the header {header} {'is not a file' if os.path.exists(header) else 'does not exist'}")
        return absolute(header)
    if found := _first(header, folders):
        return found
    raise BuildError(
        f"the header {header} was not found. Install its library, or add its folder with -I. "
        f"Searched: {', '.join(map(str, folders))}"
    )


def _root(file: Path, searched: Sequence[Path]) -> Path:
    """The folder that the header's author expects on the include path."""
    try:
        text = file.read_bytes()
    except OSError as error:
        raise BuildError(f"cannot read the header {file}: {error.strerror}") from error
    for name in map(os.fsdecode, _NESTED_INCLUDE.findall(text)):
        for folder in file.parents:
            if folder.name == name.partition("/")[0] and os.path.isfile(folder.parent / name):
                return folder.parent
    for depth, folder in enumerate(file.parents):
        if folder in searched or (folder.name == "include" and depth <= _INCLUDE_FOLDER_DEPTH):
            return folder
    return file.parent


def _search_options(
    roots: dict[Path, Path], searched: Sequence[Path], system_paths: Sequence[Path]
) -> list[tuple[str, str]]:
    options = []
    for root in dict.fromkeys(roots.values()):
        if root in searched:
            continue
        if not any(_first(entry.name, system_paths) for entry in root.glob("*") if os.path.isfile(entry)):
            options.append(("-I", str(root)))
            continue
        # The folder holds something like time.h, which must not answer to <time.h>.
        options.append(("-iquote", str(root)))
        # Searching it last serves its own <...> includes, but makes gcc forget the -iquote.
        if not any(_first(file.relative_to(root), system_paths) for file in roots if roots[file] == root):
            options.append(("-idirafter", str(root)))
    return options


def _include(file: Path, root: Path, search: Flags, system_paths: Sequence[Path]) -> str | None:
    """The file's name from `root`, in the brackets or quotes that reach it; None if neither does."""
    name = file.relative_to(root).as_posix()
    angled = [*search.search_paths("-I", "-isystem"), *system_paths]
    quoted = [*search.search_paths("-iquote"), *angled, *search.search_paths("-idirafter")]
    for opening, closing, folders in (("<", ">", angled), ('"', '"', quoted)):
        found = _first(name, folders)
        if found and found.samefile(file) and closing not in name:
            return opening + name + closing
    return None
