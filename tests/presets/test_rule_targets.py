"""Rules on the less usual kinds of declaration."""

from pathlib import Path

import pytest

import cxxmirror
from support import bind_preset


@pytest.fixture
def targets():
    return bind_preset(Path(__file__).parent / "targets.toml", "preset_targets")


def test_macros_variables_and_fields_are_renamed(targets):
    assert (targets.LIMIT, targets.count, targets.Dial().level) == (5, 0, 1)


def test_immutable_on_one_field_and_on_a_variable(targets):
    dial = targets.Dial()
    dial.level = 2
    with pytest.raises(AttributeError):
        dial.serial = 3
    with pytest.raises(AttributeError):
        targets.count = 1


def test_virtual_on_a_method_lets_it_be_overridden(targets):
    class Stiff(targets.Dial):
        def rotate(self, by=1):
            return 0

    assert targets.turn_of(Stiff()) == 0


def test_a_pattern_skips_methods(targets):
    assert not hasattr(targets.Dial, "debug_state")


def test_skipping_a_class_leaves_out_what_uses_it(targets):
    assert not hasattr(targets, "Hidden") and not hasattr(targets, "uses")


def test_skip_defaults_on_a_class(targets):
    with pytest.raises(TypeError):
        targets.Strict().scaled()


def test_index_with_two_subscripts(targets):
    grid = targets.Grid()
    grid[1, 0] = 4
    assert (grid[1, 0], grid[0, 1]) == (4, 0)


def test_out_string(targets):
    assert targets.name_of(1) == (True, "one")


def test_out_vector(targets):
    assert list(targets.fill()) == [1, 2]


def test_out_before_a_default(targets):
    assert (targets.pick(), targets.pick(0)) == (targets.Side.right, targets.Side.left)


def test_out_on_a_template_instance(targets):
    assert targets.zero() == 0


def test_precondition_names_a_parameter_that_is_a_python_keyword(targets):
    assert targets.between(1, 3) == 2
    with pytest.raises(ValueError, match="from <= to"):
        targets.between(3, 1)


def test_precondition_sees_a_default_that_cpp_evaluates(targets):
    with pytest.raises(ValueError, match="n >= least"):
        targets.positive(-1)


def test_owned_text(targets):
    assert targets.text() == "hi"


def test_length_counts_the_bytes_of_a_void_pointer(targets):
    assert targets.bytes(b"abc", 3) == 3
    with pytest.raises(IndexError):
        targets.bytes(b"abc", 4)


def test_length_is_not_negative(targets):
    with pytest.raises(IndexError):
        targets.bytes(b"abc", -1)


def test_cast_to_an_enum(targets):
    assert targets.as_side(1) is targets.Side.right


def test_cast_gives_a_void_pointer_its_class(targets):
    node = targets.raw_node()
    assert (node.value, targets.value_at(node)) == (3, 3)


def test_adapter_inside_a_container(targets):
    assert list(targets.prices()) == [1.0, 2.5]


def test_adapter_on_a_field(targets):
    dial = targets.Dial()
    dial.price += 1
    assert dial.price == 3.5


def test_adapter_on_a_reference_that_cpp_changes(targets):
    price = cxxmirror.Out(1.5)
    targets.raise_(price)
    assert price.value == 2.5
