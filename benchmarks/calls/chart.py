"""The timings as one picture, with a panel for each group."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.calls.measure import Measured
from benchmarks.calls.rows import BACKENDS, TOOLS

_MARKERS = "oDs^v<>P"


def draw(results: Sequence[Measured], path: Path) -> None:
    inches = [1 + 0.22 * len(result.group.rows) for result in results]
    figure = Figure(figsize=(10, sum(inches)), layout="constrained")
    panels = figure.subplots(len(results), squeeze=False, height_ratios=inches)
    for axes, result in zip(panels.flat, results, strict=True):
        _panel(axes, result)
    figure.savefig(path, dpi=90)


def _panel(axes: Axes, result: Measured) -> None:
    names = [row.name for row in result.group.rows]
    for tool, times in result.nanoseconds.items():
        ours, style = tool in BACKENDS, TOOLS.index(tool)
        axes.scatter(
            list(times.values()),
            [names.index(name) for name in times],
            marker=_MARKERS[style],
            color=f"C{style}",
            label=f"cxxmirror, {tool}" if ours else tool,
            s=55 if ours else 22,
            alpha=0.8,
        )
    axes.set_yticks(range(len(names)), names)
    axes.set(title=result.group.name, xscale="log", xlabel="nanoseconds a call (less is better)", ylim=(len(names), -1))
    axes.grid(alpha=0.25)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
