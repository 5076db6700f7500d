"""Members that are deleted, private, undefined or invalid for a template's argument."""

import gc

from behaviour.helpers import HEADERS, raises
from support import bind_header


def test_declared_but_undefined(javacpp_style):
    m = javacpp_style.declared_but_undefined
    assert m.present(1) == 2
    assert m.Engine().rpm() == 900
    # Initialised in the class but never defined: it has a value and no address.
    assert m.Engine.kCylinders() == 6
    assert m.no_handle() is None and m.is_empty(None)

    # Each of these is absent or raises; none may end the process.
    raises(Exception, lambda: m.never_defined(1))
    raises(Exception, lambda: m.calls_missing())
    raises(Exception, lambda: m.present("x"))
    raises(Exception, lambda: m.Engine(1.5))
    raises(Exception, lambda: m.Engine().unfinished())
    raises(Exception, lambda: m.Engine.missing_counter())
    raises(Exception, lambda: m.Plugin().run())
    assert m.present(2) == 3


def test_template_members_invalid_for_t(javacpp_style):
    m = javacpp_style.template_members_invalid_for_t
    i = m.IntSlot(21)
    assert (i.peek(), i.doubled(), i.negated(), i.bits()) == (21, 42, -21, 32)
    assert i.holds(21) and not i.holds(1)
    assert not hasattr(i, "length")

    t = m.TextSlot("ab")
    assert (t.doubled(), t.length()) == ("abab", 2)
    t.reset()
    assert t.peek() == ""
    assert not hasattr(t, "negated") and not hasattr(t, "bits")

    b = m.BadgeSlot(m.Badge(4))
    b.store(m.Badge(9))
    assert b.peek().number() == 9
    for name in ("doubled", "negated", "length", "holds", "reset", "bits"):
        assert not hasattr(b, name), name


def test_implicitly_deleted_copy(javacpp_style):
    m = javacpp_style.implicitly_deleted_copy
    b = m.make_branch(3)
    assert b.count() == 3 and b.leaf(2).weight() == 30
    b.grow(5)
    assert b.count() == 4 and b.leaf(3).weight() == 5
    raises(IndexError, lambda: b.leaf(9))

    t = m.Tree()
    t.trunk().grow(8)
    assert t.trunk().count() == 1 and t.trunk().leaf(0).weight() == 8 and t.age() == 3

    assert m.Locked().hit() == 1
    # Neither copyable nor movable: returned through guaranteed copy elision.
    k = m.make_locked()
    assert (k.hit(), k.hit(), k.hits()) == (1, 2, 2)


def test_restricted_special_members(javacpp_style):
    m = javacpp_style.restricted_special_members
    r = m.Registry.instance()
    assert r.bump() == 1
    del r
    gc.collect()
    assert m.Registry.instance().bump() == 2
    raises(Exception, lambda: m.Registry())

    assert m.code_of(m.Bell()) == 7
    assert m.Tools.triple(4) == 12
    raises(Exception, lambda: m.Tools())
    raises(Exception, lambda: m.Bound())

    assert m.whole(3) == 3
    raises(TypeError, lambda: m.whole(3.5))


def test_containers_of_an_incomplete_type_do_not_stop_the_build():
    m = bind_header(HEADERS / "unfinished.hpp", "--namespace", "unfinished")
    assert m.Shelf().count() == 3
    assert not hasattr(m.Shelf, "as_optional")
