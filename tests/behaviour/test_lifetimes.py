"""Who keeps what alive, counted in C++; callbacks, overrides and threads."""

import copy
import gc
import sys
import threading
import weakref

import pytest

import cxxmirror
from behaviour.helpers import alive, bind, raises


@pytest.fixture
def m():
    package = bind("lifetimes")
    gc.collect()
    package.Count.restart()
    package.Trace.finished = 0
    return package


def stop(*_):
    raise ZeroDivisionError


def test_a_value_is_destroyed_once_and_keeps_nothing(m):
    with m.Item(1).next().next() as item:
        assert (alive(m.Count), item.id) == (1, 3)
    item.close()
    raises(ValueError, item.next)
    del item
    assert alive(m.Count) == 0


@pytest.mark.parametrize(
    "borrow",
    [
        "m.Item().part", "m.Item().look()", "m.Item().handle()", "m.Item().numbers",
        "m.Item().list", "m.Item().parts()[0]", "m.Item().maybe_handle().value()", "m.Item().pair()[0]",
        "m.Item().span()", "m.part_of(m.Item())", "m.through(m.Item().handle())", "m.same(m.Item())",
        "m.second(None, m.Item())", "m.same_boxed(3)", "m.or_default()", "copy.copy(m.Item().handle())",
        "next(iter(m.Chain(2)))", "m.shared(1).borrow()", "m.unique(1).borrow()", "m.adder(1)",
        "m.Keeper(m.Item())", "m.Keeper(m.Item().handle())", "m.Keeper([m.Item()])",
        "copy.copy(m.Keeper(m.Item()))", "m.Keeper(m.Keeper(m.Item()))",
    ],
)  # fmt: skip
def test_a_borrower_keeps_its_root(m, borrow):
    held = eval(borrow, {"m": m, "copy": copy})
    assert alive(m.Count) == 1
    del held
    assert alive(m.Count) == 0


def test_walking_a_list_builds_no_chain(m):
    node = m.Chain(20_000).first()
    first = weakref.ref(node)
    while (following := node.next()) is not None:
        node = following
    assert (first(), node.value, alive(m.Count)) == (None, 19_999, 1)


@pytest.mark.parametrize("store", ["set", "refer", "field"])
def test_a_stored_argument_is_kept_on_the_root(m, store):
    outer = m.Outer()
    if store == "field":
        outer.keeper.field = m.Item(4)
    else:
        getattr(outer.keeper, store)(m.Item(4))
    assert alive(m.Count) == 1
    del outer
    assert (alive(m.Count), m.Keeper.alive_at_destruction) == (0, 1)


def test_other_arguments_are_not_kept(m):
    keeper, peer = m.Keeper(), m.Peer()
    keeper.copy_from(m.Item())
    keeper.inspect(m.Item())
    peer.link(peer)
    peer.close()
    assert m.Count.alive == 0


def test_assignment_inherits_what_the_source_keeps(m):
    outer, keeper = m.Outer(), m.Keeper()
    outer.keeper = m.Keeper(m.Item(1))
    keeper.put(m.Keeper(m.Item(2)))
    assert alive(m.Count) == 2


def test_objects_that_keep_each_other_are_collected(m):
    a, b = m.Peer(), m.Peer()
    a.link(b)
    b.link(a)
    del a, b
    assert alive(m.Count) == 0


def test_stored_text_and_buffers_are_kept(m):
    keeper = m.Keeper()
    keeper.text = "x".join(["a" * 50] * 2)
    label, window = m.Label("y".join(["b" * 50] * 2)), m.Window(memoryview(bytearray(800)).cast("d"), 100)
    litter = [b"\x7f" * size for size in (101, 800) * 50]
    assert (keeper.text[50], label.read()[50], window.last(), len(litter)) == ("x", "y", 0, 100)


def test_close_waits_for_borrowers_keepers_and_calls(m):
    item = m.Item(2)
    item.borrow().close()
    part, keeper = item.borrow(), m.Keeper(item)
    assert item.during(item.close) == 2
    raises(ValueError, m.part_of, item)
    assert part.value == 7
    del part
    assert (alive(m.Count), keeper.read()) == (1, 2)
    keeper.close()
    assert m.Count.alive == 0


def test_shared_ownership(m):
    store = m.Store()
    store.share(m.Item(3))
    assert (alive(m.Count), store.held.id, m.shared(-1)) == (1, 3, None)
    held = store.held
    store.clear()
    assert (alive(m.Count), held.id) == (1, 3)
    raises((TypeError, ValueError), store.adopt, held)
    held.close()
    assert m.Count.alive == 0


def test_one_object_cannot_be_given_away_twice_in_a_call(m):
    item = m.Item(1)
    raises(ValueError, m.Store().adopt_two, item, item)
    assert item.id == 1


def test_a_borrower_does_not_outlive_an_object_given_away(m):
    item, store = m.Item(), m.Store()
    part = item.borrow()
    store.adopt(item)
    del store
    if alive(m.Count) == 0:
        raises(ValueError, part.which)
    else:
        assert part.value == 7


@pytest.mark.parametrize(
    "change",
    [
        "item.id = 1", "item.part.bump()", "item.numbers[0] = 1", "item.list.append(1)", "item.borrow()",
        "m.mutate(item.look())", "m.mutate_pointer(item.part)", "m.shared_const().id = 1",
        "cxxmirror.cast(m.Item, item).id = 1",
    ],
)  # fmt: skip
def test_a_const_result_is_read_only(m, change):
    item = m.Item().frozen()
    assert (item.part.which(), m.Item().part.which(), m.by_value(item.part)) == (2, 1, 7)
    raises(TypeError, exec, change, {"m": m, "item": item, "cxxmirror": cxxmirror})


