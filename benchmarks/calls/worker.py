"""One tool's process. It checks every row, then times the row whose name comes in on each line."""

from __future__ import annotations

import sys
import timeit
from collections.abc import Callable
from importlib import import_module
from typing import Any

from benchmarks.calls import builds
from benchmarks.calls.rows import BY_HAND, CTYPES, NATIVE, ROWS, Row

_SAMPLE_SECONDS = 0.004
_UNROLLED = 10  # calls in each turn of the timing loop
_UNLOCKED = ("out_of_line", "apply", "count_sides")
_NAMES = ("Point", "add", "echo", "pick", "refuse", "scale", "total", *_UNLOCKED)


def _load(tool: str) -> Any:
    sys.path.insert(0, str(builds.OUT))
    if tool == "cppyy":
        cppyy = import_module("cppyy")
        cppyy.include(str(builds.SOURCES / "subject.hpp"))
        cppyy.load_library(str(builds.BY_HAND))
        for name in _UNLOCKED:
            getattr(cppyy.gbl.subject, name).__release_gil__ = True
        return cppyy.gbl.subject
    if tool == BY_HAND:
        return import_module("benchmarks.calls.by_hand")
    return import_module("with_cxxmirror" if tool in (NATIVE, CTYPES) else f"with_{tool.lower().replace(' -', '_')}")


def _message_of(function: Callable[..., object], *arguments: object) -> str:
    try:
        function(*arguments)
    except Exception as error:
        return str(error)
    return ""


def _scope(module: Any) -> dict[str, Any]:
    def double(value: int) -> int:
        return 2 * value

    class Square(getattr(module, "Shape", object)):  # type: ignore[misc]
        def sides(self, scale: int) -> int:
            return 4 * scale

    return {name: getattr(module, name, None) for name in _NAMES} | {
        "counter": module.Counter(),
        "other": module.Counter(),
        "point": module.Point(5.0, 6.0),
        "numbers": [float(number) for number in range(1000)],
        "double": double,
        "square": Square(),
        "message_of": _message_of,
    }


def _sampler(row: Row, scope: dict[str, Any]) -> Callable[[], float]:
    """Checks the row, and returns what measures it, in nanoseconds a call."""
    timer = timeit.Timer("\n".join([row.statement] * _UNROLLED), globals=scope)
    timer.timeit(20)
    if (outcome := eval(row.outcome or row.statement, scope)) != row.expected:
        raise SystemExit(f"{row.name}: got {outcome!r}, not {row.expected!r}")
    turns = max(1, round(_SAMPLE_SECONDS * 20 / min(timer.repeat(3, 20))))
    return lambda: timer.timeit(turns) / (turns * _UNROLLED) * 1e9


def main(tool: str) -> None:
    scope = _scope(_load(tool))
    samplers = {row.name: _sampler(row, scope) for row in ROWS if tool not in row.without}
    print("ready", flush=True)
    for line in sys.stdin:
        print(samplers[line.strip()](), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
