"""Operators that are templates or hidden friends."""

import operator

import pytest

from behaviour.helpers import raises


def test_operator_templates_are_deduced(m):
    total = m.Weight(1) + 2 * -m.Weight(3)
    total *= 0.5
    assert (total.value, str(m.Day())) == (-2.5, "day 24")


def test_an_expression_template_is_evaluated(m):
    quotient = m.Weight(1) / m.Weight(4)
    assert (type(quotient), quotient.value) == (m.Weight, 0.25)


def test_operators_do_not_pull_in_ever_new_instances(m):
    assert [name for name in dir(m) if name.startswith("Power")] == []


def test_an_operator_template_combines_two_classes_and_converts_neither(m):
    product = m.Doubling() * m.Weight(3)
    assert (type(product), product.value) == (m.Weight, 6)
    with pytest.raises(TypeError, match="unsupported operand"):
        m.Doubling() / m.Weight(3)


def test_more_operator_templates_between_two_classes(m):
    weight = same = m.Weight(3)
    weight *= m.Doubling()
    assert (same.value, (m.Doubling() + 1.5).factor, type(m.Square() * m.Column())) == (6, 3.5, m.Column)


def test_hidden_friend_operators(javacpp_style):
    m = javacpp_style.hidden_friend_operators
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