def test_a_lent_object_and_its_borrowers_expire(m):
    seen = []
    assert m.lend(lambda item: (seen.extend([item, item.part, item.handle(), item.list]), setattr(item, "id", 9))) == 9
    for use in (seen[0].next, seen[1].which, seen[2].read, seen[3].__len__):
        raises(ValueError, use)
    raises(TypeError, m.lend_const, lambda item: item.borrow())


def test_values_cross_callbacks(m):
    seen = []
    m.give(seen.append)
    assert (seen[0].id, m.take(lambda: m.Item(8)), m.text_from(str.upper), m.adder(1)(2)) == (4, 8, "IN", 3)
    assert (m.edit(lambda v: v.put(v + 1)), m.chars_from(lambda: "ab" * 40)) == (2, "ab" * 40)


@pytest.mark.parametrize(("holder", "add", "run"), [("Signal", "connect", "emit"), ("Hooks", "add", "run")])
def test_stored_callbacks_live_as_long_as_their_holder(m, holder, add, run):
    holder = getattr(m, holder)()
    callbacks = [lambda v, n=n: v * n for n in range(1500)]
    watches = [weakref.ref(each) for each in callbacks]
    while callbacks:
        getattr(holder, add)(callbacks.pop())
    gc.collect()
    assert getattr(holder, run)(1) == sum(range(1500))
    del holder
    gc.collect()
    assert not any(watch() for watch in watches)


def test_callbacks_in_fields(m):
    hooks = m.Hooks()
    assert (hooks.hook, hooks.plain) == (None, None)
    hooks.hook, hooks.plain = lambda v: v + 1, lambda v: v * 10
    gc.collect()
    assert (hooks.run_fields(2), hooks.hook(1), hooks.plain(1)) == (23, 2, 10)


@pytest.mark.parametrize("name", ["lifetimes_c_call", "no_throw"])
def test_an_exception_waits_where_unwinding_is_unsafe(m, name):
    raises(ZeroDivisionError, getattr(m, name), stop)
    assert (m.Trace.seen, m.Trace.finished, getattr(m, name)(abs)) == (0, 1, 2)


def test_an_exception_unwinds_or_is_caught(m):
    raises(ZeroDivisionError, m.unwinding, stop)
    raises(ZeroDivisionError, m.no_throw, lambda _: m.unwinding(stop))
    assert (alive(m.Count), m.swallowing(stop), m.no_throw(lambda _: m.swallowing(stop))) == (0, -1, 2)


def test_an_exception_with_no_caller_is_unraisable(m, monkeypatch):
    seen = []
    monkeypatch.setattr(sys, "unraisablehook", lambda event: seen.append(event.exc_type))
    assert m.on_thread(stop) == 0
    m.Parting().last = stop
    assert seen == [ZeroDivisionError] * 2


def test_a_blocking_call_releases_the_gil(m):
    gate, results = m.Gate(), []
    waiter = threading.Thread(target=lambda: results.append(gate.wait()))
    waiter.start()
    while waiter.is_alive() and not gate.entered():
        waiter.join(0.001)
    gate.open()
    waiter.join()
    assert results == [True]


def test_overrides(m):
    class Mine(m.Visitor):
        def visit(self, item):
            return super().visit(item) + 1

        def make(self):
            return m.Item(5)

        def name(self):
            return "mine" * 20

        def twin(self, value):
            return super().twin(value) + 2

        def step(self):
            return super().step() * 2

    mine = Mine()
    assert (m.visit(mine), m.made(mine), m.name_of(mine), m.twins(mine), mine.run()) == (7, 5, "mine" * 20, 34, 21)
    assert m.identity(mine) is mine


def test_an_exception_in_a_noexcept_override_reaches_the_caller(m):
    raises(ZeroDivisionError, m.quiet, type("Mine", (m.Visitor,), {"quiet": stop})())


def test_a_subclass_instance_goes_to_cpp_and_comes_back(m):
    host, mine = m.Host(), type("Mine", (m.Visitor,), {"step": lambda _: 20})()
    host.adopt(mine)
    assert (host.run(), mine.run(), host.release() is mine, mine.run()) == (21, 21, True, 21)
    host.adopt(mine)
    del host
    assert alive(m.Count) == 0
    raises(ValueError, mine.run)


def test_an_override_of_a_private_virtual_is_refused_and_not_ignored(m):
    with pytest.raises(TypeError, match="hidden is private"):
        type("Mine", (m.Visitor,), {"hidden": lambda _: 3})()


def test_swapping_elements_by_assigning_the_whole_member(m):
    shelf = m.Shelf()
    shelf.items = [shelf.items[1], shelf.items[0]]
    last = shelf.items.pop()
    assert (last.id, shelf.items[0].id, alive(m.Count)) == (1, 2, 3)


def test_a_pointer_field_keeps_what_was_read_from_it(m):
    keeper = m.Keeper()
    keeper.field = m.Item(1)
    first = keeper.field
    keeper.field = m.Item(2)
    assert (alive(m.Count), first.id) == (2, 1)


def test_a_result_that_may_be_a_lent_object_expires(m):
    seen = []
    m.lend(lambda item: seen.append(m.second(m.Item(), item)))
    raises(ValueError, seen.pop().next)


def test_closing_a_subclass_instance_that_cpp_owns_frees_nothing(m):
    host, mine = m.Host(), type("Mine", (m.Visitor,), {})()
    host.adopt(mine)
    mine.close()
    assert (alive(m.Count), host.run()) == (1, 11)


def test_a_subclass_that_skips_the_constructor_raises(m):
    raises((TypeError, ValueError), lambda: type("Mine", (m.Visitor,), {"__init__": lambda _: None})().run())
