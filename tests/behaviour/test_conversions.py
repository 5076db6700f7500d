"""Numbers, text, times and containers on their way in and out."""

import ctypes
import io
from datetime import UTC, datetime, timedelta

import numpy as np

from behaviour.helpers import raises
from cxxmirror import Out


def test_a_safe_bool_gives_truth(m):
    assert m.Document().root() and not m.Handle()


def test_an_out_of_bytes_receives_bytes(m):
    out = Out(b"")
    m.binary(out)
    assert out.value == b"\xc3\xa9\xff"


def test_numbers_come_from_the_widest_conversion(m):
    assert (int(m.Setting()), float(m.Setting())) == (5000000000, 0.1)


def test_a_pointer_to_a_stream_takes_a_file_or_none(m):
    file = io.StringIO()
    assert (m.print(file), m.print(None), file.getvalue()) == (True, False, "day 24")


def test_points_in_time(m):
    start = datetime(2001, 2, 3, 4, 5, 6, 7, tzinfo=UTC)
    assert m.hour_after(start) == m.hour_after(start.astimezone().replace(tzinfo=None)) == start + timedelta(hours=1)
    assert m.same_tick(timedelta(seconds=2)) == timedelta(seconds=2)


def test_a_wide_string_written_through_a_pointer(m):
    m.wide_name(name := Out())
    assert name.value == "naïve"


def test_a_memoryview_passes_for_text(m):
    assert m.count_bytes(memoryview(b"a\0b"), 3) == 3


def test_an_array_keeps_its_dimensions(m):
    assert [m.depth(np.ones(shape)) for shape in (3, (2, 3), 3)] == [1, 2, 1]


def test_integer_widths_and_long_double(javacpp_style):
    m = javacpp_style.integer_widths_and_long_double
    refusals = (OverflowError, TypeError)
    for f, lo, hi in [
        (m.i8, -128, 127),
        (m.u8, 0, 255),
        (m.i16, -(2**15), 2**15 - 1),
        (m.i32, -(2**31), 2**31 - 1),
        (m.u32, 0, 2**32 - 1),
        (m.i64, -(2**63), 2**63 - 1),
        (m.u64, 0, 2**64 - 1),
    ]:
        assert f(lo) == lo and f(hi) == hi
        raises(refusals, f, lo - 1)
        raises(refusals, f, hi + 1)
        raises(refusals, f, 1.5)

    assert m.not_found() == 2**64 - 1
    assert m.initial() in (81, "Q", b"Q")
    assert m.code_of(m.initial()) == 81
    assert m.is_odd(3) is True and m.is_odd(256) is False
    assert m.halve(5.0) == 2.5 and m.blend(1, 0.5, 0.25) == 1.75

    t = m.Totals().big(2**63 + 1).small(200)
    raises(refusals, lambda: t.small(256))
    raises(refusals, lambda: t.big(-1))
    assert (t.big(), t.small()) == (2**63 + 1, 200)


def test_nested_containers(javacpp_style):
    m = javacpp_style.nested_containers
    assert list(m.invert([True, False, False])) == [False, True, True]
    assert list(m.invert(m.invert([True]))) == [True]
    assert [list(row) for row in m.triangle(3)] == [[], [1], [2, 2]]
    assert len(m.triangle(0)) == 0
    raises(IndexError, lambda: m.triangle(2)[2])
    assert dict(m.totals({"a": [1, 2], "b": []})) == {"a": 3, "b": 0}
    assert tuple(m.swapped((1, "x"))) == ("x", 1)

    assert m.decrement(0).value() == -1
    assert m.decrement(1).has_value() and m.decrement(1).value() == 0
    assert not m.decrement(None).has_value()
    raises(Exception, lambda: m.decrement(None).value())

    assert m.byte_sum([255, 1]) == 256
    raises((OverflowError, TypeError), lambda: m.byte_sum([256]))
    assert m.element_kind([1]) == 1 and m.element_kind(["1"]) == 2
    raises(TypeError, lambda: m.element_kind([1, "1"]))

    # Reading a member must not move out of it.
    shelf = m.Shelf()
    assert list(shelf.titles().value()) == ["a", "b"]
    assert list(shelf.titles().value()) == ["a", "b"]


def test_string_bytes_and_views(javacpp_style):
    m = javacpp_style.string_bytes_and_views
    assert m.echo("") == "" and m.echo("a\0b") == "a\0b"
    assert m.echo("naïve 🌍") == "naïve 🌍" and m.byte_count("naïve 🌍") == 11
    assert m.echo(b"\xc3\xa9") == "é"

    raw = m.binary()
    assert raw == "a\0\udcffz"
    assert m.byte_count(raw) == 4 and m.echo(raw) == raw and m.echo(b"a\0\xffz") == raw
    assert m.Note().text(raw).text() == raw

    assert m.glue("left", "right") == "left|right"
    assert m.head("abcdef", 3) == "abc"
    # Long enough to live on the heap, so a late read sees freed memory.
    big = "0123456789" * 20
    assert m.head(big, 150) == big[:150]
    assert m.longer("short", big) == big
    assert m.chars_of(big) == big

    assert m.maybe(True) == "" and m.maybe(False) is None
    assert m.is_null(None) and not m.is_null("")
    raises(TypeError, lambda: m.echo(None))


def test_scalar_out_parameters(javacpp_style):
    m = javacpp_style.scalar_out_parameters
    q, r = ctypes.c_int(-1), ctypes.c_int(-1)
    assert m.divide(17, 5, q, r) is True and (q.value, r.value) == (3, 2)
    assert m.divide(20, 5, q) is True and q.value == 4
    assert m.divide(30, 5, q, None) is True and q.value == 6
    assert m.divide(1, 0, q, r) is False and (q.value, r.value) == (6, 2)
    m.bump_both(q, q)
    assert q.value == 17
    assert m.read_only(8) == 8

    big = ctypes.c_longlong(0)
    m.widen(big)
    assert big.value == 2**40
    raises(TypeError, lambda: m.widen(ctypes.c_int(0)))
    raises((TypeError, ValueError), lambda: m.bump(None))

    t = m.Tally()
    t.at(0).put(7)
    t.find(5).put(30)
    assert t.sum() == 37 and t.find(99) is None
    m.bump(t.at(1))
    assert t.at(1).get() == 31
