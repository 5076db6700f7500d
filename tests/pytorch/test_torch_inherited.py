"""The members that the five classes inherit from Pointer."""

import gc

import pytest
from torch_support import PAGES, pt

from cxxmirror import BytePointer, IntPointer, LongPointer, Pointer, PointerScope
from support import run_python


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_inherited_name_exists(page):
    assert len(page.inherited) == 51
    assert [name for name in page.inherited if not hasattr(getattr(pt, page.name), name)] == []


def test_views_and_ranges():
    p = LongPointer(1, 2, 3, 4)
    view = p.getPointer(IntPointer, 3)
    assert (view.address() - p.address(), view.limit()) == (12, 5)
    p.position(1).limit(3).zero().position(0).limit(4)
    assert [p.get(i) for i in range(4)] == [1, 0, 0, 4]
    q = LongPointer(4).fill(255)
    assert q.get(3) == -1 and q.put(p).get(3) == 4
    assert Pointer.memcmp(p, q, 32) == 0 and not p.equals(q) and p.equals(LongPointer(p))
    with pytest.raises(IndexError):
        p.get(4)
    with pytest.raises(TypeError):
        pt.SizesAndStrides().zero()


def test_buffers_share_memory_and_keep_it_alive():
    p = LongPointer(1, 2, 3)
    typed, raw = p.asBuffer(), p.asByteBuffer()
    typed[1] = 7
    assert p.get(1) == 7 and len(raw) == 24 and Pointer.getDirectBufferAddress(raw) == p.address()
    del p, raw
    gc.collect()
    filler = [LongPointer(0, 0, 0) for _ in range(50)]
    assert typed.tolist() == [1, 7, 3] and len(filler) == 50


def test_reference_counts_and_scopes():
    p = LongPointer(1)
    assert p.referenceCount() == 0 and p.retainReference().retainReference().referenceCount() == 2
    assert (p.releaseReference(), p.releaseReference(), p.releaseReference()) == (False, True, False)
    assert p.isNull() and Pointer.isNull(None) and p.referenceCount() == -1
    with PointerScope():
        dropped, kept = pt.SizesAndStrides(), pt.SizesAndStrides().retainReference()
    assert dropped.isNull() and kept.size() == 1


def test_accounting():
    gc.collect()
    before = Pointer.totalBytes(), Pointer.totalCount()
    with pt.SizesAndStrides(10):
        assert (Pointer.totalBytes() - before[0], Pointer.totalCount() - before[1]) == (880, 1)
    assert (Pointer.totalBytes(), Pointer.totalCount()) == before
    assert 0 < Pointer.physicalBytes() < Pointer.totalPhysicalBytes() >= Pointer.availablePhysicalBytes() > 0


def test_max_bytes_is_enforced():
    code = """
from cxxmirror import BytePointer, Pointer
assert Pointer.maxBytes() == 2**20
held = BytePointer(600_000)
try:
    BytePointer(600_000)
except MemoryError:
    del held
    BytePointer(600_000)
else:
    raise SystemExit("no limit")
"""
    done = run_python(code, env={"CXXMIRROR_MAX_BYTES": "1m"})
    assert done.returncode == 0, done.stderr


def test_libc():
    block = BytePointer(Pointer.calloc(8, 1))
    Pointer.memset(block, 65, 3)
    assert Pointer.memchr(block, 0, 8).address() == block.address() + 3 and Pointer.memchr(block, 66, 8) is None
    grown = Pointer.realloc(block, 64)
    assert BytePointer(grown).getString() == "AAA"
    Pointer.free(grown)


def test_byte_counts_as_text():
    assert [Pointer.formatBytes(n) for n in (1024, 102400, 2**20, 2**30)] == ["1024", "100K", "1024K", "1024M"]
    assert [Pointer.parseBytes(s, 1000) for s in ("512", "1KB", "2 m ", "150%")] == [512, 1024, 2**21, 1500]
    with pytest.raises(ValueError):
        Pointer.parseBytes("%", 1000)
