"""A container that stays in C++ does what Python's own does, and no more work than that takes."""

import itertools
import operator
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from types import FunctionType

import pytest
from helpers import HEADERS, alive, raises

from support import bind_preset

SEQUENCES = ["vector", "deque", "list", "chain"]
BOUNDS = [None, -9, -2, 0, 1, 4, 9]
SLICES = [slice(*each) for each in itertools.product(BOUNDS, BOUNDS, [None, 2, -1, -3, 2**70])]


@pytest.fixture(scope="module")
def m():
    return bind_preset(HEADERS / "member_containers.toml", "member_containers_binding")


@pytest.fixture
def store(m):
    return m.Store()


def filled(store, name, values):
    setattr(store, name, values)
    return getattr(store, name)


def steps_of(m, run):
    m.Work.steps = 0
    run()
    return m.Work.steps


@pytest.mark.parametrize("name", [*SEQUENCES, "array"])
def test_an_index_counts_from_either_end_and_is_checked(store, name):
    view = filled(store, name, [1, 2, 3, 4])
    view[-1], view[True] = 40, 20
    assert [view[i] for i in range(-4, 4)] == [1, 20, 3, 40] * 2
    assert list(reversed(view)) == [40, 3, 20, 1]
    for index in (4, -5, 2**63, -(2**80)):
        message = f"index {index} is out of range for 4 element(s)"
        assert str(raises(IndexError, operator.getitem, view, index)) == message
        assert str(raises(IndexError, operator.setitem, view, index, 0)) == message
    raises(TypeError, operator.getitem, view, 1.0)
    raises(OverflowError, operator.setitem, view, 0, 2**40)


@pytest.mark.parametrize("name", SEQUENCES)
def test_slices_are_a_lists(store, name):
    for where in SLICES:
        expected = list(range(7))
        view = filled(store, name, expected)
        assert view[where] == expected[where]
        for count in (len(expected[where]), 0, 3) if where.step is None else (len(expected[where]),):
            view[where] = expected[where] = range(10, 10 + count)
            assert view == expected
        del view[where], expected[where]
        assert view == expected


def test_a_slice_keeps_the_length_where_it_must(store):
    raises(ValueError, operator.setitem, filled(store, "vector", [1, 2, 3]), slice(None, None, 2), [1])
    raises(TypeError, operator.setitem, store.array, slice(2), [1])
    store.array[::-2] = 7, 8
    assert store.array == [0, 8, 0, 7]


@pytest.mark.parametrize("name", SEQUENCES)
def test_a_sequence_has_a_lists_methods(store, name):
    view = getattr(store, name)
    assert not view
    assert str(raises(IndexError, view.pop)) == "index -1 is out of range for 0 element(s)"
    view.extend([3, 1])
    view.extend(iter([2]))
    view.append(1)
    view *= 2
    del view[-2]
    assert (view.pop(), view.pop(0), view.pop(index=-1)) == (1, 3, 1)
    assert view == [1, 2, 1, 3]
    assert (view.count(1), view.index(1, 1), view.index(3, -1, 9)) == (2, 2, 3)
    raises(ValueError, view.index, 3, 0, -1)
    assert [1, 2] < view <= (1, 2, 1, 3) >= view < view * 2 < [2]
    assert 2 * view == view + view
    view.sort(reverse=True)
    assert view == [3, 2, 1, 1] != view[1:]


def test_adding_a_sequence_to_a_list_changes_that_list(store):
    items = same = [1]
    items += filled(store, "vector", [2])
    assert same == [1, 2]


def test_in_compares_as_python_does(m, store):
    store.vector, store.floats, store.names, store.bits = [1], [0.1, 0.5], ["a"], [True]
    store.points = [m.Point(1)]
    assert [each in store.vector for each in (1, 1.0, 2, 2**70, "1", None)] == [True, True, False, False, False, False]
    assert [each in store.floats for each in (0.5, 0.1, store.floats[0])] == [True, False, True]
    assert ("a" in store.names, 1 in store.names, True in store.bits, False in store.bits) == (True, False, True, False)
    assert [each in store.points for each in (m.Point(1), m.Point(2), 1)] == [True, False, False]


