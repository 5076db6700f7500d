"""A container that is already in C++ is passed by its address."""

import pytest

from behaviour.helpers import alive, bind, raises


@pytest.fixture(scope="module")
def m():
    return bind("in_place")


def test_a_const_parameter_is_the_member_itself(m):
    store = m.Store()
    copies = m.Point.copies
    assert store.is_mine(store.points)
    assert store.is_mine(store.frozen().points)
    assert store.points_at_mine(store.points)
    assert store.has_these(store.ages, store.marks, store.corner)
    assert m.Point.copies == copies
    assert m.where(store.rows[1]) == m.where(store.rows[1]) != m.where(store.rows[0])


def test_other_values_are_still_converted(m):
    store = m.Store()
    assert not store.is_mine(list(store.points))
    assert (store.points_at_mine(), store.points_at_mine(None), store.points_at_mine([])) == (False, False, False)
    assert not store.has_these({"a": 1}, {4}, [m.Point(1)])
    assert m.first([m.Point(5)]).x == 5
    assert m.first_at([m.Point(6)]).x == 6
    numbers = [7]
    m.grow(numbers)
    assert (numbers, m.grow_at(numbers), m.grow_at()) == ([7, 1, 2], True, False)
    raises(TypeError, m.first, store.numbers)


def test_a_mutable_parameter_changes_the_member(m):
    store = m.Store()
    m.grow(store.numbers)
    assert m.grow_at(store.numbers)
    m.last(store.points).x = 8
    assert (store.numbers, store.points[1].x) == ([1, 2, 3, 3, 4], 8)
    raises(TypeError, m.grow, store.frozen().numbers)


def test_a_value_or_an_rvalue_is_a_copy(m):
    store = m.Store()
    assert (m.shrunk(store.points), m.moved_from(store.numbers)) == (1, 3)
    assert (len(store.points), store.numbers) == (2, [1, 2, 3])


@pytest.mark.parametrize("name", ["first", "first_at", "last", "Reader"])
def test_what_points_into_the_member_keeps_its_owner(m, name):
    before = alive(m.Point)
    result = getattr(m, name)(m.Store().points)
    assert alive(m.Point) == before + 3
    assert result.size() == 2 if name == "Reader" else result.x in (1, 2)
    del result
    assert alive(m.Point) == before


def test_a_call_that_changes_the_member_reads_it_as_it_was(m):
    store = m.Store()
    store.add_all(store.numbers)
    store.numbers = store.numbers
    assert store.numbers == [1, 2, 3, 1, 2, 3]
    store.rows[0] = store.rows[1]
    store.rows.append(store.rows[0])
    assert [list(row) for row in store.rows] == [[2, 3]] * 3
    m.each(store.numbers, store.numbers.append)
    assert store.numbers == [1, 2, 3] * 4


def test_elements_that_cannot_be_copied(m):
    sole = m.Sole()
    assert (m.peek(sole.items), len(sole.items)) == (9, 1)
    assert m.consume([m.Point(1)]) == 1


def test_overloads_that_take_the_same_list_are_not_ambiguous(m):
    assert (m.kind([1]), m.kind(m.Store().numbers)) == ("vector", "vector")
