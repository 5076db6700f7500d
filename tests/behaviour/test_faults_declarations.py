"""Faults with declarations that users of other generators have reported, in JavaCPP style."""

import operator

from behaviour.helpers import raises


def test_array_members(faults):
    m = faults.array_members
    # As in JavaCPP: member(i) reads an element and member(i, value) writes it.
    b = m.Board()
    assert [b.scores(i) for i in range(4)] == [10, 20, 30, 40]
    b.scores(3, -5)
    assert b.total() == 55
    assert [b.raw(i) for i in range(3)] == [1, 128, 255]

    assert b.grid(0, 2) == 3.0 and b.grid(1, 0) == 4.0
    b.grid(1, 2, 9.5)
    assert b.cell(1, 2) == 9.5 and b.cell(0, 2) == 3.0

    b.dots(1).y(12)
    assert b.last_y() == 12 and b.dots(0).y() == 0
    assert b.labels(1) == "away"
    assert b.code_text() == "AB12" and b.after() == 77


def test_declared_but_undefined(faults):
    m = faults.declared_but_undefined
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


def test_default_argument_expressions(faults):
    m = faults.default_argument_expressions
    p = m.Printer()
    assert (p.copies(), p.copies(2), p.copies(2, 3), p.copies(n=4)) == (517, 217, 203, 417)
    assert p.sides() == 2 and p.sides(m.Printer.Side.Single) == 1
    assert m.retries() == 6
    assert m.margin() == 33 and m.margin(m.Margin().x(5)) == 37
    assert m.sizes() == 32 and m.sizes([]) == 2 and m.sizes([1], {}) == 10
    assert m.join() == ', ")-' and m.join("a", "b") == "ab"
    assert m.mask() == 2**32 - 1 - 8
    assert m.ceiling() == float("inf")
    assert (m.ticket(), m.ticket(), m.ticket(50), m.ticket()) == (1, 2, 50, 3)

    # A keyword may skip an earlier default.
    assert m.mask(mode=0) == 2**32 - 1
    assert m.join(tail="!") == ', ")!'


def test_doc_comment_escapes(faults):
    m = faults.doc_comment_escapes
    assert (m.ends_in_quote(), m.triple_quotes(), m.backslashes()) == (1, 2, 3)
    assert (m.non_ascii(), m.empty_comment()) == (4, 5)
    assert m.Gauge().read() == 6 and m.Gauge().level() == 6
    assert (m.Tone.Soft, m.Tone.Loud) == (7, 8)

    # Docstrings are optional, but text that is carried over must be intact.
    for obj, marker, text in [
        (m.ends_in_quote, "Returns the word", '"one"'),
        (m.triple_quotes, "Accepts", '"""triple"""'),
        (m.non_ascii, "Gr", "Größe in µm, 温度 → 🌡"),
        (m.Gauge, "Formats", "{0}, {name}, %s and ${x}"),
    ]:
        doc = obj.__doc__ or ""
        assert marker not in doc or text in doc, doc
    doc = m.backslashes.__doc__ or ""
    assert "\new" not in doc, doc  # backslash-n must not have become a line break


def test_hidden_friend_operators(faults):
    m = faults.hidden_friend_operators
    a, b = m.Money(250), m.Money(100)
    assert (a + b).cents() == 350 and (a - b).cents() == 150 and (-a).cents() == -250
    assert (a * 3).cents() == 750 and (3 * a).cents() == 750
    assert a == m.Money(250) and not operator.eq(a, b)
    assert a != b and not operator.ne(a, m.Money(250))
    assert b < a and not (a < b)
    assert [x.cents() for x in sorted([a, b])] == [100, 250]
    assert bool(a) and not m.Money(0)
    assert a(4) == 62

    alias = a
    a += b
    assert a.cents() == 350 and alias.cents() == 350
    del alias
    assert a.cents() == 350

    assert not operator.eq(a, "350") and not operator.eq(a, None)
    raises(TypeError, operator.add, a, "1")


def test_integer_widths_and_long_double(faults):
    m = faults.integer_widths_and_long_double
    refusals = (OverflowError, TypeError)
    for f, lo, hi in [
        (m.i8, -128, 127),
        (m.u8, 0, 255),
        (m.i16, -(2**15), 2**15 - 1),
        (m.i32, -(2**31), 2**31 - 1),
        (m.u32, 0, 2**32 - 1),
        (m.i64, -(2**63), 2**63 - 1),
        (m.u64, 0, 2**64 - 1),
    ]:
        assert f(lo) == lo and f(hi) == hi
        raises(refusals, f, lo - 1)
        raises(refusals, f, hi + 1)
        raises(refusals, f, 1.5)

    assert m.not_found() == 2**64 - 1
    assert m.initial() in (81, "Q", b"Q")
    assert m.code_of(m.initial()) == 81
    assert m.is_odd(3) is True and m.is_odd(256) is False
    assert m.halve(5.0) == 2.5 and m.blend(1, 0.5, 0.25) == 1.75

    t = m.Totals().big(2**63 + 1).small(200)
    raises(refusals, lambda: t.small(256))
    raises(refusals, lambda: t.big(-1))
    assert (t.big(), t.small()) == (2**63 + 1, 200)


