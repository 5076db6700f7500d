"""The calls that are timed, and the tools that make them."""

from __future__ import annotations

from typing import NamedTuple

NATIVE, CTYPES, BY_HAND = "native", "ctypes", "ctypes by hand"
PEERS = ("nanobind", "pybind11", "SWIG", "SWIG -builtin", "cppyy")
TOOLS = (NATIVE, *PEERS, CTYPES, BY_HAND)


class Row(NamedTuple):
    """After `statement`, the expression `outcome` must give `expected`. With no outcome, the statement itself must."""

    name: str
    statement: str
    expected: object
    outcome: str = ""
    without: tuple[str, ...] = ()


_NOT_BY_HAND = (BY_HAND,)

ROWS = (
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
