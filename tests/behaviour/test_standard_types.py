"""The rarer types of the standard library."""

import datetime
import errno
import gc
import pickle
import tempfile

import pytest

from behaviour.helpers import HEADERS, bind, needs_recent_cpp20, raises


@pytest.fixture(scope="module")
def package():
    return bind("standard_types", "--source", HEADERS / "standard_types.cpp")


def test_any_value(package):
    m = package.any_value
    assert m.redeem(m.token()) == 4


def test_bitsets(package):
    m = package.bitsets
    assert m.ones(m.lowest(3)) == 3


def test_valarrays(package):
    m = package.valarrays
    assert list(m.doubled([1.0, 2.5])) == [2.0, 5.0]


def test_error_codes(package):
    m = package.error_codes
    assert not m.check(1) and m.check(-1)
    assert m.check(-1).value() == errno.EINVAL


def test_future_result(package):
    m = package.future_result
    future = m.compute(4)
    assert (future.get() if hasattr(future, "get") else future.result()) == 8


def test_calendar_date(package):
    m = package.calendar_date
    assert m.weekday_of(datetime.date(2024, 2, 29)) == 4


@needs_recent_cpp20
def test_range_view_result(package):
    m = package.range_view_result
    assert list(m.Registry().names()) == ["a", "b"]


def test_exception_as_parameter(package):
    m = package.exception_as_parameter
    seen = []
    m.attempt(lambda error: seen.append(error.what() if hasattr(error, "what") else str(error)))
    assert "disk full" in seen[0]


def test_queues(package):
    m = package.queues
    inbox = m.Inbox()
    inbox.post(8)
    inbox.post(9)
    assert list(inbox.waiting) == [8, 9]  # the front comes first
    assert m.next_of(inbox.waiting) == 8 and len(inbox.waiting) == 2


def test_reference_wrapper_parameter(package):
    m = package.reference_wrapper_parameter
    hall, porch, shed = m.Lamp(), m.Lamp(), m.Lamp()
    m.light(hall)
    assert (hall.lit, porch.lit) == (True, False)
    m.light_all([porch, shed])
    assert porch.lit and shed.lit


def test_unique_ptr_array(package):
    m = package.unique_ptr_array
    assert m.Shelf().counts[1] == 5


def test_shared_container(package):
    m = package.shared_container
    recorder = m.Recorder()
    samples = recorder.samples()
    recorder.add(4)
    del recorder
    assert list(samples) == [4]  # shared, so it is no copy and it outlives the recorder
    assert (m.last(samples), m.last([1, 2]), m.last(None)) == (4, 2, -1)


def test_shared_ptr_by_reference(package):
    m = package.shared_ptr_by_reference
    assert m.read(m.make()) == 1


def test_file_for_c_stream(package):
    m = package.file_for_c_stream
    assert m.print_total(m.scratch(), 3) == 8  # a FILE* that C++ gave still goes back

    with tempfile.TemporaryFile("w+") as file:  # and a file does for it, as for an ostream
        file.write("head\n")
        assert m.print_total(file, 3) == 8
        file.write("tail\n")
        file.seek(0)
        assert (text := file.read()) == "head\ntotal 3\ntail\n", text


def test_c_complex(package):
    m = package.c_complex
    assert m.Wave().phase == 2 + 0j


def test_array_without_a_bound(package):
    m = package.array_without_a_bound
    assert m.colours[1] == "green", m.colours


def test_lambda_object(package):
    m = package.lambda_object
    assert m.doubled(4) == 8 and m.adder(1)(2) == 3


def test_chrono_from_int(package):
    m = package.chrono_from_int
    assert m.millis(2.0) == 2000
    assert m.millis(2) == 2000  # an int does for a float everywhere else


def test_chrono_max(package):
    m = package.chrono_max
    assert m.is_long(m.forever())  # what C++ gave, C++ takes back


def test_system_error_number(package):
    m = package.system_error_number
    try:
        m.open_device()
    except Exception as error:
        assert isinstance(error, OSError) and error.errno == errno.EACCES, repr(error)
    else:
        raise AssertionError("nothing was raised")


def test_units_and_their_ends(package):
    m = package.more
    assert m.unit(datetime.timedelta(milliseconds=1500)) == m.unit(2) == 1000
    assert m.is_forever(m.forever())


def test_a_new_kind_of_parameter_takes_no_call_from_an_old_one(package):
    assert package.more.chosen(1) == 1
    raises(OverflowError, package.bitsets.ones, 256)


def test_a_stack_and_a_queue_that_changes(package):
    waiting = [1, 2]
    package.more.drain(waiting)
    assert (package.more.pushed([1], 2), waiting) == ([1, 2], [2])
    assert type(package.queues.Inbox().waiting) is tuple


def test_waiting_for_a_future_lets_python_run(package):
    assert package.more.later(lambda: 7).get() == 7
    shared = package.more.shared()
    assert shared.get() == shared.get() == 3


def test_exceptions_as_values(package):
    m = package.more
    error = m.failure()
    assert isinstance(error, IndexError) and "too far" in str(error)
    assert [m.kind_of(each) for each in (None, error, KeyError("k"))] == [0, 1, 2]
    assert (m.what(error), m.what(ValueError("odd"))) == ("too far", "ValueError: odd")


def test_an_array_that_is_given_away(package):
    assert package.more.zeros(3)[2] == 0


@needs_recent_cpp20
def test_views_iterators_and_lambdas_of_an_object(package):
    scores = package.more.Scores()
    assert (scores.equal_to(2), scores.odd()) == ([2, 2], [1, 3])
    counter = scores.counter()
    del scores
    gc.collect()
    others = [package.more.Scores([9] * 9) for _ in range(5)]
    assert (counter(), len(others[0].all)) == (4, 9) and not hasattr(package.more, "naturals")


def test_kinds_of_system_error(package):
    own = raises(package.more.Unplugged, package.more.unplug)
    missing = pickle.loads(pickle.dumps(raises(FileNotFoundError, package.more.measure)))
    assert isinstance(own, OSError) and own.errno == errno.ENODEV
    assert isinstance(missing, RuntimeError) and missing.errno == errno.ENOENT
