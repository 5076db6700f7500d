"""Turns the libraries to link into linker flags, and checks that each exists."""

import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from generator._errors import BuildError
from generator._toolchain.flags import absolute, folders_of_variable
from generator._toolchain.tools import run

_LIBRARY_FILE = re.compile(r"\.(a|o|so(\.\d+)*)$")
# LDFLAGS often serves a project's programs too.
_FOR_PROGRAMS = ("-pie", "-no-pie", "-Wl,-pie")
_STATIC = ("-static", "-static-pie")
_TAKES_A_PATH = re.compile(r"-L|-T|--?(library-path|script|version-script|dynamic-list|rpath-link)")
_TAKES_A_NAME = re.compile(r"--?(exclude-libs|soname|h|l)")
_CPP_LIBRARY = re.compile(r"(-l:?|lib)(std)?c\+\+")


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
        elif word in _STATIC:
            raise BuildError(f"the linker flag {word} cannot be honoured: the shim is a shared library.")
        elif word in _FOR_PROGRAMS:
            continue
        elif word.startswith("-Wl,"):
            flags += _anchored(word)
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
    _check_cpp_library(compiler, flags)
    # The compiler reads LIBRARY_PATH itself, and these come after its folders, so they change no choice.
    # They let a relative folder work, and a change of the variable be seen.
    for folder in folders_of_variable("LIBRARY_PATH") if names else ():
        flags += ["-Xlinker", f"-L{folder}"]
    for folder in dict.fromkeys(folders):
        # For a Python package this is a fallback: the loader finds it anew and preloads its libraries.
        flags += ["-Xlinker", f"-rpath={folder}"]  # -Wl would split the path at its commas
    return tuple(flags)


def _anchored(word: str) -> list[str]:
    """A `-Wl,` flag with absolute paths, since the shim is linked in another folder."""
    parts = word.split(",")[1:]
    anchored = []
    for before, part in zip(["", *parts], parts, strict=False):
        option, equals, value = part.partition("=")
        if equals and _TAKES_A_PATH.fullmatch(option):
            option += equals
        elif part.startswith("-L"):
            option, value = "-L", part[2:]
        elif _TAKES_A_PATH.fullmatch(before) or (_LIBRARY_FILE.search(part) and not _TAKES_A_NAME.fullmatch(before)):
            option, value = "", part
        else:
            option, value = part, ""
        anchored.append(option + (str(absolute(value)) if os.path.exists(value) else value))
    # An absolute path may have a comma in it.
    return [word] if anchored == parts else [each for part in anchored for each in ("-Xlinker", part)]


def _check_cpp_library(compiler: Sequence[str], flags: Sequence[str]) -> None:
    """gcc and clang compile C++ too, but leave its library out of the link, and with it most of the shim."""
    if "++" in Path(compiler[0]).name or any(map(_CPP_LIBRARY.search, flags)):
        return
    planned = run([*compiler, "-###", "-shared", os.devnull])
    if (
        planned.returncode == 0
        and "-lc" in re.findall(r"[^\s\"]+", planned.stderr)
        and not _CPP_LIBRARY.search(planned.stderr)
    ):
        raise BuildError(f"{compiler[0]} does not link the C++ standard library. Name g++ or clang++ in CXX.")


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
