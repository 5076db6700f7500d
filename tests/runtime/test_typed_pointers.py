"""Typed pointers, their strings, references and PointerPointer."""

import array
import ctypes
import math
import operator
import struct

import numpy as np
import pytest
from pointer_doubles import bound_class, bounds, from_c, new_object, read_only

from cxxmirror import (
    BooleanPointer,
    BoolPointer,
    BytePointer,
    CharPointer,
    CLongPointer,
    DoublePointer,
    FloatPointer,
    IntPointer,
    LongPointer,
    Pointer,
    PointerPointer,
    SizeTPointer,
    UBytePointer,
    cast,
)
from cxxmirror._arrays.scalars import POINTER_TYPES, REFERENCE_TYPES


@pytest.mark.parametrize("code", "?bBhHiIqQfdg")
def test_every_code_has_a_pointer_and_a_reference(code):
    cls = POINTER_TYPES[code]
    p = cls(2).put(1, 1)
    assert (cls._cxx.format, p.sizeof(), list(p)) == (code, np.dtype(code).itemsize, [0, 1])
    assert np.asarray(p).dtype == code and np.asarray(p).tolist() == [0, 1] and len(p.asBuffer()) == 2
    assert cls(np.ones(2, code)).get(1) == 1
    reference = cast(REFERENCE_TYPES[code], p.position(1))
    assert isinstance(reference, cls) and reference == 1 and type(reference.getPointer()) is cls


def test_platform_widths():
    assert (CLongPointer().sizeof(), SizeTPointer().sizeof()) == (struct.calcsize("l"), struct.calcsize("N"))
    assert BooleanPointer is BoolPointer


@pytest.mark.parametrize("code", "bBhHiIqQ")
def test_integers_are_range_checked(code):
    limits = np.iinfo(code)
    p = POINTER_TYPES[code](limits.min, limits.max)
    for value, error in [(limits.min - 1, OverflowError), (limits.max + 1, OverflowError), (1.0, TypeError)]:
        with pytest.raises(error):
            p.put([0, value])
    assert list(p) == [limits.min, limits.max]


def test_floats_and_bools_are_checked():
    assert list(FloatPointer(0.5, math.inf, 3)) == [0.5, math.inf, 3.0]
    assert list(BoolPointer(True, 0, np.True_)) == [True, False, True]
    for cls, value, error in [
        (FloatPointer, 1e39, OverflowError),
        (DoublePointer, 10**400, OverflowError),
        (DoublePointer, None, TypeError),
        (BoolPointer, 2, OverflowError),
        (BoolPointer, None, TypeError),
    ]:
        with pytest.raises(error):
            cls(1).put(value)


def test_one_integer_is_a_count_and_anything_else_is_values():
    assert list(IntPointer(2)) == list(IntPointer(np.int64(2))) == list(DoublePointer(2)) == [0, 0]
    assert list(IntPointer([2])) == list(IntPointer(range(2, 3))) == list(DoublePointer(2.0)) == [2]
    assert list(BoolPointer(True)) == [True] and list(IntPointer([])) == []
    assert list(IntPointer(n * n for n in (2, 3))) == [4, 9]
    with pytest.raises(TypeError):
        IntPointer(2.0)


def test_put_forms():
    p = IntPointer(4).position(1)
    assert p.put(7) is p and list(p) == [7, 0, 0]
    assert list(p.put(2, 9)) == [7, 0, 9]
    assert list(p.put(1, 2, 3)) == [1, 2, 3]
    assert list(p.put([4, 5])) == [4, 5, 3]
    assert list(p.put([0, 6, 7, 0], 1, 2)) == [6, 7, 3]
    assert list(p.put(np.arange(6, dtype="i")[::2])) == [0, 2, 4]
    assert list(p.put(array.array("h", [8]))) == [8, 2, 4]
    p[-1] = 5
    assert (p[-1], p[1], p.position(0).get()) == (5, 2, 5)


def test_bulk_get():
    p, items, buffer = IntPointer(1, 2, 3).position(1), [0] * 2, np.zeros(4, "i")
    assert p.get(items).get(buffer, 1, 2) is p and (items, buffer.tolist()) == ([2, 3], [0, 2, 3, 0])
    for target in (np.zeros(2, "f"), (0, 0), b"12345678"):
        with pytest.raises(TypeError):
            p.get(target)


@pytest.mark.parametrize(
    "call",
    [
        lambda p: p.get(2),
        lambda p: p.get(-1),
        lambda p: p.put(2, 0),
        lambda p: p.put([1, 2, 3]),
        lambda p: p.put([1, 2], 1, 2),
        lambda p: p.get([0] * 3),
        lambda p: p.get([0] * 3, -1, 1),
    ],
)
def test_bounds_are_checked(call):
    p = IntPointer(3).limit(2)
    with pytest.raises(IndexError):
        call(p)
    assert list(p.limit(3)) == [0, 0, 0]


def test_iteration_needs_a_limit():
    with pytest.raises(ValueError, match=r"limit\(n\)"):
        list(from_c(IntPointer, ctypes.c_int()))


@pytest.mark.parametrize(("cls", "units"), [(BytePointer, 8), (UBytePointer, 8), (CharPointer, 5), (IntPointer, 4)])
def test_strings(cls, units):
    p = cls("é\0a😀")
    assert (bounds(p), p.getString()) == ((0, units, units + 1), "é\0a😀")
    assert cls(ctypes.c_void_p(p.address())).getString() == "é"
    assert (p.putString("no").getString(), p.limit(), p.putString("more").getString()) == ("no", 2, "more")
    with pytest.raises(IndexError, match="capacity"):
        p.putString("x" * (units + 1))
    with pytest.raises(TypeError, match="read-only"):
        read_only(p).putString("")
    assert (p.getString(), cls("").getString()) == ("more", "")


