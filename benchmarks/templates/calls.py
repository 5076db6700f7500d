"""A call to an instance that exists, beside a plain function of the same signature."""

from __future__ import annotations

from benchmarks.templates.bench import Bench

_ROWS = {
    "deduced, integers": ("m.larger(2, 3)", "m.larger_int(2, 3)"),
    "deduced, two instances in turn": (
        "m.larger(2, 3); m.larger(2.5, 1.5)",
        "m.larger_int(2, 3); m.larger_double(2.5, 1.5)",
    ),
    "deduced, strings": ("m.larger('a', 'b')", "m.larger_text('a', 'b')"),
    "deduced, by keyword": ("m.larger(b=2, a=3)", "m.larger_int(b=2, a=3)"),
    "deduced, an object": ("m.level_of(dial)", "m.level_of_dial(dial)"),
    "deduced, a list of 100": ("m.total(numbers)", "m.total_double(numbers)"),
    "deduced method": ("dial.set(1.5)", "dial.set_double(1.5)"),
    "deduced constructor": ("m.Cell(1.5)", "m.PlainCell(1.5)"),
    "deduced conversion": ("m.read(1.5)", "m.read_plain(1.5)"),
    "deduced operator": ("box + box", "int_box + int_box"),
    "deduced assignment to an item": ("sheet[0] = 1.5", "plain_sheet[0] = 1.5"),
    "deduced class": ("m.Box(1)", "m.IntBox(1)"),
    "named once": ("named(2, 3)", "plain(2, 3)"),
    "named at each call": ("m.larger[int](2, 3)", "m.larger_int(2, 3)"),
    "method named at each call": ("dial.get[int]()", "dial.get_int()"),
    "container named at each call": ("dial.get[list[int]]()", "list[int]; dial.get_vector()"),
    "class named at each call": ("m.Box[int](1)", "m.IntBox(1)"),
    "method of a class instance": ("box.get()", "int_box.get()"),
}
_PROGRAM = """
import subject as m
from timeit import Timer
dial, box, int_box, sheet, plain_sheet = m.Dial(), m.Box(1), m.IntBox(1), m.Sheet(), m.PlainSheet()
numbers, named, plain = [0.5] * 100, m.larger[int], m.larger_int
result = []
for statements in {rows!r}:
    timers = [Timer(each, globals=globals()) for each in statements]
    rounds = [[each.timeit(20_000) / 20_000 for each in timers] for _ in range(30)]
    result.append([min(each) for each in zip(*rounds)])
"""


def report(bench: Bench) -> None:
    times = bench.run(_PROGRAM.format(rows=[*_ROWS.values()]))
    print("| Nanoseconds a call | Instance | Plain | Ratio (target 1.5) |\n|---|--:|--:|--:|")
    for (name, (statement, _)), (instance, plain) in zip(_ROWS.items(), times, strict=True):
        print(f"| {name}: `{statement}` | {instance * 1e9:.0f} | {plain * 1e9:.0f} | {instance / plain:.2f} |")