def test_elements_are_references_however_they_are_reached(m, store):
    store.path, store.places, store.rows = [m.Point(0)], {1: m.Point(0)}, [[]]
    places = store.places
    for point in (store.path[-1], *store.path[:], *store.path, *reversed(store.path)):
        point.x += 1
    for point in (places[1], places.get(1), *places.values(), places.items()[0][1]):
        point.x += 1
    store.rows[:1][0].append(5)
    assert (store.path[0].x, places[1].x, store.rows[0]) == (4, 4, [5])
    frozen = store.frozen()
    for point in (frozen.path[0], *frozen.path[:], *frozen.path, frozen.places.get(1), *frozen.places.values()):
        raises((TypeError, AttributeError), setattr, point, "x", 0)
    raises(TypeError, frozen.path.pop)


@pytest.mark.parametrize(
    "reach",
    [lambda s: s.path[:], lambda s: list(s.path), lambda s: [s.places.get(1)], lambda s: s.places.values()],
)
def test_an_element_keeps_its_owner_alive(m, reach):
    before, store = alive(m.Store), m.Store()
    store.path, store.places = [m.Point(7)], {1: m.Point(7)}
    (point,) = reach(store)
    del store
    assert (alive(m.Store), point.x) == (before + 1, 7)
    del point
    assert alive(m.Store) == before


def test_a_slice_may_be_given_its_own_elements(m, store):
    points = filled(store, "points", [m.Point(x) for x in range(3)])
    points[:] = points[::-1]
    points[1:1] = points
    points.extend(points)
    assert [each.x for each in points] == [2, 2, 1, 0, 1, 0] * 2


def test_a_wrong_index_leaves_an_object_with_one_owner(m, store):
    store.owned.append(m.make_point(1))
    point = m.make_point(2)
    raises(IndexError, operator.setitem, store.owned, 1, point)
    assert point.x == 2
    raises(IndexError, store.owned.set, 1, point)
    raises(ValueError, getattr, point, "x")
    assert store.owned.pop().x == 1


@pytest.mark.parametrize("size", [10, 300])
@pytest.mark.parametrize("name", SEQUENCES)
@pytest.mark.parametrize("walk", [iter, reversed])
def test_a_loop_sees_changes_as_one_over_a_list_does(store, name, size, walk):
    def seen_in(items):
        seen = []
        for step, item in enumerate(walk(items)):
            seen.append(item)
            middle = len(items) // 2
            if step % 37 == 3:
                del items[middle]
            elif step % 37 == 20:
                items[middle] = -step
            elif step % 37 == 30:
                items.insert(middle, items.pop(middle + 1))
            elif step == 5:
                items.append(-1)
            elif step == size - 20:
                items.clear()
        return seen

    assert seen_in(filled(store, name, range(size))) == seen_in(list(range(size)))


def test_a_loop_over_a_list_sees_what_cpp_erases_or_moves(m, store):
    store.path, store.list = [m.Point(x) for x in range(200)], range(200)
    seen = []
    for point in store.path:
        seen.append(point.x)
        if point.x == 100:
            store.drop_second()
    assert seen == [*range(101), *range(102, 200)]
    loop = iter(store.list)
    assert list(itertools.islice(loop, 100)) == list(range(100))
    store.rotate()
    assert list(loop) == [*range(101, 200), 0]


@pytest.mark.parametrize(
    "run",
    [
        list,
        lambda chain: list(reversed(chain)),
        lambda chain: chain[::3],
        lambda chain: (chain.count(0), chain.index(1999), -1 in chain, 0.5 in chain, chain == list(range(2000))),
        lambda chain: chain.sort(),
        lambda chain: chain.__delitem__(slice(None, None, 2)),
        lambda chain: [chain.pop() for _ in range(2000)],
    ],
)
def test_a_linked_sequence_is_walked_a_few_times_at_most(m, store, run):
    chain = filled(store, "chain", range(2000))
    assert 0 < steps_of(m, lambda: run(chain)) <= 20 * 2000


def test_a_slice_costs_what_it_holds(m, store):
    chain, tracked = filled(store, "chain", range(2000)), filled(store, "tracked", [m.Tracked()] * 2000)
    assert steps_of(m, lambda: (chain[:3], chain[-3:], chain[-1], chain.index(2), chain == [0])) < 30
    assert steps_of(m, lambda: tracked.__setitem__(slice(5, 7), tracked[:2])) < 10
    assert steps_of(m, lambda: tracked.__delitem__(slice(1000))) == 1000


