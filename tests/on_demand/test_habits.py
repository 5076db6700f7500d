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
    assert m.Pool[int]().add() == m.Pool[int].count == 1
    with raises(AttributeError, match="own copy of the variable count"):
        m.Meter[int]().tick()


def test_a_stored_list_of_numbers_is_kept(m):
    view, others = m.View[list[int]](), []
    view.set([1, 2, 3])
    for _ in range(3):
        others.append(m.View[list[int]]())
        others[-1].set([7, 8, 9])
    assert view.get() == [1, 2, 3]


def test_the_first_throw_of_an_instance_has_its_class(m):
    with raises(RuntimeError) as caught:
        m.fail("late")
    assert type(caught.value) is m.Failure[str] and caught.value.code == "late"


def test_keywords_that_are_reserved_words_or_fields(m):
    assert m.distance(in_=3, from_=1) == 2 and m.Ends(last=2.5, first=1.5).last == 2.5


def test_a_bound_function_is_a_callable_with_its_own_types(m):
    assert [m.applied(each, 3) for each in (m.twice, m.half, m.twice)] == [6, 1.5, 6]


def test_text_inside_a_container_is_looked_up_in_the_namespace(m):
    assert m.View[list["Vec"]] is m.View[list[m.Vec]]  # noqa: F821


def test_a_member_that_does_not_compile_says_why(m):
    with raises(AttributeError, match="recursive template instantiation"):
        m.Endless[0].value  # noqa: B018
