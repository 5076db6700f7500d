"""What may be stored is kept, and no longer than it is needed."""

import array
import copy
import gc
import re
import threading
import warnings
import weakref

import pytest

from behaviour.helpers import HEADERS, alive, bind, raises
from support import report_of


@pytest.fixture(scope="module")
def m():
    return bind("keeping", "--source", HEADERS / "keeping.cpp")


@pytest.fixture
def now(m):
    """How many more items there are than when the test began, with no help from the collector."""
    before = alive(m.Item)
    return lambda: m.Item.alive - before


def run(statements, m, **names):
    exec(statements, {"m": m, "copy": copy, **names})


# ---- What is stored ----


@pytest.mark.parametrize("store", ["by_const_pointer", "by_const_reference", "by_way_of", "in_a_list", "in_a_closure"])
def test_a_body_shows_that_an_argument_is_stored(m, now, store):
    mesh = m.Mesh()
    getattr(mesh, store)(m.Item(5))
    assert (now(), mesh.read()) == (1, 5)
    del mesh
    assert now() == 0


@pytest.mark.parametrize("use", ["attach", "measure", "add"])
def test_an_argument_that_is_only_used_is_not_kept(m, now, use):
    mesh = m.Mesh()
    getattr(mesh, use)(m.Item())
    assert now() == 0


def test_a_buffer_that_is_only_filled_can_be_resized(m):
    mesh, data = m.Mesh(), bytearray(9)
    del data[mesh.fill(data) :]
    assert data == b"x"


def test_a_function_pointer_that_is_only_called_is_not_kept(m):
    def double(number):
        return 2 * number

    assert m.apply(double) == 2
    watch = weakref.ref(double)
    del double
    assert watch() is None


def test_converted_arguments_last_if_they_are_stored_or_returned(m):
    mesh, numbers = m.Mesh(), [1, 2]
    mesh.name("x" * 50)
    mesh.numbers(numbers)
    result = m.appended(numbers, 3)
    assert (mesh.text(), list(result), numbers) == ("x" * 50 + "2", [1, 2, 3], [1, 2, 3])


def test_a_copied_struct_of_callbacks_keeps_its_callables(m):
    mesh, hooks = m.Mesh(), m.Hooks(measure=lambda _: 10)
    mesh.configure(hooks)
    hooks.measure = lambda _: 77
    assert mesh.run() == 10


def test_a_free_function_links_two_objects(m, now):
    sprite = m.Sprite()
    m.link(sprite, m.Item(5))
    assert (now(), sprite.read()) == (1, 5)


@pytest.mark.parametrize(
    "made",
    [
        "m.brush(m.Item(7))", "m.unique_brush(m.Item(7))", "m.shared_brush(m.Item(7))", "m.brushes(m.Item(7))[0]",
        "m.maybe_brush(m.Item(7)).value()", "m.Studio().lend()",
    ],
)  # fmt: skip
def test_a_result_keeps_what_it_points_into(m, now, made):
    brush = eval(made, {"m": m})
    assert (now(), brush.read()) == (1, 7)
    del brush
    assert now() == 0


def test_a_result_that_points_into_nothing_keeps_nothing(m, now):
    label = m.Studio().label()
    assert (now(), label.item) == (0, None)


def test_a_part_of_a_buffer_keeps_the_buffer(m):
    pixels = array.array("f", [1, 2, 3])
    rest, watch = m.Image(pixels).rest().rest(), weakref.ref(pixels)
    del pixels
    assert watch() is not None and rest.first() == 3


@pytest.mark.parametrize(
    ("owner", "method", "kept"),
    [
        ("Unseen", "by_pointer", 1),
        ("Unseen", "by_const_reference", 1),
        ("Opaque", "by_const_pointer", 0),
        ("Opaque", "add", 0),
        ("Opaque", "attach", 1),
    ],
)
def test_types_decide_for_a_method_out_of_sight(m, now, owner, method, kept):
    holder = getattr(m, owner)()
    before = now()
    getattr(holder, method)(m.Item())
    assert now() - before == kept


def test_out_of_sight_a_result_may_point_into_its_maker_and_a_free_function_keeps_nothing(m, now):
    brush, sprite = m.Unseen().lend(), m.Sprite()
    m.inspect(sprite, m.Item())
    assert (now(), brush.read()) == (1, 7)


