"""Elements that C++ destroys in place end, whichever standard library laid out their container."""

import pytest

from behaviour.helpers import bind

COUNT = 2000  # several blocks in either library


@pytest.fixture(scope="module")
def m():
    return bind("layouts")


def living(tickets):
    return [each.number for each in tickets if not each.isNull()]


@pytest.mark.parametrize("count", [1, 64, 600, COUNT // 2])
def test_a_method_that_pops_from_a_deque_ends_just_those_elements(m, count):
    line = m.Private(COUNT)
    held = [line.at(index) for index in range(COUNT)]
    line.serve(count)
    assert living(held) == list(range(count, COUNT))
    line.dismiss(count)
    assert living(held) == list(range(count, COUNT - count))


def test_a_deque_in_a_second_base_is_seen(m):
    desk = m.Desk()
    held = [desk.at(index) for index in range(3)]
    desk.serve()
    assert living(held) == [1, 2]


def test_a_method_that_shifts_a_deque_ends_what_it_moves(m):
    line = m.Private(COUNT)
    held = [line.at(index) for index in range(COUNT)]
    line.drop(600)
    assert living(held) == list(range(601, COUNT))


@pytest.mark.parametrize("count", [1, 600])
def test_other_code_that_pops_from_a_deque_is_noticed(m, count):
    line = m.Public(COUNT)
    held = list(line.tickets)
    m.trim_last(count)
    assert living(held) == list(range(count, COUNT - count))


def test_a_variant_of_one_byte_ends_its_value(m):
    choice = m.Choice()
    flag = choice.flag()
    assert flag.is_up
    choice.switch_over()
    assert flag.isNull()
