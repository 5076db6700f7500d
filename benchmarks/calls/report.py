"""The timings as ratios and as a Markdown table."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from statistics import geometric_mean

from benchmarks.calls.rows import BY_HAND, CTYPES, NATIVE, PEERS, ROWS

# Nanoseconds a call, by tool and row.
Timings = Mapping[str, Mapping[str, float]]


def ratios(timings: Timings) -> dict[str, dict[str, float]]:
    """Each back end's time over that of the tools it competes with, on the rows that both have."""
    pairs = [*((NATIVE, peer) for peer in PEERS), (CTYPES, BY_HAND)]
    return {
        f"{ours} / {theirs}": {row: timings[ours][row] / time for row, time in timings[theirs].items()}
        for ours, theirs in pairs
        if ours in timings and theirs in timings
    }


def means(timings: Timings) -> dict[str, float]:
    return {pair: geometric_mean(rows.values()) for pair, rows in ratios(timings).items()}


def markdown(timings: Timings) -> str:
    times = _table("Nanoseconds a call", timings, "{:,.0f}")
    if not (compared := ratios(timings)):
        return "\n".join(times)
    mean = _line(["**geometric mean**", *(f"**{value:.2f}**" for value in means(timings).values())])
    return "\n".join([*times, "", *_table("Ratio", compared, "{:.2f}"), mean])


def _table(title: str, columns: Timings, form: str) -> list[str]:
    lines = [_line([title, *columns]), _line(["---", *["---:"] * len(columns)])]
    for row in ROWS:
        cells = (form.format(column[row.name]) if row.name in column else "n/a" for column in columns.values())
        lines.append(_line([row.name, *cells]))
    return lines


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
