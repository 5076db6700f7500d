"""`cxxmirror.Optional`, whose methods are the accelerator's on one back end and Python's on the other."""

import copy
import inspect
import pickle

import pytest

from cxxmirror import Optional


@pytest.mark.parametrize("value", [0, None, "text"])
def test_a_set_optional_gives_its_value_even_a_false_one(value):
    held = Optional(value)
    assert held and held.has_value() is True
    assert [held.value(), held.get(), held.value_or(7), held.value_or(default=7)] == [value] * 4


def test_an_empty_optional_is_false_and_gives_only_the_default():
    empty = Optional()
    assert not empty and empty.has_value() is False
    assert empty.value_or(7) == empty.value_or(default=7) == 7
    with pytest.raises(ValueError, match="empty"):
        empty.value()


@pytest.mark.parametrize(
    ("arguments", "keywords"), [((), {}), ((1, 2), {}), ((), {"other": 1}), ((1,), {"default": 2})]
)
def test_value_or_takes_one_default(arguments, keywords):
    with pytest.raises(TypeError, match="value_or"):
        Optional(1).value_or(*arguments, **keywords)


def test_a_subclass_inherits_and_overrides():
    class Plain(Optional):
        pass

    class Never(Optional):
        def __bool__(self):
            return False

    assert Plain(1) and not Plain() and Plain(1).value() == 1
    assert not Never(1) and Never(1).has_value()
    with pytest.raises(AttributeError):
        Plain.__new__(Plain).value()


def test_it_is_copied_pickled_and_documented():
    assert copy.copy(Optional(1)).value() == pickle.loads(pickle.dumps(Optional(1))).value() == 1
    assert list(inspect.signature(Optional(1).value_or).parameters) == ["default"]
    assert "ValueError" in Optional.value.__doc__
