"""The commonest calls, which every tool makes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from benchmarks.calls.rows import BY_HAND, TOOLS, Group, Row

UNLOCKED = ("out_of_line",)
_NAMES = ("Point", "add", "apply", "count_sides", "echo", "pick", "refuse", "scale", "total", *UNLOCKED)
_NOT_BY_HAND = (BY_HAND,)

_ROWS = (
    Row("method, no arguments", "counter.size()", 3),
    Row("method, one argument", "counter.at(2)", 5),
    Row("method, three scalars", "counter.mix(1, 2.5, 3)", 6.5),
    Row("free function", "add(1, 2)", 3),
    Row("out of line, GIL released", "out_of_line(1)", 2),
    Row("field read", "counter.count", 7),
    Row("field write", "other.count = 9", 9, "other.count"),
    Row("construct and destroy", "Point(4.0, 2.0)", 4.0, "Point(4.0, 2.0).x"),
    Row("object argument", "counter.distance(point)", 4.0),
    Row("object result", "counter.copy()", 1.0, "counter.copy().x"),
    Row("borrowed result", "counter.corner()", 1.0, "counter.corner().x"),
    Row("string in and out", "echo('hello, world')", "hello, world", "str(echo('hello, world'))", _NOT_BY_HAND),
    Row("last of four overloads", "pick(1.5)", 4, without=_NOT_BY_HAND),
    Row("keyword call", "scale(value=2, factor=3)", 6, without=_NOT_BY_HAND),
    Row("list of 1,000 numbers", "total(numbers)", 999.0, without=_NOT_BY_HAND),
    Row("callback", "apply(double, 4)", 8, without=(BY_HAND, "SWIG", "SWIG -builtin")),
    Row("virtual override", "count_sides(square, 2)", 8, without=_NOT_BY_HAND),
    Row(
        "exception",
        "try: refuse(1)\nexcept Exception: pass",
        True,
        "'refused' in message_of(refuse, 1)",
        _NOT_BY_HAND,
    ),
)


def _message_of(function: Callable[..., object], *arguments: object) -> str:
    try:
        function(*arguments)
    except Exception as error:
        return str(error)
    return ""


def _scope(module: Any) -> dict[str, Any]:
    def double(value: int) -> int:
        return 2 * value

    class Square(getattr(module, "Shape", object)):  # type: ignore[misc]
        def sides(self, scale: int) -> int:
            return 4 * scale

    return {name: getattr(module, name, None) for name in _NAMES} | {
        "counter": module.Counter(),
        "other": module.Counter(),
        "point": module.Point(5.0, 6.0),
        "numbers": [float(number) for number in range(1000)],
        "double": double,
        "square": Square(),
        "message_of": _message_of,
    }


BASIC = Group("basic", "subject", _ROWS, target=1.0, tools=TOOLS, scope=_scope)
