"""The findings as tables or as JSON."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from generator._mirror.comparison import Finding, Status
from generator._mirror.surface import Page

Results = Sequence[tuple[Page, list[Finding]]]
_MOST_ALIGNED = 60


def _counts(findings: Iterable[Finding]) -> dict[str, int]:
    statuses = [each.status for each in findings]
    return {status.value: statuses.count(status) for status in Status}


def _totals(results: Results) -> dict[str, int]:
    return _counts(each for _, findings in results for each in findings)


def json_text(package: str, results: Results, skipped: Sequence[Path] | None) -> str:
    classes = [
        {"name": page.name, "cpp": page.cpp_name, "summary": _counts(findings), "findings": [*map(asdict, findings)]}
        for page, findings in results
    ]
    folders = {} if skipped is None else {"skipped": [*map(str, skipped)]}
    return json.dumps({"package": package, "summary": _totals(results), "classes": classes, **folders}, indent=1)


def table_text(results: Results, skipped: Sequence[Path] | None) -> str:
    lines = [line for page, findings in results for line in _table(page, findings)]
    folders = "" if skipped is None else f", in {folder_totals(len(results), skipped)}"
    return "\n".join([*lines, f"Total: {_tally(_totals(results))}{folders}"])


def folder_totals(classes: int, skipped: Sequence[Path]) -> str:
    return f"{classes} class{'es' * (classes != 1)}; {len(skipped)} file{'s' * (len(skipped) != 1)} skipped"


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {status}" for status, count in counts.items())


def _table(page: Page, findings: list[Finding]) -> Iterator[str]:
    """The inherited names that exist share one row, since every page repeats them."""
    rows = [each for each in findings if (each.kind, each.status) != ("inherited", Status.MIRRORED)]
    if inherited := len(findings) - len(rows):
        rows.append(Finding(Status.MIRRORED, "inherited", f"{inherited} inherited names"))
    status_width = max(len(row.status) for row in rows)
    member_width = min(max(len(row.member) for row in rows), _MOST_ALIGNED)
    yield f"{page.name}: {_tally(_counts(findings))}"
    for row in sorted(rows, key=lambda row: list(Status).index(row.status)):
        yield f"  {row.status:{status_width}}  {row.member:{member_width}}  {row.detail}".rstrip()
    yield ""
