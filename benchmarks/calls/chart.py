"""The timings as one picture."""

from __future__ import annotations

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.calls.report import Timings
from benchmarks.calls.rows import CTYPES, NATIVE, ROWS


def draw(timings: Timings, path: Path) -> None:
    figure = Figure(figsize=(9, 6), layout="constrained")
    axes = figure.subplots()
    for (tool, times), marker in zip(timings.items(), "oDs^v<>Px", strict=False):
        places = [(times[row.name], place) for place, row in enumerate(ROWS) if row.name in times]
        ours = tool in (NATIVE, CTYPES)
        label = f"cxxmirror, {tool}" if ours else tool
        axes.scatter(*zip(*places, strict=True), marker=marker, label=label, s=55 if ours else 22, alpha=0.8)
    axes.set_yticks(range(len(ROWS)), [row.name for row in ROWS])
    axes.invert_yaxis()
    axes.set(xscale="log", xlabel="nanoseconds a call (less is better)")
    axes.grid(alpha=0.25)
    axes.legend(loc="upper right", fontsize="small")
    figure.savefig(path, dpi=90)
