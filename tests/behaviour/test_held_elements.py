"""An element that Python holds stays that element. tests/stress tries the same rules on random programs."""

import random
import threading

import pytest

from behaviour.helpers import HEADERS, raises
from support import bind_header

A, B, C = (f"the item that is called {letter}" for letter in "abc")


def bind_in(style):
    return bind_header(HEADERS / "held.hpp", "--namespace", "held", "--style", style, name=f"held_{style}")


@pytest.fixture(scope="module")
def python():
    return bind_in("python")


@pytest.fixture(scope="module")
def m():
    return bind_in("plain")


def filled(m):
    order = m.Order()
    order.items = [m.Item(name, count, [m.Point(count)]) for count, name in enumerate((A, B, C))]
    return order


def names(items):
    return [item.name for item in items]


def is_gone(item):
    return "no longer valid" in str(raises(ValueError, getattr, item, "name"))


def test_an_element_and_its_parts_follow_the_container(m):
    order = filled(m)
    second, found, points = order.items[1], order.find(B), order.items[1].points
    index = {second: "held"}
    order.items += [m.Item(C)] * 100
    order.items.insert(0, m.Item(C))
    del order.items[1]
    second.count = 7
    points.append(m.Point(5))
    assert (order.items[1].count, found.count, len(order.items[1].points)) == (7, 7, 2)
    assert index[order.items[1]] == index[found] == "held"


def test_a_removed_element_lives_on_and_its_wrappers_share_it(m):
    order = filled(m)
    first, again, point, last = order.items[0], order.find(A), order.items[1].points[0], order.items[2]
    popped = order.items.pop()
    order.items.clear()
    del order
    first.count, popped.count = 8, 9
    del popped
    assert (again.name, again.count, point.x, last.name, last.count) == (A, 8, 1, C, 9)


def test_removing_from_a_snapshot(m):
    order = filled(m)
    for item in list(order.items):
        if item.name != C:
            order.items.remove(item)
    assert names(order.items) == [C]


def test_an_element_that_a_unique_ptr_held_can_go_to_another_container(m):
    order, other = m.Order(), m.Order()
    order.owned += [m.Item(A), m.Item(B)]
    first, second = order.owned
    other.owned.append(order.owned.pop(0))
    order.owned = []
    first.count = 4
    assert (other.owned[0].count, second.name) == (4, B)


def test_assigning_a_member_to_itself_removes_nothing(m):
    order = filled(m)
    order.rows, order.spare, order.note = [[m.Point(1)]], m.Item(A), m.Item(B)
    item, point, spare, note = order.items[0], order.rows[0][0], order.spare, order.note
    order.items, order.items[0], order.spare, order.note = order.items, item, spare, note
    order.rows[0] += [m.Point(2)]
    order.items *= 2
    item.count = point.x = spare.count = note.count = 5
    assert (order.items[0].count, order.rows[0][0].x, order.spare.count, order.note.count) == (5, 5, 5, 5)


def test_a_change_that_fails_removes_nothing(m):
    order = filled(m)
    first = order.items[0]
    raises(TypeError, setattr, order, "items", [m.Item(B), None])
    raises(ValueError, order.items.__setitem__, slice(None, None, 2), [m.Item(B)])
    first.count = 6
    assert order.items[0].count == 6


def test_the_value_of_an_optional_or_a_variant_is_an_element(m):
    order = filled(m)
    order.spare, order.note, order.items[0].mark = m.Item(A), m.Item(B), m.Point(3)
    spare, returned, note, mark = order.spare, order.get_spare(), order.note, order.items[0].mark
    order.spare, order.note = m.Item(C), m.Point(1)
    order.items.extend([m.Item(C)] * 50)
    mark.x = 4
    assert (spare.name, returned.name, note.name, order.items[0].mark.x) == (A, A, B, 4)