def test_the_report_lists_each_guess(m):
    rows = report_of(m)["declarations"]
    guesses = {row["name"]: row["guesses"][0]["overruled by"] for row in rows if "guesses" in row}
    assert {name: each for name, each in guesses.items() if re.search("Opaque|Mesh|lend|inspect", name)} == {
        "keeping::Unseen::lend": "@Detached",
        "keeping::inspect": "@KeepAlive",
        "keeping::Opaque::by_const_pointer": "@KeepAlive",
        "keeping::Opaque::add": "@KeepAlive",
        "keeping::Opaque::attach": "@NoKeep",
    }


def test_an_object_that_registers_itself_is_kept_unless_it_is_a_guard(m, now):
    bus = m.Bus()
    m.Listener(bus)
    type("Mine", (m.Listener,), {"read": lambda _: 10})(bus)
    with m.Guard(bus):
        assert bus.sum() == 17
    assert (bus.sum(), now()) == (13, 2)


def test_a_shared_child_does_not_keep_its_parent_for_good(m, now):
    m.Tree().share(type("Mine", (m.Tree,), {})())
    gc.collect()
    assert now() == 0


@pytest.mark.parametrize("joining", ["add", "share"])
def test_a_child_that_points_back_keeps_its_parent_and_goes_after_it(m, now, joining):
    parent, child = m.Tree(1), m.Tree(2)
    getattr(parent, joining)(child)
    del parent
    gc.collect()
    assert child.above() == 1
    del child
    gc.collect()
    assert m.Tree.ended[-2:] == [1, 2]


def test_an_object_that_registers_with_what_a_field_points_at_is_held_by_that_alone(m, now):
    loop, setting = m.Loop(), m.Item()
    m.Task(loop, setting)
    assert now() == 1
    m.Task(loop, setting).start()
    assert (now(), loop.run()) == (2, 7)
    del loop
    gc.collect()
    assert now() == 1


def test_a_result_keeps_what_its_deleter_points_at(m, now):
    item = m.Recycler().get()
    assert (now(), item.id) == (2, 8)
    del item
    assert now() == 0


def test_a_visible_override_shows_that_an_argument_is_stored(m, now):
    stage = m.make_stage()
    stage.feed(m.Item(6))
    assert (now(), stage.read()) == (1, 6)


def test_a_destructor_that_cannot_reach_a_list_does_not_leave_it(m, now):
    bus = m.Bus()
    m.Branch().join(bus)
    assert now() == 1


# ---- For how long ----


@pytest.mark.parametrize("setter", ["by_a_setter", "in_a_base", "in_a_part"])
def test_an_indirect_setter_keeps_only_the_present_value(m, now, setter):
    turret = m.Turret()
    for number in range(20):
        getattr(turret, setter)(m.Item(number))
    assert (now(), turret.read()) == (1, 19)


@pytest.mark.parametrize(
    "round_",
    [
        "w.focus = item", "w.focus = item; w.reset()", "w.pair[1] = item", "w.pair = [None, item]", "w.maybe = item",
        "w.sprite.item = item", "w.sprite = m.Sprite(item)",
        "w.picked = [item]", "w.picked.append(item); w.picked.clear()", "w.picked.append(item); w.picked.pop()",
        "w.reset(); w.picked.append(item)", "w.picked[:] = [item, item]", "w.picked += [item]; del w.picked[:-1]",
        "w.marked.clear(); w.marked.add(item)", "w.named['a'] = item", "w.sprites = [m.Sprite(item)]",
        "w.labels.append(m.Label(item)); w.labels.pop(0)", "w.labels[:] = [m.Label()]; w.labels[0].item = item",
        "w.sprites.append(m.Sprite()); w.sprites[-1].item = item; w.sprites.clear()",
        "u.worlds[0].focus = item", "u.worlds[0].picked = [item]",
        "u.worlds[0].picked.append(item); u.worlds[0].picked.pop()",
        "w.labels.append(m.Label(item)); w.labels.sort(key=m.Label.read); del w.labels[1:]",
        "w.labels = [m.Label()]; w.labels[0] = m.Label(item)",
        "mesh.by_const_pointer(item)", "mesh.configure(m.Hooks(measure=lambda _, item=item: 0))",
        "w.focus = type('Mine', (m.Item,), {})()",
    ],
)  # fmt: skip
def test_only_the_present_values_are_kept(m, now, round_):
    names = {"w": m.World(), "u": m.Universe([m.World()]), "mesh": m.Mesh()}
    for _ in range(20):
        run(round_, m, item=m.Item(), **names)
    gc.collect()
    assert now() <= 1


