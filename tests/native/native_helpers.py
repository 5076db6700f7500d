"""Small C++ projects on disk, for the tests of the native stage."""

import ctypes
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

import pytest

from generator._model.library import Library
from generator._toolchain import ShimBuilder, locate

BUILD_VARIABLES = (
    "CXX",
    "CXXFLAGS",
    "CPPFLAGS",
    "LDFLAGS",
    "CXXMIRROR_LAUNCHER",
    "CMAKE_CXX_COMPILER_LAUNCHER",
    "CPATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
)

each_compiler = pytest.mark.parametrize(
    "compiler",
    [
        pytest.param(name, marks=pytest.mark.skipif(not shutil.which(name), reason=f"{name} is not installed"))
        for name in ("g++", "clang++")
    ],
)


def use_variables(monkeypatch: pytest.MonkeyPatch, **variables: str) -> None:
    """Make these the only variables that steer the build."""
    for name in BUILD_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)


def write(file: Path, text: str = "") -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    return file


def script(file: Path, body: str) -> Path:
    write(file, f"#!/bin/sh\n{body}\n").chmod(0o755)
    return file


def shard(thunks: Mapping[str, str]) -> str:
    """A shard with one thunk on each line from the second, given its name and its body."""
    lines = [f'extern "C" long {name}() {{ {body}; }}' for name, body in thunks.items()]
    return "\n".join(['#include "prelude.hpp"', *lines, ""])


def make_library(file: Path, text: str, *flags: str) -> Path:
    """A shared library or a static archive, by the file's suffix."""
    source = write(file.with_suffix(".cpp"), text)
    if file.suffix == ".a":
        subprocess.run(["g++", "-fPIC", "-ffunction-sections", "-c", source, "-o", file.with_suffix(".o")], check=True)
        subprocess.run(["ar", "rcs", file, file.with_suffix(".o")], check=True)
    else:
        subprocess.run(["g++", "-fPIC", "-shared", source, "-o", file, *flags], check=True)
    return file


class Project:
    """A builder for a library, with the prelude that includes its headers."""

    def __init__(self, folder: Path, library: Library) -> None:
        environment = locate(library)
        support = folder / "support.cpp"
        if not support.exists():
            write(support, 'extern "C" long support_version() { return 1; }\n')
        self.messages: list[str] = []
        self.builder = ShimBuilder(environment, folder / "cache", None, self.messages.append, support=support)
        self.prelude = "".join(f"#include {name}\n" for name in environment.includes)
        self._folder = folder

    def link(self, *shards: Mapping[str, str]) -> dict[str, str]:
        sources = {f"shard{number}.cpp": shard(thunks) for number, thunks in enumerate(shards)}
        assert self.builder.compile(self.prelude, sources) == {}
        return self.builder.link([name for thunks in shards for name in thunks])

    def load(self, manifest: str = "") -> ctypes.CDLL:
        """Load a copy under a new name, since a process loads each path only once."""
        copy = self._folder / f"loaded{len(list(self._folder.glob('loaded*')))}.so"
        shutil.copy(self.builder.finish(manifest), copy)
        return ctypes.CDLL(str(copy))
