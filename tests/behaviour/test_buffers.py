"""Containers that export their memory, and parameters that take an array in bulk."""

import array
import ctypes
import gc
import io
import pickle
import sys
from collections.abc import Sequence
from functools import partial

import numpy as np
import pytest

import cxxmirror
from behaviour.helpers import HEADERS, Tensor, alive, raises
from support import bind_preset, run_python

SAMPLE = np.dtype([("time", "f8"), ("level", "f4"), ("channel", "i2")], align=True)


@pytest.fixture(scope="module")
def m():
    return bind_preset(HEADERS / "buffers.toml", "buffers_binding")


@pytest.fixture
def r(m):
    return m.Recording()


def refusal(function, *arguments):
    return str(raises(TypeError, function, *arguments)).rpartition("\n")[2]


def unaligned(values):
    moved = np.frombuffer(bytearray(values.nbytes + 1), values.dtype, offset=1)
    moved[:] = values
    return moved


def read_only(values):
    values.flags.writeable = False
    return values


def python_calls(call):
    """The Python functions that the call enters, once it is warm."""
    call()
    entered = []
    sys.setprofile(lambda frame, event, _: event == "call" and entered.append(frame.f_code.co_name))
    try:
        call()
    finally:
        sys.setprofile(None)
    return entered[1:]


# ---- Exports ----


def test_members_are_views(r):
    levels, marks, gains, notes = map(np.asarray, (r.levels, r.marks, r.gains, r.notes))
    assert (levels.dtype, marks.dtype, gains.dtype, notes.dtype) == ("f4", "i2", "f8", "u1")
    assert gains.tolist() == [[1, 2, 3], [4, 5, 6]] and notes.shape == (0,)
    levels[0], marks[0], gains[0, 1] = 100, 20, 3
    assert r.firsts() == 123
    assert memoryview(r.levels).tolist() == [100, 2, 3] and memoryview(r.gains[1]).tolist() == [4, 5, 6]


def test_nested_complex_and_bool_members_are_views(r):
    points, phases, flags = map(np.asarray, (r.points, r.phases, r.flags))
    assert (points.shape, phases.dtype, flags.dtype) == ((2, 3), "c16", "?")
    points[1, 2], phases[0], flags[1] = 9, 5j, True
    assert (r.points[1][2], r.phases[0], r.flags[1]) == (9, 5j, True)
    assert np.shares_memory(np.asarray(r.points[1]), points)


def test_a_variable_and_its_rows_are_views(m):
    np.asarray(m.table)[0, 1] = 20
    np.asarray(m.table[1])[0] = 30
    assert (m.table_at(0, 1), m.table_at(1, 0)) == (20, 30)


def test_a_named_container_is_a_view(m):
    longs = m.Longs(np.arange(3))
    view = np.asarray(longs)
    view[1] = 7
    assert view.dtype.type is np.int64 and longs == [0, 7, 2]


@pytest.mark.parametrize("name", ["Window", "Framed", "subclass"])
def test_a_class_with_data_and_size_is_a_view(m, name):
    window = (type("Sub", (m.Window,), {}) if name == "subclass" else getattr(m, name))()
    cells = np.asarray(window)
    assert cells.dtype == np.int32 and cells.tolist() == [10, 20, 30]
    cells[1] = -5
    assert window.middle() == -5 and memoryview(window.frozen()).readonly


def test_a_class_keeps_its_own_array(m):
    class Own(m.Window):
        def __array__(self, dtype=None, copy=None):
            return np.zeros(1)

    assert np.asarray(Own()).tolist() == [0]


def test_a_class_that_walks_other_elements_exports_none(m):
    raises(TypeError, memoryview, m.Spaced())
    assert np.asarray(m.Spaced()).tolist() == m.of_span(m.Spaced()) == [1, 3]


def test_structs_export_their_fields(m, r):
    samples, events = np.asarray(r.samples), np.asarray(r.events)
    assert samples.dtype == SAMPLE and samples["time"].tolist() == [0.5, 1.5]
    samples["channel"] += 10
    assert r.samples[1].channel == 18
    assert events.dtype.names == ("tag", "first", "corners", "span", "unit", "seen", "name", "phase")
    assert events.itemsize == cxxmirror.Pointer.sizeof(m.Event)
    (event,) = events
    assert (event["tag"], event["first"].tolist(), event["corners"][1, 2], event["span"][1]) == (1, (2, 3, 4), 10, 12)
    assert (event["unit"], event["seen"], event["name"], event["phase"]) == (1, True, b"ab", 13 + 14j)
    assert m.name_of(events) == m.name_of(r.events) == m.name_of(events.repeat(2)[::2]) == "ab"