@pytest.mark.parametrize(
    ("taking", "overwriting"),
    [
        ("w.focus", "w.focus = None"), ("w.get_focus()", "w.focus = None"), ("w.focused()", "w.focus = None"),
        ("copy.copy(w).focus", "w.focus = None"), ("copy.copy(w).picked[0]", "w.picked.clear()"),
        ("w.picked[0]", "w.picked.clear()"), ("w.picked.pop()", ""), ("w.picked[:][0]", "w.picked = []"),
        ("w.named['a']", "del w.named['a']"), ("copy.copy(w.sprite)", "w.sprite.item = None"),
        ("w.sprites[0]", "w.sprites.clear()"), ("w.sprites.pop()", ""), ("w.sprites[0].item", "w.sprites.clear()"),
        ("w.labels[0]", "w.labels.clear()"), ("w.labels.pop()", ""), ("w.labels.copy()[0]", "w.labels.clear()"),
        ("copy.copy(w.labels[0])", "w.labels.clear()"),
    ],
)  # fmt: skip
def test_a_value_that_was_read_outlasts_its_place(m, now, taking, overwriting):
    w = m.World()
    w.focus, w.sprite.item, w.picked, w.named = m.Item(5), m.Item(5), [m.Item(5)], {"a": m.Item(5)}
    w.sprites, w.labels = [m.Sprite(m.Item(5))], [m.Label(m.Item(5))]
    value = eval(taking, {"w": w, "copy": copy})
    run(overwriting, m, w=w)
    del w
    assert value.read() == 5
    del value
    assert now() == 0


@pytest.mark.parametrize(
    ("statements", "reading"),
    [
        ("w.focus = w.pair[0] = m.Item(5); w.focus = None", "w.pair[0]"),
        ("w.picked = [m.Item(5)] * 2; w.picked.pop()", "w.picked[0]"),
        ("w.focus = m.Item(5); w.picked.append(w.focus); w.focus = None", "w.picked[0]"),
        ("o.picked = [m.Item(5)]; w.picked = o.picked; o.picked.clear()", "w.picked[0]"),
        ("o.labels = [m.Label(m.Item(5))]; w.labels += o.labels; o.labels.clear()", "w.labels[0]"),
        ("s = m.Sprite(m.Item(5)); w.sprites = [s]; s.item = None", "w.sprites[0]"),
        ("s = m.Label(m.Item(5)); w.add(s); s.item = None", "w.last()"),
        ("w.labels = [m.Label(m.Item(5)), m.Label(m.Item(1))]; w.labels.sort(key=m.Label.read)", "w.labels[1]"),
        ("w.sprites = [m.Sprite()]; w.sprites[0].item = m.Item(5); w.sprites.insert(0, m.Sprite());"
         "w.sprites[0].item = m.Item(1); w.sprites[0].item = None; w.sprites.pop(0)", "w.sprites[0]"),
        ("u.worlds = [w, w]; u.worlds[1].picked = [m.Item(5)]; u.worlds.reverse();"
         "u.worlds[1].picked += u.worlds[0].picked; u.worlds[1].picked.clear()", "u.worlds[0].picked[0]"),
        ("u.worlds = [w, w]; u.worlds[1].picked = [m.Item(5)]; u.worlds[1].focus = m.Item(6); u.worlds.reverse();"
         "u.worlds[1].picked = []; u.worlds[1].focus = None", "u.worlds[0].picked[0]"),
    ],
)  # fmt: skip
def test_what_another_pointer_still_needs_is_not_dropped(m, statements, reading):
    names = {"w": m.World(), "o": m.World(), "u": m.Universe()}
    run(statements, m, **names)
    gc.collect()
    assert eval(reading, names).read() == 5


