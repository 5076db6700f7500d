"""What Python programmers take for granted."""

import abc
import contextlib
import copy
import gc
import io
import pathlib
import pickle

import pytest

import cxxmirror
from behaviour.helpers import bind, raises


@pytest.fixture(scope="module")
def package():
    return bind("python_habits")


def test_path_for_string(package):
    m = package.path_for_string
    path = pathlib.Path("scans") / "room.ply"
    assert (m.source(path), m.source("room")) == ("file", "text")  # a real path parameter still wins
    assert m.extension(path) == ".ply"


def test_iterable_for_vector(package):
    m = package.iterable_for_vector
    stock = {3: 10, 4: 20}
    assert m.total(stock.keys()) == 7
    assert m.total(stock.values()) == 30
    assert m.total(n * n for n in range(4)) == 14
    assert m.total(map(int, "5 6".split())) == 11


def test_deep_copy(package):
    m = package.deep_copy
    config = m.Config(retries=3, host="a")
    twin = copy.deepcopy(config)
    twin.retries = 4
    assert (config.retries, twin.retries, twin.host) == (3, 4, "a")


def test_pickle_aggregate(package):
    m = package.pickle_aggregate
    point = pickle.loads(pickle.dumps(m.Point(1, 2)))
    assert (type(point), point.x, point.y) == (m.Point, 1, 2)


def test_pickle_exception(package):
    m = package.pickle_exception
    try:
        m.import_rows()
    except m.BadRow as error:
        assert error.row == 7
        twin = pickle.loads(pickle.dumps(error))  # as when it leaves a worker of a process pool
    assert type(twin) is m.BadRow and "bad row" in str(twin)
    assert twin.row == 7


def test_pickle_own_hooks(package):
    m = package.pickle_own_hooks
    global Saved  # where pickle looks for it

    class Saved(m.Counter):
        def __getstate__(self):
            return {"value": self.value()}

        def __setstate__(self, state):
            m.Counter.__init__(self, state["value"])

    assert pickle.loads(pickle.dumps(Saved(5))).value() == 5


def test_tuple_for_aggregate(package):
    m = package.tuple_for_aggregate
    assert m.total([(1, 2), (3, 4)]) == 10


def test_unpack_aggregate(package):
    m = package.unpack_aggregate
    assert [(key, value) for key, value in m.Table()] == [(1, 0.5), (2, 1.5)]


def test_abc_mixin(package):
    m = package.abc_mixin

    class Checked(m.Source, abc.ABC):
        @abc.abstractmethod
        def raw(self): ...

        def read(self):
            return self.raw() + 1

    class Fixed(Checked):
        def raw(self):
            return 4

    assert m.pull(Fixed()) == 5


def test_two_cpp_bases(package):
    m = package.two_cpp_bases

    class Both(m.Reader, m.Closer):
        def read(self):
            return 1

        def finish(self):
            return 10

    both = Both()
    assert m.drain(both, both) == 11


def test_number_reference_value(package):
    m = package.number_reference_value

    def fill(number):
        number.value = 9

    assert m.filled(fill) == 9


def test_the_choice_of_an_overload_does_not_use_up_an_iterator(package):
    assert package.more.count((n for n in range(3)), "set") == 3
    assert package.more.count(map(pathlib.Path, "ab"), 0) == -2
    raises(TypeError, package.more.count, "ab", 0)


def test_an_aggregate_with_members_of_many_kinds_is_pickled_and_copied(package):
    m = package.more
    chart = m.Map([(1, 2)], {"a": 1}, (3, 4), [5, 6], m.Mode.on)
    for twin in (pickle.loads(pickle.dumps(chart)), copy.deepcopy(chart)):
        assert (twin.spots[0].y, twin.legend, twin.home.value().x, twin.grid, twin.mode) == (2, {"a": 1}, 3, [5, 6], 1)
    assert pickle.loads(pickle.dumps(m.Mode(7))) == 7 and copy.deepcopy(chart.legend) == {"a": 1}


def test_a_class_that_cannot_be_pickled_says_why(package):
    assert "__getstate__" in str(raises(TypeError, pickle.dumps, package.pickle_own_hooks.Counter(1)))


def test_an_abstract_method_of_a_mixin_is_enforced(package):
    class Checked(package.abc_mixin.Source, abc.ABC):
        @abc.abstractmethod
        def raw(self): ...

    assert "abstract" in str(raises(TypeError, Checked))


def test_a_second_interface_has_its_methods_and_keeps_the_instance(package):
    m = package.more

    class Both(m.Reader, m.Closer):
        def finish(self):
            return self.twice()

        def code(self):
            return super().code() + 2

    keeper = m.Keeper()
    keeper.keep(Both())
    gc.collect()
    assert keeper.finish() == 6


def test_what_cpp_prints_reaches_pythons_streams_in_order(package):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), cxxmirror.redirect_output():
        print("before", end=" ")
        package.more.shout()
        print("after")
    assert (out.getvalue(), err.getvalue()) == ("before cout printf after\n", "cerr")