def test_an_element_inside_a_member_that_is_assigned_is_never_another(m):
    order = m.Order()
    order.first = m.Item(A, 1, [m.Point(1)])
    first, point = order.first, order.first.points[0]
    order.first = m.Item(B, 2, [m.Point(2)])
    assert first.name == B
    raises(ValueError, getattr, point, "x")


def test_the_plain_style_swaps_shuffles_and_sorts_as_a_list_does(m):
    order = filled(m)
    order.items[0], order.items[1] = order.items[1], order.items[0]
    assert names(order.items) == [B, A, C]
    random.Random(1).shuffle(order.items)
    best = max(order.items, key=lambda item: item.count)
    order.items.sort(key=lambda item: item.count)
    order.items.reverse()
    assert (names(order.items), best) == ([C, B, A], order.items[0])


def test_every_wrapper_of_an_element_ends_when_an_assignment_moves_from_it(m):
    order = m.Order()
    held = list(order.solos)
    order.solos[0], order.solos[1] = order.solos[1], order.solos[0]
    assert [each.isNull() for each in held] == [True, True]
    assert [each.get() for each in order.solos] == [4, 4]


@pytest.mark.slow
def test_outside_it_an_element_stays_with_its_place(python):
    order = filled(python)
    place = order.items[0]
    order.items.reverse()
    assert place.name == C
    order.items[0] = python.Item("z")
    order.items[1].name = "zz"
    order.sort()
    assert place.name == "zz"


# ---- What C++ does in place ----


def test_what_a_method_pops_ends_even_if_its_place_is_filled_again(m):
    order = filled(m)
    order.refill()
    first, last, spare = order.items[0], order.find(C), order.spare
    order.pop(), order.push("new"), order.reset(), order.refill()
    assert first.name == A and is_gone(last) and is_gone(spare)


@pytest.mark.parametrize("change", [lambda m, order: order.remove(A), lambda m, order: m.drop_first(order)])
def test_what_code_in_sight_shifts_ends(m, change):
    order = filled(m)
    held = list(order.items)
    change(m, order)
    assert all(map(is_gone, held))


def test_what_it_leaves_in_place_does_not(m):
    order = filled(m)
    first, second, third = order.items
    order.age()
    assert (first.count, second.count) == (1, 2) and is_gone(third)
    order.remove(B)
    assert first.name == A


def test_what_it_sorts_ends_in_the_plain_style(m):
    order = filled(m)
    first = order.items[0]
    order.sort()
    assert is_gone(first)


@pytest.mark.parametrize("method", ["drop", "swap_and_pop", "regrow", "sort_down", "sort_backwards"])
def test_each_way_of_shifting_is_seen(m, method):
    game = m.Game()
    first = game.points[0]
    getattr(game, method)()
    assert first.isNull()


def test_so_is_one_in_an_instance_of_a_template(m):
    pile = m.PointPile()
    first = pile.points[0]
    pile.drop()
    assert first.isNull()


def test_an_element_that_a_call_only_writes_to_stays(m):
    game = m.Game()
    first = game.points[0]
    game.each(lambda point: setattr(point, "x", 7))
    game.bind()
    assert first.x == 8


def test_a_private_container_is_looked_at_too(m):
    hidden = m.Hidden()
    hidden.push(A), hidden.push(B)
    held = hidden.first(), hidden.top(), hidden.front()
    hidden.pop(), hidden.push(C)
    assert all(map(is_gone, held))


def test_an_element_that_goes_to_another_object_with_its_buffer_is_alive(m):
    order, other = filled(m), m.Order()
    first = order.items[0]
    order.give_items(other)
    first.count = 9
    assert other.items[0].count == 9


def test_a_loop_over_a_long_list_never_gives_an_element_that_cxx_has_erased(m):
    order, seen = m.Order(), []
    order.chain = [m.Item(A, count) for count in range(100)]
    for item in order.chain:
        seen.append(item.count)
        if item.count == 40:
            order.renew_link(42)
        elif item.count == 60:
            order.renew_link(60)
    assert seen == [*range(42), -1, *range(43, 100)]


