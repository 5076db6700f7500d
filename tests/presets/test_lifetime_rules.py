"""Annotations that correct lifetimes, judged by counts kept in C++."""

import gc

import pytest


@pytest.fixture
def pool(golden):
    return golden("lifetimes")


@pytest.fixture
def alive(pool):
    """How many more objects exist than when the test began."""
    pool.Bag().global_()

    def count():
        gc.collect()
        return pool.made - pool.destroyed

    start = count()
    return lambda: count() - start


def test_owned_result_is_deleted(pool, alive):
    item = pool.create(3)
    assert (item.value, alive()) == (3, 1)
    del item
    assert alive() == 0


def test_owned_result_runs_its_release_expression(pool, alive):
    before = pool.recycled
    pool.acquire(3).close()
    assert (pool.recycled - before, alive()) == (1, 0)


def test_owned_out_parameter(pool, alive):
    opened, item = pool.open(4)
    assert (opened, item.value, alive()) == (True, 4, 1)
    del item
    assert alive() == 0


def test_frees_ends_the_wrapper_and_frees_once(pool, alive):
    before, item = pool.recycled, pool.acquire(3)
    pool.recycle(item)
    with pytest.raises(ValueError):
        pool.recycle(item)
    del item
    assert (alive(), pool.recycled - before) == (0, 1)


def test_frees_leaves_no_keeper_dangling(pool, alive):
    item, bag = pool.acquire(3), pool.Bag()
    bag.watch(item)
    with pytest.raises(ValueError):
        pool.recycle(item)
    assert (bag.watched(), alive()) == (3, 2)


def test_disown_gives_the_object_to_cpp(pool, alive):
    bag, item = pool.Bag(), pool.Item(2)
    bag.adopt(item)
    with pytest.raises(ValueError):
        _ = item.value
    del item
    assert alive() == 1
    del bag
    assert alive() == 0


def test_keep_alive(pool, alive):
    bag = pool.Bag()
    bag.watch(pool.Item(5))
    assert (alive(), bag.watched()) == (2, 5)
    del bag
    assert alive() == 0


def test_keep_alive_on_the_result(pool, alive):
    bag = pool.watching(pool.Item(5))
    assert (alive(), bag.watched()) == (2, 5)
    del bag
    assert alive() == 0


def test_no_keep_on_a_parameter_and_a_field(pool, alive):
    bag = pool.Bag()
    assert bag.peek(pool.Item(5)) == 5
    bag.note = pool.Item(6)
    assert alive() == 1


def test_inherits_keeps_what_the_argument_keeps_but_not_the_argument(pool, alive):
    first, second = pool.watching(pool.Item(5)), pool.Bag()
    second.watch_like(first)
    del first
    assert (alive(), second.watched()) == (2, 5)


def test_detached_result_does_not_keep_the_receiver(pool, alive):
    item = pool.Bag().global_()
    assert (alive(), item.value) == (0, 9)


def test_lends_lets_a_callback_keep_its_argument(pool, alive):
    bag, seen = pool.Bag(), []
    bag.visit(seen.append)
    with pytest.raises(ValueError):
        _ = seen[0].value
    bag.lend(seen.append)
    del bag
    assert (alive(), seen[1].value) == (1, 1)


def test_view_keeps_what_it_looks_at(pool, alive):
    lease = pool.lease(pool.Item(8))
    assert (alive(), lease.value()) == (1, 8)
    del lease
    assert alive() == 0


def test_no_deallocator(pool, alive):
    pool.Immortal().close()
    assert alive() == 1


def test_unique_ptr_takes_the_object(pool, alive):
    item = pool.Item(3)
    assert (pool.sink(item), alive()) == (3, 0)
    with pytest.raises(ValueError):
        pool.sink(item)


def test_shared_ptr_outlives_its_wrapper(pool, alive):
    pool.hold(pool.Shared())
    assert alive() == 1
    pool.hold(None)
    assert alive() == 0


def test_invalidates_ends_the_borrowers_of_its_receiver_alone(pool):
    bag, other, lent = pool.Bag(), pool.Bag(), []
    bag.lend(lent.append)
    other.lend(lent.append)
    bag.recycle()
    bag.lend(lent.append)
    assert [each.isNull() for each in lent] == [True, False, False]
