"""What it costs to see frees: python -m benchmarks.watching

The exit status is 1 if a figure misses its target. The import is measured only if generated/libtorch is built.
"""

import sys
from collections.abc import Iterator

from benchmarks.libtorch import IMPORT
from benchmarks.pytorch import ROOT, Figure, numbers, run, torch_folder

OFF = {"CXXMIRROR_WATCH_FREES": "0"}

# Half of the objects are dropped again, so that the library's blocks come to lie between those that are watched.
PARSE = """
import timeit
from generated import yaml_cpp

text = "".join(f"- {{name: item {i}, tags: [a, b, c], size: {i}}}\\n" for i in range(2000))
watched = [yaml_cpp.Load("1") for _ in range(20_000)][::2]
assert yaml_cpp.Load(text).size() == 2000
print(min(timeit.repeat(lambda: yaml_cpp.Load(text), number=1, repeat=10)) * 1000)
"""


def least(code: str, runs: int) -> tuple[float, float]:
    """The first figure that the code prints, with watching on and with it off. The two take turns."""
    on, off = map(min, zip(*[(numbers(code)[0], numbers(code, **OFF)[0]) for _ in range(runs)], strict=True))
    return on, off


def figures() -> Iterator[Figure]:
    run(sys.executable, "-m", "generator", "build", "yaml_cpp")
    on, off = least(PARSE, 25)  # One process may take a third longer than the next, with or without watching.
    yield Figure("yaml-cpp's parser with 10,000 wrappers watched / off", on / off, "x", 1.1, f"{on:.1f} / {off:.1f} ms")
    if (ROOT / "generated" / "libtorch").exists():
        on, off = least(IMPORT.format(folder=str(torch_folder() / "lib")), 10)
        yield Figure("libtorch's import, watching / off", on / off, "x", 1.2, f"{on * 1000:.1f} / {off * 1000:.1f} ms")


def main() -> int:
    missed = False
    for figure in figures():
        print(figure, flush=True)
        missed |= figure.value > figure.target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