@pytest.mark.parametrize("name", ["bools", "queue", "bits", "linked", "hidden", "virtuals"])
def test_what_is_not_plain_memory_exports_none(m, name):
    raises(TypeError, memoryview, getattr(m.Unexported(), name))


def test_what_is_const_is_read_only(r):
    for name in ("levels", "marks", "gains", "samples"):
        view = np.asarray(getattr(r.frozen(), name))
        assert not view.flags.writeable and np.shares_memory(view, np.asarray(getattr(r, name))), name
    assert memoryview(r.limits).readonly and memoryview(r.limits).tolist() == [8, 9]
    raises(TypeError, io.BytesIO(b"1234").readinto, r.frozen().marks)


def test_other_consumers_take_a_view(r):
    assert io.BytesIO(b"\1\0").readinto(r.marks) == 2 and r.marks[0] == 1
    assert np.frombuffer(r.gains).tolist() == [1, 2, 3, 4, 5, 6]
    assert pickle.PickleBuffer(r.marks).raw().nbytes == 8
    assert bytes(r.marks) == bytes([1, 5, 6, 7]) and bytes(r.levels) == np.asarray(r.levels).tobytes()
    np.from_dlpack(r.levels)[0] = 9
    assert r.levels[0] == 9 and r.levels.__dlpack_device__() == (1, 0)


def test_a_view_keeps_its_owner_and_then_lets_go(m):
    before = alive(m.Recording)
    tail = np.asarray(m.Recording().levels)[1:]
    assert alive(m.Recording) == before + 1 and tail.tolist() == [2, 3]
    del tail
    assert alive(m.Recording) == before


@pytest.mark.parametrize("view_of", [np.asarray, memoryview, np.from_dlpack, lambda each: np.frombuffer(each, "f4")])
def test_a_view_outlives_a_resize(r, view_of):
    before = view_of(r.levels)
    r.levels[0] = 9
    r.refill(1000)
    between = view_of(r.levels)
    r.levels.extend([0] * 1000)
    assert before.tolist() == [9, 2, 3] and between.tolist() == [-1] * 1000


def test_a_view_outlives_its_object(m):
    window = m.new_window()
    cells = memoryview(window)
    m.end(window)
    assert cells.tolist() == [10, 20, 30]
    raises(ValueError, memoryview, window)


def test_a_typed_pointer_still_copies_a_view(m):
    assert list(cxxmirror.LongPointer(m.Recording().limits)) == [8, 9]


def test_buffers_need_no_numpy(m):
    code = """
import array, sys
import buffers_binding as m
r = m.Recording()
assert memoryview(r.gains).tolist()[1] == [4, 5, 6] and m.last_channel(r.samples) == 8
m.mute(r.samples), m.lift(r.points)
assert m.of_span(array.array("f", [1, 2])) == m.of_span(memoryview(array.array("d", [1, 0, 2]))[::2]) == [1, 2]
assert "numpy" not in sys.modules
sys.modules["numpy"] = None
try:
    m.of_pointer(array.array("f", [1]), 1)
except ImportError as error:
    print(error)
"""
    done = run_python(code)
    assert "pip install numpy" in done.stdout, done.stderr


# ---- Parameters ----


def test_pointers_and_spans_copy_nothing(m):
    values = np.ones(6)
    m.count_up(values[2:], 4)
    m.scale(values[:4], 10)
    assert values.tolist() == [10, 10, 0, 10, 2, 3]
    assert m.pointer_address(read_only(values)) == m.span_address(values) == values.ctypes.data


@pytest.mark.parametrize(
    "given",
    [
        np.array([1, 2.5, 3], "f4"),
        np.array([1, -7, 3], "i4"),
        np.array([True, False, True]),
        np.arange(6.0)[::-2],
        np.broadcast_to(2.0, 3),
        np.arange(3.0).astype(">f8"),
        unaligned(np.arange(3.0)),
        array.array("h", [1, 2, 3]),
    ],
    ids=["narrow", "integers", "bools", "reversed", "broadcast", "swapped", "unaligned", "array"],
)
def test_reading_converts(m, given):
    assert m.of_span(given) == m.of_pointer(given, 3) == m.of_vector(given) == m.of_array(given) == list(given)
    assert m.third(given) == given[2] and m.of_optional(given) == 3 and m.pointer_address(given) % 8 == 0


