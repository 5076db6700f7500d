"""Habits of older libraries, and arguments that a method stores."""

import gc
import weakref

import pytest
from helpers import HEADERS

from cxxmirror import Out
from support import bind_header


@pytest.fixture(scope="module")
def m():
    return bind_header(HEADERS / "idioms.hpp", "--namespace", "idioms")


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


def test_an_out_of_bytes_receives_bytes(m):
    out = Out(b"")
    m.binary(out)
    assert out.value == b"\xc3\xa9\xff"
