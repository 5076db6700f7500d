"""Raw bytes, the C heap, memory figures and limits."""

import ctypes
import gc
import os
import subprocess
import sys

import psutil
import pytest
from pointer_doubles import bound_class, bounds, new_object, read_only

from cxxmirror import BytePointer, IntPointer, LongPointer, Pointer, PointerPointer, array
from cxxmirror._core import libc
from cxxmirror._core.ownership import depend, keep
from cxxmirror._core.state import VIEW

WRITES = [
    Pointer.zero,
    lambda p: Pointer.fill(p, 1),
    lambda p: Pointer.put(p, Pointer(1)),
    lambda p: Pointer.memset(p, 0, 1),
    lambda p: Pointer.memcpy(p, Pointer(1), 1),
    lambda p: Pointer.memmove(p, Pointer(1), 1),
]


def test_fill_zero_and_put_cover_position_to_limit():
    p = LongPointer(1, 2, 3, 4)
    assert list(p.position(1).limit(3).fill(255).position(0).limit(4)) == [1, -1, -1, 4]
    assert list(p.position(2).zero().position(0)) == [1, -1, 0, 0]
    assert list(p.position(1).put(LongPointer(6, 7, 8).position(1)).position(0)) == [1, 7, 8, 0]
    with pytest.raises(IndexError):
        p.put(LongPointer(5))
    with pytest.raises(ValueError, match="past the limit"):
        p.position(3).limit(2).zero()
    with pytest.raises(OverflowError):
        LongPointer(1).fill(256)


def test_with_no_limit_they_cover_one_element():
    p = IntPointer(Pointer.calloc(3, 4))
    assert list(IntPointer(3).put(p.fill(255))) == [-1, 0, 0] == list(p.limit(3))
    Pointer.free(p)


@pytest.mark.parametrize("write", WRITES)
def test_objects_and_constants_cannot_be_overwritten(write):
    with pytest.raises(TypeError, match="not trivially copyable"):
        write(new_object(bound_class()))
    with pytest.raises(TypeError, match="read-only"):
        write(read_only(IntPointer(1)))


def test_an_object_cannot_be_copied_out_as_bytes():
    with pytest.raises(TypeError, match="not trivially copyable"):
        Pointer(24).put(new_object(bound_class()))


@pytest.mark.parametrize("link", [keep, lambda owner, target: depend(owner, [target])])
def test_a_copy_inherits_what_its_source_points_at(link):
    record, target = bound_class(trivially_copyable=True), bound_class()
    source, destination = new_object(record, VIEW), new_object(record)
    link(source._cxx_owner, new_object(target)._cxx_owner)
    destination.put(source)
    del source
    assert (record._cxx.destroyed, target._cxx.destroyed) == ([0], [])
    del destination
    assert target._cxx.destroyed == [0]


def test_mem_functions_count_bytes_from_the_scaled_position():
    p, q = IntPointer(1, 2, 3, 4), IntPointer(4)
    assert Pointer.memcpy(q.position(1), p.position(2), 8) is q and list(q.position(0)) == [0, 3, 4, 0]
    assert list(Pointer.memmove(q, q.getPointer(1), 12)) == [3, 4, 0, 0]
    assert Pointer.memcmp(p, q, 8) == 0 and Pointer.memcmp(BytePointer("a"), BytePointer("b"), 1) < 0
    assert Pointer.memset(q, -1, 4) is q and list(q) == [-1, 4, 0, 0]


def test_memchr_gives_a_bounded_view():
    text = BytePointer("hello")
    found = Pointer.memchr(text, ord("l"), 5)
    assert (found.address() - text.address(), BytePointer(found).getString()) == (2, "llo")
    assert Pointer.memchr(text, ord("o"), 4) is None


@pytest.mark.parametrize(
    "call",
    [
        lambda p, size: Pointer.memset(p, 0, size),
        lambda p, size: Pointer.memchr(p, 1, size),
        lambda p, size: Pointer.memcmp(p, Pointer(64), size),
        lambda p, size: Pointer.memcmp(Pointer(64), p, size),
        lambda p, size: Pointer.memcpy(p, Pointer(64), size),
        lambda p, size: Pointer.memmove(Pointer(64), p, size),
    ],
)
def test_mem_functions_check_their_arguments(call):
    block = Pointer.malloc(8)
    for pointer, size, error in [(block, 9, IndexError), (Pointer(8), 9, IndexError), (block, -1, ValueError)]:
        with pytest.raises(error):
            call(pointer, size)
    with pytest.raises(TypeError):
        call(None, 1)
    Pointer.free(block)


def test_heap_blocks_are_untracked_but_bounded():
    gc.collect()
    before = Pointer.totalCount()
    block = Pointer.calloc(2, 4)
    assert (bounds(block), block.deallocator(), Pointer.totalCount()) == ((0, 0, 0), None, before)
    assert list(IntPointer(block).capacity(2)) == [0, 0]
    for overrun in (lambda p: p.get(2), lambda p: p.capacity(3), lambda p: p.position(3)):
        with pytest.raises(IndexError):
            overrun(IntPointer(block))
    Pointer.free(block)
    assert Pointer.totalCount() == before


def test_failed_allocations_give_none():
    block = Pointer.malloc(1)
    assert [Pointer.malloc(2**62), Pointer.calloc(2**40, 2**40), Pointer.realloc(block, 2**62)] == [None] * 3
    assert not block.isNull()
    Pointer.free(block)
    with pytest.raises(ValueError):
        Pointer.malloc(-1)