def test_a_long_array_converts_as_a_short_one_does(m):
    for given in (np.arange(99, dtype="f4"), np.arange(99)[::-1], np.arange(99.0).astype(">f8")):
        assert m.of_span(given) == m.of_vector(given) == given.tolist()
    raises(OverflowError, m.of_unsigned, np.arange(98, -2, -1))
    raises(OverflowError, m.of_floats, np.full(99, 1e300))


def test_reading_refuses_what_would_be_lost(m):
    for read in (m.of_span, m.of_vector, m.pointer_address):
        assert refusal(read, np.array([1, 2j])) == "'values' has dtype complex128, but C++ needs float64"
    assert refusal(m.of_unsigned, np.ones(1)) == "'values' has dtype float64, but C++ needs uint32"
    assert refusal(m.of_array, np.ones(4)) == "'values' has shape (4,), but C++ needs (3,)"
    assert refusal(m.pointer_address, b"12345678") == "'values' holds bytes, but C++ needs float64"
    for structs in (m.Recording().samples, memoryview(np.ones(2, SAMPLE))):
        assert "but C++ needs float64" in refusal(m.pointer_address, structs)
    assert m.of_unsigned(np.array([1, 2**32 - 1])) == [1, 2**32 - 1]
    raises(OverflowError, m.of_unsigned, np.array([1, -1]))
    raises(OverflowError, m.of_floats, np.array([1, 1e300]))


def test_other_sequences_still_go_in(m):
    assert m.of_vector(np.array([1, 2.5], object)) == [1, 2.5] and m.of_vector(b"\1\2") == [1, 2]
    assert m.of_unsigned(np.array([])) == m.of_span(np.ones(0, "f4")) == m.of_pointer(np.ones(0, "f4"), 0) == []
    assert m.of_chars(b"ab") == m.of_chars(np.array([97, 98], "u1")) == m.of_chars(["a", "b"]) == "ab"
    assert m.product([2, 1j]) == 2j and m.phase_at(3j, 0) == 3j and m.last_y([[1, 2, 3]]) == 2


def test_bulk_input_takes_no_python_loop(m):
    for call, make in [
        (m.span_address, lambda count: np.ones(count, "f4")),
        (m.last_y, lambda count: np.ones((count, 3), "f4")),
        (m.product, lambda count: np.ones(count, "c8")),
        (m.last_channel, lambda count: np.ones(2 * count, SAMPLE)[::2]),
    ]:
        short, long = (python_calls(partial(call, make(count))) for count in (100, 200))
        assert len(long) - len(short) < 50  # the watcher refills its slots in an occasional call


@pytest.mark.skipif(cxxmirror.backend != "native", reason="it is about the accelerator")
def test_an_array_that_fits_runs_no_python(m, r):
    reals, table, phases, samples = np.ones(3), np.ones((2, 3)), np.ones(2, "c16"), np.ones(2, SAMPLE)
    pairs, levels = np.ones((1, 2)), r.levels

    def calls():
        m.of_array(reals), m.of_pointer(reals, 3), m.swap_ends(reals), m.by_span(reals), m.by_pointer(reals)
        m.set_cell(table, 0, 0, 1), m.last_y(table), m.last_z(table, 2), m.lift(table)
        m.by_points(pairs), m.by_rows(pairs), m.product(phases), m.conjugate(phases), m.turn(phases, 2)
        m.mute(samples), m.last_channel(samples), m.channel_at(samples, 2), m.floats_address(levels)

    assert python_calls(calls) == []


def test_writing_refuses_a_mismatch_and_names_it(m):
    for given, reason in [
        (np.ones(4, "f4"), "has dtype float32, but C++ writes float64"),
        (np.ones(8)[::2], "has strides (16,) where C++ needs a C-contiguous array"),
        (read_only(np.ones(4)), "is read-only"),
        (np.ones(4, ">f8"), "is byte-swapped"),
        (unaligned(np.ones(4)), "is not aligned"),
    ]:
        assert refusal(m.scale, given, 4).startswith(f"'values' {reason}")
        assert refusal(m.count_up, given, 4).startswith(f"'values' {reason}")
        assert given.tolist() == [1] * 4


