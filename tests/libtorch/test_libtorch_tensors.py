"""A tensor's memory from Python and NumPy, and Python inside autograd."""

import gc
import weakref

import numpy as np
import pytest
import torch

pytestmark = pytest.mark.slow
DTYPES = "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64 complex64 complex128".split()


def leaf(lt, *numbers):
    return lt.tensor(list(numbers), lt.requires_grad())


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("view", [np.asarray, np.from_dlpack])
def test_numpy_sees_the_memory(lt, dtype, view):
    original = torch.ones(4, 3, dtype=getattr(torch, dtype))[1::2].t()
    array = view(lt.Tensor.from_torch(original))
    array[2, 1] = 0
    assert (array.dtype, array.strides) == (dtype, original.numpy().strides) and array.tolist() == original.tolist()


def test_an_array_outlasts_what_happens_to_its_tensor(lt):
    tensor = lt.ones(1 << 20)
    array = np.asarray(tensor)
    with pytest.raises(RuntimeError, match="not resizable"):
        tensor.resize_([1 << 22])
    tensor.set_(lt.zeros([1]))
    tensor.close()
    assert array.sum() == 1 << 20


def test_arrays_of_unusual_tensors(lt):
    assert np.asarray(lt.empty([0, 2])).shape == (0, 2) and np.asarray(lt.ones([])).item() == 1
    assert not np.shares_memory(np.array(tensor := leaf(lt, 1.0)), np.asarray(tensor))
    assert torch.from_dlpack(lt.arange(3)).tolist() == [0, 1, 2]
    for refused in (lt.ones([1], lt.kBFloat16), lt.ones([1], lt.kComplexFloat).conj()):
        with pytest.raises(TypeError, match="NumPy has no view"):
            np.asarray(refused)


def test_the_storage_of_from_blob_keeps_the_buffer(lt):
    array = np.arange(4, dtype=np.float32)
    watch, shared = weakref.ref(array), lt.from_blob(array, [2, 2])[1].to_torch()
    del array
    gc.collect()
    assert watch() is not None and shared.tolist() == [2, 3]
    del shared
    gc.collect()
    assert watch() is None


def test_from_blob_still_calls_its_deleter(lt):
    ended = []
    lt.from_blob(bytearray(8), [2], lambda data: ended.append(True), lt.kInt)
    assert ended == [True]


@pytest.mark.parametrize("name", "Bool Char Byte Short Int Long Float Double".split())
def test_typed_access(lt, name):
    tensor = lt.ones([2], getattr(lt, f"k{name}"))
    getattr(tensor, f"data_ptr_{name.lower()}")().put(1, False if name == "Bool" else 0)
    assert [getattr(each, f"item_{name.lower()}")() for each in tensor] == [1, 0]


def test_items_by_brackets(lt):
    assert (lt.full([], 2.5).item[float](), lt.full([], 2.5).item[int](), lt.full([], 2j).item_complex()) == (
        2.5,
        2,
        2j,
    )


@pytest.mark.parametrize("values", [[[1, 2], [3, 4]], [[[0.5], [1]]], [True, False], [[True], [False]]])
def test_nested_lists_as_in_torch(lt, values):
    torch.testing.assert_close(lt.tensor(values).to_torch(), torch.tensor(values))


def test_ragged_lists_are_refused(lt):
    with pytest.raises(RuntimeError, match="sub-lists"):
        lt.tensor([[1, 2], [3], [4, 5, 6]])


def test_separate_sizes_before_options(lt):
    made = lt.zeros(2, 3, lt.kLong)
    assert (made.sizes(), made.scalar_type()) == ([2, 3], lt.kLong)


def test_a_dtype_is_not_taken_for_a_size_or_a_stride(lt):
    assert lt.eye(2, lt.kDouble).sizes() == [2, 2] and lt.from_blob(np.ones(4), [4], lt.kDouble).strides() == [1]


def test_gradient_hooks(lt):
    x, seen = leaf(lt, 1.0), []
    doubling = x.register_hook(lambda gradient: gradient * 2)
    x.register_hook(lambda gradient: seen.append(float(gradient)))
    x.sum().backward()
    x.remove_hook(doubling)
    x.sum().backward()
    assert seen == [2, 1] and float(x.grad()) == 3


def test_a_function_with_two_results_and_a_number(lt):
    class Split(lt.autograd.Function):
        @staticmethod
        def forward(ctx, factor, x):
            return x * factor, x + 0

        @staticmethod
        def backward(ctx, gradients):
            return None, gradients[0] * 10 + gradients[1]

    scaled, _ = Split.apply(2, x := leaf(lt, 3.0))
    gc.collect()
    scaled.sum().backward()
    assert (float(scaled), float(x.grad())) == (6, 10)


def test_an_error_in_backward_reaches_the_caller(lt):
    class Broken(lt.autograd.Function):
        forward = staticmethod(lambda ctx, x: x * 1)
        backward = staticmethod(lambda ctx, gradients: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        Broken.apply(leaf(lt, 1.0)).sum().backward()


def test_an_accessor_on_demand(lt, monkeypatch):
    monkeypatch.delenv("CXXMIRROR_COMPILE")
    tensor = lt.zeros(2, 3, lt.kDouble)
    cells = tensor.accessor[float, 2]()
    cells[1][2] = 5
    assert float(tensor.sum()) == 5 and cells[1][2] == 5
    with pytest.raises(IndexError):
        cells[2]


def test_an_array_outlasts_a_scope(lt):
    with lt.cxxmirror.PointerScope():
        array = np.asarray(lt.full([1 << 22], 7.0))
    assert array[-1] == 7


def test_a_numpy_scalar_on_the_left_keeps_the_gradient(lt):
    (np.float64(2) * (x := leaf(lt, 1.0))).sum().backward()
    assert float(x.grad()) == 2


def test_a_function_with_an_optional_tensor(lt):
    class Shift(lt.autograd.Function):
        forward = staticmethod(lambda ctx, x, bias=None: x * 2)
        backward = staticmethod(lambda ctx, gradients: [gradients[0] * 2, lt.Tensor()])

    (Shift.apply(x := leaf(lt, 1.0)) + Shift.apply(x, lt.Tensor())).sum().backward()
    assert float(x.grad()) == 4


@pytest.mark.parametrize(
    ("others", "count", "message"),
    [((), 2, "given no tensor"), ((2,), 2, "given no tensor"), ((), 0, "number of gradients")],
)
def test_a_function_with_the_wrong_number_of_gradients(lt, others, count, message):
    class Wrong(lt.autograd.Function):
        forward = staticmethod(lambda ctx, x, *others: x * 2)
        backward = staticmethod(lambda ctx, gradients: [gradients[0]] * count)

    with pytest.raises(RuntimeError, match=message):
        Wrong.apply(leaf(lt, 1.0), *others).sum().backward()


def test_a_function_tells_tensors_from_options(lt):
    class Add(lt.autograd.Function):
        forward = staticmethod(lambda ctx, x, options, y: x + y + lt.ones([1], options))
        backward = staticmethod(lambda ctx, gradients: [gradients[0], None, gradients[0] * 3])

    x, y = leaf(lt, 1.0), leaf(lt, 1.0)
    Add.apply(x, lt.TensorOptions(), y.to_torch()).sum().backward()
    assert (float(x.grad()), float(y.grad())) == (1, 3)


def test_a_tensor_of_a_matrix_on_a_device_type(lt):
    assert np.asarray(lt.tensor(np.eye(2, dtype=int)).to(lt.kCPU)).tolist() == [[1, 0], [0, 1]]