def test_free_invalidates_views_and_waits_for_buffers():
    block = BytePointer(Pointer.malloc(64)).putString("still here")
    view, buffer = block.getPointer(), block.asByteBuffer()
    Pointer.free(block)
    assert block.isNull() and view.isNull() and buffer == b"still here"
    for pointer in (block, view):
        with pytest.raises(ValueError):
            Pointer.free(pointer)


@pytest.mark.parametrize("allocate", [Pointer.malloc, lambda size: Pointer(ctypes.c_void_p(libc.malloc(size)))])
def test_realloc_moves_the_contents(allocate):
    block = BytePointer(allocate(4)).putString("abc")
    grown = Pointer.realloc(block, 4096)
    assert block.isNull() and BytePointer(grown).getString() == "abc"
    Pointer.free(grown)


def test_null_is_a_valid_argument_of_free_and_realloc():
    for null in (None, Pointer()):
        Pointer.free(null)
        block = Pointer.realloc(null, 0)
        assert not block.isNull() and len(block.asByteBuffer()) == 0
        Pointer.free(block)


def test_free_refuses_memory_that_it_did_not_allocate():
    block, owned = Pointer.malloc(8), IntPointer(2)
    entry = PointerPointer([owned]).get()
    for pointer in (owned, owned.getPointer(1), Pointer(bytearray(8)), block.getPointer(1), entry):
        with pytest.raises(ValueError, match="malloc"):
            Pointer.free(pointer)
        with pytest.raises(ValueError, match="malloc"):
            Pointer.realloc(pointer, 16)
    Pointer.free(block)


def test_memory_figures():
    gc.collect()
    before = Pointer.totalBytes(), Pointer.totalCount()
    with array(bound_class(), 10), LongPointer(4):
        assert (Pointer.totalBytes() - before[0], Pointer.totalCount() - before[1]) == (272, 2)
    assert (Pointer.totalBytes(), Pointer.totalCount()) == before
    for figure in (Pointer.physicalBytes(), Pointer.physicalBytesInaccurate(1), Pointer.availablePhysicalBytes()):
        assert 0 < figure <= Pointer.totalPhysicalBytes()


def test_memory_figures_are_those_of_psutil():
    machine, process = psutil.virtual_memory(), psutil.Process().memory_info()
    assert Pointer.physicalBytes() == pytest.approx(process.rss - process.shared, abs=2**22)
    assert Pointer.totalPhysicalBytes() == machine.total
    assert Pointer.availablePhysicalBytes() == pytest.approx(machine.available, abs=machine.total // 10)


def test_format_bytes():
    counts = [-5, 102399, 102400, 104857599, 104857600, 2**40, 100 * 2**40, 2**63 - 1]
    texts = ["-5", "102399", "100K", "102399K", "100M", "1024G", "100T", "8388607T"]
    assert [Pointer.formatBytes(count) for count in counts] == texts


def test_parse_bytes():
    texts = ["512", "1KB", "2 m ", "3g", "8388608t", "150%"]
    assert [Pointer.parseBytes(text, 1000) for text in texts] == [512, 1024, 2**21, 3 * 2**30, 2**63, 1500]
    assert Pointer.parseBytes("100%") == Pointer.totalPhysicalBytes()


@pytest.mark.parametrize("text", ["", "%", "k", "1b", "1.5g", "-1", "+1", " 1k", "1KiB", "1p"])
def test_parse_bytes_rejects(text):
    with pytest.raises(ValueError, match="not a byte count"):
        Pointer.parseBytes(text, 1000)


def run(code, **limits):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("CXXMIRROR_MAX")}
    command = [sys.executable, "-c", f"import gc\nfrom cxxmirror import *\n{code}"]
    result = subprocess.run(command, env=environment | limits, capture_output=True, text=True)
    return (result.stdout + result.stderr).splitlines()


def test_there_are_no_limits_by_default():
    code = "from cxxmirror._core.state import ledger\n"
    code += "print(Pointer.maxBytes(), Pointer.maxPhysicalBytes(), ledger.watchers)"
    assert run(code) == ["0 0 0"]


def test_max_bytes_collects_then_frees_the_new_object():
    code = """
gc.disable()
cycle = [BytePointer(600_000)]
cycle.append(cycle)
del cycle
held = BytePointer(600_000)
try:
    BytePointer(600_000)
except MemoryError as error:
    print(Pointer.maxBytes(), Pointer.totalBytes(), error)
"""
    assert run(code, CXXMIRROR_MAX_BYTES="1m") == [
        "1048576 600000 cannot allocate this BytePointer: totalBytes would be 1171K, over CXXMIRROR_MAX_BYTES (1024K)"
    ]


def test_max_physical_bytes():
    code = "print(Pointer.maxPhysicalBytes()); held = [BytePointer(2**24).fill(1) for _ in range(16)]"
    lines = run(code, CXXMIRROR_MAX_PHYSICAL_BYTES="128m")
    assert lines[0] == str(2**27) and lines[-1].startswith("MemoryError") and "MAX_PHYSICAL_BYTES (128M)" in lines[-1]


@pytest.mark.parametrize("variable", ["CXXMIRROR_MAX_BYTES", "CXXMIRROR_MAX_PHYSICAL_BYTES"])
def test_a_bad_limit_names_its_variable(variable):
    assert run("", **{variable: "lots"})[-1].startswith(f"ValueError: {variable}: 'lots' is not a byte count")


def test_owners_left_at_exit_go_quietly():
    assert (
        run("p = PointerPointer('a', IntPointer(1)); view = p.asByteBuffer(); scope = PointerScope(); Pointer(1)") == []
    )