def test_a_mutable_container_is_written_or_refused(m):
    values = np.arange(3.0)
    m.swap_ends(values)
    assert values.tolist() == [2, 1, 0] and "float32" in refusal(m.swap_ends, values.astype("f4"))
    m.shout(text := bytearray(b"ab"))
    assert text == b"AB"
    assert "Out()" in refusal(m.grow, values) and values.tolist() == [2, 1, 0]
    assert "float32" in refusal(m.negate_all, values.astype("f4"))
    m.negate_all(others := np.arange(6.0)[::2])
    assert others.tolist() == [0, -2, -4]
    m.grow(out := cxxmirror.Out(values))
    assert out.value == [2, 1, 0, 1]


def test_lengths_count_elements(m):
    assert m.first_float(np.ones(4), 4) == m.of_pointer(np.ones(4, "u1"), 4)[3] == 1
    for given in (np.ones(4), np.ones(8, "f4")[::2], Tensor(np.ones(4, "f4")), m.Recording().marks):
        assert "has 4 element" in str(raises(IndexError, m.first_float, given, 5))
    raises(IndexError, m.last_z, np.ones((2, 3), "f4"), 3)
    raises(IndexError, m.channel_at, np.ones(2, SAMPLE), 3)
    raises(ValueError, m.third, np.ones(2, "f4"))


def test_two_dimensions_in_either_order(m):
    table = np.arange(6.0).reshape(2, 3)
    for given in (table, np.asfortranarray(table), table.astype("f4"), table.tolist()):
        assert (m.cell(given, 0, 2), m.cell(given, 1, 0), m.corner(given), m.last_y(given)) == (2, 3, 5, 4)
    m.set_cell(table, 1, 0, 9)
    m.lift(table)
    assert table.tolist() == [[0, 1, 3], [9, 4, 6]]
    assert "strides" in refusal(m.set_cell, np.asfortranarray(table), 1, 0, 9)
    assert refusal(m.cell, np.ones((3, 2)), 0, 0) == "'table' has shape (3, 2), but C++ needs (2, 3)"
    assert refusal(m.last_y, np.ones((3, 2))) == "'points' has shape (3, 2), but C++ needs (any, 3)"
    raises(TypeError, m.corner, None)
    raises(TypeError, m.set_cell, table.tolist(), 0, 0, 0)


def test_a_pointer_to_rows_takes_one_or_many(m):
    table = np.arange(6.0).reshape(2, 3)
    assert m.y_at(table, 1) == m.y_at(table.astype("f4"), 1) == m.y_at(table[1], 0) == m.y_at([3, 4, 5], 0) == 4
    m.clear_x(table[1], 0)
    assert table[1, 0] == 0
    table += 1
    m.clear_x(table, 1)
    assert table[:, 0].tolist() == [1, 0]


def test_complex_arrays_go_in(m):
    values = np.array([1 + 2j, 3j])
    assert m.product(values) == m.product(values.astype("c8")) == -6 + 3j and m.product(np.array([2.0, 3])) == 6
    m.conjugate(values)
    m.turn(values, 2)
    assert values.tolist() == [2 + 1j, 3] and m.phase_at(values, 1) == m.phase_at(values.astype("c8"), 1) == 3


def test_structured_arrays_go_in(m):
    samples = np.array([(0.5, 1, 7), (1.5, 2, 8)], SAMPLE)
    assert m.last_channel(samples) == m.channel_at(samples, 2) == 8 and m.last_channel(samples[::-1]) == 7
    assert m.samples_address(samples) == samples.ctypes.data
    m.mute_first(samples)
    assert samples["level"].tolist() == [0, 2]
    m.mute(samples)
    assert samples.tolist() == [(0.5, 0, 7), (1.5, 0, 8)]
    assert m.lines_address(np.zeros(3, [("value", "f8")])) % 64 == 0


def test_fields_are_matched_by_name(m):
    other = np.array([(7, 1, 2)] * 2, [("channel", ">i8"), ("time", "f4"), ("level", "i1")])
    assert m.last_channel(other) == m.channel_at(memoryview(other), 1) == 7
    assert "C++ writes {time: float64 at 0," in refusal(m.mute, other)
    other["channel"] = 2**20
    for given in (other, np.zeros(2, [("time", "f8"), ("level", "f8")]), np.zeros(2), (ctypes.c_double * 2)()):
        assert "but C++ needs {time" in refusal(m.last_channel, given)


def test_dlpack_counts_as_an_array(m):
    values = np.arange(4.0)
    assert m.span_address(Tensor(values)) == m.pointer_address(Tensor(values)) == values.ctypes.data
    m.scale(Tensor(values), 2)
    assert values.tolist() == [0, 2, 4, 6] and m.of_vector(Tensor(values.astype("f4")[::2])) == [0, 4]
    assert "float32" in refusal(m.scale, Tensor(values.astype("f4")), 2)


