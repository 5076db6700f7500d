"""The CPU time of a cold build of sources/matrices.hpp, beside nanobind's: python -m benchmarks.eigen_build

nanobind's own library counts, as the shim's support code does. The tools take turns, and the least time of each counts.
"""

import resource
import subprocess
import tempfile
from pathlib import Path

from benchmarks.calls import builds

SUBJECT = "matrices"
ROUNDS = 3


def cpu_seconds(command: builds.Command) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    subprocess.run([str(word) for word in command], cwd=builds.ROOT, check=True, capture_output=True)
    return spent() - before


def main() -> None:
    rounds = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            commands = [
                builds.cxxmirror_command(SUBJECT, Path(folder)),
                *builds.nanobind_commands(SUBJECT, Path(folder)),
            ]
            rounds.append([cpu_seconds(each) for each in commands])
    ours, library, module = map(min, zip(*rounds, strict=True))
    print(f"cxxmirror: {ours:.1f} s")
    print(f"nanobind: {library + module:.1f} s, of which its library takes {library:.1f}")
    print(f"Ratio: {ours / (library + module):.2f} (target 1.15), or {ours / module:.2f} without that library")


if __name__ == "__main__":
    main()
