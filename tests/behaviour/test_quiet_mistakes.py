"""What would otherwise be wrong without a word."""

import copy
import gc
import pickle
import unittest.mock
import weakref

import pytest

from behaviour.helpers import bind, raises


@pytest.fixture(scope="module")
def package():
    return bind("quiet_mistakes")


def test_override_never_called(package):
    m = package.override_never_called
    assert "never call" in str(raises(TypeError, type, "Mine", (m.Item,), {"print": lambda self, out: None}))


def test_index_proxy(package):
    m = package.index_proxy
    settings = m.Settings()
    settings["width"] = 3
    assert int(settings["width"]) == 3
    assert settings["width"] == 3, settings["width"]  # true in C++


def test_operators_outside_the_namespace(package):
    m = package.operators_outside_the_namespace
    seen = (m.Label(3) == m.Label(3), str(m.Label(3)))
    assert seen == (True, "label 3"), seen


def test_enum_own_operators(package):
    m = package.enum_own_operators
    got = m.Day.sun + 1
    assert got is m.Day.mon, got


def test_enum_flag_complement(package):
    m = package.enum_flag_complement
    both = m.Access.read | m.Access.write
    assert m.bits(both) == 3
    assert m.bits(both & ~m.Access.read) == 2


def test_copy_of_subclass(package):
    m = package.copy_of_subclass

    class Spring(m.Force):
        def strength(self):
            return self.stiffness

    spring = Spring()
    spring.stiffness, spring.group = 9, 4
    twin = copy.copy(spring)
    assert twin.group == 4
    assert m.apply(twin) == 9 and type(twin) is Spring, type(twin)


def test_parent_pointer_or_copy(package):
    m = package.parent_pointer_or_copy
    window = m.Panel()
    assert m.Panel(window).parent == m.Panel(parent=window).parent == window
    scope = m.Scope()
    assert (m.Scope(parent=scope).depth, m.Scope(scope).depth) == (1, 0)


def test_library_exception_from_callback(package):
    m = package.library_exception_from_callback
    assert m.attempt(lambda: None) is True
    assert m.attempt(lambda: m.connect()) is False  # C++ threw a Busy, and C++ catches a Busy


def test_python_exception_text(package):
    m = package.python_exception_text

    def task():
        raise ValueError("row 7 has no price")

    logged = m.run_logged(task)
    assert "row 7 has no price" in logged, logged


def test_nested_exception(package):
    m = package.nested_exception
    try:
        m.load()
    except RuntimeError as error:
        assert "cannot load the settings" in str(error)
        cause = error.__cause__
        assert isinstance(cause, ValueError) and "line 3 has no value" in str(cause), repr(cause)
    else:
        raise AssertionError("nothing was raised")


def test_repr_shows_every_field(package):
    m = package.repr_shows_every_field
    text = repr(m.Config())
    assert "gate" in text and "ids" in text, text


def test_patch_variable(package):
    m = package.patch_variable
    with unittest.mock.patch.object(m, "verbosity", 9):
        assert m.current_verbosity() == 9
    assert m.current_verbosity() == 0


def test_a_final_method_is_refused_and_a_plain_one_is_not(package):
    assert "never call" in str(raises(TypeError, type, "Mine", (package.more.Shape,), {"sides": lambda self: 3}))
    assert type("Mine", (package.more.Shape,), {"plain": lambda self: 3})().plain() == 3


def test_a_proxy_compares_by_value_and_a_truth_keeps_its_identity(package):
    settings = package.index_proxy.Settings()
    settings["a"], settings["b"] = 1, 2
    assert settings["a"] < settings["b"] != 1 and settings["b"] == 2.0
    raises(TypeError, hash, settings["a"])
    one, other = package.more.Flag(), package.more.Flag()
    assert one == True and one != other and len({one, other}) == 2  # noqa: E712


def test_an_enums_unary_and_reflected_operators(package):
    size = package.more.Size
    assert (-size.small is size.large, 2 * size.large, 0.5 * size.large) == (True, 40, 0.5)


def test_a_static_member_is_restored(package):
    with unittest.mock.patch.object(package.more.Settings, "level", 5):
        package.more.Settings.level += 1
        assert package.more.Settings.level == 6
    assert package.more.Settings.level == 1


def test_an_exception_that_passes_cpp_twice_is_the_same_object(package):
    seen = []

    def action():
        try:
            package.more.connect()
        except package.more.Busy as error:
            seen.append(error)
            raise

    assert raises(package.more.Busy, package.more.run, action) is seen[0]


def test_an_exception_that_cpp_has_caught_keeps_nothing(package):
    class Local:
        pass

    def action():
        local = Local()
        watches.append(weakref.ref(local))
        package.more.connect()

    watches = []
    assert package.more.caught(action)
    gc.collect()
    assert watches[0]() is None


def test_two_iterators_that_are_no_range_are_left_out(package):
    lists = package.lossy.Lists()
    assert lists.ones() == [1]
    assert not hasattr(lists, "differ")
    assert not hasattr(lists, "again")


def test_a_pointer_field_is_not_pickled_as_one_element(package):
    assert "`points`" in str(raises(TypeError, pickle.dumps, package.lossy.path()))
    assert pickle.loads(pickle.dumps(package.lossy.Path())).points is None


def test_a_hidden_field_is_not_lost(package):
    raises(TypeError, package.lossy.Hiding, 1, 2, 3)
    raises(TypeError, pickle.dumps, package.lossy.Hiding())


def test_floating_durations(package):
    m = package.lossy
    assert m.seconds(1.5) == 1.5
    assert m.is_forever(m.forever())


def test_a_copy_has_the_second_base_too(package):
    m = package.lossy

    class Both(m.First, m.Second):
        def two(self):
            return 100

    both = Both()
    both.count = 7
    twin = copy.copy(both)
    both.count = 8
    assert m.count_of(twin) == 107
    uncopyable = type("Other", (m.First, m.Bare), {"two": lambda self: 0})
    assert "Bare has data" in str(raises(TypeError, copy.copy, uncopyable()))


def test_patch_of_an_inherited_static(package):
    m = package.lossy
    with unittest.mock.patch.object(m.AlsoCounted, "count", 5):
        assert m.Counted.count == 5
    assert m.Counted.count == 1


def test_inverted_unscoped_flags(package):
    m = package.lossy
    assert (m.can_read(~m.reads), m.can_read(~m.writes)) == (False, True)


def test_a_callback_may_return_a_stand_in(package):
    assert package.lossy.y_of(lambda: (1, 2)) == 2


def test_a_derived_container_compares_its_elements(package):
    one, other = package.lossy.Row(), package.lossy.Row()
    assert one == other
    one.push_back(1)
    assert one != other
    assert one == [1]


def test_repr_shows_a_bitset(package):
    assert "bits=" in repr(package.lossy.Bits())
