"""Where two features meet."""

import copy

import numpy as np
import pytest
from helpers import alive, bind, raises


@pytest.fixture(scope="module")
def m():
    return bind("combinations")


@pytest.fixture
def items(m):
    """How many items have been made since the test began, and are still alive."""
    before = alive(m.Item)
    return lambda: alive(m.Item) - before


@pytest.fixture
def mine(m):
    class Mine(m.Plugin):
        def run(self):
            return 2

        def describe(self, text):
            self.lent = text
            text.value = f"{text} and after"
            return True

    return Mine


def test_closing_a_subclass_waits_for_its_shared_pointer(m, mine):
    host = m.Host()
    with mine() as plugin:
        host.share(plugin)
    assert host.run() == 2


def test_a_method_named_like_a_registration_keeps_its_observer(m, mine):
    host = m.Host()
    assert host.attach(mine()) and host.run() == 2


def test_an_override_can_change_a_string_only_while_it_runs(m, mine):
    plugin = mine()
    assert (m.described(plugin), plugin.lent) == ("before and after", "before")
    raises(ValueError, setattr, plugin.lent, "value", "late")


def test_a_subclass_cannot_have_two_cpp_halves(m):
    assert "only one C++ half" in str(raises(TypeError, type, "Both", (m.Plugin, m.Timer), {}))


def test_a_pointer_keeps_the_shared_object_that_it_came_from(m, items):
    item = m.raw(m.Item("kept"))
    assert (items(), item.name) == (1, "kept")


def test_what_a_callback_returns_lasts_while_cpp_uses_it(m, items):
    before = m.Item.alive
    assert m.alive_while_read(lambda: [m.Item(), m.Item()]) == before + 2
    chosen = m.choose(lambda: m.Item("chosen"))
    assert (items(), chosen.name) == (1, "chosen")
    del chosen
    assert items() == 0


def test_a_span_is_lent_only_for_the_callback(m):
    lent = []
    assert m.fill(lambda cells: lent.append(cells) or cells.__setitem__(1, 5)) == 5
    raises(ValueError, lent[0].tolist)


def test_a_filled_view_keeps_its_text_and_its_filler(m, items):
    token = m.Token()
    m.lex("x" * 100, token)
    filler = [("z" * 100).encode() for _ in range(100)]
    assert token.text == "x" * 100 and filler
    m.Lexer().next(token)
    assert (items(), token.text) == (1, "held by the lexer")
    m.Lexer().next(token)
    assert items() == 2
    del token
    assert items() == 0


def test_an_object_that_is_no_longer_shared_can_be_given_away(m, items):
    job = m.Job()
    m.start(job)
    raises(ValueError, m.finish, job)
    m.start(None)
    m.finish(job)
    assert (items(), job.isNull()) == (0, True)


def test_a_vector_field_takes_its_own_elements(m):
    shelf = m.Shelf()
    shelf.numbers.extend(shelf.numbers)
    shelf.items += [shelf.items[0], shelf.items[1]]
    assert (shelf.numbers, [each.name for each in shelf.items]) == ([3, 1, 2, 3, 1, 2], list("baba"))


def test_container_fields_have_the_everyday_methods(m):
    shelf = m.Shelf()
    earlier = copy.copy(shelf.items)
    shelf.items.sort(key=lambda item: item.name)
    assert [each.name for each in (*earlier, *shelf.items)] == list("baab")
    shelf.numbers.remove(1)
    shelf.numbers.reverse()
    shelf.marks |= {4}
    assert (shelf.numbers + [5], shelf.marks) == ([2, 3, 5], {4})  # noqa: RUF005
    shelf.named.update(b=m.Item("second"))
    assert (shelf.named.pop("a").name, shelf.named.pop("a", None)) == ("first", None)
    assert shelf.named.setdefault("b", m.Item()).name == "second"


def test_integer_keys_are_no_positions(m):
    cache = m.Cache()
    cache[100] = "a"
    assert (cache[100], 100 in cache, 0 in cache) == ("a", True, False)


def test_a_static_size_serves_a_const_object(m):
    assert (len(m.unit()), m.unit()[-1]) == (2, 1)


def test_an_array_keeps_its_dimensions(m):
    assert [m.depth(np.ones(shape)) for shape in (3, (2, 3), 3)] == [1, 2, 1]
