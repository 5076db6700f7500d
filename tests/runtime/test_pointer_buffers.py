"""Buffers and NumPy, in both directions."""

import array
import ctypes
import gc
import weakref

import numpy as np
import pytest
from pointer_doubles import bound_class, bounds, from_c, new_object, read_only

from cxxmirror import BytePointer, DoublePointer, IntPointer, LongPointer, Pointer
from cxxmirror._core.ownership import keep
from cxxmirror._core.state import BLOCK, Owner
from cxxmirror._pointer.buffers import buffer_address


def test_buffers_cover_position_to_limit_and_share_memory():
    p = LongPointer(1, 2, 3, 4).position(1).limit(3)
    typed, raw = p.asBuffer(), p.asByteBuffer()
    typed[1] = 7
    assert (typed.tolist(), len(raw), raw.format, p.get(1)) == ([2, 7], 16, "B", 7)
    assert Pointer.getDirectBufferAddress(raw) == p.address() + 8
    assert p.position(3).asBuffer().tolist() == [] and Pointer(2).asBuffer() == bytes(2)


def test_buffers_of_constants_and_of_objects_are_read_only():
    p = read_only(IntPointer(2))
    assert p.asBuffer().readonly and p.asByteBuffer().readonly and not np.asarray(p).flags.writeable
    assert new_object(bound_class()).asByteBuffer().readonly


@pytest.mark.parametrize("part", [slice(None), slice(2, 2), slice(1, None, 2), slice(None, None, -1)])
@pytest.mark.parametrize("writable", [True, False])
def test_buffer_address(part, writable):
    values = np.arange(4)[part]
    values.flags.writeable = writable
    assert buffer_address(memoryview(values)) == values.ctypes.data


@pytest.mark.parametrize("buffer", [np.zeros((2, 2), "l"), array.array("q", [0] * 4), (ctypes.c_int64 * 4)()])
def test_a_buffer_is_shared_not_copied(buffer):
    p = LongPointer(buffer).put(3, 9)
    assert bounds(p) == (0, 4, 4) and np.asarray(buffer).flat[3] == 9
    with pytest.raises(IndexError):
        p.capacity(5)


def test_a_buffer_is_pinned_until_the_pointer_closes():
    data = bytearray(b"abc")
    with BytePointer(data) as p:
        copy = BytePointer(3).put(p)
        with pytest.raises(BufferError):
            data.clear()
    data.clear()
    assert copy.getString() == "abc"


def test_a_buffer_outlives_its_keeper_even_in_a_cycle():
    values = np.ones(3)
    watcher, seen = weakref.ref(values), []
    p = DoublePointer(values)
    keeper = Owner(1, lambda address: seen.append(watcher() is not None), 0, BLOCK)
    keep(keeper, p._cxx_owner)
    cycle = [keeper]
    cycle.append(cycle)
    del values, p, keeper, cycle
    gc.collect()
    assert seen == [True] and watcher() is None


def test_unsuitable_buffers():
    for buffer, error in [(np.zeros(2, "d"), TypeError), (np.zeros(2, ">i4"), TypeError), (bytes(4), TypeError)]:
        with pytest.raises(error, match="buffer of int32_t"):
            IntPointer(buffer)
    with pytest.raises(ValueError, match="contiguous"):
        IntPointer(np.zeros(4, "i")[::2])
    with pytest.raises(TypeError, match="Python objects"):
        Pointer(np.array([None]))
    with pytest.raises(TypeError, match="read-only"):
        Pointer(b"abc").zero()


def test_a_numpy_view_outlives_close():
    gc.collect()
    before = Pointer.totalCount()
    with IntPointer(1, 2, 3) as p:
        tail = np.asarray(p)[1:]
        tail[0] = 7
        assert p.get(1) == 7
    assert (tail.tolist(), Pointer.totalCount()) == ([7, 3], before + 1)
    del tail
    assert Pointer.totalCount() == before


def test_numpy_copies_only_when_asked():
    p = IntPointer(1, 2)
    np.array(p)[0] = 9
    assert np.asarray(p, "d").tolist() == [1.0, 2.0]
    with pytest.raises(ValueError, match="without a copy"):
        p.__array__("d", copy=False)


def test_shapes():
    p = IntPointer(range(6))
    p.asNumpy(2, 3)[1, 0] = 9
    assert p.get(3) == 9 and p.asNumpy((-1, 2)).shape == (3, 2) and p.asNumpy(2, 2).tolist() == [[0, 1], [2, 9]]
    with pytest.raises(IndexError):
        p.asNumpy(2, 4)


def test_memory_of_unknown_size_needs_a_shape():
    memory = (ctypes.c_int32 * 2)(4, 5)
    p = from_c(IntPointer, memory)
    assert p.asNumpy(2).tolist() == [4, 5] and p.asBuffer().tolist() == [4]
    with pytest.raises(ValueError, match="unknown"):
        np.asarray(p)
