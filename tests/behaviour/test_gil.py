"""Virtual calls, factories and destructors keep the GIL only when all that they run is in sight and cannot wait."""

import pytest

from behaviour.helpers import bind


@pytest.fixture(scope="module")
def m():
    return bind("gil")


@pytest.mark.parametrize(
    ("name", "holds"), [("Shape", True), ("Heir", True), ("Quick", True), ("Locking", False), ("Disguised", False)]
)
def test_a_virtual_call_goes_by_the_class_of_the_object(m, name, holds):
    plain = getattr(m, name)
    for shape in (plain(), type("Subclass", (plain,), {})()):
        assert m.Shape.holds(shape) is holds
        assert m.ask(shape) is holds


def test_an_unseen_class_releases_it(m):
    assert not m.unseen().holds()
    assert not m.ask(m.unseen())


def test_a_virtual_method_with_a_loop_releases_it(m):
    assert not m.Shape().counts(1)


def test_an_override_in_python_keeps_it(m):
    class Own(m.Shape):
        def holds(self):
            return super().holds()

    assert m.ask(Own())


def test_every_argument_that_is_called_must_be_in_sight(m):
    assert m.ask_both(m.Shape(), m.Quick())
    assert not m.ask_both(m.Shape(), m.Locking())
    assert not m.ask_both(None, None)
    assert not m.ask_another(m.Shape())


@pytest.mark.parametrize(
    ("maker", "holds"),
    [
        ("Shape", True),
        ("Locking", False),
        ("own_quick", True),
        ("own_locking", False),
        ("share_quick", True),
        ("share_locking", False),
        ("share_with_deleter", False),
    ],
)
def test_a_destructor_goes_by_the_class_of_the_object(m, maker, holds):
    m.held_at_end = not holds
    getattr(m, maker)().close()
    assert m.held_at_end is holds


@pytest.mark.parametrize(("base", "holds"), [("Shape", True), ("Locking", False)])
def test_the_end_of_a_subclass_goes_by_its_base(m, base, holds):
    m.held_at_end = not holds
    type("Subclass", (getattr(m, base),), {})().close()
    assert m.held_at_end is holds


def test_only_the_last_share_destroys(m):
    first = m.share_locking()
    before = m.owners(first)
    second = m.same(first)
    assert m.owners(first) == before + 1
    m.held_at_end = True
    second.close()
    assert (m.owners(first), m.held_at_end) == (before, True)
    first.close()
    assert not m.held_at_end


def test_a_share_that_is_only_read_keeps_it(m):
    assert m.given_share(m.share_locking())
    assert not m.drops_share(m.share_locking())


def test_a_factory_goes_by_the_constructors(m):
    assert m.make().held
    assert m.make_shared().held
    assert not m.make_under_lock().held
    assert not m.make_by_template().held


def test_a_hash_goes_by_its_body(m):
    assert (hash(m.Key()), hash(m.GuardedKey())) == (1, 0)
