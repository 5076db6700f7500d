"""The order in which owners that keep or borrow from one another are destroyed."""

import gc
import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cxxmirror._core.ownership import UNOWNED, arm, depend, disarm, is_alive, joint_owner, keep, kept_by, sources_of
from cxxmirror._core.state import DEAD, OBJECT, VIEW, Owner, ledger


def new_owner(address, log, kind=OBJECT):
    return Owner(address, log.append, 1, kind)


def destruction_order(addresses, keeps, *, in_cycle):
    """Create owners in the order given, link them, drop them all at once, and list them as they are destroyed."""
    log = []
    # The collector finalizes in order of creation; with no automatic run, the youngest generation has them all.
    gc.disable()
    try:
        owners = {address: new_owner(address, log) for address in addresses}
        for keeper, kept in keeps:
            keep(owners[keeper], owners[kept])
        if in_cycle:
            owners[0] = owners
        del owners
        gc.collect(0)
    finally:
        gc.enable()
    return log


@pytest.mark.parametrize("in_cycle", [False, True])
@pytest.mark.parametrize("addresses", list(itertools.permutations([1, 2, 3])))
def test_a_chain_is_destroyed_from_its_first_keeper(addresses, in_cycle):
    assert destruction_order(addresses, [(1, 2), (2, 3)], in_cycle=in_cycle) == [1, 2, 3]


@pytest.mark.parametrize("addresses", list(itertools.permutations([1, 2, 3])))
def test_mutual_keepers_go_once_each_and_before_what_they_keep(addresses):
    order = destruction_order(addresses, [(1, 2), (2, 1), (2, 3)], in_cycle=False)
    assert sorted(order) == [1, 2, 3] and order.index(2) < order.index(3)


ADDRESSES = st.permutations(range(1, 7))
KEEPS = st.lists(st.tuples(st.integers(1, 6), st.integers(1, 6)), max_size=12)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=500)


@seeded
@given(ADDRESSES, KEEPS, st.booleans())
def test_keepers_go_first_in_any_acyclic_graph(addresses, pairs, in_cycle):
    keeps = [(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]]
    order = destruction_order(addresses, keeps, in_cycle=in_cycle)
    assert sorted(order) == sorted(addresses)
    assert all(order.index(keeper) < order.index(kept) for keeper, kept in keeps)


@seeded
@given(ADDRESSES, KEEPS, st.booleans())
def test_everything_goes_once_in_any_graph(addresses, keeps, in_cycle):
    assert sorted(destruction_order(addresses, keeps, in_cycle=in_cycle)) == sorted(addresses)


def test_a_long_chain_does_not_recurse():
    addresses = range(1, 1201)
    assert destruction_order(addresses[::-1], itertools.pairwise(addresses), in_cycle=True) == list(addresses)


def test_an_item_is_kept_once_and_never_by_itself():
    owner, item = new_owner(1, []), new_owner(2, [])
    for each in (item, item, owner, UNOWNED):
        keep(owner, each)
    assert (kept_by(owner), item.keepers, owner.keepers) == ([item], 1, 0)


def test_a_dependent_holds_its_roots_and_dies_with_any_of_them():
    log = []
    second = new_owner(2, log)
    view = depend(new_owner(3, log, VIEW), [new_owner(1, log), second])
    assert is_alive(view) and log == []
    second.state = DEAD
    assert not is_alive(view)


def test_chains_of_borrows_stay_flat():
    first, second = new_owner(1, []), new_owner(2, [])
    joint = first
    for _ in range(10):
        joint = joint_owner([joint, second])
    assert joint.roots == (first, second)
    assert joint_owner([]) is UNOWNED and joint_owner([first, UNOWNED]) is first


def test_a_pointer_through_a_view_holds_the_view_only_if_it_points_into_it():
    root = new_owner(1, [])
    view = depend(new_owner(50, [], VIEW), [root])
    assert (sources_of(view, [50]), sources_of(view, [1])) == ((view,), (root,))


def test_disarming_takes_an_owner_off_the_ledger():
    gc.collect()
    log, before = [], ledger.count
    given_away, rearmed = new_owner(1, log), new_owner(2, log)
    disarm(given_away)
    arm(rearmed, disarm(rearmed))
    assert ledger.count == before + 1
    del given_away, rearmed
    assert (log, ledger.count) == ([2], before)


@pytest.mark.parametrize("addresses", list(itertools.permutations([1, 2, 3])))
def test_a_ring_waits_for_the_keeper_outside_it(addresses):
    assert destruction_order(addresses, [(1, 2), (2, 3), (3, 2)], in_cycle=True)[0] == 1


@pytest.mark.parametrize("order", list(itertools.permutations([1, 2, 3])))
def test_the_root_of_a_kept_view_outlasts_the_keeper(order):
    log = []
    owners = {address: new_owner(address, log, VIEW if address == 2 else OBJECT) for address in order}
    keep(owners[1], depend(owners[2], [owners[3]]))
    owners[0] = owners
    del owners
    gc.collect()
    assert log[0] == 1 and sorted(log) == [1, 2, 3]


def test_a_long_chain_in_a_cycle_is_destroyed_in_order():
    addresses = list(range(1, 5001))
    assert destruction_order(addresses[::-1], itertools.pairwise(addresses), in_cycle=True) == addresses


def test_a_long_chain_goes_without_the_collector():
    addresses = list(range(1, 50_001))
    log = []
    last = first = new_owner(1, log)
    for address in addresses[1:]:
        keep(last, last := new_owner(address, log))
    del last, first
    assert log == addresses


def test_a_group_stands_for_its_members_when_it_keeps_and_when_it_is_kept():
    first, second, third, buffer = new_owner(1, []), new_owner(2, []), new_owner(3, []), bytearray(1)
    group = joint_owner([first, second])
    keep(third, group)
    for item in (memoryview(buffer), memoryview(buffer), first):
        keep(group, item)
    assert kept_by(third) == [first, second] and list(third.kept) == [id(first), id(second)]
    assert [view.obj for view in kept_by(group)] == [buffer, buffer] and group.kept is None


def test_a_joint_owner_of_many_lists_each_once():
    owners = [new_owner(address, []) for address in range(1, 100)]
    assert joint_owner([*owners, UNOWNED, *owners]).roots == tuple(owners)
