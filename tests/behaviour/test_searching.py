"""`in` on a class with `begin` and `end` gives the answer of a loop over it."""

import pytest

from behaviour.helpers import bind


@pytest.fixture(scope="module")
def m():
    return bind("searching")


@pytest.mark.parametrize("name", ["Numbers", "Countdown", "Fractions", "Words"])
@pytest.mark.parametrize("value", [1, 4, 8, True, 2.0, 2.5, 0.5, 0.1, 2**70, "one", "three", None, [1]])
def test_it_agrees_with_a_list(m, name, value):
    searched = getattr(m, name)()
    assert (value in searched) is (value in list(searched))


def test_a_subclass_is_searched_through_its_own_iteration(m):
    class Doubled(m.Numbers):
        def __iter__(self):
            return (2 * each for each in super().__iter__())

    assert 6 in Doubled() and 3 not in Doubled()


def test_a_subclass_may_answer_by_itself(m):
    class Open(m.Numbers):
        def __contains__(self, value):
            return True

    class Empty(Open):
        def __iter__(self):
            return iter(())

    assert 7 in Empty()


def test_a_later_base_may_answer(m):
    class Anything:
        def __contains__(self, value):
            return True

    class Mixed(m.Numbers, Anything):
        pass

    assert 7 in Mixed()
