"""Rules for classes and calls, and packages that inherit."""

import copy
import ctypes
from fractions import Fraction

import pytest

from support import lets_others_run, run_python


@pytest.fixture
def zoo(golden):
    return golden("classes")


@pytest.fixture
def aviary(golden):
    return golden("inherit")


def test_flatten(zoo):
    assert zoo.Animal().tag() == 4
    assert not hasattr(zoo, "Tagged")


def test_virtual_overrules_the_presets_default(zoo):
    class Spider(zoo.Animal):
        def legs(self):
            return 8

    assert zoo.legs_of(Spider()) == 8


def test_virtualize_false_hides_an_override_from_cpp(zoo):
    class Clover(zoo.Plant):
        def leaves(self):
            return 4

    assert zoo.leaves_of(Clover()) == 3


def test_purify(zoo):
    with pytest.raises(TypeError):
        zoo.Licence()
    with pytest.raises((TypeError, copy.Error)):
        copy.copy(zoo.Licence.issue())


def test_immutable(zoo):
    licence = zoo.Licence.issue()
    with pytest.raises(AttributeError):
        licence.number = 1
    assert licence.number == 42


def test_implicit(zoo):
    assert (zoo.Weight(2.0).grams(), zoo.weigh(3.0)) == (2, 3)


def test_accepts(zoo):
    assert zoo.weigh(Fraction(1, 2)) == 500


def test_forwards(zoo):
    assert zoo.CageHolder(2, 3).area == 6


def test_iterate_index_and_sequence(zoo):
    pens = zoo.Pens()
    pens[3] = 9
    assert (list(pens), len(pens), pens[1], pens.at(1)) == ([5, 6, 9], 3, 5, 5)


def test_exception_and_message(zoo):
    with pytest.raises(LookupError, match=r"^escaped \(C\+\+ zoo::Escaped\)$") as caught:
        zoo.escape()
    assert isinstance(caught.value, zoo.Escaped)


def test_exception_for_a_class_that_is_no_std_exception(zoo):
    with pytest.raises(PermissionError, match="closed until 9"):
        zoo.enter()


def test_critical_region_holds_the_gil(zoo):
    holds_gil = ctypes.cast(ctypes.pythonapi.PyGILState_Check, ctypes.c_void_p).value
    assert (zoo.ask(holds_gil), zoo.ask_locked(holds_gil)) == (0, 1)


def test_release_gil_frees_a_loop_over_a_buffer(zoo):
    cells = (ctypes.c_double * 1000)()
    assert lets_others_run(lambda: zoo.fill(cells, 1000)) and cells[2] == 1.5


def test_no_exception_lets_the_call_finish_before_raising(zoo):
    with pytest.raises(ZeroDivisionError):
        zoo.ask_fully(lambda: 1 // 0)
    assert zoo.unwound == 0


def test_child_class_derives_from_the_parents(zoo, aviary):
    bird = aviary.Bird()
    bird.age = 3
    assert isinstance(bird, zoo.Animal)
    assert (zoo.legs_of(bird), bird.age, bird.tag()) == (2, 3, 4)
    assert not hasattr(aviary, "legs_of")


def test_child_result_is_the_most_derived_class(aviary):
    assert aviary.resident().wings() == 2


def test_child_class_can_be_subclassed(zoo, aviary):
    class Stork(aviary.Bird):
        def legs(self):
            return super().legs() - 1

    assert zoo.legs_of(Stork()) == 1


def test_child_reuses_the_parents_classes_and_conversions(zoo, aviary):
    assert type(aviary.heavier(zoo.Weight(1.0))) is zoo.Weight
    assert (aviary.heavier(2.0).grams(), aviary.heavier(Fraction(1)).grams()) == (3, 1001)


def test_child_raises_the_parents_exceptions(zoo, aviary):
    with pytest.raises(zoo.Escaped, match=r"^escaped \(C\+\+ zoo::Escaped\)$"):
        aviary.fly_away()


def test_child_imports_its_parent(aviary):
    done = run_python(f"import {aviary.__name__} as aviary; print(aviary.heavier(1.0).grams())")
    assert done.stdout == "2\n", done.stderr
