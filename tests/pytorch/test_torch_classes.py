"""The five documented classes on the real libtorch."""

import copy
import gc

import pytest
import torch
from torch_model import load_model
from torch_support import PACKAGE, handle, new_ref, numels, optionals, pt

from cxxmirror import LongPointer, Pointer, PointerPointer
from support import run_python


def test_works_without_importing_torch_or_the_generator():
    code = (
        f"import sys; from {PACKAGE} import SizesAndStrides as S; s = S(); s.resize(7); assert s.size() == 7;"
        "assert not {'torch', 'clang', 'generator'} & set(sys.modules)"
    )
    done = run_python(code)
    assert done.returncode == 0, done.stderr


def test_tensors_are_shared_with_torch():
    source = torch.zeros(3)
    back = pt.Tensor.from_torch(source).to_torch()
    back += 1
    assert back.data_ptr() == source.data_ptr() and source.tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    "name", ["BackendMetaRef", "OperandInfo", "SizesAndStrides", "buffer_iterator", "TensorOptionalArrayRef"]
)
def test_array_allocator_and_cast(name):
    cls = getattr(pt, name)
    array = cls(4)
    assert (array.limit(), array.capacity(), array.position()) == (4, 4, 0)
    third = array.getPointer(2)
    assert type(third) is cls and third.address() == array.address() + 2 * array.sizeof()
    assert array.position(1) is array and array.position() == 1
    assert cls(Pointer(third)).address() == third.address()
    with pytest.raises(TypeError):
        cls(pt.DontIncreaseRefcount())


def test_sizes_and_strides():
    s = pt.SizesAndStrides()
    assert (s.sizeof(), s.size(), list(s.sizes_arrayref()), list(s.strides_arrayref())) == (88, 1, [0], [1])
    s.set_sizes(2, 3, 4)
    s.set_strides([12, 4, 1])
    assert isinstance(s.sizes_arrayref(), pt.LongArrayRef) and isinstance(s.sizes_data(), LongPointer)
    assert (s.sizes_data().get(2), s.strides_data().get(1)) == (4, 4)
    assert s.sizes_begin() == s.sizes_data().address() == s.sizes_end() - 24
    assert s.strides_begin() == s.strides_data().address() == s.strides_end() - 24
    s.size_at(1).put(9)
    s.stride_at_unchecked(2).put(2)
    assert (s.size_at_unchecked(1).get(), s.stride_at(2).get()) == (9, 2)
    s.resize(7)
    assert list(s.sizes_arrayref()) == [2, 9, 4, 0, 0, 0, 0]
    twin, other = pt.SizesAndStrides(s), pt.SizesAndStrides()
    s.resize(2)
    assert twin.size() == 7 and other.put(s) is other and list(other.strides_arrayref()) == [12, 4]
    other.resizeSlowPath(6, 2)
    twin.set_sizes(other.sizes_arrayref())
    assert list(twin.sizes_arrayref()) == [2, 9, 0, 0, 0, 0]


def test_position_selects_the_element_that_methods_see():
    array = pt.SizesAndStrides(3)
    array.position(1).set_sizes(5, 6)
    assert [array.position(i).size() for i in range(3)] == [1, 2, 1]


def test_sizes_and_strides_bad_input():
    s = pt.SizesAndStrides()
    with pytest.raises(RuntimeError, match=r"strides.size\(\) == size\(\)"):
        s.set_strides(1, 2, 3)
    with pytest.raises(IndexError):
        s.size_at(1)
    with pytest.raises(OverflowError):
        s.resize(-1)
    with pytest.raises(TypeError, match="set_sizes"):
        s.set_sizes("23")
    s.close()
    with pytest.raises(ValueError):
        s.size()


def test_views_keep_their_owner():
    s = pt.SizesAndStrides()
    s.set_sizes(list(range(1, 9)))
    view, cell = s.sizes_arrayref(), s.size_at(7)
    del s
    gc.collect()
    for other in [pt.SizesAndStrides() for _ in range(50)]:
        other.set_sizes([0] * 8)
    assert list(view) == list(range(1, 9)) and cell.get() == 8


def test_backend_meta_ref_counts():
    for empty in (pt.BackendMetaRef(), pt.BackendMetaRef(None), pt.BackendMetaRef(PointerPointer())):
        assert not empty and not empty.asBoolean() and not empty.defined()
        assert (empty.use_count(), empty.weak_use_count(), empty.get()) == (0, 0, None)
    a = new_ref()
    gc.collect()
    assert (a.use_count(), a.weak_use_count(), a.unique(), a.asBoolean()) == (1, 1, True, True)
    assert a.get().address() == a.access().address() == a.multiply().address()
    b = pt.BackendMetaRef.reclaim_copy(a.get())
    c = pt.BackendMetaRef.unsafe_reclaim_from_nonowning(a.get())
    assert a.use_count() == 3
    d = pt.BackendMetaRef(c.release(), pt.DontIncreaseRefcount())
    e = pt.BackendMetaRef.reclaim(b.release())
    assert (a.use_count(), b.defined(), c.defined()) == (3, False, False)
    d.reset()
    del e
    gc.collect()
    assert a.unique()


