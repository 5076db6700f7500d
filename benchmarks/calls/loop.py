"""Run one row's statement in a loop, in this process, for a profiler. It uses the builds of the last benchmark run.

perf record -g python -m benchmarks.calls.loop "field of a field" --times 20000000
valgrind --tool=callgrind python -m benchmarks.calls.loop "field of a field" --times 100000
"""

from __future__ import annotations

import argparse

from benchmarks.calls.groups import GROUPS
from benchmarks.calls.rows import NATIVE, TOOLS
from benchmarks.calls.worker import UNROLLED, checked_timer, scope_of


def main() -> None:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser("python -m benchmarks.calls.loop", description=__doc__, formatter_class=layout)
    parser.add_argument("row", help="a row's name, or a part that only one name has")
    parser.add_argument("--tool", choices=TOOLS, default=NATIVE)
    parser.add_argument("--times", type=int, default=1_000_000, help="how often to run the statement")
    options = parser.parse_args()
    if options.times < UNROLLED:
        parser.error(f"--times must be at least {UNROLLED}")
    found = [(group, row) for group in GROUPS.values() for row in group.rows if options.row in row.name]
    found = [(group, row) for group, row in found if row.name == options.row] or found
    if len(found) != 1:
        parser.error(f"{options.row!r} must name one row; it fits {[row.name for _, row in found] or 'none'}")
    [(group, row)] = found
    if options.tool not in group.tools or options.tool in row.without:
        parser.error(f"{options.tool} does not have the row {row.name!r}")
    try:
        scope = scope_of(options.tool, group)
    except ModuleNotFoundError as error:
        raise SystemExit(f"{error}. Build it with: python -m benchmarks.calls --group {group.name}") from None
    turns = options.times // UNROLLED
    seconds = checked_timer(options.tool, row, scope).timeit(turns)
    print(f"{row.name}, {options.tool}: {seconds / (turns * UNROLLED) * 1e9:,.0f} ns")


if __name__ == "__main__":
    main()
