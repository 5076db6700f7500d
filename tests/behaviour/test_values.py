"""Enums, text, buffers and the standard library's types."""

import array
import datetime
import operator
import os
import pathlib

import pytest

import cxxmirror
from behaviour.helpers import bind, raises


@pytest.fixture(scope="module")
def m():
    return bind("values")


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [
        ("I8", -128, 127),
        ("U8", 0, 255),
        ("I16", -32768, 32767),
        ("U32", 0, 2**32 - 1),
        ("I64", -(2**63), 2**63 - 1),
        ("U64", 0, 2**64 - 1),
        ("Yes", 0, 1),
        ("Letter", 97, 122),
    ],
)
def test_enum_widths(m, name, low, high):
    kind, echo = getattr(m, name), getattr(m, f"echo_{name}")
    assert (echo(kind.Low), echo(kind.High)) == (low, high)
    assert echo(kind.High) is kind.High


def test_unlisted_enum_values(m):
    assert (m.echo_U8(m.U8(7)), m.mask(m.Read | m.Write), m.Also) == (7, 3, 2)
    raises((OverflowError, ValueError), lambda: m.echo_U8(m.U8(256)))
    raises(TypeError, m.echo_U8, m.I8.High)


ROUND_TRIPS = {
    "character": "a",
    "wide_char": "é",
    "char32": "🌍",
    "vector": [1, -2],
    "array": [1, 2, 3],
    "deque": ["a", ""],
    "list": [0.5],
    "set": {1, 2},
    "unordered_set": {"a"},
    "map": {(1, 2): "a"},
    "unordered_map": {"a": [1]},
    "pair": (1, "a"),
    "tuple": (1, 0.5, "a"),
    "no_tuple": (),
    "chars": ["a"],
    "multiset": [1, 1],
    "multimap": [(1, 2), (1, 3)],
    "views": ["a" * 40, "b"],
    "complex": 1 + 2j,
    "complex_float": 1 - 2j,
    "path": pathlib.Path("a/é"),
    "millis": datetime.timedelta(days=-400, milliseconds=1),
    "seconds": datetime.timedelta(seconds=1.5),
    "wide_chars": "é🌍",
    **dict.fromkeys(["wstring", "u16string", "u32string", "u8string", "string_view", "wstring_view"], "\ufeffé\0🌍"),
}


@pytest.mark.parametrize("name", ROUND_TRIPS)
def test_round_trip(m, name, request):
    if name in ("u8string", "u16string", "u32string") and "clang++-13" in os.environ.get("CXX", ""):
        request.applymarker(pytest.mark.xfail(reason="clang 13 leaves their constructor in libstdc++ 12 undefined"))
    assert getattr(m, name)(ROUND_TRIPS[name]) == ROUND_TRIPS[name]


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("single", 1e300, OverflowError),
        ("floats", [1e300], OverflowError),
        ("character", 300, OverflowError),
        ("character", "ab", TypeError),
        ("vector", [2**31], OverflowError),
        ("vector", [0.5], TypeError),
        ("array", [1], TypeError),
        ("deque", "ab", TypeError),
        ("dots", [None], TypeError),
        ("c_length", "a\0b", ValueError),
    ],
)
def test_refusals(m, name, value, error):
    raises(error, getattr(m, name), value)


def test_variants_and_optionals(m):
    for value in (None, 1, 0.5, True, "a", [1]):
        assert repr(m.variant(value)) == repr(value)
    assert (m.optional("a").value(), m.optional(m.optional("b")).get(), m.optional(None).has_value()) == (
        "a",
        "b",
        False,
    )


