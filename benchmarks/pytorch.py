"""What the pytorch package costs, as ratios within one run: python -m benchmarks.pytorch [MEASUREMENT]...

Each figure comes from a process of its own, so that none warms another's caches. The exit status is 1 if a figure
misses its target.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
# The default is the accelerator where it is built, and ctypes elsewhere.
BACKENDS = {"ctypes": {"CXXMIRROR_BACKEND": "ctypes"}, "default": {}}


class Figure(NamedTuple):
    label: str
    value: float
    unit: str
    target: float
    basis: str = ""

    def __str__(self) -> str:
        verdict = f"target {self.target:g}{self.unit}{'' if self.value <= self.target else ', MISSED'}"
        return f"{self.label:44}{self.value:8.2f}{self.unit:4}({verdict})  {self.basis}".rstrip()


def run(*command: str | Path, **environment: str) -> str:
    inherited = {name: value for name, value in os.environ.items() if name != "CXXMIRROR_BACKEND"}
    done = subprocess.run(command, cwd=ROOT, env=inherited | environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"a measurement failed:\n{done.stderr}")
    return done.stdout


def numbers(code: str, **environment: str) -> list[float]:
    return [*map(float, run(sys.executable, "-c", code, **environment).split())]


def seconds(*command: str | Path) -> float:
    start = time.perf_counter()
    run(*command)
    return time.perf_counter() - start


def torch_folder() -> Path:
    spec = find_spec("torch")
    if spec is None or spec.origin is None:
        raise SystemExit("torch is not installed")
    return Path(spec.origin).parent


def compile_cpp(*arguments: str | Path) -> float:
    include = torch_folder() / "include"
    flags = ("-std=c++20", "-O1", "-DNDEBUG", "-fPIC", "-w", f"-I{include}", f"-I{include}/torch/csrc/api/include")
    return seconds(*shlex.split(os.environ.get("CXX", "g++")), *flags, *arguments)


ROUNDS = {
    "BackendMetaRef": "pt.BackendMetaRef.unsafe_steal_from_new(pt.BackendMeta()).use_count()",
    "OperandInfo": "pt.OperandInfo(pt.TensorBaseMaybeOwned.borrowed(tensor)).tensor().numel()",
    "SizesAndStrides": "made = pt.SizesAndStrides(); made.resize(7); made.sizes_arrayref().size()",
    "buffer_iterator": "pt.buffer_iterator(model, True, False).multiply().numel()",
    "TensorOptionalArrayRef": "pt.TensorOptionalArrayRef(pt.TensorOptional(tensor), 1).vec().has_value()",
}
MEMORY = """
import gc, psutil
from examples.five_classes import load_model, pt

model = load_model()
tensor = next(iter(pt.buffer_iterator(model, True, False)))

def resident_after(rounds):
    for _ in range(rounds):
        {one_round}
    gc.collect()
    return psutil.Process().memory_info().rss

before = resident_after(1000)
print(resident_after({rounds}) - before)
"""


def memory(rounds: int) -> Iterator[Figure]:
    for name, one_round in ROUNDS.items():
        (growth,) = numbers(MEMORY.format(one_round=one_round, rounds=rounds))
        yield Figure(f"memory growth, {name}", growth / 1e6, " MB", 5, f"{rounds:,} create-use-drop rounds")


def build(_rounds: int) -> Iterator[Figure]:
    prelude = (ROOT / "generated/pytorch/shim/prelude.hpp").read_text(encoding="utf-8")
    includes = [line for line in prelude.splitlines() if line.startswith("#include <") and "glue" not in line]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "headers.cpp")
        source.write_text("\n".join(includes) + "\n", encoding="utf-8")
        headers = compile_cpp("-c", source, "-o", source.with_suffix(".o"))
        command = (sys.executable, "-m", "generator", "build", "--out", folder)
        cold = seconds(*command)
        yield Figure("cold build / compiling the headers", cold / headers, "x", 6, f"{cold:.1f} s / {headers:.1f} s")
        yield Figure("build with nothing changed", min(seconds(*command) for _ in range(3)), " s", 2)


HAND_WRITTEN = """
#include <c10/core/impl/SizesAndStrides.h>
extern "C" size_t size_of(const c10::impl::SizesAndStrides* self) { return self->size(); }
"""
CALL = """
import ctypes, timeit
from generated import pytorch as pt

size_of = ctypes.CDLL({library!r}).size_of
size_of.argtypes, size_of.restype = [ctypes.c_void_p], ctypes.c_size_t

class HandWritten:
    def __init__(self, address):
        self.address = address

    def size(self):
        return size_of(self.address)

bound = pt.SizesAndStrides()
subjects = [bound, HandWritten(bound.address())]
assert [each.size() for each in subjects] == [1, 1]
timers = [timeit.Timer("subject.size()", globals=dict(subject=each)) for each in subjects]
# Taking turns gives both the same share of any noise.
turns = [[timer.timeit({number}) / {number} * 1e9 for timer in timers] for _ in range(20)]
print(*map(min, zip(*turns)))
"""


def call(rounds: int) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(folder, "size.cpp"), Path(folder, "size.so")
        source.write_text(HAND_WRITTEN, encoding="utf-8")
        libraries = torch_folder() / "lib"
        compile_cpp("-shared", source, "-o", library, f"-L{libraries}", "-lc10", f"-Wl,-rpath,{libraries}")
        code = CALL.format(library=str(library), number=max(rounds // 20, 1))
        for backend, environment in BACKENDS.items():
            bound, by_hand = numbers(code, **environment)
            basis = f"{bound:.0f} ns / {by_hand:.0f} ns"
            yield Figure(f"size(), {backend} back end / hand-written", bound / by_hand, "x", 1.3, basis)


IMPORT = """
import ctypes, time
start = time.perf_counter()
for name in ("c10", "torch_cpu"):
    ctypes.CDLL({folder!r} + f"/lib{{name}}.so")
loaded = time.perf_counter()
from generated.pytorch import SizesAndStrides
print(loaded - start, time.perf_counter() - loaded)
"""


def import_time(_rounds: int) -> Iterator[Figure]:
    runs = [numbers(IMPORT.format(folder=str(torch_folder() / "lib"))) for _ in range(7)]
    library, added = (min(column) * 1000 for column in zip(*runs, strict=True))
    basis = f"{(library + added) / library:.2f}x the {library:.0f} ms of loading libtorch alone"
    yield Figure("import, beyond loading libtorch", added, " ms", 50, basis)


MEASUREMENTS: dict[str, Callable[[int], Iterator[Figure]]] = {
    "memory": memory,
    "build": build,
    "call": call,
    "import": import_time,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pytorch", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="MEASUREMENT", help=f"{', '.join(MEASUREMENTS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=1_000_000, help="for memory and call (default: a million)")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - MEASUREMENTS.keys():
        parser.error(f"there is no measurement {min(unknown)}; choose from {', '.join(MEASUREMENTS)}")
    missed = False
    for name in arguments.names or MEASUREMENTS:
        for figure in MEASUREMENTS[name](arguments.rounds):
            print(figure, flush=True)
            missed |= figure.value > figure.target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
