"""Annotations and adapters that change how a value crosses."""

import array
import ctypes

import pytest

import cxxmirror
from support import run_python


@pytest.fixture
def geometry(golden):
    return golden("javacpp")


@pytest.fixture
def units(golden):
    return golden("values")


@pytest.fixture
def route(geometry):
    route = geometry.Route()
    route.extend([7, 8])
    return route


def test_name_gives_the_cpp_name(geometry, route):
    other = geometry.Route()
    other.assign(route)
    assert (other.length(), route.length()) == (2, 2)


def test_by_ref_true_prefers_the_move(geometry, route):
    assert (geometry.Route(route).length(), route.length()) == (2, 0)


def test_std_move_empties_the_argument(geometry, route):
    assert (geometry.consume(route), route.length()) == (2, 0)


def test_by_val_copies_what_by_ref_and_by_ptr_share(route):
    route.origin_copy().x(1)
    assert route.origin().x() == 0
    route.origin().x(2)
    assert route.origin_pointer().x() == 2


def test_const_makes_a_result_read_only(route):
    with pytest.raises(TypeError):
        route.origin_view().x(1)


@pytest.mark.parametrize("method", ["find_origin", "aim_at_origin"])
def test_by_ptr_ptr_and_by_ptr_ref_fill_an_out(route, method):
    route.origin().x(5)
    found = cxxmirror.Out()
    getattr(route, method)(found)
    assert found.value.x() == 5


def test_std_vector_takes_varargs_and_gives_a_native_array(route):
    route.extend(9, 10)
    steps = route.steps()
    assert (steps.limit(), steps.get(3)) == (4, 10)


def test_no_offset(geometry, route):
    assert (geometry.Point().offsetof("x"), geometry.Point().offsetof("y"), route.offsetof("id")) == (0, -1, -1)


def test_opaque_hides_members_but_can_be_passed(geometry):
    assert geometry.secret_of(geometry.handle()) == 7
    assert not hasattr(geometry.Handle, "secret")
    with pytest.raises(TypeError):
        geometry.Handle()


def test_cast_with_one_value_sets_the_python_type(geometry, route):
    assert geometry.flag() is True
    assert ctypes.c_int.from_address(route.first()).value == 7
    assert geometry.low_byte(255) == 255
    with pytest.raises(OverflowError):
        geometry.low_byte(256)


def test_cast_with_more_values_casts_on_the_way(geometry):
    assert (geometry.truncated(2.75), geometry.wrapped(258.5)) == (2.0, 2.0)


def test_strings(units):
    assert (units.same_label("a\0é"), units.shout("hey")) == ("a\0é", "hey!")
    assert units.lengths("😀", "😀", "😀", "😀") == 1214


def test_optional_on_a_class_of_the_library(units):
    assert units.half(8).value() == 4
    assert not units.half(3).has_value() and not units.half(None).has_value()


def test_templates_gives_a_class_a_python_form(units):
    assert (units.total([1, 2, 3]), units.total(array.array("i", [4, 5]))) == (6, 9)


def test_adapters(units):
    assert (units.doubled(1.5), units.rest(0.25)) == (3.0, 0.75)


def test_out_turns_parameters_into_results(units):
    assert units.divide(7, 2) == (3, 1)


@pytest.mark.parametrize("data", [array.array("i", [1, 2]), cxxmirror.IntPointer(1, 2)], ids=["buffer", "pointer"])
def test_length_is_checked_against_its_pointer(units, data):
    assert units.sum(data, 2) == 3
    with pytest.raises(IndexError, match="'count' is 3"):
        units.sum(data, 3)


def test_length_of_a_null_pointer_is_zero(units):
    assert units.sum(None, 0) == 0
    assert "IndexError" in run_python("import golden_values; golden_values.sum(None, 3)").stderr


def test_precondition_with_its_own_error(units):
    with pytest.raises(ZeroDivisionError, match=r"^b is zero$"):
        units.divide(1, 0)


def test_every_precondition_is_checked(units):
    assert units.digit(13) == 3
    with pytest.raises(ValueError, match="digit requires index >= 0"):
        units.digit(-1)
    with pytest.raises(ValueError, match="base > 1"):
        units.digit(1, 0)
