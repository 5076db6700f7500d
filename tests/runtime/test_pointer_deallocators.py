"""Deallocator objects."""

import ctypes
import gc

import pytest
from pointer_doubles import bound_class, bounds, from_c, new_object

from cxxmirror import IntPointer, Pointer, PointerScope


class Recording(Pointer.Deallocator):
    def __init__(self, log):
        self.log = log

    def deallocate(self):
        self.log.append("custom")


@pytest.fixture
def memory():
    return (ctypes.c_int32 * 4)(1, 2, 3, 4)


def test_an_owner_shows_its_deallocator():
    p = IntPointer(2)
    view, deallocator = p.getPointer(), p.deallocator()
    assert isinstance(deallocator, Pointer.NativeDeallocator) and isinstance(deallocator, Pointer.ReferenceCounter)
    assert deallocator.ownerAddress() == p.address()
    assert deallocator.deallocatorAddress() == ctypes.cast(ctypes.CDLL(None).free, ctypes.c_void_p).value
    deallocator.retain()
    deallocator.retain()
    assert (deallocator.count(), deallocator.release(), p.referenceCount()) == (2, False, 1)
    deallocator.deallocate()
    assert (p.isNull(), deallocator.count(), view.put(5).get()) == (True, -1, 5)
    assert new_object(bound_class()).deallocator().deallocatorAddress() == 0


def test_a_deallocator_makes_a_borrower_an_owner(memory):
    gc.collect()
    log, before = [], Pointer.totalBytes()
    p, deallocator = from_c(IntPointer, memory).capacity(4), Recording(log)
    with PointerScope():
        assert p.deallocator() is None and p.deallocator(deallocator).deallocator(deallocator) is p
        assert (p.deallocator(), p.referenceCount(), Pointer.totalBytes() - before) == (deallocator, 1, 16)
        view = p.getPointer(1)
    assert p.isNull() and log == []
    del view
    assert log == ["custom"] and Pointer.totalBytes() == before


def test_becoming_an_owner_leaves_the_size_unknown(memory):
    p = from_c(IntPointer, memory).deallocator(Recording([]))
    assert bounds(p) == (0, 0, 0) and p.get(3) == 4


@pytest.mark.parametrize("target", [lambda p: p, Pointer.getPointer])
def test_the_old_deallocator_runs_after_the_new_one(target):
    widget = bound_class()
    cycle = [target(new_object(widget)).deallocator(Recording(widget._cxx.destroyed))]
    cycle.append(cycle)
    assert widget._cxx.destroyed == []
    del cycle
    gc.collect()
    assert widget._cxx.destroyed == ["custom", 0]


def test_native_deallocator_runs_once_after_the_last_view():
    freed = []
    function = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(freed.append)
    p = Pointer.malloc(8)
    earlier_view, address = Pointer(p), p.address()
    deallocator = Pointer.NativeDeallocator(p, address, ctypes.cast(function, ctypes.c_void_p).value)
    p.deallocator(deallocator)
    deallocator.deallocate()
    assert p.isNull() and freed == []
    del earlier_view
    deallocator.deallocate()
    assert freed == [address]
    Pointer.free(Pointer(ctypes.c_void_p(address)))


def test_with_deallocator_calls_the_static_method_on_a_copy():
    seen = []

    class Block(IntPointer):
        @staticmethod
        def deallocate(copy):
            seen.append((copy, copy.get()))
            Pointer.free(copy)

    p = Pointer.withDeallocator(Block(Pointer.calloc(2, 4)))
    assert isinstance(p.put(9).deallocator(), Pointer.CustomDeallocator)
    p.position(1).close()
    [(copy, value)] = seen
    assert type(copy) is Block and copy.isNull() and value == 9


def test_a_deallocator_that_was_never_installed_runs_on_request(memory):
    calls = []

    class Block(IntPointer):
        deallocate = staticmethod(calls.append)

    deallocator = Pointer.CustomDeallocator(from_c(Block, memory))
    deallocator.deallocate()
    deallocator.deallocate()
    assert len(calls) == 1


def test_bad_deallocators():
    p = IntPointer(1)
    for pointer in (p, Pointer(p)):
        with pytest.raises(RuntimeError, match="static method deallocate"):
            Pointer.withDeallocator(pointer)
    with pytest.raises(TypeError, match="Deallocator"):
        p.deallocator(print)
    with pytest.raises(ValueError, match="another pointer"):
        IntPointer(1).deallocator(p.deallocator())
    with pytest.raises(ValueError, match="null"):
        Pointer.NativeDeallocator(p, p.address(), 0)
