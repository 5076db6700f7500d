"""Calls that pass NumPy's arrays for Eigen's matrices."""

from benchmarks.calls.rows import Group, Row

_LARGE = "large = np.ones((1000, 1000), order='F')"


def _row(name: str, statement: str, expected: object, setup: str = "", outcome: str = "", in_nanobind: str = "") -> Row:
    return Row(name, statement, expected, outcome, setup=f"import numpy as np\n{setup}", in_nanobind=in_nanobind)


_MATRICES = (
    _row("Vector3d in and out", "doubled(point)", [2, 4, 6], "point = np.array([1.0, 2, 3])", "list(doubled(point))"),
    _row("Matrix3d result", "scaling(2.0)", 6, outcome="scaling(2.0).sum()"),
    _row("const Ref of 1000 by 1000", "corner(large)", 1, _LARGE),
    _row("mutable Ref of 1000 by 1000", "set_corner(large, 5.0)", 5, _LARGE, "large[0, 0]"),
    _row(
        "result of 1000 by 1000", "square(1000)", ((1000, 1000), 1000), outcome="square(1000).shape, square(1000)[0, 0]"
    ),
    _row("field view", "layer.weights", 10_000, "layer = Layer()", "layer.weights.sum()"),
    _row("a million float32 for double", "last(floats)", 1, "floats = np.ones(10**6, 'float32')"),
)

_SPARSE = "import scipy.sparse; sparse = scipy.sparse.csc_matrix(np.eye(100))"
_FURTHER = (
    _row("MatrixXd of 1000 by 1000, copied", "corner(large)", 1, _LARGE),
    _row("the same in C order", "corner(large)", 1, "large = np.ones((1000, 1000))"),
    _row("const Ref of 100 by 100 in C order", "viewed_corner(table)", 1, "table = np.ones((100, 100))"),
    _row("Matrix3d in C order", "trace(table)", 3, "table = np.eye(3)"),
    _row("integers for a Vector3d", "height(point)", 3, "point = np.array([1, 2, 3])"),
    _row("list for a Vector3d", "height([1.0, 2.0, 3.0])", 3, in_nanobind="height(np.array([1.0, 2.0, 3.0]))"),
    _row("overload by dtype", "width(values)", 8, "values = np.ones(5)"),
    _row("int64 for a VectorXi", "first(values)", 0, "values = np.arange(10)"),
    _row("optional Vector3d", "is_given(point)", True, "point = np.ones(3)"),
    _row("Vector3d in a tuple", "with_norm()", 5, outcome="with_norm()[1]"),
    _row("list of 10 matrices", "count(tables)", 10, "tables = [np.eye(4) for _ in range(10)]"),
    _row("Vector3d to a callback", "apply(len)", 3),
    _row("sparse argument", "filled(sparse)", 100, _SPARSE),
    _row("sparse result", "identity(100)", 100, outcome="identity(100).nnz"),
    _row("array of 1000 for a vector", "last(values)", 1, "values = np.ones(1000)"),
    _row("assign a field", "body.position = point", 3, "body, point = Body(), np.ones(3)", "body.position.sum()"),
    _row("Block result", "body.rotational()", 3, "body = Body()", "body.rotational().sum()"),
)

MATRICES = Group("matrices", "matrices", _MATRICES, target=1.1, row_target=2.0)
ARRAYS = Group("arrays", "arrays", _FURTHER, row_target=2.0)
