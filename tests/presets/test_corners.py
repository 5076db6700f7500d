"""Rules on the less usual kinds of declaration."""

from pathlib import Path

import pytest

import cxxmirror
from support import bind_preset


@pytest.fixture
def corners():
    return bind_preset(Path(__file__).parent / "corners.toml", "preset_corners")


def test_macros_variables_and_fields_are_renamed(corners):
    assert (corners.LIMIT, corners.count, corners.Dial().level) == (5, 0, 1)


def test_immutable_on_one_field_and_on_a_variable(corners):
    dial = corners.Dial()
    dial.level = 2
    with pytest.raises(AttributeError):
        dial.serial = 3
    with pytest.raises(AttributeError):
        corners.count = 1


def test_virtual_on_a_method_lets_it_be_overridden(corners):
    class Stiff(corners.Dial):
        def rotate(self, by=1):
            return 0

    assert corners.turn_of(Stiff()) == 0


def test_a_pattern_skips_methods(corners):
    assert not hasattr(corners.Dial, "debug_state")


def test_skipping_a_class_leaves_out_what_uses_it(corners):
    assert not hasattr(corners, "Hidden") and not hasattr(corners, "uses")


def test_skip_defaults_on_a_class(corners):
    with pytest.raises(TypeError):
        corners.Strict().scaled()


def test_index_with_two_subscripts(corners):
    grid = corners.Grid()
    grid[1, 0] = 4
    assert (grid[1, 0], grid[0, 1]) == (4, 0)


def test_out_string(corners):
    assert corners.name_of(1) == (True, "one")


def test_out_vector(corners):
    assert list(corners.fill()) == [1, 2]


def test_out_before_a_default(corners):
    assert (corners.pick(), corners.pick(0)) == (corners.Side.right, corners.Side.left)


def test_out_on_a_template_instance(corners):
    assert corners.zero() == 0


def test_precondition_names_a_parameter_that_is_a_python_keyword(corners):
    assert corners.between(1, 3) == 2
    with pytest.raises(ValueError, match="from <= to"):
        corners.between(3, 1)


def test_precondition_sees_a_default_that_cpp_evaluates(corners):
    with pytest.raises(ValueError, match="n >= least"):
        corners.positive(-1)


def test_owned_text(corners):
    assert corners.text() == "hi"


def test_length_counts_the_bytes_of_a_void_pointer(corners):
    assert corners.bytes(b"abc", 3) == 3
    with pytest.raises(IndexError):
        corners.bytes(b"abc", 4)


def test_length_is_not_negative(corners):
    with pytest.raises(IndexError):
        corners.bytes(b"abc", -1)


def test_cast_to_an_enum(corners):
    assert corners.as_side(1) is corners.Side.right


def test_cast_gives_a_void_pointer_its_class(corners):
    node = corners.raw_node()
    assert (node.value, corners.value_at(node)) == (3, 3)


def test_adapter_inside_a_container(corners):
    assert list(corners.prices()) == [1.0, 2.5]


def test_adapter_on_a_field(corners):
    dial = corners.Dial()
    dial.price += 1
    assert dial.price == 3.5


def test_adapter_on_a_reference_that_cpp_changes(corners):
    price = cxxmirror.Out(1.5)
    corners.raise_(price)
    assert price.value == 2.5
