"""Time one call of each kind with every tool, and print the times and the ratios.

Each tool has a process of its own. They take turns on each row, round after round, and the least time counts.
"""

from __future__ import annotations

import argparse
import json
import os
import platform
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from importlib.metadata import PackageNotFoundError

from benchmarks.calls import builds, chart, report
from benchmarks.calls.rows import CTYPES, NATIVE, ROWS, TOOLS


def _start(tool: str) -> subprocess.Popen[str]:
    backend = {"CXXMIRROR_BACKEND": tool} if tool in (NATIVE, CTYPES) else {}
    command = [sys.executable, "-m", "benchmarks.calls.worker", tool]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=builds.ROOT, env=os.environ | backend, stdin=pipe, stdout=pipe, text=True)


def _answer(tool: str, worker: subprocess.Popen[str], question: str = "") -> str:
    assert worker.stdin is not None and worker.stdout is not None
    if question:
        print(question, file=worker.stdin, flush=True)
    if not (answer := worker.stdout.readline()):
        raise SystemExit(f"The worker for {tool} failed.")
    return str(answer)


def measure(tools: Sequence[str], rounds: int) -> report.Timings:
    timings: dict[str, dict[str, float]] = {tool: {} for tool in tools}
    with ExitStack() as stack:
        workers = {}
        for tool in tools:
            workers[tool] = stack.enter_context(_start(tool))
            _answer(tool, workers[tool])
        for row in ROWS * rounds:
            for tool in (each for each in tools if each not in row.without):
                time = float(_answer(tool, workers[tool], row.name))
                timings[tool][row.name] = min(time, timings[tool].get(row.name, time))
    return timings


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.calls", description=__doc__)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS, help="all of them by default")
    parser.add_argument("--rounds", type=int, default=50)
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    try:
        versions = {tool: builds.version_of(tool) for tool in options.tools}
    except PackageNotFoundError as error:
        raise SystemExit(
            f"{error.name} is not installed. Get the other tools with: pip install -e '.[bench]'"
        ) from None
    for tool in options.tools:
        builds.build(tool)
    timings = measure(options.tools, options.rounds)
    print(report.markdown(timings))
    chart.draw(timings, builds.OUT / "calls.png")
    results = {
        "python": platform.python_version(),
        "machine": platform.machine(),
        "versions": versions,
        "rounds": options.rounds,
        "nanoseconds": timings,
        "ratios": report.ratios(timings),
        "geometric means": report.means(timings),
    }
    (builds.OUT / "results.json").write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
