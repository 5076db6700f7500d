"""Calls with no brackets, whose instances C++ deduces."""

import gc
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from pytest import raises

from on_demand.projects import HEADERS, bind
from support import run_python


@pytest.fixture(scope="module")
def m():
    return bind("deduction", "--source", HEADERS / "deduction.cpp")


def holds_with_nothing_compiled(m, condition, cache):
    env = {"CXXMIRROR_COMPILE": "0", "CXXMIRROR_CACHE": str(cache)}
    done = run_python(f"import {m.__name__} as m; assert {condition}", env=env)
    assert done.returncode == 0, done.stderr


def test_python_values(m):
    values = (1.5, 1, True, "a", 1j, m.Side.right, m.Note())
    assert [m.type_of(value) for value in values] == ["double", "int", "bool", "string", "complex", "Side", "Note"]
    assert (m.larger(2, 3), m.larger("pear", "fig"), m.larger(b=1.5, a=2.5)) == (3, "pear", 2.5)


def test_an_earlier_instance_does_not_take_the_call(m):
    assert (m.halve(7.0), m.halve(7), m.halve(7.0)) == (3.5, 3, 3.5)
    assert [m.type_of(n) for n in (2**40, 1, 2**40)] == ["long", "int", "long"]


def test_wide_integers(m):
    assert [m.type_of(n) for n in (2**31 - 1, 2**31, -(2**31), -(2**31) - 1)] == ["int", "long", "int", "long"]
    assert m.larger(1, 2**40) == m.larger(2**40, 1) == 2**40
    assert m.types_of(1, 2**40) == "int, long"  # these two need not agree
    assert m.total([1, 2**40]) == 2**40 + 1


def test_text_falls_back_on_a_pointer(m):
    assert m.text_length("four") == 4


def test_a_wrapper_is_an_lvalue(m):
    note = m.Note("draft")
    m.edit(note)
    assert m.is_lvalue(note) and note.edits == 1
    assert (m.relay(note).text, note.text) == ("draft", "draft")
    kept = m.longer(m.Note("a"), m.Note("b" * 40))
    gc.collect()
    assert kept.text == "b" * 40


def test_lists_and_arrays(m):
    assert (m.total([1, 2, 3]), m.total([0.5, 0.25]), m.total(["a", "b"])) == (6, 0.75, "ab")
    assert (m.type_of([m.Note()]), m.type_of([[1], [2, 3]])) == ("vector of Note", "vector of vector of int")
    assert (m.type_of(np.ones(2, np.float32)), m.type_of(np.float32(1))) == ("vector of float", "float")
    assert m.total(np.arange(5)) == 10


def test_sets_dicts_and_tuples(m):
    assert [m.type_of(x) for x in ({1, 2}, {"a": 0.5}, (1, "a"))] == ["set of int", "map of double", "tuple of two"]


def test_times_and_paths(m):
    assert m.milliseconds(timedelta(seconds=1.5)) == 1500
    assert m.next_day(datetime(2024, 2, 28, 6, tzinfo=UTC)) == datetime(2024, 2, 29, 6, tzinfo=UTC)
    assert m.type_of(Path("notes.txt")) == "path"


def test_methods_and_constructors(m):
    cell = m.Cell(1)
    assert cell.held == "int"
    cell.store("a")
    assert (cell.held, m.Cell(cell).held, m.Cell().held) == ("string", "string", "nothing")


def test_operators(m):
    sheet = m.Sheet()
    sheet["pi"], sheet["name"] = 3.14, "circle"
    assert (sheet["pi"].held, sheet["name"].held) == ("double", "string")
    log = m.Log()
    log << 1 << [0.5] << m.Note()
    assert log.text == "int;vector of double;Note;"
    both = m.Length[int](1) + m.Length[float](0.5)
    assert type(both) is m.Length[float] and both.value == 1.5


def test_conversions(m):
    assert (int(m.Reading(2.5)), float(m.Reading(2.5))) == (2, 2.5)
    assert m.Length[int](m.Length[float](2.5)).value == 2
    assert (m.held_by(2.5), m.held_by(m.Note())) == ("double", "Note")


def test_class_template_arguments(m):
    pair = m.Pair(1, "a")
    assert type(pair) is m.Pair[int, str] and (pair.first, pair.second) == (1, "a")
    series = m.Series([0.5, 1.5])
    assert type(series) is m.Series[float] and list(series.items) == [0.5, 1.5]


def test_plain_overloads(m, tmp_path):
    # C++ gives `route(1)` to the template. Here an int fits a double by promotion, so the plain overload keeps it.
    holds_with_nothing_compiled(
        m, "m.route(1.5) == m.route(1) == 'plain' and m.route(m.Label('a')) == 'label'", tmp_path
    )
    assert m.route("a") == "template"  # Label would need a constructor


def test_declared_instances_are_built(m, tmp_path):
    holds_with_nothing_compiled(m, "m.cube(3) == m.cube[int](3) == 27 and m.Tally['long']().bump() == 1", tmp_path)
    holds_with_nothing_compiled(m, "m.negated(1.5) == -1.5 and m.greet(True) == 'yes'", tmp_path)
    assert (m.greet(1), repr(m.negated(2))) == ("hello", "-2")


def test_what_cpp_cannot_deduce(m):
    for a, b in ((1, "a"), (object(), object())):
        with raises(TypeError):
            m.larger(a, b)
    with raises(TypeError, match="edits"):
        m.edit(m.Sheet())
    with raises(TypeError, match="cube"):
        m.cube(m.Note())  # declared, and defined nowhere
    assert m.larger(2, 3) == 3
