"""Finds the C++ compiler and asks it about itself."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from generator._errors import BuildError
from generator._toolchain.flags import absolute, words_of_variable
from generator._toolchain.tools import excerpt, run

_DEFAULT_COMPILERS = ("c++", "g++", "clang++")
_LAUNCHERS = ("ccache", "sccache", "distcc", "icecc", "buildcache")
_LAUNCHER_VARIABLES = ("CXXMIRROR_LAUNCHER", "CMAKE_CXX_COMPILER_LAUNCHER")
_SEARCH_LIST = re.compile(r"^#include <\.\.\.> search starts here:\n(.*?)^End of search list", re.M | re.S)
_VERSION = re.compile(r"^.*\b(?:gcc|clang) version .*$", re.M)
_RELEASE = re.compile(r"\b(gcc|clang) version ((\d+)[\d.]*)")
_OLDEST = {"gcc": 11, "clang": 13}  # `make test-oldest` runs these


@dataclass(frozen=True)
class Compiler:
    """`CXX` taken apart: `ccache g++ -m64` has a launcher, a program and an argument."""

    launcher: tuple[str, ...]
    program: str
    arguments: tuple[str, ...]


def find_compiler() -> Compiler:
    words = words_of_variable("CXX")
    launcher: list[str] = []
    while len(words) > 1 and Path(words[0]).name in _LAUNCHERS:
        launcher.append(_find_program(words.pop(0), "the compiler launcher", "CXX"))
    for variable in _LAUNCHER_VARIABLES:
        # CMake separates a launcher's arguments with semicolons.
        named = [part for word in words_of_variable(variable) for part in word.split(";") if part]
        if named and not launcher:
            launcher = [_find_program(named[0], "the compiler launcher", variable), *named[1:]]
    if words:
        return Compiler(tuple(launcher), _find_program(words[0], "the C++ compiler", "CXX"), tuple(words[1:]))
    for name in _DEFAULT_COMPILERS:
        if program := shutil.which(name):
            return Compiler(tuple(launcher), str(absolute(program)), ())
    raise BuildError(
        f"no C++ compiler found: none of {', '.join(_DEFAULT_COMPILERS)} is on PATH. "
        "Install g++ or clang++, or name one in CXX."
    )


def describe_compiler(command: Sequence[str]) -> tuple[str, tuple[Path, ...]]:
    """The compiler's version and its own include path, given the flags in `command`."""
    result = run([*command, "-x", "c++", "-E", "-v", os.devnull])
    version, search_list = _VERSION.search(result.stderr), _SEARCH_LIST.search(result.stderr)
    # One that is too old for -std=c++20 fails before it gives its version.
    _refuse_if_old(command[0], result.stderr if version else run([command[0], "-v"]).stderr)
    if result.returncode:
        errors = "\n".join(line for line in result.stderr.splitlines() if "error:" in line)
        raise BuildError(
            f"the C++ compiler fails when run as `{' '.join(command)}`:\n{excerpt(errors or result.stderr)}"
        )
    if not version or not search_list:
        raise BuildError(f"{command[0]} is not a C++ compiler that works like g++ or clang++. Name one in CXX.")
    return version[0].strip(), tuple(Path(line.strip()).resolve() for line in search_list[1].splitlines())


def _refuse_if_old(program: str, description: str) -> None:
    release = _RELEASE.search(description)
    if release and int(release[3]) < _OLDEST[release[1]]:
        needed = " or ".join(f"{family} {oldest}" for family, oldest in _OLDEST.items())
        raise BuildError(
            f"{program} is {release[1]} {release[2]}, and cxxmirror needs at least {needed}. "
            "Install a newer compiler, and name it in CXX."
        )


def _find_program(name: str, role: str, variable: str) -> str:
    program = shutil.which(name)
    if program is None:
        raise BuildError(f"{role} {name}, named in {variable}, was not found. Install it, or change {variable}.")
    return str(absolute(program))