@pytest.mark.parametrize(
    "change",
    [
        "w.labels[0].item = m.Item(5)", "w.labels[0] = m.Label(m.Item(5))", "w.labels[:1] = [m.Label(m.Item(5))]",
        "w.labels.append(m.Label(m.Item(5))); w.labels.reverse()",
    ],
)  # fmt: skip
def test_a_held_element_that_is_changed_and_then_removed_has_what_it_points_at(m, change):
    w = m.World()
    w.labels = [m.Label(m.Item(1))]
    held = w.labels[0]
    run(change, m, w=w)
    shown = held.read()
    w.labels.clear()
    assert held.read() == shown == 5


def test_a_pointer_that_cpp_has_copied_stays_valid(m):
    world, mesh = m.World(), m.Mesh()
    world.focus = m.Item(5)
    world.remember()
    world.focus = None
    mesh.by_const_pointer(m.Item(6))
    mesh.archive()
    mesh.by_const_pointer(None)
    assert (world.read_former(), mesh.read_first()) == (5, 6)


def test_a_long_container_lets_go_in_batches_and_at_once_when_it_is_cleared(m, now):
    world = m.World()
    world.picked = [m.Item() for _ in range(2000)]
    for _ in range(1000):
        world.picked.pop()
    assert 1000 <= now() <= 1000 * 9 // 8 + 1
    world.picked.clear()
    assert now() == 0


def test_a_change_that_is_refused_keeps_nothing(m, now):
    world = m.World()
    raises(IndexError, world.picked.set, 3, m.Item())
    assert now() == 0


def test_threads_change_one_container(m, now):
    world = m.World()

    def work():
        for _ in range(500):
            world.picked.append(m.Item(5))
            seen.append(world.picked.pop(0).read())

    seen, threads = [], [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (seen, now()) == ([5] * 2000, 0)


def entries(wrapper):
    """What a wrapper's owner holds directly. If that stays small, making such wrappers in a loop is linear."""
    return len(wrapper._cxx_owner.kept or ()) + len(wrapper._cxx_owner.roots)


def test_copies_and_successors_hold_few_things_however_many_their_sources_keep(m):
    world, state, best = m.World(), m.State(), m.Item()
    state.skin = m.Item(5)
    for number in range(100):
        world.add(m.Label(m.Item(number)))
        world.sprites.append(m.Sprite(m.Item(number)))
        state, best = m.State(state, 1), m.better(m.Item(number), best)
    made = [world.last(), copy.copy(world), copy.copy(world.sprites[9]), state, best, world.boxed()]
    del world
    assert max(map(entries, made)) <= 3
    assert (made[0].read(), made[1].sprites[9].read(), made[2].read(), state.skin.id, best.id) == (99, 9, 9, 5, 99)


def test_a_long_chain_is_walked_and_dropped_without_recursion(m, now):
    head = None
    for _ in range(5000):
        link = m.Link()
        link.next, head = head, link
    for _ in range(2000):
        link = head = head.next
    assert (now(), entries(head)) == (3000, 1)
    del head, link
    assert now() == 0


# ---- Closing ----


@pytest.mark.parametrize(
    ("keeping", "keeper"), [("w.focus = item", "World"), ("w.focus = m.Link(); b.add(item)", "Bus")]
)
def test_a_close_that_must_wait_names_the_keeper(m, now, keeping, keeper):
    world, bus, item = m.World(), m.Bus(), m.Item()
    run(keeping, m, w=world, b=bus, item=item)
    with pytest.warns(ResourceWarning, match=f"this Item is closed, but .* kept by a {keeper}$") as caught:
        item.close()
    assert caught[0].filename == __file__


def test_a_keeper_with_no_wrapper_is_named_too(m):
    item, bus = m.Item(), m.Bus()
    bus.add(item)
    guard = m.Guard(bus)
    del bus
    with pytest.warns(ResourceWarning, match="kept by a Bus$"), item:
        pass
    assert guard.id == 4


def test_closing_a_parent_ends_the_children_that_only_it_keeps(m, now):
    with warnings.catch_warnings(action="error"), m.Tree() as parent:
        parent.add(m.Tree())
    assert now() == 0