def test_backend_meta_ref_moves_as_documented():
    a = new_ref()
    b = pt.BackendMetaRef(a)
    assert (a.defined(), b.use_count()) == (False, 1)
    assert a.put(b) is a and (a.use_count(), b.defined()) == (1, False)
    a.swap(b)
    assert (a.defined(), copy.copy(b).use_count()) == (False, 2)
    arena = pt.BackendMetaRef.unsafe_adapt_non_heap_allocated(pt.BackendMeta(), 1)
    gc.collect()
    assert arena.use_count() in (2**28, 2**28 - 1)  # the second with NDEBUG


def test_operand_info_fields():
    o = pt.OperandInfo()
    assert o.data() is None and not o.device().has_value() and not o.tensor().defined()
    assert o.target_dtype() is o.current_dtype() is pt.ScalarType.Undefined
    assert o.is_output(True).will_resize(True).is_read_write(False) is o
    assert (o.is_output(), o.will_resize(), o.is_read_write()) == (True, True, False)
    assert o.target_dtype(pt.ScalarType.Long).current_dtype(pt.ScalarType.Int).target_dtype() is pt.ScalarType.Long
    assert list(o.stride_bytes([8, 24]).stride_bytes()) == [8, 24]
    memory = LongPointer(2)
    assert o.data(memory).data().address() == memory.address()
    assert o.device(pt.DeviceOptional(pt.Device("cpu"))).device().get().is_cpu()


def test_operand_info_tensors():
    o = pt.OperandInfo(handle(torch.ones(2, 3, dtype=torch.float64)))
    gc.collect()
    o.validate()
    assert o.target_dtype() is pt.ScalarType.Double and o.options().device().is_cpu()
    assert o.tensor_base().numel() == 6 and not o.original_tensor_base().defined()
    o.exchange_tensor(handle(torch.ones(4)))
    gc.collect()
    assert (o.tensor().numel(), o.original_tensor_base().numel()) == (4, 6)
    o.restore_original_tensor()
    assert o.tensor().to_torch().tolist() == [[1, 1, 1], [1, 1, 1]]
    o.tensor(handle(torch.ones(9)))
    assert o.tensor().numel() == 9
    with pytest.raises(RuntimeError, match="unsupported tensor layout: Sparse") as caught:
        pt.OperandInfo(handle(torch.ones(4).to_sparse()))
    assert "frame #" not in str(caught.value)


def test_tensor_optional_array_ref():
    r = pt.TensorOptionalArrayRef(optionals(), 3)
    gc.collect()
    assert (r.size(), len(r), r.empty(), numels(r)) == (3, 3, False, [6, None, 4])
    assert numels([r.front(), r.get(1), r.at(2), r.back(), r[-1]]) == [6, None, 4, 4, 4]
    assert r.data().address() == r.begin().address() == r.cbegin().address()
    assert r.end().address() == r.cend().address() == r.begin().address() + 48
    assert numels(pt.TensorOptionalArrayRef(r.begin(), r.end())) == [6, None, 4]
    assert (numels(r.slice(1)), numels(r.slice(0, 2)), r.slice(3).size()) == ([None, 4], [6, None], 0)
    owned = r.vec()
    del r
    gc.collect()
    assert isinstance(owned, pt.TensorOptional) and owned.limit() == 3
    assert numels(owned.getPointer(i) for i in range(3)) == [6, None, 4]


def test_tensor_optional_array_ref_bad_input():
    r = pt.TensorOptionalArrayRef(optionals(), 3)
    with pytest.raises((RuntimeError, IndexError)):
        r.at(3)
    with pytest.raises(IndexError):
        r.get(3)
    with pytest.raises(RuntimeError, match="invalid slice"):
        r.slice(2, 5)
    with pytest.raises(RuntimeError, match="empty list"):
        pt.TensorOptionalArrayRef().front()
    with pytest.raises(TypeError):
        r.front().put(pt.Tensor.from_torch(torch.ones(1)))


def test_buffer_iterator():
    module = load_model()
    assert isinstance(module, pt.JitModule)
    it, end = pt.buffer_iterator(module, True, False), pt.buffer_iterator()
    assert it.notEquals(end) and it.access().to_torch().tolist() == [2.0] * 5
    before = it.increment(0)
    assert (before.multiply().numel(), it.multiply().numel()) == (5, 3)
    assert it.increment().increment() is it and it.multiply().numel() == 1
    assert not it.increment().notEquals(end)
    with pytest.raises(IndexError):
        it.multiply()
    assert [t.numel() for t in pt.buffer_iterator(module, True, False)] == [5, 3, 3, 1]
    assert [t.numel() for t in pt.buffer_iterator(module, recurse=False, return_module=False)] == [5]


def test_a_torch_tensor_is_accepted_wherever_a_tensor_is():
    source = torch.ones(7)
    assert pt.TensorOptional(source).get().numel() == 7
    assert pt.TensorOptional().put(source).get().to_torch().data_ptr() == source.data_ptr()
    assert pt.OperandInfo(pt.TensorBaseMaybeOwned.borrowed(source)).tensor().is_same(source)


def test_vec_releases_its_tensors():
    data = optionals()
    first = data.get()
    before = first.use_count()
    with pt.TensorOptionalArrayRef(data, 3).vec():
        assert first.use_count() == before + 1
    assert first.use_count() == before
    assert pt.TensorOptionalArrayRef().vec() is None


def test_a_tensor_can_be_exchanged_again_once_it_is_restored():
    operand = pt.OperandInfo(handle(torch.ones(2)))
    for size in (3, 4):
        operand.exchange_tensor(handle(torch.ones(size)))
        assert operand.tensor().numel() == size
        operand.restore_original_tensor()
        assert operand.tensor().numel() == 2