# ---- Threads, and elements that are hard to move ----


def test_changes_are_atomic(m):
    order, item = m.Order(), m.Item(A)

    def work(name):
        for count in range(2000):
            order.items.append(item), order.queue.append(item), order.queue.pop(0)
            order.by_name[f"{name} {count}"] = item

    threads = [threading.Thread(target=work, args=(name,)) for name in range(4)]
    for each in threads:
        each.start()
    for each in threads:
        each.join()
    assert (len(order.items), len(order.queue), len(order.by_name)) == (8000, 0, 8000)


def test_a_destructor_that_waits_for_python_runs_after_the_change(m):
    crew, lengths = m.Crew(), []

    def worker():
        return m.Worker(lambda: lengths.append((len(crew.workers), len(crew.by_id))))

    crew.workers.extend([worker(), worker(), worker()])
    crew.by_id[1] = worker()
    del crew.workers[0]
    crew.workers[0] = worker()
    del crew.by_id[1]
    crew.workers.clear()
    assert lengths == [(2, 1), (2, 1), (2, 0), (0, 0), (0, 0)]


def test_an_element_that_cannot_be_moved_ends_when_it_is_removed(m):
    claims = m.Claims()
    first = claims.all[0]
    claims.all.clear()
    raises(ValueError, getattr, first, "id")


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        lambda m, legacy: legacy.olds.__delitem__(0),
        lambda m, legacy: legacy.olds.__setitem__(1, m.Old(9)),
        lambda m, legacy: legacy.olds.sort(key=lambda each: each.points[0].x % 2),
    ],
)
def test_the_elements_inside_one_that_is_copied_to_move_are_never_others(m, python, change):
    for package in (m, python):
        legacy = package.Legacy()
        inner = legacy.olds[1].points[0], legacy.olds[1].by_key[0], legacy.old.points[0]
        change(package, legacy)
        legacy.old = package.Old(9)
        assert [each.isNull() for each in inner] == [True] * 3


def test_an_object_with_a_destructor_and_no_copy_of_its_own_is_never_copied(m):
    legacy, logged = m.Legacy(), m.Logged()
    second, raw, before = legacy.raws[1], legacy.raw, (m.Raw.ended, m.Logged.ended)
    del legacy.raws[0]
    legacy.raws.clear()
    legacy.raw, legacy.logged = None, logged
    assert (second.get(), raw.isNull()) == (2, True)
    del second
    assert (m.Raw.ended - before[0], m.Logged.ended - before[1]) == (3, 0)


# ---- Outside the promise ----


@pytest.mark.xfail(reason="only the containers that lie in the receiver or an argument are looked at")
def test_what_a_call_shifts_behind_a_pointer_ends(m):
    indirect = m.Indirect()
    first = indirect.game.points[0]
    indirect.drop()
    assert first.isNull()


@pytest.mark.xfail(reason="a weak_ptr holds the block of make_shared, so nothing is freed")
def test_an_object_ends_though_a_weak_ptr_holds_its_memory(m):
    cache = m.Cache()
    item = cache.get()
    cache.renew()
    assert item.isNull()


@pytest.mark.xfail(reason="a pointer that C++ has stored does not follow its element")
def test_a_stored_pointer_to_an_element_follows_it(m):
    order, aim = filled(m), m.Aim()
    aim.target = order.items[1]
    del order.items[0]
    assert aim.target.name == B


@pytest.mark.xfail(reason="the call changes the elements too, so their bytes do not show which of them it shifted")
def test_what_a_call_both_changes_and_shifts_ends(m):
    order = filled(m)
    order.items[0].count = 5
    second = order.items[1]
    order.items[2].count = 0
    order.age()
    assert second.isNull() or second.name == B
