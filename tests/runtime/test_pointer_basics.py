"""Construction, identity, text and sizes."""

import copy
import ctypes
import functools
import pickle
import subprocess
import sys

import pytest
from pointer_doubles import bound_class, bounds, is_outside, new_object

import cxxmirror
from cxxmirror import BytePointer, IntPointer, LongPointer, Pointer, PointerPointer, PointerScope


@pytest.mark.parametrize("cls", [Pointer, IntPointer, BytePointer, PointerPointer])
def test_null_pointers(cls):
    for null in (cls(), cls(None), cls(Pointer()), cls(ctypes.c_void_p()), cls().getPointer()):
        assert (null.isNull(), null.address(), bounds(null), null.referenceCount()) == (True, 0, (0, 0, 0), -1)
        assert (null.asBuffer(), null.asByteBuffer(), null.deallocator()) == (None, None, None)
        assert null.equals(None) and null == Pointer()
        with pytest.raises(ValueError, match="is null"):
            null.zero()


def test_is_null_is_also_static():
    assert Pointer.isNull(None) and not Pointer.isNull(IntPointer(1))
    with pytest.raises(TypeError, match="expected a Pointer"):
        Pointer.isNull(3)


def test_plain_pointer_constructors():
    assert bytes(Pointer(3).asByteBuffer()) == bytes(3)
    cell = ctypes.c_int(7)
    at_address = Pointer(ctypes.c_void_p(ctypes.addressof(cell)))
    assert (at_address.address(), bounds(at_address)) == (ctypes.addressof(cell), (0, 0, 0))
    assert bounds(Pointer(cell)) == (0, 4, 4)
    with pytest.raises(TypeError, match="not str"):
        Pointer("text")


def test_arrays_use_the_layout():
    widget = bound_class()
    items = cxxmirror.array(widget, 3)
    assert (type(items), bounds(items)) == (widget, (0, 3, 3))
    assert items.address() == ctypes.addressof(widget._cxx.blocks[0])
    assert is_outside(cxxmirror.array(widget, 0))


@pytest.mark.parametrize(
    ("count", "error"), [(-1, ValueError), (2**59, MemoryError), (2**200, MemoryError), (1.0, TypeError)]
)
def test_bad_array_counts(count, error):
    with pytest.raises(error):
        cxxmirror.array(LongPointer, count)


def test_arrays_need_a_complete_pointer_class():
    with pytest.raises(TypeError, match="expected a Pointer class"):
        cxxmirror.array(int, 1)
    with pytest.raises(TypeError, match="incomplete"):
        cxxmirror.array(bound_class(size=0), 1)


def test_equality_needs_the_same_address_position_and_kind():
    p = LongPointer(4)
    assert p == LongPointer(p) == Pointer(p) and hash(p) == hash(Pointer(p))
    assert p != LongPointer(4) and p != IntPointer(p) and p != p.address()
    assert p.getPointer(1) != LongPointer(p).position(1)
    assert p.equals(Pointer(p)) and not p.equals(None) and not p.equals("p")


def test_hash_survives_position_and_close():
    p = LongPointer(4)
    twin, table, code = LongPointer(p), {p: "found"}, p.hashCode()
    assert code == ctypes.c_int32(p.address()).value
    assert table[p.position(2)] == "found"
    p.position(0).close()
    assert (table[p], p.hashCode()) == ("found", code)
    assert p != twin and p != Pointer() and p.equals(None)


def test_to_string():
    p = LongPointer(4).position(1).limit(3)
    start = f"cxxmirror.LongPointer[address={p.address():#x},position=1,limit=3,capacity=4,deallocator=Native"
    assert p.toString() == repr(p) and p.toString().startswith(start)
    p.close()
    assert repr(p) == "cxxmirror.LongPointer[address=0x0,position=1,limit=3,capacity=4,deallocator=None]"


def test_sizeof_and_offsetof():
    widget = bound_class(size=24)
    widget._cxx.offsets = {"second": 8}
    item = new_object(widget)
    assert (item.sizeof(), Pointer.sizeof(widget), Pointer.sizeof(bound_class(size=0))) == (24, 24, -1)
    assert (Pointer().sizeof(), Pointer.sizeof(Pointer)) == (1, ctypes.sizeof(ctypes.c_void_p))
    assert (item.offsetof("second"), Pointer.offsetof(widget, "second"), item.offsetof("none")) == (8, 8, -1)
    with pytest.raises(TypeError):
        Pointer.sizeof(int)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_an_owner_cannot_be_duplicated(duplicate):
    with pytest.raises(TypeError, match="copied only by a C"):
        duplicate(IntPointer(1))


def test_a_subclass_that_skips_init_is_null():
    class Forgetful(IntPointer):
        def __init__(self):
            pass

    p = Forgetful()
    assert p.isNull() and "address=0x0" in repr(p) and p in {p}
    p.close()
    with pytest.raises(ValueError, match=r"super\(\).__init__"):
        p.get()


def test_members_work_when_every_public_name_is_shadowed():
    names = [name for name in vars(Pointer) if not name.startswith("_")]
    widget = bound_class(trivially_copyable=True)
    hostile = type("Hostile", (widget,), {"_cxx": widget._cxx, **dict.fromkeys(names)})
    with PointerScope(), cxxmirror.array(hostile, 2) as p:
        Pointer.fill(Pointer.position(p, 1), 1)
        Pointer.put(p, Pointer.limit(Pointer.getPointer(p, -1), 1))
        assert bytes(Pointer.asBuffer(p)) == bytes(24)
        assert "position=1" in repr(p) and p == Pointer.getPointer(p) and p in {p}
    assert widget._cxx.destroyed == [0]


def test_pointer_leaves_the_namespace_to_subclasses():
    for cls in (Pointer, BytePointer, PointerPointer):
        private = [name for name in dir(cls) if name.startswith("_") and not name.startswith(("__", "_cxx"))]
        assert [name for name in private if name != "_is_protocol"] == []
    assert type(Pointer) is type and not hasattr(Pointer, "__bool__") and not hasattr(Pointer(), "__dict__")


def test_import_loads_nothing_heavy():
    code = "import sys, cxxmirror; print(*{'dataclasses', 'inspect', 'numpy', 'psutil'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"


def test_a_subclass_that_compares_by_value_derives_its_other_comparisons():
    @functools.total_ordering
    class Ranked(IntPointer):
        def __eq__(self, other):
            return self.get() == other.get()

        def __lt__(self, other):
            return self.get() < other.get()

    first, second = Ranked([1]), Ranked([1])
    assert (first != second, first <= second, first > second) == (False, True, False)
