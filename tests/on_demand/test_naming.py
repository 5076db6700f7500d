"""Naming an instance in brackets."""

import ctypes
import gc

import numpy as np
import pytest
from pytest import raises

from on_demand.projects import bind


@pytest.fixture(scope="module")
def m():
    return bind("naming")


def stack_with(m, kind, *items):
    stack = m.Stack[kind]()
    for item in items:
        stack.push(item)
    return stack


def test_python_types(m):
    assert m.same[int, "int"]() and not m.same[int, "long"]()
    assert m.same[float, "double"]() and m.same[bool, "bool"]()
    assert m.same[str, "std::string"]() and m.same[complex, "std::complex<double>"]()


def test_numpy_and_ctypes_scalar_types(m):
    assert m.same[np.float32, "float"]() and m.same[np.uint8, "unsigned char"]() and m.same[np.int64, "std::int64_t"]()
    assert m.same[ctypes.c_short, "short"]() and m.same[ctypes.c_ulong, "unsigned long"]()
    with raises(OverflowError):
        stack_with(m, np.uint8, 256)


def test_python_containers(m):
    assert m.same[set[str], "std::set<std::string>"]()
    assert m.same[dict[str, list[float]], "std::map<std::string, std::vector<double>>"]()
    assert m.same[tuple[int, m.Point], "std::tuple<int, Point>"]()
    assert stack_with(m, list[int], [1, 2], [3]).ends().first == [1, 2]


def test_bound_classes_enums_and_instances(m):
    point = stack_with(m, m.Point, m.Point(1, 2)).top()
    assert type(point) is m.Point and point.y == 2
    assert stack_with(m, m.Unit, m.Unit.inch).ends().last == m.Unit.inch
    assert stack_with(m, m.Stack[str], stack_with(m, str, "a", "b")).top().top() == "b"


def test_values(m):
    assert (m.Grid[float, 3]().cells(), m.Grid[float, -4]().cells()) == (9, 16)
    assert (m.lamp[True](), m.lamp[False]()) == (60, 0)
    assert (m.in_millimetres[m.Unit.inch](2), m.in_millimetres[m.Unit.metre](2)) == (50.8, 2000)
    # Python finds these three equal, and C++ does not.
    assert [m.kind_of[value]() for value in (1, True, m.Unit.metre)] == ["integer", "bool", "enum"]


def test_text_is_looked_up_in_the_namespace_of_the_template(m):
    assert m.Grid["unsigned char", "page / 2"]().cells() == 16
    assert m.in_millimetres["Unit::inch"](1) == 25.4
    assert m.Stack["Point"] is m.Stack[m.Point]
    assert m.space.Box["Point"] is m.space.Box[m.space.Point] is not m.space.Box[m.Point]


def test_one_class_however_it_is_spelled(m):
    assert m.Stack["unsigned char"] is m.Stack["Byte"] is m.Stack["std::uint8_t"] is m.Stack[ctypes.c_ubyte]
    assert m.Stack[list[str]] is m.Stack["std::vector< std::basic_string<char> >"]
    assert m.Grid[int, 8] is m.Grid["signed", "page"] is not m.Grid[int, 9]
    assert m.Stack["long"] is not m.Stack["long long"]


def test_the_class_that_the_build_gave(m):
    assert m.Stack[float] is m.Reals
    assert m.Stack["signed int"] is type(m.primes())
    assert m.total(stack_with(m, int, 4, 5)) == 9 and m.total(m.stack_of[int](6)) == 6
    assert m.depth[int](m.primes()) == 2


def test_one_class_across_instances(m):
    made = m.stack_of["short"](5)  # the result comes before anything names its class
    assert type(made) is m.Stack["short"]
    assert m.depth["short"](made + stack_with(m, "short", 6)) == 2
    with raises(TypeError):
        m.depth[str](made)


def test_statics_are_shared(m):
    assert (m.next_ticket(), m.ticket[int](), m.ticket[float](), m.next_ticket()) == (1, 2, 3, 4)
    assert (m.louder[int](), m.louder[float](), m.volume) == (1, 2, 2)
    m.Census[str].count = 10
    assert (m.enrol[str](), m.Census[str].count, m.Census[bool].count) == (11, 11, 0)


def test_operators_and_iteration(m):
    words = stack_with(m, str, "a", "b")
    words += "c"
    assert list(words + words) == ["a", "b", "c"] * 2
    assert (len(words), words[0], words[-1]) == (3, "a", "c")
    with raises(IndexError):
        words[3]


def test_member_templates(m):
    dial = m.Dial()
    assert (dial.get[int](), dial.get[float](), m.Dial.bytes["short"]()) == (2, 2.75, 2)
    assert stack_with(m, "float", 2.5).top_as[int]() == 2
    assert m.primes().top_as[complex]() == 3 + 0j


def test_types_in_signatures_come_along(m):
    ends = stack_with(m, str, "a", "b", "c").ends()
    assert (ends.first, ends.last) == ("a", "c") and type(ends) is m.Ends[str]


def test_subclassing(m):
    class Shout(m.Filter[str]):
        def apply(self, value):
            return value + "!"

    assert Shout().twice("go") == "go!!"
    pipeline = m.Pipeline[str]()
    pipeline.add(Shout())
    gc.collect()
    assert pipeline.run("stop") == "stop!"


def test_lifetimes(m):
    top = stack_with(m, m.Tracked, m.Tracked()).top()
    gc.collect()
    assert (m.Tracked.alive, top.mark) == (1, 7)
    del top
    assert m.Tracked.alive == 0
    given = stack_with(m, m.Tracked, m.Tracked())
    m.swallow[m.Tracked](given)
    assert m.Tracked.alive == 0
    with raises(ValueError):
        given.size()


def test_invalid_members_and_exceptions(m):
    assert stack_with(m, str, "ab").doubled_top() == "abab"
    assert not hasattr(m.Stack[m.Point](), "doubled_top")
    with raises(IndexError):
        m.Stack[m.Point]().top()


def test_what_cpp_refuses(m):
    for _ in range(2):
        with raises(TypeError, match="Bits needs a whole number"):
            m.Bits[float]()
    with raises(TypeError, match="no member named"):
        m.blank_length[m.Point]()
    with raises(TypeError, match="Missing"):
        m.Stack["Missing"]()
    for arguments in (int, (3, int), (int, 3, 3), (object, 3)):
        with raises(TypeError):
            m.Grid[arguments]()
    assert (m.Bits[int]().width(), m.blank_length[str]()) == (32, 0)
