"""Building each tool's binding of the subject. The results stay under build/ until their inputs change."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from importlib import import_module, metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = Path(__file__).resolve().parent / "sources"
OUT = ROOT / "build" / "benchmarks" / "calls"
BY_HAND = OUT / "by_hand.so"

# What nanobind's own CMake rules use for a release, but optimised for speed.
_FLAGS = ("-std=c++17", "-O3", "-DNDEBUG", "-fPIC", "-fno-strict-aliasing", "-fno-stack-protector", "-shared")
_HIDDEN = "-fvisibility=hidden"

Command = list[object]


def _compile(output: Path, *arguments: object) -> Command:
    includes = (f"-I{SOURCES}", f"-I{sysconfig.get_paths()['include']}")
    return [os.environ.get("CXX", "c++"), *_FLAGS, *includes, *arguments, SOURCES / "subject.cpp", "-o", output]


def _module(name: str) -> Path:
    return OUT / f"{name}{sysconfig.get_config_var('EXT_SUFFIX')}"


def _nanobind() -> list[Command]:
    home = Path(import_module("nanobind").include_dir()).parent
    includes = (f"-I{home / 'include'}", f"-I{home / 'ext' / 'robin_map' / 'include'}")
    sources = (home / "src" / "nb_combined.cpp", SOURCES / "with_nanobind.cpp")
    return [_compile(_module("with_nanobind"), _HIDDEN, "-DNB_COMPACT_ASSERTIONS", *includes, *sources)]


def _pybind11() -> list[Command]:
    include = f"-I{import_module('pybind11').get_include()}"
    return [_compile(_module("with_pybind11"), _HIDDEN, include, SOURCES / "with_pybind11.cpp")]


def _swig(name: str, *options: str) -> list[Command]:
    swig = shutil.which("swig", path=sysconfig.get_path("scripts")) or "swig"
    wrapper = OUT / f"{name}.cpp"
    generate: Command = [
        swig,
        "-c++",
        "-python",
        "-O",
        *options,
        "-module",
        name,
        "-o",
        wrapper,
        SOURCES / "with_swig.i",
    ]
    return [generate, _compile(_module(f"_{name}"), _HIDDEN, wrapper)]


def _by_hand() -> list[Command]:
    return [_compile(BY_HAND, SOURCES / "by_hand.cpp")]


# Each tool's distribution and commands. cppyy compiles as it runs, and finds the out-of-line function in BY_HAND.
_RECIPES: dict[str, tuple[str | None, Callable[[], list[Command]]]] = {
    "nanobind": ("nanobind", _nanobind),
    "pybind11": ("pybind11", _pybind11),
    "SWIG": ("swig", lambda: _swig("with_swig")),
    "SWIG -builtin": ("swig", lambda: _swig("with_swig_builtin", "-builtin")),
    "cppyy": ("cppyy", _by_hand),
    "ctypes by hand": (None, _by_hand),
}


def version_of(tool: str) -> str:
    distribution = _RECIPES[tool][0] if tool in _RECIPES else "cxxmirror"
    return metadata.version(distribution) if distribution else ""


def build(tool: str) -> None:
    OUT.mkdir(parents=True, exist_ok=True)
    if tool not in _RECIPES:
        header, source = SOURCES / "subject.hpp", SOURCES / "subject.cpp"
        options = ["--header", header, "--source", source, "--namespace", "subject", "--name", "with_cxxmirror"]
        _run([sys.executable, "-m", "generator", "build", *options, "--out", OUT])
        return
    commands = _RECIPES[tool][1]()
    inputs = [SOURCES / "subject.hpp", *(word for each in commands for word in each if isinstance(word, Path))]
    texts = [path.read_text(encoding="utf-8") for path in inputs if path.parent == SOURCES]
    fingerprint = hashlib.sha256(repr((version_of(tool), commands, texts)).encode()).hexdigest()
    stamp = OUT / f"{tool}.stamp"
    if not stamp.exists() or stamp.read_text() != fingerprint:
        print(f"Building the binding for {tool}", file=sys.stderr)
        for command in commands:
            _run(command)
        stamp.write_text(fingerprint)


def _run(command: Command) -> None:
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(words)}\n{done.stdout}{done.stderr}")
