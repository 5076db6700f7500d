"""ATen's operators against Python's torch, on seeded inputs."""

import pytest
import torch

pytestmark = pytest.mark.slow

UNARY = """
abs absolute acos acosh angle arccos arccosh arcsin arcsinh arctan arctanh argmax argmin argsort argwhere asin asinh
atan atanh atleast_1d atleast_2d atleast_3d bitwise_not ceil clone conj_physical corrcoef cos cosh count_nonzero cov
deg2rad det detach diag diag_embed diagflat diagonal diff digamma erf erfc erfinv exp exp2 expm1 fix flatten fliplr
flipud floor frac frexp i0 inverse isfinite isinf isnan isneginf isposinf isreal lgamma log log10 log1p log2 logdet
logical_not logit matrix_exp max mean median min mode msort nan_to_num nanmean nanmedian nansum neg negative nonzero
ones_like positive prod rad2deg ravel real reciprocal relu rot90 round rsqrt selu celu sgn sigmoid sign signbit sin
sinc sinh slogdet sort sqrt square squeeze std sum t tan tanh trace tril triu trunc unbind var zeros_like all any
aminmax std_mean var_mean adjoint hardshrink resolve_conj resolve_neg pinverse
""".split()
BINARY = """
add arctan2 atan2 bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift copysign dist div divide
eq equal float_power floor_divide fmax fmin fmod gcd ge greater greater_equal gt heaviside hypot igamma igammac inner
isclose isin kron lcm ldexp le less less_equal logaddexp logaddexp2 logical_and logical_or logical_xor lt matmul
maximum minimum mm mul multiply ne nextafter not_equal pow remainder rsub sub subtract true_divide xlogy allclose
complex polar cdist cosine_similarity pairwise_distance
""".split()
WITH_ARGUMENTS = [
    ("add", 2),
    ("mul", 0.5),
    ("pow", 2),
    ("eq", True),
    ("amax", [0]),
    ("amin", 1),
    ("chunk", 2),
    ("clamp", None, 1),
    ("clamp_max", 1),
    ("clamp_min", 1.5),
    ("cummax", 0),
    ("cummin", 1),
    ("cumprod", 0),
    ("cumsum", 1),
    ("flip", [0, 1]),
    ("full_like", 7),
    ("kthvalue", 2),
    ("kthvalue", 9),
    ("log_softmax", 1),
    ("logcumsumexp", 0),
    ("logsumexp", [0], True),
    ("matrix_power", 2),
    ("movedim", 0, 1),
    ("narrow", 0, 1, 2),
    ("permute", [1, 0]),
    ("reshape", [2, 8]),
    ("reshape", [5]),
    ("roll", [1], [0]),
    ("select", 0, 2),
    ("select", 0, 9),
    ("softmax", 0),
    ("split", 3),
    ("sum", [1], True),
    ("swapaxes", 0, 1),
    ("tensor_split", 3),
    ("threshold", 1, 0),
    ("tile", [2, 1]),
    ("topk", 2),
    ("transpose", 0, 1),
    ("transpose", 0, 5),
    ("unflatten", 1, [2, 2]),
    ("unsqueeze", 0),
]
CALLS = [(name, 1, ()) for name in UNARY] + [(name, 2, ()) for name in BINARY]
CALLS += [(name, 1, tuple(rest)) for name, *rest in WITH_ARGUMENTS]


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (RuntimeError, IndexError, ValueError, TypeError) as error:
        return error


def plain(value):
    if isinstance(value, tuple | list):
        return [plain(each) for each in value]
    return value.to_torch() if hasattr(value, "to_torch") else value


def test_there_are_over_two_hundred_operators():
    assert len({name for name, *_ in CALLS}) >= 200


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.int64], ids=str)
@pytest.mark.parametrize(("name", "operands", "rest"), CALLS)
def test_operator_agrees_with_torch(lt, name, operands, rest, dtype):
    random = torch.Generator().manual_seed(7)
    tensors = [(torch.rand(4, 4, generator=random) * 3 + 1).to(dtype) for _ in range(operands)]
    expected = outcome(getattr(torch, name), *tensors, *rest)
    actual = outcome(getattr(lt, name), *map(lt.Tensor.from_torch, tensors), *rest)
    if isinstance(expected, Exception):
        assert isinstance(actual, type(expected)) and str(expected) in str(actual)
    else:
        assert not isinstance(actual, Exception), actual
        torch.testing.assert_close(plain(actual), plain(expected), rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize(
    "key",
    [1, -1, (0, 2), slice(1, None), (slice(None), slice(None, None, 2)), (..., 0), None, [2, 0], (1, [0, 3])],
    ids=repr,
)
def test_indexing_agrees_with_torch(lt, key):
    expected = torch.arange(12.0).view(3, 4)
    actual = lt.Tensor.from_torch(expected.clone())
    assert torch.equal(actual[key].to_torch(), expected[key])
    actual[key] = expected[key] = -1
    assert torch.equal(actual.to_torch(), expected)


def test_arithmetic_agrees_with_torch(lt):
    def formula(x, y):
        x += 1
        return ((2 - x) * y / 3 + (-x) ** 2) @ y - (x > y) * 0.5

    x, y = torch.rand(3, 3), torch.rand(3, 3)
    actual = formula(lt.Tensor.from_torch(x.clone()), lt.Tensor.from_torch(y))
    torch.testing.assert_close(actual.to_torch(), formula(x, y))


def test_python_values_stand_for_libtorch_types(lt):
    assert lt.zeros([2, 3], lt.ScalarType.Long).to_torch().dtype is torch.int64
    assert lt.ones([6]).view_symint([2, -1]).sizes() == [2, 3]
    assert repr(2 ** lt.ones([2])) == "<Tensor CPUFloatType [2]>"
    assert lt.ones([2, 3]).sum(None, keepdim=True).dim() == 2
    assert lt.add(torch.ones(2), torch.ones(2), alpha=3).to_torch().tolist() == [4, 4]
    assert lt.conv2d(torch.ones(1, 1, 4, 4), torch.ones(1, 1, 2, 2), padding=1).size(3) == 5
    assert lt.index(torch.eye(3), [None, torch.tensor([1])]).size(1) == 1
    assert lt.ones([1]).mul(2j).item() == 2j