def test_macros_and_constants(faults):
    m = faults.macros_and_constants
    assert faults.DEMO_TOP_BIT == 2**63 and faults.DEMO_MISSING == -1
    assert faults.DEMO_PERMS == 420 and faults.DEMO_MILLION == 1000000 and faults.DEMO_RATIO == 0.25
    assert faults.DEMO_BANNER == 'say "hi"\tC:\\new'
    assert m.kAllBits == 2**32 - 1 and m.kThird == 1.0 / 3.0 and m.kName == "demo"
    assert m.twice(4) == 8

    assert faults.DEMO_SHIFTED == 17
    assert faults.DEMO_HALF == 3

    w = m.Window()
    assert w.lowest() == -4
    assert w.clip(50) == 9


def test_multiple_and_virtual_inheritance(faults):
    m = faults.multiple_and_virtual_inheritance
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


def test_nested_containers(faults):
    m = faults.nested_containers
    assert list(m.invert([True, False, False])) == [False, True, True]
    assert list(m.invert(m.invert([True]))) == [True]
    assert [list(row) for row in m.triangle(3)] == [[], [1], [2, 2]]
    assert len(m.triangle(0)) == 0
    raises(IndexError, lambda: m.triangle(2)[2])
    assert dict(m.totals({"a": [1, 2], "b": []})) == {"a": 3, "b": 0}
    assert tuple(m.swapped((1, "x"))) == ("x", 1)

    assert m.decrement(0).value() == -1
    assert m.decrement(1).has_value() and m.decrement(1).value() == 0
    assert not m.decrement(None).has_value()
    raises(Exception, lambda: m.decrement(None).value())

    assert m.byte_sum([255, 1]) == 256
    raises((OverflowError, TypeError), lambda: m.byte_sum([256]))
    assert m.element_kind([1]) == 1 and m.element_kind(["1"]) == 2
    raises(TypeError, lambda: m.element_kind([1, "1"]))

    # Reading a member must not move out of it.
    shelf = m.Shelf()
    assert list(shelf.titles().value()) == ["a", "b"]
    assert list(shelf.titles().value()) == ["a", "b"]


def test_scalar_overload_choice(faults):
    m = faults.scalar_overload_choice
    assert [m.kind(v) for v in (1, 1.0, True, "1", b"1")] == ["int", "double", "bool", "text", "text"]
    assert m.kind(m.Unit.Foot) == "unit" and m.kind(m.Level.High) == "level"
    assert m.flag_first(1) == "int" and m.flag_first(False) == "bool"
    assert m.width(5) == "int" and m.width(2**40) == "long long"
    assert m.keep(0.1) == 0.1
    assert m.mixed(0, m.Unit.Inch) == "double,unit"
    assert m.mixed(0, 1.5) == "double,double"
    raises(TypeError, lambda: m.kind([1]))
    raises(TypeError, lambda: m.kind())

    # A throw from the chosen overload is not a reason to try the next one.
    assert "from the int overload" in str(raises(ValueError, lambda: m.strict(1)))
    assert m.strict(1.0) == 1


def test_string_bytes_and_views(faults):
    m = faults.string_bytes_and_views
    assert m.echo("") == "" and m.echo("a\0b") == "a\0b"
    assert m.echo("naïve 🌍") == "naïve 🌍" and m.byte_count("naïve 🌍") == 11
    assert m.echo(b"\xc3\xa9") == "é"

    raw = m.binary()
    assert raw == "a\0\udcffz"
    assert m.byte_count(raw) == 4 and m.echo(raw) == raw and m.echo(b"a\0\xffz") == raw
    assert m.Note().text(raw).text() == raw

    assert m.glue("left", "right") == "left|right"
    assert m.head("abcdef", 3) == "abc"
    # Long enough to live on the heap, so a late read sees freed memory.
    big = "0123456789" * 20
    assert m.head(big, 150) == big[:150]
    assert m.longer("short", big) == big
    assert m.chars_of(big) == big

    assert m.maybe(True) == "" and m.maybe(False) is None
    assert m.is_null(None) and not m.is_null("")
    raises(TypeError, lambda: m.echo(None))


def test_template_members_invalid_for_t(faults):
    m = faults.template_members_invalid_for_t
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


def test_using_declarations_and_hiding(faults):
    m = faults.using_declarations_and_hiding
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


def test_variadic_functions(faults):
    m = faults.variadic_functions
    assert m.six() == 6 and m.pick(5) == 1
    assert m.width_of(m.Journal()) == 72

    class Wide(m.Journal):
        def width(self):
            return 120

    assert m.width_of(Wide()) == 120

    # A variadic may be left out or refuse extra arguments; it may not drop them.
    if hasattr(m, "sum_ints"):
        assert m.sum_ints(0) == 0
        try:
            total = m.sum_ints(3, 10, 20, 30)
        except TypeError:
            pass
        else:
            assert total == 60
    if hasattr(m.Journal, "note"):
        assert m.Journal().note("plain") == 1
