"""Turns the libraries to link into linker flags, and checks that each exists."""

import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from generator._errors import BuildError
from generator._toolchain.flags import absolute
from generator._toolchain.tools import run

_LIBRARY_FILE = re.compile(r"\.(a|o|so(\.\d+)*)$")


def library_word(entry: str) -> str:
    """A `link` entry, which is a name or a file, as the linker takes it."""
    is_file = os.sep in entry or (_LIBRARY_FILE.search(entry) and os.path.isfile(entry))
    if is_file and not os.path.isfile(entry):
        raise BuildError(f"the library {entry} does not exist")
    if is_file:
        return str(absolute(entry))
    return f"-l:{entry}" if _LIBRARY_FILE.search(entry) and not entry.startswith(":") else f"-l{entry}"


def link_flags(words: Sequence[str], compiler: Sequence[str]) -> tuple[str, ...]:
    """`words` with absolute paths, and a run-time path for every folder."""
    # libc++ brings a second unwinder. If libgcc_s came after it, it would be bound to a part of that one, and then any
    # exception from libstdc++ would crash the process.
    flags = ["-lgcc_s"] if "-stdlib=libc++" in (*compiler, *words) else []
    folders: list[Path] = []
    names: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if word == "-Xlinker":
            flags += [word, next(remaining, "")]
        elif word.startswith("-L"):
            folders.append(absolute(word[2:] or next(remaining, "")))
            flags.append(f"-L{folders[-1]}")
        elif word.startswith("-l"):
            names.append(word[2:] or next(remaining, ""))
            flags.append(f"-l{names[-1]}")
        elif not word.startswith("-") and os.path.isfile(word):
            flags.append(str(absolute(word)))
            if ".so" in Path(word).suffixes:
                folders.append(absolute(word).parent)
        else:
            flags.append(word)
    for name in dict.fromkeys(names):
        _check_library(name, folders, compiler)
    for folder in dict.fromkeys(folders):
        # For a Python package this is a fallback: the loader finds it anew and preloads its libraries.
        flags += ["-Xlinker", f"-rpath={folder}"]  # -Wl would split the path at its commas
    return tuple(flags)


def _check_library(name: str, folders: Sequence[Path], compiler: Sequence[str]) -> None:
    files = [name[1:]] if name.startswith(":") else [f"lib{name}.so", f"lib{name}.a"]
    if any((folder / file).is_file() for folder in folders for file in files):
        return
    # Only the linker knows all the places where it looks.
    with tempfile.TemporaryDirectory() as scratch:
        result = run([*compiler, "-shared", "-nostdlib", f"-l{name}", "-o", os.path.join(scratch, "probe.so")])
    if result.returncode and f"-l{name}" in result.stderr:
        places = ", ".join([*map(str, folders), "the linker's own folders"])
        raise BuildError(
            f"the library {name} was not found: there is no {' or '.join(files)} in {places}. "
            "Install its development package, or add its folder with -L."
        )
