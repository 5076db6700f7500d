"""C++ exceptions."""

import gc

import pytest

from behaviour.helpers import raises


def test_a_thrown_object_of_any_class_is_reachable(m):
    with pytest.raises(RuntimeError, match=r"no such column \(C\+\+ python_style::Complaint\)") as caught:
        m.complain()
    assert caught.value.native.column == 4


def test_exceptions_and_throwing_constructors(javacpp_style):
    m = javacpp_style.exceptions_and_throwing_constructors
    assert "bad 100%s input" in str(raises(ValueError, lambda: m.fail(1)))
    assert "no such key" in str(raises(IndexError, lambda: m.fail(2)))
    raises(MemoryError, lambda: m.fail(3))
    assert "broken " in str(raises(RuntimeError, lambda: m.fail(4)))
    for how in (5, 6, 7):
        raises(RuntimeError, m.fail, how)
        assert m.fail(0) == "fine"

    assert "negative opening" in str(raises(ValueError, lambda: m.Account(-1)))
    gc.collect()
    assert m.Account.destroyed() == 0
    a = m.Account(5)
    assert a.balance() == 5
    del a
    gc.collect()
    assert m.Account.destroyed() == 1
