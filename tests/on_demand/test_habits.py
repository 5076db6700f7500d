"""Shapes that template libraries commonly have."""

import gc

import numpy as np
import pytest
from pytest import raises

from cxxmirror import IntPointer
from on_demand.projects import bind


@pytest.fixture(scope="module")
def m():
    return bind("habits", "-D", "N=4")


def test_a_using_directive_shows_names_that_are_not_hidden(m):
    assert (m.Versioned().number, m.shown(3), m.hidden()) == (12, 3, 1)


def test_a_constructor_template_converts(m):
    assert m.LengthD(m.LengthF(1.5)).metres == 1.5
    assert m.first(m.Vec()) == 3


def test_an_operator_template_takes_a_number(m):
    assert m.Slot["long"]() == 17 and m.Slot["long"]() != 1.5 and m.Lowest() < 1
    assert (m.Slot["long"]() == None) is False  # noqa: E711


def test_only_the_plain_style_prefers_a_template_to_a_conversion(m):
    assert m.Scale().weigh(m.Vec()) == 8
    other = bind("habits", style="python")
    assert other.Scale().weigh(other.Vec()) == -1
    assert "shown" in dir(m) and "shown" not in dir(other) and other.shown(2) == 2


def test_text_that_would_be_checked_while_compiling_goes_in_at_run_time(m):
    assert [m.fill(text, 1, 2.5) for text in ("a", '"; } #error')] == ["a2", '"; } #error2']


def test_a_view_of_a_list_keeps_its_elements(m):
    span = m.span_of([1, 2, 3])
    others = [m.span_of([9, 9, 9]) for _ in range(10)]
    gc.collect()
    assert (span.sum(), others[0].sum()) == (6, 27)


def test_an_object_goes_as_a_temporary_if_it_must_and_stays_usable(m):
    vec = m.Vec()
    assert (m.consume(vec), vec.x) == (3, 3)


def test_a_list_or_an_array_stands_for_an_iterator(m):
    numbers = np.zeros(3, np.int32)
    m.count_into(numbers, 3)
    assert (m.sum_of([4, 5], 2), m.sum_of(numbers, 3)) == (9, 3)


def test_a_list_does_not_become_a_pointer_for_other_uses(m):
    with raises(TypeError, match="vector"):
        m.is_set([1])


def test_a_typed_pointer_stands_for_its_number(m):
    number = IntPointer(1)
    m.bump(number)
    assert number.get() == 1


def test_a_public_alias_names_a_type_that_mentions_a_private_one(m):
    table = m.Map[str](5)
    assert (table.find(2).value(), table.emplace("a").value()) == (2, 5)
    assert type(table.find(0)) is type(table.emplace(1)) is m.Map[str].iterator


def test_a_class_inside_an_instance(m):
    assert m.Table[int].Cursor(4).value() == 4 and m.Table[int].Cursor is not m.Table[str].Cursor


def test_an_overload_that_leaves_a_parameter_to_its_default_comes_last(m):
    assert m.pick(1) == "double" and "pick(int" in m.pick.__doc__


def test_a_function_type_in_a_result_adds_no_parameter(m):
    assert m.Guarded().twice(4) == 8


def test_an_enumerator_in_the_class_of_a_constructor(m):
    assert m.Number[m.Sign.negative](2).value == -2


def test_an_instance_gets_no_copy_of_a_variable_that_changes():
    m = bind("private_state")
    assert m.shown(1) == "'1'"
    for call, name in ((m.counted[int], "count"), (m.noted[int], "journal")):
        with raises(TypeError, match=f"own copy of the variable {name}"):
            call()
