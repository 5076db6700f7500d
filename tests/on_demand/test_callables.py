"""Template parameters that take a Python callable, and parameter packs."""

import gc
import math
import weakref

import pytest
from pytest import raises

from on_demand.projects import bind


@pytest.fixture(scope="module")
def m():
    return bind("callables")


def two_tasks(m):
    plan = m.Plan()
    plan.emplace("dig", 3)
    plan.emplace(m.Task("plant", 1))
    return plan


def test_annotations_give_the_signature(m):
    def stars(n: int) -> str:
        return "*" * n

    def dashes(n: int) -> str:
        return "-" * n

    def task(title: str, hours: int) -> m.Task:
        return m.Task(title, hours)

    assert (m.mapped([1, 2], stars), m.mapped([3], dashes)) == (["*", "**"], ["---"])
    assert m.call(task, "dig", 3).hours == 3


def test_no_annotations_and_a_result_of_known_type(m):
    assert m.midpoint(lambda x: x * x, 0, 3) == 6.75 and m.midpoint(math.sqrt, 0, 8) == 16
    assert m.ordered(["fig", "apple", "pear"], lambda a, b: len(a) > len(b)) == ["apple", "pear", "fig"]
    assert two_tasks(m).count_if(lambda task: task.hours > 2) == 1


def test_no_annotations_and_an_unused_result(m):
    seen = []
    m.repeat(2, seen.append)
    m.show_samples(seen.append)
    assert repr(seen) == "[0, 1, 1, 2.5, 'three']"


def test_a_callable_changes_what_it_is_lent(m):
    plan, lent = two_tasks(m), []

    def delay(task):
        task.hours += 10
        lent.append(task)

    plan.each(delay)
    assert plan.hours() == 24
    with raises(ValueError):
        lent[0].hours  # noqa: B018


def test_a_stored_callable_lives_as_long_as_its_holder(m):
    def triple(n):
        return 3 * n

    watch, deferred = weakref.ref(triple), m.defer(triple)
    del triple
    gc.collect()
    assert deferred.run(4) == 12
    del deferred
    gc.collect()
    assert watch() is None


def test_errors_in_a_callable(m):
    with raises(ZeroDivisionError):
        m.midpoint(lambda x: 1 / x, -1, 1)
    with raises(TypeError):
        m.midpoint(lambda x: "tall", 0, 1)
    assert m.midpoint(lambda x: 2, 0, 1) == 2


def test_deduced_packs(m):
    assert repr([m.add_up(), m.add_up(1, 2, 3), m.add_up(1, 2.5)]) == "[0, 6, 3.5]"
    assert (m.joined("/", 1, "two", 3.5), m.joined("/")) == ("1/two/3.5", "")
    row = m.Row(1, "a", 2.5)
    assert type(row) is m.Row[int, str, float] and row.all() == (1, "a", 2.5)


def test_packs_in_brackets(m):
    assert (m.product[2, 3, 7](), m.product[5]()) == (42, 5)
    row = m.Row[str, int]("a", 2)
    assert (row.width(), row.get[0](), row.get[1]()) == (2, "a", 2)
    with raises(TypeError):
        row.get[2]()


def test_brackets_then_deduction(m):
    task = m.create[m.Task]("dig", 3)
    assert (type(task), task.title, task.hours) == (m.Task, "dig", 3)
    with raises(TypeError):
        m.create[m.Task](3, "dig")