def test_string_encodings():
    assert BytePointer("é", encoding="latin-1").getStringBytes() == b"\xe9"
    assert BytePointer(b"\xe9").getString("latin-1") == "é"
    assert BytePointer(BytePointer(b"\xff").getString()).getStringBytes() == b"\xff"
    assert list(CharPointer(2).put("a").put(1, 98)) == ["a", "b"]
    with pytest.raises(TypeError):
        BytePointer(3, encoding="ascii")


@pytest.mark.parametrize("cls", [BytePointer, IntPointer])
def test_an_unterminated_string_ends_with_its_block(cls):
    block = Pointer.memset(Pointer.malloc(8), 65, 8)
    assert cls(block).getStringBytes() == b"A" * 8
    Pointer.free(block)


@pytest.mark.parametrize(
    ("name", "code", "value"),
    [
        ("Unsigned", "B", 200),
        ("Bool", "?", True),
        ("Char", "H", "é"),
        ("Short", "h", -300),
        ("Int", "i", -70000),
        ("Long", "q", 2**40),
        ("Float", "f", 0.5),
        ("Double", "d", 0.1),
    ],
)
def test_packed_values_in_bytes(name, code, value):
    p = BytePointer(1 + struct.calcsize(code))
    get, put = getattr(p, f"get{name}"), getattr(p, f"put{name}")
    assert put(1, value) is p and get(1) == value
    assert p.getStringBytes()[1:] == struct.pack(code, ord(value) if name == "Char" else value)
    assert put(value) is p and get() == value
    with pytest.raises(IndexError):
        get(2)


def test_pointer_values_in_bytes():
    p = BytePointer(17).putPointerValue(9, IntPointer([5]))
    assert (p.getPointerValue(), IntPointer(p.getPointerValue(9)).get()) == (None, 5)


def reference(code, value):
    return cast(REFERENCE_TYPES[code], POINTER_TYPES[code]([value]))


@pytest.mark.parametrize(
    "name",
    [
        "add",
        "sub",
        "mul",
        "truediv",
        "floordiv",
        "mod",
        "pow",
        "lshift",
        "rshift",
        "and_",
        "or_",
        "xor",
        "eq",
        "ne",
        "lt",
        "le",
        "gt",
        "ge",
    ],
)
def test_a_reference_computes_as_its_value(name):
    function = getattr(operator, name)
    seven, two = reference("i", 7), reference("q", 2)
    assert function(seven, 2) == function(7, two) == function(seven, two) == function(7, 2)
    assert function(np.int64(7), two) == function(7, 2)


def test_a_reference_converts_as_its_current_value():
    r = reference("i", -7)
    assert (int(r), float(r), abs(r), -r, +r, ~r, divmod(r, 2), hash(r)) == (-7, -7.0, 7, 7, -7, 6, (-4, 1), hash(-7))
    assert (str(r), f"{r:04d}", repr(r), bool(r)) == ("-7", "-007", "IntReference(-7)", True)
    assert not r.put(0) and "ab"[r] == "a" and r.get() == 0
    assert list(LongPointer(2).put(reference("i", 3)).put(reference("b", 1), reference("h", 4))) == [3, 4]
    r.close()
    assert "address=0x0" in repr(r)
    with pytest.raises(ValueError):
        int(r)


def test_a_float_reference_is_no_index_and_no_sequence():
    r = reference("d", 2.75)
    assert (round(r, 1), math.floor(r), math.ceil(r), math.trunc(r), int(r), r * 2) == (2.8, 2, 3, 2, 2, 5.5)
    assert np.asarray(r).shape == () and np.array([r, r]).tolist() == [2.75, 2.75]
    for misuse in (operator.index, iter):
        with pytest.raises(TypeError):
            misuse(r)


def test_pointer_pointer_entries():
    numbers, buffer = IntPointer(1, 2).position(1), bytearray(b"hi\0")
    p = PointerPointer(numbers, None, "text", buffer)
    assert (bounds(p), p.get().address(), p.get(IntPointer).get()) == ((0, 4, 4), numbers.address() + 4, 2)
    assert [p.getString(i) for i in (1, 2, 3)] == [None, "text", "hi"]
    assert p.get(1) is p.get(IntPointer, 1) is None and [entry is None for entry in p] == [False, True, False, False]
    assert list(PointerPointer(2)) == [None, None] and PointerPointer("one").getString() == "one"
    assert PointerPointer(p) == p
    with pytest.raises(IndexError):
        p.get(4)


def test_pointer_pointer_put_forms():
    p = PointerPointer(2)
    assert p.put("a").put(1, "b") is p and (p.getString(0), p.getString(1)) == ("a", "b")
    assert p.put("c", "d").getString(1) == "d" and p.put([None, "e"]).getString(1) == "e"
    assert p.put(PointerPointer("f", "g")).getString(1) == "g"
    assert p.putString("é", encoding="latin-1").getString(0, "latin-1") == "é"
    p[0] = None
    for entries, error in [((1, 2), TypeError), ((2, None), IndexError), (("x", "y", "z"), IndexError)]:
        with pytest.raises(error):
            p.put(*entries)
    assert p[0] is None


def test_pointer_pointer_keeps_every_entry_alive():
    widget = bound_class()
    p = PointerPointer([new_object(widget), None]).put(1, new_object(widget))
    entry = PointerPointer(2).put(p).get(widget, 1)
    del p
    assert widget._cxx.destroyed == []
    del entry
    assert sorted(widget._cxx.destroyed) == [0, 1]
