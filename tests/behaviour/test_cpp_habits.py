"""C++ as libraries write it."""

import pytest

from behaviour.helpers import bind, needs_recent_cpp20, raises


@pytest.fixture(scope="module")
def package():
    return bind("cpp_habits")


def test_free_begin_end(package):
    m = package.free_begin_end
    assert list(m.Bag()) == [1, 2]


def test_container_as_base(package):
    m = package.container_as_base
    route = m.shortest()
    assert (list(route), route.hops()) == ([4, 5, 6], 2)
    m.go_home(route)
    assert (list(route), route.hops()) == ([4, 5, 6, 0], 3)
    assert m.Route([7, 8]).hops() == 1  # the inherited constructor


def test_conversion_operator_argument(package):
    m = package.conversion_operator_argument
    assert m.x_of(m.OnAxis(2)) == 2


def test_str_from_conversion(package):
    m = package.str_from_conversion
    seen = (str(m.Word()), str(m.Sign()))
    assert seen == ("word", "sign"), seen


def test_aggregate_with_base(package):
    m = package.aggregate_with_base
    assert m.Member(age=3).age == 3
    member = m.Member(name="x", age=3)
    assert (member.name, member.age) == ("x", 3)


def test_const_rvalue_result(package):
    m = package.const_rvalue_result
    holder = m.Holder()
    assert holder.take().day == 4


@needs_recent_cpp20
def test_defaulted_unbound_parameter(package):
    m = package.defaulted_unbound_parameter
    assert m.note("abc") == 3


def test_vector_and_span_overloads(package):
    m = package.vector_and_span_overloads
    assert m.count([m.Item(), m.Item()]) == 2  # either overload will do; no Python value can pick one


def test_protected_members(package):
    m = package.protected_members

    class Mine(m.Task):
        def step(self):
            self.progress_ = 50

    got = Mine().run()
    assert got == 50, got


def test_reversed_goes_by_rbegin(package):
    assert list(reversed(package.more.Chain())) == [3, 2, 1]


def test_protected_members_of_a_class_with_no_virtual_method(package):
    class Savings(package.more.Account):
        def earn(self):
            self.credit(self.cents_ + 5)

    savings = Savings()
    savings.earn()
    assert savings.balance() == 5 and not hasattr(package.more.Account(), "cents_")
    assert "protected" in str(raises(AttributeError, getattr, package.more.Account(), "credit"))


def test_an_aggregates_own_fields_still_come_first(package):
    member = package.aggregate_with_base.Member
    assert (member(3).age, tuple(member("x", 3))) == (3, ("x", 3))
