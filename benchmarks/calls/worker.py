"""The process of one tool and one group. It answers each row's name with a time, or with why the row fails."""

from __future__ import annotations

import json
import os
import sys
import timeit
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from benchmarks.calls import builds
from benchmarks.calls.groups import GROUPS
from benchmarks.calls.groups.basic import UNLOCKED
from benchmarks.calls.rows import BACKENDS, BY_HAND, Group, Row

UNROLLED = 10  # statements in each turn of the timing loop
_SAMPLE_SECONDS = 0.004


def _load(tool: str, subject: str) -> Any:
    sys.path.insert(0, str(builds.OUT))
    if tool in BACKENDS:
        os.environ["CXXMIRROR_BACKEND"] = tool
    if tool == "cppyy":
        cppyy = import_module("cppyy")
        cppyy.include(str(builds.SOURCES / "subject.hpp"))
        cppyy.load_library(str(builds.BY_HAND))
        for name in UNLOCKED:
            getattr(cppyy.gbl.subject, name).__release_gil__ = True
        return cppyy.gbl.subject
    return import_module("benchmarks.calls.by_hand" if tool == BY_HAND else builds.module_name(tool, subject))


def scope_of(tool: str, group: Group) -> dict[str, Any]:
    return group.scope(_load(tool, group.subject))


def checked_timer(tool: str, row: Row, shared: dict[str, Any]) -> timeit.Timer:
    """Warms the row up and checks its value. Each turn of the timer runs the statement `UNROLLED` times."""
    scope, statement = dict(shared), row.statement_for(tool)
    exec(row.setup, scope)
    # Or `a += b` would make `a` a local of the timing loop.
    declaration = f"global {', '.join(sorted(made))}" if (made := scope.keys() - shared.keys()) else "pass"
    timer = timeit.Timer("\n".join([statement] * UNROLLED), declaration, globals=scope)
    timer.timeit(20)
    exec(statement, scope)
    if (outcome := eval(row.outcome or statement, scope)) != row.expected:
        raise AssertionError(f"got {outcome!r}, not {row.expected!r}")
    return timer


def main(tool: str, group: Group) -> None:
    scope, rows = scope_of(tool, group), {row.name: row for row in group.rows}

    @cache
    def sampler(name: str) -> Callable[[], float]:
        timer = checked_timer(tool, rows[name], scope)
        turns = max(1, round(_SAMPLE_SECONDS * 20 / min(timer.repeat(3, 20))))
        return lambda: timer.timeit(turns) / (turns * UNROLLED) * 1e9

    print(json.dumps("ready"), flush=True)
    for line in sys.stdin:
        answer: float | str
        try:
            answer = sampler(line.strip())()
        except Exception as error:
            answer = f"{type(error).__name__}: {error}"
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], GROUPS[sys.argv[2]])
