"""Timing the rows. The tools take turns on each row, round after round, and the least time counts."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field

from benchmarks.calls import builds
from benchmarks.calls.rows import Group, Row

# By tool and row.
Timings = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Measured:
    """`failures` says, by tool and row, why a row has no time."""

    group: Group
    nanoseconds: Timings
    failures: dict[tuple[str, str], str] = field(default_factory=dict)


class _Worker:
    def __init__(self, tool: str, group: Group) -> None:
        self._command = [sys.executable, "-m", "benchmarks.calls.worker", tool, group.name]
        self._start()

    def _start(self) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(self._command, cwd=builds.ROOT, stdin=pipe, stdout=pipe, text=True)
        assert self._process.stdout is not None
        if not self._process.stdout.readline():
            raise SystemExit(f"The worker for {self._command[-2]} failed.")

    def sample(self, row: Row) -> float | str:
        """Nanoseconds, or why there are none. After a crash, a new process serves the other rows."""
        assert self._process.stdin is not None and self._process.stdout is not None
        print(row.name, file=self._process.stdin, flush=True)
        if line := self._process.stdout.readline():
            answer: float | str = json.loads(line)
            return answer
        self.close()
        status = self._process.returncode
        self._start()
        return f"the process ended with status {status}"

    def close(self) -> None:
        self._process.communicate()


def measure(groups: Sequence[Group], tools: Sequence[str], rounds: int) -> list[Measured]:
    """A round goes through all the groups, so that a spell of noise cannot cover all the samples of a row."""
    results = [Measured(group, {tool: {} for tool in tools if tool in group.tools}) for group in groups]
    with ExitStack() as stack:
        crews = [
            {tool: stack.enter_context(closing(_Worker(tool, each.group))) for tool in each.nanoseconds}
            for each in results
        ]
        for _ in range(rounds):
            for result, workers in zip(results, crews, strict=True):
                _round(result, workers)
    return results


def _round(result: Measured, workers: dict[str, _Worker]) -> None:
    for row in result.group.rows:
        for tool, worker in workers.items():
            if tool in row.without or (tool, row.name) in result.failures:
                continue
            answer, times = worker.sample(row), result.nanoseconds[tool]
            if isinstance(answer, str):
                result.failures[tool, row.name] = answer
                times.pop(row.name, None)
            else:
                times[row.name] = min(answer, times.get(row.name, answer))
