"""Operators, indexing, overloads and exceptions."""

import copy
import operator

import pytest

import cxxmirror
from behaviour.helpers import bind, raises


@pytest.fixture(scope="module")
def m():
    return bind("classes")


def test_arithmetic(m):
    two = m.Num(2)
    assert ((two + two).v, two.add(1), two.multiply(3).v, (5 - two).v, (~two).v, float(two)) == (4, -1, 6, 3, -3, 2)
    two -= 1
    assert (two.increment().v, str(two), copy.copy(two).v, m.Smart().access().x) == (2, "Num 2", 2, 8)


def test_comparison(m):
    assert m.Num(1) < m.Num(2) <= m.Num(2) == m.Num(2) != m.Num(3)
    plain = m.Plain()
    assert plain == plain.chain() != m.Plain()
    assert hash(plain) == hash(plain.chain())


def test_indexing(m):
    row = m.Row()
    row[-1] = 9
    assert (list(row), len(row), type(row[0]), m.Endless()[-5]) == ([1, 2, 9], 3, int, -5)
    raises(IndexError, operator.getitem, row, 3)
    raises(TypeError, iter, m.Endless())


def test_iteration_to_a_sentinel(m):
    assert list(m.Range()) == [0, 1, 2]


def test_a_wrapper_is_an_lvalue(m):
    text = m.Text()
    assert (m.category(text), m.copy_in(text), text.s, m.sink(text), text.s) == (1, "full", "full", "full", "")


def test_one_implicit_conversion(m):
    assert (m.distance(2), m.last_resort(1), m.trip(m.Meters(3))) == (2, 2, 3)
    raises(TypeError, m.trip, 1.0)
    raises(TypeError, m.number, 1)


def test_best_match(m):
    assert (m.nearest(m.Mixed()), m.carry("a\0b"), m.Both.call(1), m.Both().call(), m.Both().call(1)) == (2, 3, 1, 2, 1)


def test_ties_list_the_signatures(m):
    assert "double" in str(raises(TypeError, m.tie, cxxmirror.Out()))
    raises(TypeError, m.crossed, 1, 1)


def test_keywords_skip_defaults(m):
    assert (m.skipping(), m.skipping(c="")) == (123, 120)
    raises(TypeError, m.skipping, 1, a=1)


def test_exceptions(m):
    error = raises(m.Failure, m.fail, 0)
    assert (error.code, isinstance(error, RuntimeError)) == (4, True)
    raises(ValueError, m.fail, 1)
    assert "std::overflow_error" in str(raises(RuntimeError, m.fail, 2))
