"""The report: every public declaration, bound or left out, and what was guessed of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from generator._plan.ir.omissions import Entry, Guess, Typed
from generator._render.tables import present

Row = Mapping[str, Any]
_PLURALS = {"class": "classes", "alias": "aliases"}


def _typed(typed: Typed) -> dict[str, Any]:
    return present(vars(typed))


def _guess(guess: Guess, entry: Entry) -> dict[str, str]:
    is_listed = guess.position is not None and guess.position < len(entry.parameters)
    about = entry.parameters[guess.position or 0].name if is_listed else "result" if guess.position is None else "value"
    return {"about": about, "decision": guess.decision, "overruled by": guess.overruled_by}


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
            "detail": f"{entry.detail}; it is available on demand" if entry.on_demand else entry.detail,
            "on demand": entry.on_demand,
            "rule": entry.reason and entry.reason.value.format(entry.name),
            "annotations": entry.annotations,
            "parameters": [*map(_typed, entry.parameters)],
            "result": entry.result and _typed(entry.result),
            "marks": entry.marks,
            "differs": entry.differs,
            "guesses": [_guess(each, entry) for each in entry.guesses],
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
    templates = sum("on demand" in row for row in report["declarations"])
    on_demand = f"\nAvailable on demand: {templates:,} of those templates." if templates else ""
    return f"Bound: {', '.join(counts) or 'nothing'}.\nLeft out: {reasons or 'nothing'}.{on_demand}"


def report_text(report: Row) -> str:
    lines = []
    for status in ("bound", "left out"):
        rows = [row for row in report["declarations"] if row["status"] == status]
        lines += [f"{status.capitalize()} ({len(rows):,})", *(line for row in rows for line in _lines(row)), ""]
    if guessed := [row for row in report["declarations"] if "guesses" in row]:
        lines += [f"Guessed ({len(guessed):,})", *(line for row in guessed for line in _guess_lines(row)), ""]
    return "\n".join([*lines, summary_text(report)])


def _head(row: Row) -> str:
    signature = f"  [{row['signature']}]" if "signature" in row else ""
    return f"  {row.get('header', '')}:{row.get('line', 0)}: {row['kind']} {row['name']}{signature}"


def _guess_lines(row: Row) -> list[str]:
    guesses = row["guesses"]
    return [_head(row), *(f"      {g['about']}: {g['decision']}; overruled by {g['overruled by']}" for g in guesses)]


def _lines(row: Row) -> list[str]:
    head = _head(row)
    if "python" in row:
        return [f"{head} -> {row['python']}"]
    return [head, f"      {row['reason']}: {row['detail']}", f"      rule: {row['rule']}"]
