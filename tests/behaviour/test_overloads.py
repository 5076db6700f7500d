"""Overloads, default arguments and variadic functions."""

from behaviour.helpers import raises


def test_default_argument_expressions(javacpp_style):
    m = javacpp_style.default_argument_expressions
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


def test_scalar_overload_choice(javacpp_style):
    m = javacpp_style.scalar_overload_choice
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


def test_variadic_functions(javacpp_style):
    m = javacpp_style.variadic_functions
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
