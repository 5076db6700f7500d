"""What the libtorch package costs: python -m benchmarks.libtorch [build] [import] [memory] [call] [epoch] [instance]

`build` makes generated/libtorch afresh, and again after edits of one rule.
The exit status is 1 if a figure misses its target.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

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


EDITS = {
    "a new name": 'match = "at::Tensor::abs"\nname = "magnitude"',
    "a new annotation": 'match = "at::Tensor::flip"\nannotations = [\'@Precondition("self.defined()")\']',
    "a skip": 'match = "at::cosh"\nskip = true',
}


def build() -> Iterator[Figure]:
    shutil.rmtree(ROOT / "generated" / ".cxxmirror" / "libtorch", ignore_errors=True)
    command = (sys.executable, "-m", "generator", "build", "libtorch")
    cold, peak = watched(*command)
    yield Figure("cold build", cold / 60, " min", 10)
    yield Figure("its peak memory", peak / 1000, " GB", 6)
    yield Figure("build with nothing changed", seconds(*command), " s", 5)
    preset = (ROOT / "presets" / "libtorch.toml").read_text().replace('"pytorch/', f'"{ROOT}/presets/pytorch/')
    with tempfile.TemporaryDirectory() as folder:
        for label, rule in EDITS.items():
            (edited := Path(folder, "libtorch.toml")).write_text(f"{preset}\n[[rule]]\n{rule}\n")
            took = seconds(*command[:-1], edited)
            yield Figure(f"build after {label} / cold", took / cold, "x", 0.1, f"{took:.0f} s")
    seconds(*command)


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


EPOCH = """
import pathlib, tempfile, time, torch
from torch import nn
from examples import libtorch_mnist as ours
scratch = tempfile.TemporaryDirectory()
ours.make_up_files(folder := pathlib.Path(scratch.name))
digits = ours.datasets.MNIST(str(folder))

class Digits(torch.utils.data.Dataset):
    images, targets = digits.images().to_torch(), digits.targets().to_torch()
    def __len__(self): return len(self.targets)
    def __getitem__(self, index): return self.images[index].sub(0.1307).div(0.3081), self.targets[index]

def train(net, optimizer, batches):
    for images, targets in batches:
        optimizer.zero_grad()
        nn.functional.nll_loss(net(images).log_softmax(1), targets).backward()
        optimizer.step()

net, twin = ours.Net(), nn.Sequential(
    nn.Flatten(), nn.Linear(784, 64), nn.ReLU(), nn.Dropout(0.5), nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 10))
runs = (
    (ours.train, net, ours.optim.SGD(net.parameters(), 0.01), ours.loader(folder, ours.datasets.MNIST.Mode.kTrain)),
    (train, twin, torch.optim.SGD(twin.parameters(), 0.01), torch.utils.data.DataLoader(Digits(), 64, shuffle=True)),
)
def seconds(epoch, *arguments):
    start = time.perf_counter()
    epoch(*arguments)
    return time.perf_counter() - start
print(*map(min, zip(*[[seconds(*run) for run in runs] for _ in range(3)])))
"""


def epoch() -> Iterator[Figure]:
    ours, theirs = numbers(EPOCH)
    yield Figure("an epoch of MNIST / Python's torch", ours / theirs, "x", 1.1, f"{ours:.2f} s / {theirs:.2f} s")


INSTANCE = """
import time
from generated import libtorch as lt
for kind, dtype in (("int", lt.kInt), (float, lt.kDouble), ("float", lt.kFloat)):
    tensor, start = lt.ones([2, 2], dtype), time.perf_counter()
    cells = tensor.accessor[kind, 2]()
    named = time.perf_counter()
    assert cells[1][1] == 1
    print(named - start, time.perf_counter() - start)
"""
ALONE = '#include "alone.hpp"\ndouble corner(const at::Tensor& tensor) { return tensor.accessor<double, 2>()[1][1]; }\n'


def instance() -> Iterator[Figure]:
    """The first instance starts the worker and precompiles the headers, so the two after it count."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, include = Path(scratch), torch_folder() / "include"
        compiler = [
            "g++",
            "-std=c++20",
            "-O1",
            "-fPIC",
            "-DNDEBUG",
            f"-I{include}",
            f"-I{include}/torch/csrc/api/include",
        ]
        (folder / "alone.hpp").write_text("#include <torch/torch.h>\n#include <torch/script.h>\n")
        (folder / "alone.cpp").write_text(ALONE)
        seconds(*compiler, "-x", "c++-header", folder / "alone.hpp")
        alone = min(seconds(*compiler, "-shared", folder / "alone.cpp", "-o", folder / "alone.so") for _ in range(2))
        _, coldest, *times = numbers(INSTANCE, CXXMIRROR_CACHE=str(folder / "cache"))
    ours = min(times[::2])
    yield Figure("first accessor[float, 2]() / g++ alone", ours / alone, "x", 3, f"{ours:.1f} s / {alone:.1f} s")
    print(f"with cells[1][1], which needs the instance of one dimension too: {min(times[1::2]) / alone:.2f}x")
    print(f"the very first, with the worker's start and the precompiled header: {coldest:.0f} s")


MEASUREMENTS = {
    "build": build,
    "import": import_cost,
    "memory": memory,
    "call": call,
    "epoch": epoch,
    "instance": instance,
}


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
