"""Habits of older libraries, and arguments that a method stores."""

import gc
import io
import weakref
from datetime import UTC, datetime, timedelta

import pytest
from helpers import HEADERS

from cxxmirror import Out
from support import bind_header


@pytest.fixture(scope="module")
def m():
    return bind_header(HEADERS / "idioms.hpp", "-D", "N=4")


def test_a_safe_bool_gives_truth(m):
    assert m.Document().root() and not m.Handle()


def test_a_collection_of_views_keeps_what_they_look_at(m):
    gc.collect()
    before = m.Document.alive
    matches = m.Document().select()
    assert m.Document.alive == before + 1 and [each.read() for each in matches] == [7]


def test_an_observer_given_by_reference_is_kept(m):
    subject, observer = m.Subject(), type("Mine", (m.Observer,), {"seen": lambda _: 5})()
    subject.attach(observer)
    watch = weakref.ref(observer)
    del observer
    assert watch() is not None and subject.fire() == 5


def test_a_view_keeps_its_text_and_data_stops_at_its_size(m):
    piece = m.Slice()
    piece.set("x" * 40 + "y" * 40)
    filler = [("z" * 80).encode() for _ in range(100)]
    assert piece.data() == "x" * 40 and filler


def test_membership_asks_for_the_key(m):
    assert "a" in m.Table() and "b" not in m.Table()
    assert 4 in m.Lookup() and 1 not in m.Lookup()


def test_a_macro_may_have_a_name_that_the_shim_uses(m):
    assert m.kFromFlag == 4


def test_an_out_of_bytes_receives_bytes(m):
    out = Out(b"")
    m.binary(out)
    assert out.value == b"\xc3\xa9\xff"


def test_elements_that_an_iterator_holds_stay_distinct(m):
    assert [each.left for each in list(m.Countdown())] == [3, 2, 1]


def test_numbers_come_from_the_widest_conversion(m):
    assert (int(m.Setting()), float(m.Setting())) == (5000000000, 0.1)


def test_assigning_by_key_takes_either_spelling_of_an_integer(m):
    setting = m.Setting()
    setting["key"] = 6000000000
    assert setting.whole == 6000000000


def test_operator_templates_are_deduced(m):
    total = m.Weight(1) + 2 * -m.Weight(3)
    total *= 0.5
    assert (total.value, str(m.Day())) == (-2.5, "day 24")


def test_an_expression_template_is_evaluated(m):
    quotient = m.Weight(1) / m.Weight(4)
    assert (type(quotient), quotient.value) == (m.Weight, 0.25)


def test_operators_do_not_pull_in_ever_new_instances(m):
    assert [name for name in dir(m) if name.startswith("Power")] == []


def test_a_pointer_to_a_stream_takes_a_file_or_none(m):
    file = io.StringIO()
    assert (m.print(file), m.print(None), file.getvalue()) == (True, False, "day 24")


def test_a_thrown_object_of_any_class_is_reachable(m):
    with pytest.raises(RuntimeError, match=r"no such column \(C\+\+ idioms::Complaint\)") as caught:
        m.complain()
    assert caught.value.native.column == 4


def test_a_macro_that_renames_a_function_can_be_called(m):
    assert m.idioms_sum(1, b=2) == 3


def test_text_given_to_a_callback_ends_at_its_length(m):
    texts = []

    def note(text, _):
        texts.append(text)

    for feed in (
        m.feed,
        m.feed_unnamed,
        m.feed_some,
        m.feed_count,
        m.feed_total,
        m.feed_key,
        m.feed_message,
        m.feed_line,
        m.feed_file,
    ):
        feed(note)
    type("Mine", (m.Reader,), {"chunk": staticmethod(note)})().run()
    assert texts == ["a\0b", "ab", "abc", "hello", "hi", "a", "abcde", "abcdef", "abcdef", "abcd"]


def test_points_in_time(m):
    start = datetime(2001, 2, 3, 4, 5, 6, 7, tzinfo=UTC)
    assert m.hour_after(start) == m.hour_after(start.astimezone().replace(tzinfo=None)) == start + timedelta(hours=1)
    assert m.same_tick(timedelta(seconds=2)) == timedelta(seconds=2)


def test_smart_pointers_to_values_are_copied(m):
    assert (m.shout("a"), m.shout(None), m.repeat(4)) == ("a!", None, [4, 4])


def test_a_wide_string_written_through_a_pointer(m):
    m.wide_name(name := Out())
    assert name.value == "naïve"


def test_a_memoryview_passes_for_text(m):
    assert m.count_bytes(memoryview(b"a\0b"), 3) == 3


def test_closing_ends_a_handle_once_it_succeeds(m):
    file = m.idioms_file_open()
    for harmless in (m.idioms_file_delete_line, m.idioms_file_should_close, m.idioms_file_bytes_free):
        harmless(file)
    assert (m.idioms_file_close(file), m.idioms_file_close(file)) == (1, 0)
    with pytest.raises(ValueError, match="handed over"):
        m.idioms_file_close(file)


def test_closing_does_not_end_a_handle_that_is_freed_later(m):
    port = m.idioms_port_new()
    m.idioms_port_close(port)
    m.IDIOMS_freePort(port)
    assert port.isNull()


def test_deleting_ends_a_struct_unless_python_allocated_it(m):
    theirs, ours = m.idioms_node_load(), m.idioms_node(5)
    m.idioms_node_Delete(theirs)
    m.idioms_node_Delete(ours)
    assert (theirs.isNull(), ours.size) == (True, 0)


def test_what_can_be_used_again_is_not_ended(m):
    door, text = m.idioms_front_door(), m.idioms_scratch_text()
    m.idioms_door_close(door)
    m.idioms_text_free(text)
    assert (door.isNull(), text.size) == (False, 0)


def test_an_operator_template_combines_two_classes_and_converts_neither(m):
    product = m.Doubling() * m.Weight(3)
    assert (type(product), product.value) == (m.Weight, 6)
    with pytest.raises(TypeError, match="unsupported operand"):
        m.Doubling() / m.Weight(3)


def test_repr_does_not_read_a_string_in_a_union(m):
    assert " has=False at " in repr(m.Maybe())


def test_a_handle_ends_by_the_name_that_its_maker_has(m):
    context = m.idioms_context_create()
    m.idioms_context_destroy(context)
    assert context.isNull()


def test_more_operator_templates_between_two_classes(m):
    weight = same = m.Weight(3)
    weight *= m.Doubling()
    assert (same.value, (m.Doubling() + 1.5).factor, type(m.Square() * m.Column())) == (6, 3.5, m.Column)


@pytest.mark.parametrize("setter", ["titled", "setText"])
def test_a_setter_with_a_result_keeps_its_text(m, setter):
    caption = m.Caption()
    getattr(caption, setter)("x" * 100)
    filler = [("z" * 100).encode() for _ in range(100)]
    assert caption.text == "x" * 100 and filler


def test_an_iterator_that_holds_its_element(m):
    links = m.Links()
    for link in links:
        link.value = 5
    assert (links.sum(), [each.value().value for each in list(m.MaybeLinks())]) == (10, [0, 1, 2])
    assert [each.value for each in list(m.Uncopyable())] == [0, 1]
