"""What the libtorch package costs: python -m benchmarks.libtorch [build] [import] [memory] [call]

`build` makes generated/libtorch afresh. The exit status is 1 if a figure misses its target.
"""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress

import psutil

from benchmarks.pytorch import BACKENDS, ROOT, Figure, numbers, seconds, torch_folder


def watched(*command: object) -> tuple[float, float]:
    """A command's seconds, and the most megabytes that all its processes held at once."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([str(word) for word in command], cwd=ROOT, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
        time.sleep(0.05)
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed")
    return time.perf_counter() - start, peak / 1e6


def build() -> Iterator[Figure]:
    shutil.rmtree(ROOT / "generated" / ".cxxmirror" / "libtorch", ignore_errors=True)
    command = (sys.executable, "-m", "generator", "build", "libtorch")
    cold, peak = watched(*command)
    yield Figure("cold build", cold / 60, " min", 10)
    yield Figure("its peak memory", peak / 1000, " GB", 6)
    yield Figure("build with nothing changed", seconds(*command), " s", 5)


IMPORT = """
import ctypes, psutil, time
for name in ("c10", "torch_cpu"):
    ctypes.CDLL({folder!r} + f"/lib{{name}}.so")
before, start = psutil.Process().memory_info().rss, time.perf_counter()
from generated import libtorch
assert libtorch.ones([4]).add(1).numel() == 4
print(time.perf_counter() - start, psutil.Process().memory_info().rss - before)
"""


def import_cost() -> Iterator[Figure]:
    runs = [numbers(IMPORT.format(folder=str(torch_folder() / "lib"))) for _ in range(5)]
    added, resident = map(min, zip(*runs, strict=True))
    yield Figure("import and a first operation, added time", added, " s", 0.3)
    yield Figure("import and a first operation, added memory", resident / 1e6, " MB", 40)


MEMORY = """
import psutil
from generated import libtorch
x = libtorch.zeros([4])
for rounds in (1000, 100_000):
    before = psutil.Process().memory_info().rss
    for _ in range(rounds):
        x = x.add(1)
print(psutil.Process().memory_info().rss - before)
"""


def memory() -> Iterator[Figure]:
    yield Figure("growth over 100,000 rounds of x = x.add(1)", numbers(MEMORY)[0] / 1e6, " MB", 1)


CALL = """
import timeit, torch
from generated import libtorch
subjects = [libtorch.ones([4]), torch.ones(4)]
assert torch.equal(eval({code!r}, dict(x=subjects[0])).to_torch(), eval({code!r}, dict(x=subjects[1])))
timers = [timeit.Timer({code!r}, globals=dict(x=each)) for each in subjects]
print(*map(min, zip(*[[timer.timeit(2000) / 2000 * 1e9 for timer in timers] for _ in range(30)])))
"""


def call() -> Iterator[Figure]:
    for code in ("x.add(x)", "x.add(1)", "x.view([2, 2])", "x.view(2, 2)"):
        ours, theirs = numbers(CALL.format(code=code), **BACKENDS["default"])
        yield Figure(f"{code} / Python's torch", ours / theirs, "x", 1, f"{ours:.0f} ns / {theirs:.0f} ns")


MEASUREMENTS = {"build": build, "import": import_cost, "memory": memory, "call": call}


def main() -> int:
    if unknown := set(sys.argv[1:]) - MEASUREMENTS.keys():
        raise SystemExit(f"there is no measurement {min(unknown)}; choose from {', '.join(MEASUREMENTS)}")
    missed = False
    for name in sys.argv[1:] or MEASUREMENTS:
        for figure in MEASUREMENTS[name]():
            print(figure, flush=True)
            missed |= figure.value > figure.target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
