"""The report: every public declaration, bound or left out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from generator._plan.ir.omissions import Entry, Typed
from generator._render.tables import present

Row = Mapping[str, Any]
_PLURALS = {"class": "classes", "alias": "aliases"}


def _typed(typed: Typed) -> dict[str, Any]:
    return present(vars(typed))


def _row(entry: Entry) -> dict[str, Any]:
    return present(
        {
            "status": "left out" if entry.reason else "bound",
            "kind": entry.kind,
            "name": entry.name,
            "signature": entry.signature,
            "header": entry.place.header,
            "line": entry.place.line,
            "python": entry.python,
            "reason": entry.reason and entry.reason.name.lower(),
            "detail": entry.detail,
            "rule": entry.reason and entry.reason.value.format(entry.name),
            "annotations": entry.annotations,
            "parameters": [*map(_typed, entry.parameters)],
            "result": entry.result and _typed(entry.result),
            "marks": entry.marks,
            "differs": entry.differs,
        }
    )


def report_table(name: str, style: str, entries: Sequence[Entry]) -> dict[str, Any]:
    rows = [_row(each) for each in sorted(entries, key=lambda each: (each.place.header, each.place.line, each.name))]
    bound = Counter(row["kind"] for row in rows if row["status"] == "bound")
    left_out = Counter(row["reason"] for row in rows if row["status"] != "bound")
    summary = {"bound": dict(bound.most_common()), "left out": dict(left_out.most_common())}
    return {"package": name, "style": style, "summary": summary, "declarations": rows}


def summary_text(report: Row) -> str:
    bound, left_out = report["summary"]["bound"], report["summary"]["left out"]
    counts = (f"{count:,} {kind if count == 1 else _PLURALS.get(kind, kind + 's')}" for kind, count in bound.items())
    reasons = ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in left_out.items())
    return f"Bound: {', '.join(counts)}.\nLeft out: {reasons or 'nothing'}."


def report_text(report: Row) -> str:
    lines = []
    for status in ("bound", "left out"):
        rows = [row for row in report["declarations"] if row["status"] == status]
        lines += [f"{status.capitalize()} ({len(rows):,})", *(line for row in rows for line in _lines(row)), ""]
    return "\n".join([*lines, summary_text(report)])


def _lines(row: Row) -> list[str]:
    signature = f"  [{row['signature']}]" if "signature" in row else ""
    head = f"  {row.get('header', '')}:{row.get('line', 0)}: {row['kind']} {row['name']}{signature}"
    if "python" in row:
        return [f"{head} -> {row['python']}"]
    return [head, f"      {row['reason']}: {row['detail']}", f"      rule: {row['rule']}"]
