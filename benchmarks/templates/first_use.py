"""Naming `Stack<T>` and using it, beside g++ alone compiling and linking that instance over a precompiled header."""

from __future__ import annotations

import os
import shutil
from importlib.util import find_spec
from statistics import median

from benchmarks.templates.bench import HEADER, Bench

# Each type with a value. The first starts the worker, and the last is left for another process.
_FIRST, *_FURTHER, _LAST = {
    "char16_t": "a",
    "std::string": "a",
    "double": 1.5,
    "long": 1,
    "std::vector<int>": [1],
    "short": 1,
    "float": 1.5,
    "unsigned": 1,
}.items()
_USE = """
result = []
for type_, value in {uses!r}:
    start = now()
    stack = subject.Stack[type_]()
    stack.push(value)
    assert stack.size() == 1
    result.append(now() - start)
"""
# A plain call comes first, so that the package's own first call is not counted.
_OURS = "import subject\nsubject.IntBox(1).get()\n"
_CPPYY = f"import cppyy\ncppyy.include({str(HEADER)!r})\nsubject = cppyy.gbl.subject\nsubject.IntBox(1).get()\n"
_CPPYY_START = f"start = now()\n{_CPPYY}result = now() - start"


def _alone(bench: Bench) -> float:
    compiler = [os.environ.get("CXX", "g++"), "-std=c++20", "-O1", "-fPIC"]
    shutil.copy(HEADER, bench.folder / "alone.hpp")
    bench.seconds(*compiler, "-x", "c++-header", "alone.hpp")
    times = []
    for type_, _ in _FURTHER:
        (bench.folder / "alone.cpp").write_text(f'#include "alone.hpp"\ntemplate class subject::Stack<{type_}>;\n')
        times.append(min(bench.seconds(*compiler, "-shared", "alone.cpp", "-o", "alone.so") for _ in range(3)))
    return median(times)


def report(bench: Bench) -> None:
    alone = _alone(bench)
    coldest, *further = bench.run(_OURS + _USE.format(uses=[_FIRST, *_FURTHER]))
    (new_process,) = bench.run(_OURS + _USE.format(uses=[_LAST]))
    cached = [bench.run(_OURS + _USE.format(uses=_FURTHER)) for _ in range(5)]
    rows = {
        "g++ alone": alone,
        "First use (target 3)": median(further),
        "First use that also starts the worker": new_process,
        "First use that also precompiles the headers": coldest,
        "Cached, the first in its process (target 0.03)": median(each[0] for each in cached),
        "Cached, a further one (target 0.03)": median(time for each in cached for time in each[1:]),
    }
    if find_spec("cppyy"):
        rows["cppyy, in every process"] = median(bench.run(_CPPYY + _USE.format(uses=_FURTHER)))
        rows["cppyy's import and include, in every process"] = min(bench.run(_CPPYY_START) for _ in range(2))
    print("| A small class instance | ms | Ratio to g++ alone |\n|---|--:|--:|")
    for name, seconds in rows.items():
        print(f"| {name} | {seconds * 1e3:,.1f} | {seconds / alone:.3f} |")
