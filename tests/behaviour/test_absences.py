"""What the build left out explains itself."""

import pytest

from behaviour.helpers import bind, raises


@pytest.fixture(scope="module")
def m():
    return bind("absences")


def test_a_function_gives_the_reason_and_the_cure(m):
    message = str(raises(AttributeError, getattr, m, "sum"))
    assert "variable number of arguments" in message and "helper that calls absences::sum" in message
    assert "sum" not in dir(m) and "left out" not in str(raises(AttributeError, getattr, m, "product"))


def test_a_member_gives_the_reason(m):
    for owner in (m.Door, m.Door()):
        assert "std::mutex" in str(raises(AttributeError, getattr, owner, "latch"))
        assert "latch" not in dir(owner)


def test_it_hides_nothing_of_another_base(m):
    class Sprung:
        latch = "sprung"

    class Hatch(m.Door, Sprung):
        pass

    gate = m.Gate()
    gate.latch += 1
    assert (Hatch().latch, gate.latch) == ("sprung", 4)


def test_a_call_lists_the_overloads_that_were_left_out(m):
    for call, left_out in ((m.wait, "wait(std::mutex&"), (m.Door().open, "va_list"), (m.Door, "Door(std::mutex&")):
        assert left_out in str(raises(TypeError, call, "soon")).partition("left out")[2]
