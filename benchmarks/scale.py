"""Build time, size, import time and memory on 720 functions and 252 classes: python -m benchmarks.scale [TOOL]...

Each function takes one ordering of six number types, and each class has a constructor and a method. cxxmirror also
binds ten times as many. Every tool gets one core, and what it built must give the right sums. The two that the target
compares take turns, each time from an empty folder, and the least time of three rounds counts.
"""

import compileall
import itertools
import resource
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from benchmarks.libtorch import watched
from benchmarks.pytorch import ROOT, numbers

OUT = ROOT / "build" / "benchmarks" / "scale"
TYPES = ("uint16_t", "int32_t", "uint32_t", "int64_t", "uint64_t", "float")
ORDERINGS = list(itertools.permutations(TYPES))
FUNCTIONS, CLASSES = 720, 252
# nanobind's own release settings optimise for size, and its peers get the same.
COMPILE = ("c++", "-std=c++17", "-Os", "-DNDEBUG", "-fPIC", "-shared", "-s", "-fvisibility=hidden", "-w")
IMPORT = """
import psutil, sys, time
sys.path.insert(0, {folder!r})
before, start = psutil.Process().memory_info().rss, time.perf_counter()
{load}
assert subject.function7(1, 2, 3, 4, 5, 6) == subject.Class7(1, 2, 3, 4, 5, 6).sum() == 21
print(time.perf_counter() - start, psutil.Process().memory_info().rss - before)
"""


def header(factor: int) -> Iterator[str]:
    yield "#pragma once\n#include <stdint.h>"
    for number in range(FUNCTIONS * factor):
        listed = [f"{type} {name}" for type, name in zip(ORDERINGS[number % FUNCTIONS], "abcdef", strict=True)]
        parameters = ", ".join(listed)
        yield f"inline float function{number}({parameters}) {{ return a + b + c + d + e + f; }}"
        if number < CLASSES * factor:
            yield f"class Class{number} {{ {'; '.join(listed)}; public:"
            yield f"Class{number}({parameters}) : a(a), b(b), c(c), d(d), e(e), f(f) {{}}"
            yield "float sum() const { return a + b + c + d + e + f; } };"


def module_source(tool: str) -> Iterator[str]:
    yield f'#include <{tool}/{tool}.h>\n#include "subject.hpp"'
    yield f"{'NB' if tool == 'nanobind' else 'PYBIND11'}_MODULE(subject, m) {{"
    yield from (f'm.def("function{number}", &function{number});' for number in range(FUNCTIONS))
    for number in range(CLASSES):
        name, initializer = f"Class{number}", f"{tool}::init<{', '.join(ORDERINGS[number])}>()"
        yield f'{tool}::class_<{name}>(m, "{name}").def({initializer}).def("sum", &{name}::sum);'
    yield "}"


def commands(tool: str, folder: Path) -> tuple[list[tuple[object, ...]], Path | None]:
    """What builds the binding, and its binary."""
    compile = (*COMPILE, f"-I{folder}", f"-I{sysconfig.get_paths()['include']}")
    source, module = folder / "module.cpp", folder / "subject.so"
    if tool.startswith("cxxmirror"):
        options = ("--header", folder / "subject.hpp", "--name", "subject", "--out", folder, "-j", "1")
        return [(sys.executable, "-m", "generator", "build", *options)], folder / "subject" / "_shim.so"
    if tool == "cppyy":
        return [], None
    if tool == "SWIG":
        interface = folder / "subject.i"
        interface.write_text(
            '%module subject\n%{\n#include "subject.hpp"\n%}\n%include <stdint.i>\n%include "subject.hpp"\n'
        )
        swig = Path(sysconfig.get_path("scripts"), "swig")
        module = folder / "_subject.so"
        return [(swig, "-c++", "-python", "-O", "-o", source, interface), (*compile, source, "-o", module)], module
    source.write_text("\n".join(module_source(tool)))
    if tool == "pybind11":
        return [(*compile, f"-I{import_module(tool).get_include()}", source, "-o", module)], module
    home = Path(import_module(tool).include_dir()).parent
    extra = (f"-I{home}/include", f"-I{home}/ext/robin_map/include", home / "src" / "nb_combined.cpp")
    trimmed = ("-DNB_COMPACT_ASSERTIONS", "-fno-strict-aliasing", "-ffunction-sections", "-Wl,--gc-sections")
    return [(*compile, *trimmed, *extra, source, "-o", module)], module


def cpu_seconds_of_children() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


class Figures(NamedTuple):
    """The first three are the build's, and are zero for a tool that builds nothing."""

    seconds: float
    megabytes: float
    kilobytes: float
    import_ms: float
    import_megabytes: float

    def __str__(self) -> str:
        built = f"{self.seconds:.1f} | {self.megabytes:,.0f} | {self.kilobytes:,.0f} |" if self.kilobytes else "| | |"
        return f"{built} {self.import_ms:.0f} | {self.import_megabytes:.1f} |"


def measure(tool: str) -> Figures:
    folder = OUT / tool.replace(" ", "_")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "subject.hpp").write_text("\n".join(header(10 if tool.endswith("x10") else 1)))
    steps, binary = commands(tool, folder)
    start = cpu_seconds_of_children()
    peaks = [watched(*step)[1] for step in steps]
    seconds = cpu_seconds_of_children() - start
    load = "import subject"
    if tool == "cppyy":
        load = f"import cppyy; cppyy.include({str(folder / 'subject.hpp')!r}); subject = cppyy.gbl"
    runs = [numbers(IMPORT.format(folder=str(folder), load=load)) for _ in range(3)]
    loading, resident = map(min, zip(*runs, strict=True))
    size = binary.stat().st_size if binary else 0
    return Figures(seconds, max(peaks, default=0), size / 1000, loading * 1000, resident / 1e6)


TOOLS = ("cxxmirror", "cxxmirror x10", "nanobind", "pybind11", "SWIG", "cppyy")
COMPARED, ROUNDS = ("cxxmirror", "nanobind"), 3


def main() -> None:
    if unknown := set(sys.argv[1:]) - set(TOOLS):
        raise SystemExit(f"there is no tool {min(unknown)}; choose from {', '.join(TOOLS)}")
    compileall.compile_dir(ROOT / "generator", quiet=2)  # as pip does when it installs one
    tools = sys.argv[1:] or list(TOOLS)
    turns = [*tools, *[each for each in tools if each in COMPARED] * (ROUNDS - 1)]
    runs = [(tool, measure(tool)) for tool in turns]
    best = {tool: min(figures for name, figures in runs if name == tool) for tool in tools}
    print("| Tool | Build, CPU s | Build, MB | Binary, kB | Import, ms | Import, MB |\n|---|--:|--:|--:|--:|--:|")
    print(*(f"| {tool} | {figures}" for tool, figures in best.items()), sep="\n")
    if best.keys() >= set(COMPARED):
        ours, theirs = (best[each] for each in COMPARED)
        print(f"\nTime to nanobind's: {ours.seconds / theirs.seconds:.3f} (target 0.18)")
        print(f"Size to nanobind's: {ours.kilobytes / theirs.kilobytes:.3f} (target 0.5)")


if __name__ == "__main__":
    main()