def test_buffers_are_not_copied(m):
    doubles, ints, data = array.array("d", [1, 2]), array.array("i", [1, 2, 3]), bytearray(b"ab")
    m.scale(doubles, 2)
    m.negate(ints)
    m.wipe(data)
    assert (m.total(doubles), m.total([1, 2]), m.first(ints)) == (6, 3, -1)
    assert (m.address(ints), data) == (ints.buffer_info()[0], b"\0b")
    raises(TypeError, m.scale, ints, 1)
    raises(TypeError, m.wipe, b"read only")
    raises((TypeError, ValueError), m.scale, memoryview(array.array("d", range(4)))[::2], 2)


def test_a_reference_to_an_array(m):
    assert m.third(array.array("i", [1, 2, 3])) == 3
    raises((TypeError, ValueError), m.third, array.array("i", [1]))


def test_out_parameters(m):
    outs = [cxxmirror.Out(1), cxxmirror.Out(), cxxmirror.Out(), cxxmirror.Out("a"), cxxmirror.Out()]
    m.outs(*outs)
    m.out_dot(dot := cxxmirror.Out())
    m.out_text(text := cxxmirror.Out())
    assert [*(each.value for each in outs), dot.value.x, text.value] == [2, 0.5, True, "a!", m.Write, 5, "text"]


def test_scalar_references(m):
    ref, pointer = m.Cell().ref(), m.Cell().pointer()
    assert isinstance(ref, cxxmirror.IntPointer)
    assert (ref == 5, ref < 6, ref + 1, 2 * ref, int(ref), pointer.get(), bool(ref.put(0))) == (
        True,
        True,
        6,
        10,
        5,
        6,
        False,
    )


@pytest.mark.parametrize("name", ["vector", "deque", "list", "array", "bits"])
def test_a_sequence_member_is_live(m, name):
    bag = m.Bag()
    view = getattr(bag, name)
    view[-1] = view[0]
    assert list(getattr(bag, name)) == [1, 1]
    setattr(bag, name, [False, True])
    assert list(view) == [0, 1]
    raises(IndexError, operator.getitem, view, 2)


@pytest.mark.parametrize("prefix", ["", "unordered_"])
def test_map_and_set_members_are_live(m, prefix):
    bag = m.Bag()
    getattr(bag, f"{prefix}map")["b"] = 2
    getattr(bag, f"{prefix}set").add(2)
    assert (dict(getattr(bag, f"{prefix}map")), set(getattr(bag, f"{prefix}set"))) == ({"a": 1, "b": 2}, {1, 2})
    assert 5 not in getattr(bag, f"{prefix}map")


def test_nested_members_are_live(m):
    bag = m.Bag()
    bag.nested[1].append(3)
    bag.dots[0].x, bag.maybe, bag.pair, bag.either = 4, m.Dot(), (2, "b"), "c"
    bag.maybe.value().x = 6
    m.append(bag.numbers())
    assert (bag.nested[1], bag.dots[0].x, bag.maybe.value().x, tuple(bag.pair), bag.either) == (
        [2, 3],
        4,
        6,
        (2, "b"),
        "c",
    )
    assert m.vector(bag.vector) == [1, 2, 9]


def test_swapping_elements_of_a_member(m):
    bag = m.Bag()
    bag.nested = list(bag.nested)[::-1]
    assert [list(row) for row in bag.nested] == [[2], [1]]


def test_a_list_passed_by_reference_is_changed(m):
    m.append(numbers := [1])
    assert numbers == [1, 9]


@pytest.mark.parametrize(
    ("name", "value"), [("top", 255), ("motto", "motto"), ("greeting", "hello"), ("banner", "banner")]
)
def test_constants(m, name, value):
    assert getattr(m, name) == value


def test_object_and_array_constants(m):
    assert (m.origin.x, list(m.primes)) == (3, [2, 3, 5])
    raises(TypeError, setattr, m.origin, "x", 1)


def test_an_enum_with_no_enumerators(m):
    assert m.echo_Empty(m.Empty(3)) == 3


def test_a_span_of_bytes_takes_bytes(m):
    assert (m.byte_count(b"ab"), m.byte_count(bytearray(3))) == (2, 3)
