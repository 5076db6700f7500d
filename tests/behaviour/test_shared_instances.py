"""Instances of Python subclasses under shared_ptr, weak_ptr and shared_from_this."""

import gc
import weakref

import pytest

from behaviour.helpers import raises
from support import run_python


@pytest.fixture
def subject(m):
    return m.shared_instances.Subject()


@pytest.fixture(params=["Observer", "Session"])
def make(m, request):
    """A subclass whose instances answer with an attribute, and note in `ended` when they are finalized."""

    class Mine(getattr(m.shared_instances, request.param)):
        def __init__(self, answer=2):
            super().__init__()
            self.answer = answer

        def notify(self):
            return self.answer

        def __del__(self):
            self.ended.append(self.answer)

    Mine.ended = []
    return Mine


@pytest.mark.parametrize("watch", ["watch", "watch_weakly"])
def test_a_weak_ptr_lives_as_long_as_python_holds_the_instance(subject, make, items, watch):
    mine = make()
    getattr(subject, watch)(mine)
    gc.collect()
    assert subject.fire() == 2
    del mine
    assert (subject.fire(), make.ended, items()) == (-1, [2], 0)


@pytest.mark.parametrize("drop", ["drop", "drop_on_a_thread", "take"])
def test_a_share_that_cpp_takes_later_keeps_the_instance(subject, make, items, drop):
    mine = make()
    reference = weakref.ref(mine)
    subject.watch_weakly(mine)
    subject.hold_watched()
    del mine
    gc.collect()
    assert (subject.fire(), reference().answer, make.ended) == (2, 2, [])
    getattr(subject, drop)()
    assert (subject.fire(), reference(), make.ended, items()) == (-1, None, [2], 0)


def test_a_callback_can_return_a_new_instance(subject, make, items):
    subject.hold_made(make)
    assert (items(), subject.fire(), make.ended) == (1, 2, [])
    subject.drop()
    assert (subject.fire(), make.ended, items()) == (-1, [2], 0)


def test_an_instance_can_pass_between_python_and_cpp_again_and_again(subject, make, items):
    mine = make()
    subject.watch(mine)
    for _ in range(3):
        subject.hold(mine)
        del mine
        mine = subject.take()
        assert (subject.fire(), make.ended) == (2, [])
    del mine
    assert (subject.fire(), make.ended, items()) == (-1, [2], 0)


def test_an_instance_in_a_cycle_is_collected_only_once_cpp_lets_go(m, subject, make, items):
    mine, other = make(), make(3)
    mine.itself, mine.extra = mine, m.Item("extra")
    mine.follow(other), other.follow(mine)
    subject.watch(mine), subject.hold(mine)
    reference = weakref.ref(mine)
    del mine, other
    for generation in (0, 1, 2, 2):
        gc.collect(generation)
    assert (subject.fire(), reference().extra.name, make.ended) == (2, "extra", [])
    subject.drop()
    gc.collect()  # A ring of keepers takes one collection, and what they kept another.
    assert (items(), subject.fire(), sorted(make.ended)) == (0, -1, [2, 3])


def test_a_share_taken_during_a_collection_still_reaches_the_override(subject, make, items):
    answers, mine = [], make()
    mine.itself = mine
    subject.watch(mine)
    reference = weakref.ref(mine, lambda _: (subject.hold_watched(), answers.append(subject.fire())))
    del mine
    gc.collect()
    assert (reference(), answers, subject.fire(), make.ended) == (None, [2], 2, [])
    subject.drop()
    assert (items(), make.ended) == (0, [2])


def test_closing_an_instance_gives_up_pythons_share(subject, make, items):
    with make() as mine:
        subject.watch(mine)
    assert (subject.fire(), items()) == (-1, 0)
    with make(3) as mine:
        subject.watch(mine), subject.hold(mine)
    del mine
    assert (subject.fire(), items()) == (3, 1)
    subject.drop()
    assert (subject.fire(), items(), make.ended) == (-1, 0, [2, 3])


def test_an_instance_can_be_given_away_only_while_cpp_has_no_share(subject, make, items):
    mine = make()
    subject.hold(mine)
    raises(ValueError, subject.own, mine)
    subject.drop()
    raises(ValueError, subject.own, mine, mine)
    subject.own(mine)
    del mine
    assert (items(), make.ended) == (1, [])
    subject.own(None)
    assert (items(), make.ended) == (0, [2])


def test_shared_from_this_keeps_the_python_half(m, subject, items):
    class Mine(m.shared_instances.Session):
        def notify(self):
            return 42

    Mine().join(subject)
    assert (items(), subject.fire()) == (1, 42)
    m.shared_instances.Session().join(subject)
    assert (items(), subject.fire()) == (1, 1)


def test_an_instance_that_was_shared_is_finalized_at_exit(m):
    done = run_python(
        f"from {m.__name__} import shared_instances as m\n"
        "class Mine(m.Observer):\n"
        "    def __del__(self, write=__import__('os').write): write(1, b'ended')\n"
        "mine, subject = Mine(), m.Subject()\n"
        "subject.watch(mine)\n"
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "ended", "")
