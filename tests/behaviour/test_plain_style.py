"""Where the plain style differs from the python style."""

import pytest

from behaviour.helpers import HEADERS, alive, raises
from cxxmirror import Out
from support import bind_preset
from typing_.type_checking import mypy_errors


@pytest.fixture(scope="module")
def m():
    return bind_preset(HEADERS / "plain_style.toml", "plain_style_binding")


def test_an_optional_is_its_value_or_none(m):
    found = m.Filter()
    assert (found.score(True) + 1, found.score(False), found.gate, found.last()) == (3, None, None, None)
    found.gate, found.origin, found.readings = 0.0, m.Point(1), [1, None]
    found.origin.x = 5
    assert (found.gate, found.last().x, found.readings[:], found.readings.pop()) == (0.0, 5, [1, None], None)
    assert (m.survey(), m.distinct(), m.pick(second=1)) == ({"a": 1, "b": None}, {1, None}, 5)


def test_an_optional_reaches_callbacks_and_outs_bare(m):
    seen, out = [], Out()
    m.report(seen.append)
    assert (seen, m.ask(lambda: None), m.ask(lambda: 2)) == ([3, None], -1, 2)
    m.toggle(out)
    assert out.value == 1
    m.toggle(out)
    assert out.value is None


def test_a_reference_to_a_number_is_the_number(m):
    found = m.Filter()
    before, both = found.weight(), found.both()
    found.twice()
    assert (type(before), before, both, found.weight()) == (float, 1, (1, m.Mode.on), 2)
    assert found.mode() is m.Mode.on


def test_a_reference_field_reads_and_writes_its_number(m):
    gauge = m.Gauge()
    gauge.alias += 2
    assert (type(gauge.alias), gauge.level) == (int, 3)


def test_a_number_stays_writable_for_a_callback_and_with_by_ref(m):
    found = m.Filter()
    found.cell().put(4)
    assert (found.weight(), m.fill(lambda value: value.put(7))) == (4, 7)


def test_vectors_of_bytes_are_bytes(m):
    assert (m.dump(), m.raw(), m.nothing(), m.small()) == (b"PK\x80\0", b"\xff", b"", [-1])
    assert (m.chunks(), m.maybe()) == ([b"\1", b"\2\3"], b"\7")
    assert m.is_dump(m.dump()) and m.is_raw(m.raw())
    seen = []
    m.send(seen.append)
    assert seen == [b"\1\2"]


def test_bytes_that_can_change_stay_a_list(m):
    packet, listed, buffer = m.Packet(), [1], bytearray(b"\1")
    packet.body.append(3)
    m.grow(listed)
    m.grow(buffer)
    assert (packet.read(), packet.magic, packet.body.copy()) == (b"\1\2\3", b"M", [1, 2, 3])
    assert (listed, buffer, list(packet.letters)) == ([1, 9], b"\1\x09", ["a"])
    assert (packet.seen.keys(), packet.seen.popitem()) == ([b"\5"], (b"\5", 1))


def test_an_override_gets_plain_values_and_can_pass_them_on(m):
    seen = []

    class Mine(m.Sink):
        def take(self, name, data):
            seen.append((name, data))
            return super().take(name, data)

    assert (m.feed(Mine()), seen) == (2, [("a", b"\1"), (None, b"")])


@pytest.mark.parametrize("index", [3, -4, 2**40, 2**64])
def test_an_index_is_checked_against_the_size(m, index):
    triple = m.Triple()
    triple[0] = 5
    assert (triple[0], triple[-1], triple["key"], m.frozen()[2], m.SizedCells()[1]) == (5, 3, -1, 3, 2)
    for indexed in (triple, m.frozen(), m.SizedCells()):
        raises(IndexError, indexed.__getitem__, index)
    raises(IndexError, triple.__setitem__, index, 0)


def test_a_checked_index_makes_no_sequence(m):
    raises(TypeError, len, m.Triple())
    raises(TypeError, iter, m.Triple())
    assert m.ByYear()[1999] == 1999


@pytest.mark.parametrize(
    "move",
    [
        lambda m, album, image: album.add(image),
        lambda m, album, image: album.add_all([image]),
        lambda m, album, image: album.images.append(image),
        lambda m, album, image: album.add_made(lambda: image),
        lambda m, album, image: m.Image(image),
        lambda m, album, image: image.finish(),
        lambda m, album, image: raises(RuntimeError, album.refuse, image),
    ],
)
def test_a_wrapper_that_was_moved_from_ends(m, move):
    before = alive(m.Image)
    album, image = m.Album(), m.Image(640)
    move(m, album, image)
    assert "moved from" in str(raises(ValueError, image.width))
    raises(ValueError, album.add, image)
    assert all(each.width() == 640 for each in album.images)
    del album
    assert alive(m.Image) == before


def test_the_parts_of_a_moved_object_end_with_it(m):
    image = m.Image(1)
    corner = image.corner
    m.Album().add(image)
    raises(ValueError, getattr, corner, "x")


def test_a_call_that_is_refused_moves_nothing(m):
    album, image = m.Album(), m.Image(640)
    raises(TypeError, album.add, image, "first")
    raises(ValueError, album.add_both, image, image)
    assert (image.width(), len(album.images)) == (640, 0)


def test_a_copy_or_a_move_that_was_asked_for_ends_nothing(m):
    album, image, point = m.Album(), m.Image(640), m.Point(1)
    album.adopt(image)
    album.mark(point)
    assert (image.width(), point.x) == (-1, 1)


def test_the_stubs_have_the_plain_types(m, tmp_path):
    types = {
        "m.Filter().score(True)": "float | None",
        "m.Filter().origin": "m.Point | None",
        "m.Filter().readings[0]": "int | None",
        "m.Filter().weight()": "float",
        "m.survey()": "dict[str, int | None]",
        "m.chunks()": "list[bytes]",
        "m.is_dump(m.dump())": "bool",
        "m.Triple()[0]": "float",
        "m.report(lambda value: assert_type(value, int | None))": "None",
    }
    lines = [
        f"import {m.__name__} as m",
        "from typing import assert_type",
        "class Mine(m.Sink):",
        "    def take(self, name: str | None, data: bytes) -> int: return 0",
        *(f"assert_type({code}, {hint})" for code, hint in types.items()),
    ]
    (tmp_path / "use.py").write_text("\n".join(lines))
    assert mypy_errors(tmp_path / "use.py") == []
