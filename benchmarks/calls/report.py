"""The timings as ratios and as Markdown tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks.calls.groups import GROUPS
from benchmarks.calls.measure import Measured, Timings
from benchmarks.calls.rows import BY_HAND, CTYPES, NANOBIND, NATIVE, PEERS

_HEADLINE = f"{NATIVE} / {NANOBIND}"
_IMPORT_TARGET = 6.0


class Figure(NamedTuple):
    """A ratio of native to nanobind, and the most that it should be."""

    measure: str
    ratio: float
    target: float | None


def ratios(timings: Timings) -> Timings:
    """Each back end's time over that of the tools it competes with, on the rows that both have."""
    pairs = [*((NATIVE, peer) for peer in PEERS), (CTYPES, BY_HAND)]
    compared = {
        f"{ours} / {theirs}": {row: timings[ours][row] / time for row, time in times.items() if row in timings[ours]}
        for ours, theirs in pairs
        if ours in timings and (times := timings.get(theirs))
    }
    return {pair: rows for pair, rows in compared.items() if rows}


def means(timings: Timings) -> dict[str, float]:
    return {pair: geometric_mean(rows.values()) for pair, rows in ratios(timings).items()}


def figures(results: Sequence[Measured], imports: Mapping[str, float]) -> Iterator[Figure]:
    """A mean has its target only when it covers the whole group."""
    for result in results:
        if rows := ratios(result.nanoseconds).get(_HEADLINE):
            name, size = result.group.name, len(GROUPS[result.group.name].rows)
            count, target = (f"{size}", result.group.target) if len(rows) == size else (f"{len(rows)} of {size}", None)
            yield Figure(f"{name}, geometric mean of {count} rows", geometric_mean(rows.values()), target)
            worst = max(rows, key=rows.__getitem__)
            yield Figure(f"{name}, worst row: {worst}", rows[worst], result.group.row_target)
    if NATIVE in imports and NANOBIND in imports:
        yield Figure("import and a first call", imports[NATIVE] / imports[NANOBIND], _IMPORT_TARGET)


def markdown(results: Sequence[Measured], imports: Mapping[str, float]) -> str:
    blocks = [block for result in results for block in _group(result)]
    if imports:
        times = ["import and a first call", *(f"{time:.2f}" for time in imports.values())]
        blocks += ["## import", _table(["Milliseconds", *imports], [times])]
    if summary := [_summary_line(figure) for figure in figures(results, imports)]:
        blocks += ["## Summary", _table(["Measure", _HEADLINE, "Target", "Met"], summary)]
    failures = (item for result in results for item in result.failures.items())
    if failed := [f"- {row}, with {tool}: {reason}" for (tool, row), reason in failures]:
        blocks += ["## Failed", "\n".join(failed)]
    return "\n\n".join(blocks)


def _summary_line(figure: Figure) -> list[str]:
    verdict = ["", ""]
    if figure.target is not None:
        verdict = [f"{figure.target:.1f}", "yes" if figure.ratio <= figure.target else "**no**"]
    return [figure.measure, f"{figure.ratio:.2f}", *verdict]


def _group(result: Measured) -> Iterator[str]:
    """With one pair of tools to compare, the ratios stand beside the times."""
    timings, compared = result.nanoseconds, ratios(result.nanoseconds)
    names = [row.name for row in result.group.rows]
    times = [
        ["failed" if (tool, name) in result.failures else _cell(timings[tool], name, ",.0f") for tool in timings]
        for name in names
    ]
    shares = [[_cell(column, name, ".2f") for column in compared.values()] for name in names]
    mean = [f"**{value:.2f}**" for value in means(timings).values()]
    yield f"## {result.group.name}"
    if len(compared) == 1:
        lines = [[name, *time, *share] for name, time, share in zip(names, times, shares, strict=True)]
        last = ["**geometric mean**", *[""] * len(timings), *mean]
        yield _table(["Nanoseconds a call", *timings, *compared], [*lines, last])
        return
    yield _table(["Nanoseconds a call", *timings], ([name, *time] for name, time in zip(names, times, strict=True)))
    if compared:
        lines = [[name, *share] for name, share in zip(names, shares, strict=True)]
        yield _table(["Ratio", *compared], [*lines, ["**geometric mean**", *mean]])


def _cell(column: Mapping[str, float], row: str, form: str) -> str:
    return format(column[row], form) if row in column else "n/a"


def _table(heads: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["---:"] * (len(heads) - 1)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (heads, rule, *lines))
