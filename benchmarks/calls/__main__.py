"""Time one call of each kind with every tool, and print the times and the ratios.

Each tool has a process of its own for each group. They take turns on each row, round after round, and the least time
counts. Import is the median of new processes. The exit status is 1 if a row fails. To profile a row, see
`python -m benchmarks.calls.loop --help`.
"""

from __future__ import annotations

import argparse
import json
import platform
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import PackageNotFoundError

from benchmarks.calls import builds, first_call, report
from benchmarks.calls.groups import GROUPS, select
from benchmarks.calls.measure import Measured, measure
from benchmarks.calls.rows import TOOLS

_LEAST_PROCESSES = 21


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.IGNORECASE)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text!r} is not a regular expression: {error}") from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.calls", description=__doc__)
    groups = (*GROUPS, first_call.NAME)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS, help="all of them by default")
    parser.add_argument("--group", nargs="+", choices=groups, default=groups, help="all of them by default")
    parser.add_argument(
        "--rows",
        type=_pattern,
        default="",
        metavar="PATTERN",
        help="only the rows in whose names this regular expression is found; no file is written",
    )
    parser.add_argument("--rounds", type=int, default=50)
    return parser


def _save(results: Sequence[Measured], imports: Mapping[str, float], versions: Mapping[str, str], rounds: int) -> None:
    saved = {
        "python": platform.python_version(),
        "machine": platform.machine(),
        "versions": versions,
        "rounds": rounds,
        "groups": {
            each.group.name: {
                "nanoseconds": each.nanoseconds,
                "ratios": report.ratios(each.nanoseconds),
                "geometric means": report.means(each.nanoseconds),
                "failures": [[*where, reason] for where, reason in each.failures.items()],
            }
            for each in results
        },
        "import milliseconds": imports,
        "summary": [figure._asdict() for figure in report.figures(results, imports)],
    }
    (builds.OUT / "results.json").write_text(json.dumps(saved, indent=1) + "\n", encoding="utf-8")
    if results:
        from benchmarks.calls import chart  # matplotlib takes longer to import than a few rows take to time

        chart.draw(results, builds.OUT / "calls.png")


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    tools = list(dict.fromkeys(options.tools))
    groups = [group for group in select(options.group, options.rows) if set(tools) & set(group.tools)]
    wants_import = first_call.NAME in options.group and options.rows.search(first_call.NAME)
    importers = [tool for tool in tools if wants_import and tool in first_call.TOOLS]
    if not groups and not importers:
        parser.error("no row fits these --tools, --group and --rows")
    try:
        versions = {tool: builds.version_of(tool) for tool in tools}
    except PackageNotFoundError as error:
        raise SystemExit(
            f"{error.name} is not installed. Get the other tools with: pip install -e '.[bench]'"
        ) from None
    for group in groups:
        builds.build([tool for tool in tools if tool in group.tools], group.subject)
    builds.build(importers, first_call.SUBJECT)
    results = measure(groups, tools, options.rounds)
    imports = first_call.measure(importers, max(options.rounds, _LEAST_PROCESSES))
    print(report.markdown(results, imports))
    if not options.rows.pattern:
        _save(results, imports, versions, options.rounds)
    return int(any(result.failures for result in results))


if __name__ == "__main__":
    raise SystemExit(main())
