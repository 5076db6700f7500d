"""Several bases, and names that hide one another."""

import gc

from behaviour.helpers import raises


def test_multiple_and_virtual_inheritance(javacpp_style):
    m = javacpp_style.multiple_and_virtual_inheritance
    p = m.Parcel()
    assert isinstance(p, m.Tagged) and isinstance(p, m.Sized) and isinstance(p, m.Priced)
    assert (p.get_tag(), p.doubled(), p.pair_price()) == (11, 45, 7.0)
    p.tag(5).size(100).price(0.25)
    assert (m.tag_of(p), m.doubled_of(p), m.price_of(p)) == (5, 201, 0.25)
    assert m.doubled_of(None) == -1
    assert m.is_null(None) and not m.is_null(p)

    j = m.Joined()
    assert (j.get_id(), j.left(), j.right(), j.own()) == (1, 2, 3, 4)
    j.renumber(77)
    assert j.id() == 77 and m.id_of(j) == 77 and m.right_of(j) == 3

    # This base order is legal in C++ but is not a valid Python MRO as written.
    r = m.RootFirst()
    r.id(8)
    assert isinstance(r, m.Root) and isinstance(r, m.Left)
    assert (m.id_of(r), r.left(), r.extra()) == (8, 2, 5)
    raises(TypeError, lambda: m.right_of(r))


def test_using_declarations_and_hiding(javacpp_style):
    m = javacpp_style.using_declarations_and_hiding
    assert m.Importing(10).next() == 11
    assert m.Importing(10, 5).next() == 15
    assert m.Importing(start=1, step=3).stride() == 3
    assert m.Importing("abcd").next() == 5
    raises(TypeError, lambda: m.Importing())

    i = m.Importing(0)
    assert (i.show(1), i.show("x"), i.show(1, 2)) == ("meter-int", "meter-text", "importing-pair")
    assert not hasattr(m.Meter(0), "stride")

    h = m.Hiding()
    assert h.show(1) == "hiding-double"
    raises(TypeError, lambda: h.show("x"))
    assert m.Meter.show(h, 1) == "meter-int"

    s = m.Sealed()
    assert s.next() == 42
    assert not isinstance(s, m.Meter) and not hasattr(s, "show")


def test_pointer_member_name_clashes(javacpp_style):
    m = javacpp_style.pointer_member_name_clashes
    for cls in (m.Tank, m.SmallTank):
        t = cls()
        assert (t.position(), t.address(), t.capacity(), t.limit(20)) == (3, "north yard", 500, 480)
        t.position(1000).address("dock")
        assert m.position_of(t) == 1000 and t.address() == "dock"
        assert t.put(4) == 4 and t.put(6) == 10
        t.zero()
        assert t.level() == 0 and t.position() == 1000
        t.fill(50)
        assert t.close() == 250
        assert t.sealed() is True and m.Tank.alive() == 1
        del t
        gc.collect()
        assert m.Tank.alive() == 0

    # A class with no clash keeps the wrapper's close().
    b = m.Bucket()
    b.close()
    raises(ValueError, lambda: b.level())