@pytest.mark.parametrize("name", ["map", "hashed"])
def test_a_map_has_a_dicts_methods(store, name):
    view = filled(store, name, {"a": 1, "b": 2})
    view["c"] = 3
    assert (view["c"], view.get("a"), view.get("z"), view.get("z", 0), view.get(5, 0)) == (3, 1, None, 0, 0)
    assert ("a" in view, "z" in view, 5 in view, view.get("b", default=0)) == (True, False, False, 2)
    for key in ("z", 5):
        assert raises(KeyError, operator.getitem, view, key).args == raises(KeyError, view.pop, key).args == (key,)
    assert raises(KeyError, operator.delitem, view, "z").args == ("z",)
    assert view.items() == list(zip(view, view.values(), strict=True))
    assert list(reversed(view)) == view.keys()[::-1]
    assert (view | {"a": 0}, {"a": 0, "d": 4} | view) == ({"a": 0, "b": 2, "c": 3}, {"a": 1, "b": 2, "c": 3, "d": 4})
    view |= {"d": 4}
    del view["a"]
    assert (view.pop("b"), view.pop("b", None)) == (2, None)
    assert sorted([view.popitem(), view.popitem()]) == [("c", 3), ("d", 4)]
    raises(KeyError, view.popitem)


def test_a_null_value_is_no_missing_key(store):
    store.links[1] = None
    assert (store.links.get(1, "missing"), store.links.get(2, "missing")) == (None, "missing")


BINARY = [getattr(operator, name) for name in "or_ and_ sub xor le lt ge gt eq ne".split()]
OTHERS = [set(), {1}, {1, 2, 3}, {1, 2, 3, 4}, frozenset({3, 9}), {2, "text"}]


@pytest.mark.parametrize("name", ["set", "bucket"])
def test_a_set_has_a_sets_operators(m, store, name):
    view, expected = filled(store, name, {1, 2, 3}), {1, 2, 3}
    for run, other in itertools.product(BINARY, OTHERS):
        assert (run(view, other), run(other, view)) == (run(expected, other), run(other, expected)), (run, other)
    second = filled(m.Store(), "set", {3, 4})
    assert [run(view, second) for run in BINARY] == [run(expected, {3, 4}) for run in BINARY]
    raises(TypeError, operator.or_, view, [1])


@pytest.mark.parametrize("name", ["set", "bucket"])
def test_a_set_has_every_method_of_a_set(store, name):
    methods = {each for each in dir(set) if not each.startswith("_")} - {"add", "discard", "remove", "pop", "clear"}
    for method, other in itertools.product(
        [*methods - {"copy"}, "__ior__", "__iand__", "__isub__", "__ixor__"], OTHERS[:5]
    ):
        view, expected = filled(store, name, {1, 2, 3}), {1, 2, 3}
        given = other if method.startswith("_") else iter([*other, *other])
        assert getattr(view, method)(given) == getattr(expected, method)(other), (method, other)
        assert view == expected
    view ^= view
    assert (view.add(1), view.add(2), view.discard(2), view.discard(2), view.pop()) == (None, None, None, None, 1)
    assert raises(KeyError, view.remove, 1).args == (1,)
    raises(KeyError, view.pop)


def test_cpp_says_what_is_a_member_of_a_set(m, store):
    ranks, other = filled(store, "ranks", [m.Ranked(1), m.Ranked(2)]), filled(m.Store(), "ranks", [m.Ranked(2)])
    assert other < ranks
    assert ([each.rank for each in ranks - other], len(ranks | other)) == ([1], 2)
    assert filled(store, "routes", [[1], [2, 3]]) - {(1,)} == {(2, 3)}


def test_a_class_checks_its_index_and_reads_only_its_slice(m):
    cloud = m.Cloud(200)
    cloud[-1] = m.Point(-1)
    assert steps_of(m, lambda: cloud[-3:]) == 3
    assert [each.x for each in cloud[:-3:-1]] == [-1, 198]
    assert str(raises(IndexError, operator.getitem, cloud, 200)) == "index 200 is out of range for 200 element(s)"
    raises(IndexError, operator.getitem, m.Cloud(300), 299)  # its operator[] cannot count so far


@pytest.mark.parametrize("name", ["Block", "Linked"])
def test_a_class_with_no_subscript_is_indexed_through_its_iterators(m, name):
    items, expected = getattr(m, name)(7), list(range(7))
    assert [items[where] for where in (*SLICES, 0, -1)] == [expected[where] for where in (*SLICES, 0, -1)]
    assert list(reversed(items)) == expected[::-1]
    raises(IndexError, operator.getitem, items, 7)


