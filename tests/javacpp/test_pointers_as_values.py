"""Typed pointers where C++ takes a string or a container of numbers."""

import gc

import pytest

import cxxmirror
from cxxmirror import BytePointer, CharPointer, DoublePointer, FloatPointer, IntPointer, LongPointer, Pointer


def test_a_string_is_position_to_limit(m):
    assert m.length(BytePointer("abc")) == 3
    assert m.echo(BytePointer("abcdef").position(1).limit(4)) == "bcd"
    assert m.echo_view(BytePointer(b"a\0b")) == "a\0b"
    assert (m.echo(BytePointer("")), m.maybe(BytePointer("ab"))) == ("", 2)


def test_a_string_with_no_limit_ends_at_its_nul(m):
    block = Pointer.calloc(8, 1)
    Pointer.memset(block, ord("x"), 3)
    assert m.echo(BytePointer(block)) == "xxx"
    Pointer.free(block)


def test_wide_strings(m):
    text = "é\0😀"
    assert (m.echo16(CharPointer(text)), m.echo32(IntPointer(text)), m.echo_wide(IntPointer(text))) == (text,) * 3
    assert m.echo_wide_chars(IntPointer("é😀")) == "é😀"


def test_a_view_shares_and_keeps_the_memory(m):
    text = BytePointer("abc")
    viewer = m.Viewer(text)
    text.put(0, ord("x")).close()
    gc.collect()
    assert viewer.text() == "xbc"


def test_fields_take_them(m):
    record = m.Record().name(BytePointer("n")).values(IntPointer(1, 2))
    assert (record.name(), list(record.values())) == ("n", [1, 2])


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("char", "Byte"),
        ("i8", "Byte"),
        ("u8", "Byte"),
        ("u8", "UByte"),
        ("i16", "Short"),
        ("u16", "UShort"),
        ("i32", "Int"),
        ("u32", "UInt"),
        ("i64", "Long"),
        ("i64", "CLong"),
        ("size", "SizeT"),
        ("float", "Float"),
        ("double", "Double"),
        ("long_double", "LongDouble"),
    ],
)
def test_a_vector_of_each_number(m, name, kind):
    pointer = getattr(cxxmirror, f"{kind}Pointer")(1, 2, 4, 8)
    assert getattr(m, f"total_{name}")(pointer.position(1).limit(3)) == 6


def test_other_containers(m):
    assert m.total_bool(cxxmirror.BoolPointer(True, False, True)) == 2
    assert (m.last(IntPointer(5, 7, 13)), m.total_i32(IntPointer(0))) == (13, 0)
    assert (m.third(IntPointer(1, 2, -3)), m.distinct(IntPointer(1, 1, 2))) == (-3, 2)
    assert m.first_of(FloatPointer(1.5, 2)) == 1.5


def test_a_span_writes_through(m):
    values = IntPointer(1, 2, 3)
    m.twice(values.position(1))
    assert list(values.position(0)) == [1, 4, 6]


def test_memory_that_is_not_aligned_is_only_read(m):
    values = IntPointer(BytePointer(9).position(1)).put([3, 4])
    assert m.total_i32(values) == 7
    with pytest.raises(ValueError, match="not aligned"):
        m.twice(values)


def test_a_vector_that_fits_is_written_in_place(m):
    values = DoublePointer(2, 4)
    address = values.address()
    m.halve(values)
    assert (list(values), values.address()) == ([1, 2], address)
    numbers = IntPointer(1, 2, 3, 4).position(1)
    m.resize(numbers, 2)
    assert (list(numbers), numbers.limit(), numbers.capacity()) == ([2, 3], 3, 4)


def test_a_vector_that_grows_gets_a_new_array(m):
    values = IntPointer(1, 2)
    earlier = values.getPointer()
    m.resize(values, 3)
    assert (list(values), list(earlier)) == ([1, 2, -9], [1, 2])
    characters = BytePointer("a")
    m.append_char(characters)
    assert characters.getStringBytes() == b"a\xe9"


def test_a_null_pointer_receives_a_value(m):
    values, empty, text = IntPointer(), IntPointer(), BytePointer()
    m.resize(values, 2)
    m.resize(empty, 0)
    m.set_text(text, "é")
    assert (list(values), list(empty), text.getString(), text.capacity()) == ([-9, -9], [], "é", 3)


def test_a_string_is_written_back_with_its_nul(m):
    text, wide = BytePointer("abcd"), CharPointer("hi")
    m.set_text(text, "x")
    m.exclaim(wide)
    assert (text.getString(), text.limit(3).getStringBytes(), wide.getString()) == ("x", b"x\0c", "hi!")


def test_the_element_type_chooses_the_overload(m):
    given = (BytePointer("a"), IntPointer(1, 2), DoublePointer(1, 2))
    assert [m.kind(each) for each in given] == ["string", "ints", "doubles"]


def test_an_overload_that_takes_the_address_wins(m):
    assert (m.released(BytePointer("a")), m.released(IntPointer(1, 2))) == ("address", "address")


@pytest.mark.parametrize(("function", "kind"), [("length", BytePointer), ("last", IntPointer), ("third", IntPointer)])
def test_a_null_or_closed_pointer_is_refused(m, function, kind):
    with pytest.raises(ValueError, match="is null"):
        getattr(m, function)(kind())
    with kind(3) as pointer:
        pass
    with pytest.raises(ValueError, match="is closed"):
        getattr(m, function)(pointer)


def test_other_mistakes(m):
    for function, wrong in ((m.last, LongPointer(1, 2)), (m.length, IntPointer("a")), (m.last, m.counter())):
        with pytest.raises(TypeError, match="matches none"):
            function(wrong)
    with pytest.raises(TypeError, match="matches none"):
        m.third(IntPointer(1, 2))
    with pytest.raises(ValueError, match=r"limit\(n\)"):
        m.last(m.constants())
    with pytest.raises(ValueError, match=r"limit\(n\)"):
        m.third(m.constants())
    with pytest.raises(TypeError, match="read-only"):
        m.resize(m.constants().limit(2), 1)
