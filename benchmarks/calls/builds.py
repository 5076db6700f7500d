"""Building each tool's binding of a subject. The results stay under build/ until their inputs change."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Collection
from importlib import import_module, metadata
from pathlib import Path

from benchmarks.calls.rows import BACKENDS, NANOBIND

ROOT = Path(__file__).resolve().parents[2]
SOURCES = Path(__file__).resolve().parent / "sources"
OUT = ROOT / "build" / "benchmarks" / "calls"
BY_HAND = OUT / "by_hand.so"

# The subject that all the tools bind. Only cxxmirror and nanobind bind the others.
_COMMON = "subject"
_WITH_EIGEN = ("matrices", "arrays")

# What nanobind's own CMake rules use for a release, but optimised for speed.
_FLAGS = ("-O3", "-DNDEBUG", "-fPIC", "-fno-strict-aliasing", "-fno-stack-protector")
_HIDDEN = "-fvisibility=hidden"

Command = list[object]


def module_name(tool: str, subject: str) -> str:
    name = "with_cxxmirror" if tool in BACKENDS else f"with_{tool.lower().replace(' -', '_')}"
    return name if subject == _COMMON else f"{subject}_{name}"


def _compiler(standard: str = "c++17") -> Command:
    includes = (f"-I{SOURCES}", f"-I{sysconfig.get_paths()['include']}")
    return [os.environ.get("CXX", "c++"), f"-std={standard}", *_FLAGS, *includes]


def _compile(output: Path, *arguments: object) -> Command:
    return [*_compiler(), "-shared", *arguments, SOURCES / "subject.cpp", "-o", output]


def _module(name: str, out: Path = OUT) -> Path:
    return out / f"{name}{sysconfig.get_config_var('EXT_SUFFIX')}"


def nanobind_commands(subject: str, out: Path) -> tuple[Command, Command]:
    """nanobind's own library is compiled once and linked into each module, as its CMake rules do."""
    home = Path(import_module("nanobind").include_dir()).parent
    includes = (f"-I{home / 'include'}", f"-I{home / 'ext' / 'robin_map' / 'include'}")
    flags = (_HIDDEN, "-DNB_COMPACT_ASSERTIONS", *includes)
    library, name = out / "nanobind.o", module_name(NANOBIND, subject)
    sections = ("-ffunction-sections", "-fdata-sections")
    compile_library = [*_compiler(), *flags, *sections, "-c", home / "src" / "nb_combined.cpp", "-o", library]
    arguments = (*flags, "-Wl,--gc-sections", SOURCES / f"{name}.cpp", library)
    if subject == _COMMON:
        return compile_library, _compile(_module(name, out), *arguments)
    eigen = subprocess.getoutput("pkg-config --cflags eigen3").split() if subject in _WITH_EIGEN else []
    return compile_library, [*_compiler("c++20"), "-shared", *eigen, *arguments, "-o", _module(name, out)]


def _build_nanobind(subject: str) -> None:
    library, module = nanobind_commands(subject, OUT)
    _refresh("nanobind's library", [library], version_of(NANOBIND))
    _refresh(module_name(NANOBIND, subject), [module], version_of(NANOBIND), SOURCES / f"{subject}.hpp")


def cxxmirror_command(subject: str, out: Path) -> Command:
    """The generator knows its inputs, its own files among them, and does nothing when none has changed."""
    source = SOURCES / f"{subject}.cpp"
    options = ["--header", SOURCES / f"{subject}.hpp", *(["--source", source] if source.exists() else [])]
    options += ["--style", "plain", "--pkg-config", "eigen3"] if subject in _WITH_EIGEN else []
    names = ["--namespace", subject, "--name", module_name(BACKENDS[0], subject)]
    return [sys.executable, "-m", "generator", "build", *options, *names, "--out", out]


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


# The other tools' distributions and commands. cppyy compiles as it runs, and finds the out-of-line function in BY_HAND.
_RECIPES: dict[str, tuple[str | None, Callable[[], list[Command]]]] = {
    "pybind11": ("pybind11", _pybind11),
    "SWIG": ("swig", lambda: _swig("with_swig")),
    "SWIG -builtin": ("swig", lambda: _swig("with_swig_builtin", "-builtin")),
    "cppyy": ("cppyy", _by_hand),
    "ctypes by hand": (None, _by_hand),
}


def version_of(tool: str) -> str:
    distribution = _RECIPES[tool][0] if tool in _RECIPES else "cxxmirror" if tool in BACKENDS else tool
    return metadata.version(distribution) if distribution else ""


def build(tools: Collection[str], subject: str) -> None:
    OUT.mkdir(parents=True, exist_ok=True)
    if any(tool in BACKENDS for tool in tools):
        _run(cxxmirror_command(subject, OUT))
    if NANOBIND in tools:
        _build_nanobind(subject)
    for tool in (each for each in tools if each in _RECIPES):
        _refresh(tool, _RECIPES[tool][1](), version_of(tool), SOURCES / f"{subject}.hpp")


def _refresh(name: str, commands: list[Command], version: str, *headers: Path) -> None:
    """Runs the commands, unless they ran before on the same inputs. The last word of the last is the product."""
    words = [word for command in commands for word in command]
    files = [*headers, *(word for word in words if isinstance(word, Path))]
    texts = [path.read_text(encoding="utf-8") for path in files if path.parent == SOURCES]
    # Without folders, so that a build can be copied to another checkout.
    inputs = (version, sysconfig.get_config_var("SOABI"), [Path(str(word)).name for word in words], texts)
    fingerprint = hashlib.sha256(repr(inputs).encode()).hexdigest()
    stamp = OUT / f"{name}.stamp"
    if stamp.exists() and stamp.read_text() == fingerprint and files[-1].exists():
        return
    print(f"Building {name}", file=sys.stderr)
    stamp.unlink(missing_ok=True)
    for command in commands:
        _run(command)
    stamp.write_text(fingerprint)


def _run(command: Command) -> None:
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(words)}\n{done.stdout}{done.stderr}")