def test_exported_containers_count_as_arrays(m, r):
    assert m.floats_address(r.levels) == np.asarray(r.levels).ctypes.data
    assert m.of_pointer(r.levels, 3) == m.of_span(r.levels) == [1, 2, 3] and m.of_vector(m.Window()) == [10, 20, 30]
    m.negate(r.levels), m.mute(r.samples), m.lift(r.points), m.set_cell(r.gains, 0, 0, 7), m.scale(r.gains[1], 2)
    assert (r.levels[0], r.samples[1].level, r.points[0][2], r.gains) == (-1, 0, 4, [[7, 2, 3], [8, 10, 12]])
    assert "read-only" in refusal(m.negate, r.frozen().levels)


def test_a_view_inside_a_const_object_that_was_lent_may_be_kept(m):
    kept = []
    m.play(3, lambda recording: kept.append((np.asarray(recording.marks), np.asarray(recording.gains))))
    assert [(marks[0], gains[0, 0], gains[1, 2]) for marks, gains in kept] == [(0, 0, 6), (1, 1, 6), (2, 2, 6)]


def test_members_and_callbacks_take_arrays(m, r):
    r.points, r.samples, r.marks = np.ones((4, 3), "f4"), np.ones(3, SAMPLE), np.arange(4)
    assert (len(r.points), r.samples[2].channel, r.marks) == (4, 1, [0, 1, 2, 3])
    assert m.ask(lambda: np.full((2, 3), 5.0)) == m.ask(lambda: np.full((2, 3), 5)) == 5


def test_slices_take_arrays_that_view_them(r):
    r.gains = np.asarray(r.gains)[::-1]
    r.samples[::-1] = np.asarray(r.samples)
    assert r.gains == [[4, 5, 6], [1, 2, 3]] and [each.channel for each in r.samples] == [8, 7]


def test_an_object_may_point_into_an_array(m):
    class Doubling(m.Filter):
        def channel(self, sample):
            return 2 * sample.channel

    doubling, second = Doubling(), m.second(np.ones(100, SAMPLE))
    doubling.latest = np.ones(100, SAMPLE)
    others = [np.zeros(100, SAMPLE) for _ in range(10)]
    assert (second.channel, doubling.latest.channel, len(others)) == (1, 1, 10)
    assert (doubling.first_channel(np.ones(1, SAMPLE)), doubling.weight(np.ones((2, 3)))) == (2, 1)


def test_a_stored_array_is_kept(m):
    reader = m.Reader()
    reader.watch(np.full(100, 3, "f4"))
    reader.watch_samples(np.ones(100, SAMPLE))
    gc.collect()
    others = [np.zeros(size) for size in (100, 200) * 10]
    assert (reader.first(), reader.channel(), len(others)) == (3, 1, 20)


@pytest.mark.parametrize("form", [lambda each: each, lambda each: each[::-1], Tensor], ids=["as is", "copy", "dlpack"])
def test_the_exact_dtype_wins(m, form):
    for dtype, name in (("f4", "float"), ("f8", "double")):
        line, table = form(np.ones(4, dtype)), form(np.ones((2, 2), dtype))
        assert m.by_span(line) == m.by_pointer(line) == m.by_points(table) == m.by_rows(table) == name
    assert m.by_span(form(np.ones(4, "i8"))) == "int64" and m.by_pointer(form(np.ones(4, "i8"))) == "double"


def test_an_array_that_is_a_sequence_too_prefers_its_dtype(m):
    listed = type("Listed", (np.ndarray,), {})
    Sequence.register(listed)
    assert m.by_span(np.ones(4, "f4")[::2].view(listed)) == "float"
    raises(TypeError, m.of_vector, np.ones(2, "c16").view(listed))


def test_a_conversion_takes_no_call_from_another_overload(m, r):
    assert m.by_kind(np.ones(2, "f4"), 1) == m.by_kind(np.ones(2, "i4"), 1) == m.by_kind(r.gains[0], 1) == "vector"
    assert m.by_order(np.ones(4, "i4")[::2]) == m.by_order(np.ones(4, "i2")) == "vector"
    assert m.by_object(m.Window()) == m.by_object(np.ones(1, "i2")) == "void" and m.by_span(r.levels) == "double"
