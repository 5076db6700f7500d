"""A wide sweep of other ordinary calls, to find any that is slow."""

from __future__ import annotations

from datetime import timedelta
from pathlib import Path
from typing import Any

from benchmarks.calls.rows import Group, Row, public_names

_POINTS = "a, b = Vec(1, 2), Vec(3, 4)"
_CAR = "car = Car()"
_SERIES = "series = Series()"
_WRONG_CALL = """
values = [1, 2, 3]
try: first([object()])
except TypeError: pass
else: raise AssertionError('the wrong call was taken')
"""
_LISTENER = """
class Logger(Listener):
    def moved(self, name, to, speed): return to.y
    def volume(self, level): return super().volume(level) + 1
logger = Logger()
"""

_SIGNATURES = (
    Row("default arguments", "padded(4)", 7),
    Row("keyword that skips a default", "padded(4, right=5)", 10),
    Row("ten arguments", "many(1, 2, 3, 4, 5, 0.5, 1.5, 2.5, 6, True)", 26.5),
    Row("four overloads in turn", "kind(1), kind(1.5), kind('text'), kind(a)", (1, 2, 3, 4), setup=_POINTS),
    Row("call after a wrong call", "first(values)", 1, setup=_WRONG_CALL),
)

_VALUES = (
    Row("enum in and out", "after(red)", True, "after(red) is Colour.green", setup="red = Colour.red"),
    Row("bool in and out", "opposite(False)", True),
    Row("char in and out", "next_letter('a')", "b"),
    Row("64-bit integer in and out", "flip_lowest(0xFFFF_FFFF_FFFF_FFFF)", 2**64 - 2),
    Row("int for a double", "halve(3)", 1.5),
    Row("NumPy scalar", "twice(number)", 8, setup="import numpy; number = numpy.int64(4)"),
    Row("string_view argument", "view_length('hello, world')", 12),
    Row("non-ASCII text in and out", "echo('grüße, 世界')", "grüße, 世界"),
    Row("bytes argument", "byte_count(b'hello, world')", 12),
    Row("optional argument, set and empty", "or_zero(4), or_zero(None)", (4, 0)),
    Row("optional result", "if_even(4).value()", 4, in_nanobind="if_even(4)"),
    Row("tuple result", "record(1)", (1, 2.5, "three")),
    Row("datetime result", "moment(1_700_000_000)", 1_700_000_000, "moment(1_700_000_000).timestamp()"),
    Row("duration result", "delay(1500)", timedelta(seconds=1.5)),
    Row("path result", "location()", Path("/usr/share/dict")),
)

_CONTAINERS = (
    Row("map result", "ranks()", {"one": 1, "two": 2, "three": 3}),
    Row("set result", "primes()", {2, 3, 5}),
    Row("10 strings in and out", "echo_words(words)", ["word"] * 10, setup="words = ['word'] * 10"),
    Row("10 objects in", "last_x(points)", 9, setup="points = [Vec(x, 0) for x in range(10)]"),
    Row("10 objects out", "repeat(a, 10)", [2] * 10, "[each.y for each in repeat(a, 10)]", setup=_POINTS),
    Row("nested lists in and out", "echo_rows(rows)", [[1.0, 2.0, 3.0]] * 3, setup="rows = [[1.0, 2.0, 3.0]] * 3"),
    Row(
        "list for a mutable vector",
        "mark_first(values)",
        [-1.0, 2.0, 3.0],
        "values",
        setup="values = [1.0, 2.0, 3.0]",
        in_nanobind="values[:] = mark_first(values)",
    ),
    Row("NumPy array for a span", "ends(values)", 999.0, setup="import numpy; values = numpy.arange(1000.0)"),
)

_OBJECTS = (
    Row("implicit conversion", "in_feet(2.0)", 6.5),
    Row("shared_ptr result", "shared_engine()", 90, "shared_engine().power"),
    Row("shared_ptr argument", "power_of(engine)", 90, setup="engine = shared_engine()"),
    Row("polymorphic result", "adopt()", 17, "adopt().tag()"),
    Row("method of a second base", "dog.tag()", 17, setup="dog = Dog()"),
    Row("setter that keeps its argument", "car.attach(engine)", 90, "car.power()", setup=f"{_CAR}; engine = Engine()"),
    Row("reference to itself", "car.with_seats(4)", 5, "car.with_seats(5).seats", setup=_CAR),
    Row("reference to a string", "car.label()", "roadster", setup=_CAR),
    Row("copy.copy", "copy(a)", (True, False), "copy(a) == a, copy(a) is a", setup=f"from copy import copy; {_POINTS}"),
)

_MEMBERS = (
    Row("static method", "Vec.dimensions()", 2),
    Row("static variable", "Vec.precision", 6),
    Row("global variable", "module.verbosity", 3, in_nanobind="module.get_verbosity()"),
    Row("string field write", "car.name = 'saloon'", "saloon", "car.name", setup=_CAR),
    Row("object field write", "car.position = b", 4, "car.position.y", setup=f"{_CAR}; {_POINTS}"),
    Row("lookup in a member map", "car.parts['wheel']", 4, setup=_CAR),
    Row(
        "append and pop on a member",
        "car.trips.append(7); trip = car.trips.pop()",
        (7, 3),
        "trip, len(car.trips)",
        setup=_CAR,
    ),
    Row("element of a C array member", "car.pressures[2]", 32, setup=_CAR),
)

_OPERATORS = (
    Row("operator +", "a + b", 6, "(a + b).y", setup=_POINTS),
    Row("operator ==", "a == b", (False, True), "a == b, a == Vec(1, 2)", setup=_POINTS),
    Row("operator +=, twice", "a += b; a += back", (1, 2), "a.x, a.y", setup=f"{_POINTS}; back = Vec(-3, -4)"),
    Row("operator []", "series[2]", 12, setup=_SERIES),
    Row("len", "len(series)", 5, setup=_SERIES),
    Row("hash", "hash(a)", 33, setup=_POINTS),
    Row("operator in", "12 in series", True, setup=_SERIES),
)

_CALLS_BACK = (
    Row("callback with an object", "with_point(x_of)", 3, setup="def x_of(point): return point.x"),
    Row("callback with strings", "with_text(shout)", "TEXT", setup="def shout(text): return text.upper()"),
    Row("override with three arguments", "notify(logger)", 4, setup=_LISTENER),
    Row("override that calls super()", "volume_of(logger, 2)", 3, setup=_LISTENER),
)


def _scope(module: Any) -> dict[str, Any]:
    return public_names(module) | {"module": module}


FURTHER = Group(
    "further",
    "further",
    (*_SIGNATURES, *_VALUES, *_CONTAINERS, *_OBJECTS, *_MEMBERS, *_OPERATORS, *_CALLS_BACK),
    scope=_scope,
)