def test_reversing_a_linked_class_walks_it_once(m):
    assert steps_of(m, lambda: list(reversed(m.Linked(50)))) == 1


def test_in_asks_a_class_for_its_count(m):
    tally = m.Tally()
    tally["a"] = 2
    assert (tally.__contains__("a"), tally.__contains__("b"), tally["a"]) == (True, False, 2)


@pytest.mark.parametrize("stage", ["Begin", "End", "Increment", "Compare", "Dereference"])
def test_other_threads_run_while_an_iterator_waits(m, stage):
    feed, seen = getattr(m, f"WaitsIn{stage}")(), []
    reader = threading.Thread(target=lambda: seen.extend(feed))
    reader.start()
    while reader.is_alive():
        if feed.is_waiting():
            feed.answer()
        time.sleep(0.001)
    assert (seen, feed.missed) == ([0, 1], False)


def test_plain_elements_and_iterators_keep_the_gil(m):
    shim = "".join(each.read_text() for each in (Path(m.__file__).parent / "shim").glob("thunks*.cpp"))
    thunks = shim.split('extern "C"')
    plain = [each for each in thunks if "change_.push_back(" in each or ("_cursor(" in each and "Feed" not in each)]
    assert len(plain) > 10
    assert [each for each in plain if "Unlocked" in each] == []


def test_a_c_array_is_a_sequence_of_fixed_length(m, store):
    plain, grid = filled(store, "plain", [1, 2, 3, 4]), store.grid
    plain[-1], plain[:2], grid[0], grid[1, -1], store.corners[1].x = 40, (10, 20), [1, 2, 3], 6, 5
    assert (plain, plain[::-2], list(reversed(plain)), len(plain)) == ([10, 20, 3, 40], [40, 20], [40, 3, 20, 10], 4)
    assert (repr(grid), grid[1, 2], grid[-1][2], store.corners[-1].x) == ("[[1, 2, 3], [0, 0, 6]]", 6, 6, 5)
    assert (plain.index(3), plain.count(3), 3 in plain, isinstance(plain, Sequence)) == (2, 1, True, True)
    assert bytes(plain) == bytes([10, 20, 3, 40])
    assert filled(store, "vector", plain) == [10, 20, 3, 40]
    assert str(raises(IndexError, operator.getitem, plain, 4)) == "index 4 is out of range for 4 element(s)"
    raises(ValueError, operator.setitem, plain, slice(2), [1])
    raises(TypeError, operator.setitem, store.frozen().grid[0], 0, 1)


EVERYDAY = """
    len(vector); bool(vector); vector[-1]; vector[0] = 1; vector.append(1); vector.pop(); 5 in vector
    vector.extend(pair); del vector[-1]; vector.pop(0); linked[-1]; points[0]; points[0] = point; point in points
    table["a"] = 1; table["a"]; "z" in table; table.get("z"); table.pop("a"); table["a"] = 1; del table["a"]
    ids.add(1); 2 in ids; ids.discard(2); ids.remove(1); ids.add(1); ids.pop(); len(ids)
    store.plain[-1]; store.grid[1][2] = 3; len(cloud); cloud[-1]; cloud[0] = point; block[-1]; "z" in tally
"""


@pytest.mark.parametrize("line", EVERYDAY.strip().splitlines())
def test_the_accelerator_runs_everyday_operations_with_no_python_frame(m, store, line):
    if isinstance(vars(m.Cloud)["__len__"], FunctionType):
        pytest.skip("this back end runs the generated functions")
    names = {"store": store, "point": m.Point(), "pair": [1, 2], "table": store.map, "ids": store.set}
    names |= {"vector": filled(store, "vector", [1]), "linked": filled(store, "list", [1])}
    names |= {"points": filled(store, "points", [m.Point()]), "cloud": m.Cloud(2), "block": m.Block(2)}
    names |= {"tally": m.Tally()}
    code, frames = compile(line.strip(), "<everyday>", "exec"), []
    exec(code, names)  # a first call prepares itself in Python
    sys.setprofile(lambda frame, event, _: frames.append(frame.f_code.co_qualname) if event == "call" else None)
    try:
        exec(code, names)
    finally:
        sys.setprofile(None)
    assert frames == ["<module>"]
