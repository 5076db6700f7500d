"""Eigen's dense types as NumPy arrays."""

import array
import gc
import typing
import weakref

import numpy as np
import pytest

from arrays.array_support import dense, is_array, read_only, refusal, unaligned
from behaviour.helpers import Tensor, alive
from cxxmirror import Out
from support import report_of, run_python
from typing_.type_checking import mypy_errors

TABLE = np.arange(24.0).reshape(4, 6)
LAYOUTS = {
    "C": TABLE,
    "Fortran": np.asfortranarray(TABLE),
    "sliced": TABLE[1:, ::2],
    "reversed": TABLE[::-1, ::-1],
    "one column": TABLE[:, :1],
    "one row": TABLE[2:3],
    "broadcast": np.broadcast_to(TABLE[0], (3, 6)),
    "unaligned": unaligned(TABLE),
    "swapped": TABLE.astype(">f8"),
    "field": np.array([[(1, 2.0), (3, 4.0)]], "i1, f8")["f1"],
    "read-only": read_only(TABLE),
    "float32": TABLE.astype("f4"),
    "int": TABLE.astype("i2").T,
    "bool": TABLE > 5,
    "no rows": np.empty((0, 3)),
    "no columns": np.empty((2, 0)),
    "wide": np.arange(130.0 * 70).reshape(130, 70),
    "subclass": np.ma.array(TABLE),
}

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def m():
    return dense()


def test_everything_is_bound_and_eigen_brings_nothing_along(m):
    rows = report_of(m)["declarations"]
    assert {row.get("reason") for row in rows if row["header"] == "dense.hpp"} == {None, "deleted", "python_value"}
    assert [row["name"] for row in rows if row["kind"] == "class" and "Eigen" in row["name"]] == [
        "Eigen::AngleAxis<double>"
    ]
    assert not [name for name in dir(m) if name.startswith("EIGEN")]


def test_numpy_and_scipy_load_only_when_needed(m):
    done = run_python(
        f"import sys, {m.__name__} as m\n"
        "m.Layer().widen(3); m.product(m.Quaterniond(1, 0, 0, 0), m.Quaterniond(0, 1, 0, 0))\n"
        "import array; assert m.column_address(array.array('d', [1, 2])) and 'numpy' not in sys.modules\n"
        "m.filled(1, 1, 0); assert 'numpy' in sys.modules and 'scipy' not in sys.modules"
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("missing", "call"), [("numpy", "filled(1, 1, 0)"), ("numpy", "bounded([1])"), ("scipy", "steps(1)")]
)
def test_a_missing_library_is_named(m, missing, call):
    done = run_python(f"import sys; sys.modules['{missing}'] = None; import {m.__name__} as m; m.{call}")
    assert "ImportError" in done.stderr and f"pip install {missing}" in done.stderr


@pytest.mark.parametrize("layout", LAYOUTS)
def test_reading_takes_any_layout(m, layout):
    given = LAYOUTS[layout]
    for same in (m.same, m.same_by_rows, m.same_by_columns, m.same_strided, m.same_mapped):
        assert is_array(same(given), given), same.__name__


def test_lists_buffers_and_tensors_count_as_arrays(m):
    assert is_array(m.turn([[0, 1, 0], [0, 0, 1], [1, 0, 0]], (1, 2.5, 3)), [2.5, 3, 1])
    assert is_array(m.integers(array.array("h", [1, -2])), [1, -2], "i4")
    assert is_array(m.integers(range(2)), [0, 1], "i4") and m.integers([]).shape == (0,)
    assert is_array(m.same(memoryview(TABLE)), TABLE) and is_array(m.same(Tensor(TABLE[:, ::2])), TABLE[:, ::2])
    table = np.zeros((2, 2), order="F")
    m.add_to_top(Tensor(table), 3)
    assert is_array(table, [[3, 3], [0, 0]])


def test_a_vector_has_one_dimension(m):
    assert is_array(m.row([1, 2, 3]), [1, 2, 3]) and is_array(m.row([[1, 2, 3]]), [1, 2, 3])
    assert is_array(m.scaled(np.ones((3, 1))), [2, 2, 2])
    assert m.same(np.ones(3)).shape == (3, 1)


def test_other_dtypes(m):
    assert is_array(m.complexes(np.array([1, 2], "f4")), [1, 2], "c16")
    assert is_array(m.positive([-1, 1]), [False, True], "?")
    assert is_array(m.integers(np.array([2**31 - 1, -(2**31)])), [2**31 - 1, -(2**31)], "i4")


@pytest.mark.parametrize(
    ("function", "arguments", "words"),
    [
        ("turn", (np.ones((5, 7)), np.ones(3)), ["'by'", "(5, 7)", "(3, 3)"]),
        ("turn", (np.eye(3), np.ones(4)), ["'point'", "(4,)", "(3,)"]),
        ("turn", (np.eye(3), np.ones((1, 3))), ["'point'", "(1, 3)"]),
        ("same", (np.ones((2, 2, 2)),), ["(2, 2, 2)", "(any, any)"]),
        ("same", ([[1, 2], [3]],), ["'matrix'", "array of numbers"]),
        ("same", (np.array([["a"]]),), ["<U1", "float64"]),
        ("same", (np.ones((1, 1), complex),), ["complex128", "float64"]),
        ("integers", (np.array([1.5]),), ["'values'", "float64", "int32"]),
        ("integers", (np.array([2**31]),), ["int64", "int32", "values"]),
        ("integers", ([-(2**31) - 1],), ["int64", "int32", "values"]),
        ("bounded", (np.ones(4),), ["largest"]),
        ("listed", ([np.ones((1, 1, 1))],), ["'all'", "an item", "(1, 1, 1)"]),
        ("halved", (np.ones(3),), ["'point'", "(3,)", "(2,)"]),
        ("add_to_top", (np.zeros((2, 2), "f4", "F"), 1), ["'matrix'", "float32", "float64"]),
        ("add_to_top", (np.zeros((2, 3)), 1), ["strides", "Fortran"]),
        ("add_to_top", (read_only(np.zeros((2, 1))), 1), ["read-only"]),
        ("add_to_top", (unaligned(np.zeros((2, 1))), 1), ["aligned"]),
        ("add_to_top", (np.zeros((2, 1), ">f8"), 1), ["byte-swapped"]),
        ("add_to_top", ([[1.0]], 1), ["list", "writes"]),
        ("negate", (np.ones(2, "f4"),), ["'vector'", "float32", "float64"]),
        ("negate", (read_only(np.ones(2)),), ["read-only"]),
    ],
)
def test_a_refusal_says_why(m, function, arguments, words):
    message = refusal(getattr(m, function), *arguments)
    assert [word for word in words if word not in message] == [], message


def test_what_fits_is_not_copied(m):
    table = m.filled(40, 30, 2)
    assert table.ctypes.data == m.made_at and table.flags.writeable
    for given in (table, table[3:9, 2:5], read_only(table), table[:, 4]):
        assert m.column_address(given) == given.ctypes.data
    assert m.strided_address(table[5]) == table[5].ctypes.data


def test_writes_reach_the_array(m):
    table = np.zeros((3, 3), order="F")
    m.add_to_top(table[1:, 1:], 5)
    m.negate(table[1])
    assert is_array(table, [[0, 0, 0], [0, -5, -5], [0, 0, 0]])
    m.clear(table[:, 1])
    m.count_to(3, table[::-1, 0])
    assert is_array(table, [[3, 0, 0], [2, 0, -5], [1, 0, 0]])


def test_a_value_that_changes_its_shape_needs_an_out_or_a_list(m):
    message = refusal(m.count_to, 3, np.zeros(2))
    assert "(3,)" in message and "(2,)" in message and "Out()" in message
    m.count_to(2, out := Out())
    assert is_array(out.value, [1, 2])
    m.count_to(2, None)
    m.add_origin(points := [[1, 2, 3]])
    assert is_array(np.array(points), [[1, 2, 3], [0, 0, 0]])


def test_expressions_and_views_of_arguments(m):
    assert is_array(m.sum_of(np.ones(50), np.arange(50.0)), range(1, 100, 2))
    assert is_array(m.lower([[1, 2], [3, 4]]), [[1, 0], [3, 4]])
    results = m.evaluated(np.arange(40.0)), m.first_two([5, 6, 7]), m.tail_of(np.arange(4.0))
    gc.collect()
    assert [each[-2:].tolist() for each in results] == [[76, 78], [5, 6], [2, 3]]


def test_overloads_go_by_dtype_and_shape(m):
    given = [np.ones(2, "f4"), np.ones(2), np.ones(2, "i4"), np.ones(2, "i8"), np.ones(3), np.ones((2, 2)), 1.5]
    assert list(map(m.kind, given)) == ["float", "double", "int", "int", "three", "matrix", "number"]
    assert list(map(m.kind, [[1, 2], [1.0, 2], np.ones((2, 1)), np.float64(1)])) == [
        "int",
        "double",
        "matrix",
        "number",
    ]


def test_defaults_and_pointers(m):
    assert is_array(m.scaled(), [2, 4, 6]) and is_array(m.scaled(by=3), [3, 6, 9])
    assert (m.total_or_zero(None), m.total_or_zero([1, 2])) == (0, 3)
    assert is_array(m.Particle([1, 2, 3], mass=2).position, [1, 2, 3])


def test_inside_other_types(m):
    assert m.halved(None) is None and is_array(m.halved([2, 6]), [1, 3])
    assert m.either(3) == 3 and is_array(m.either([1, 2]), [1, 2])
    assert is_array(m.with_sum([1, 2])[0], [1, 2])
    assert is_array(m.named({"a": TABLE})["a"], TABLE)
    assert [each.shape for each in m.listed([TABLE, TABLE.T])] == [(4, 6), (6, 4)]


def test_fields_and_references_are_views(m):
    layer = m.Layer()
    layer.bias[0] = 100
    layer.edit()[1, 0] = 0
    layer.right()[0, 1] = 0
    layer.find()[0, 0] = 2
    assert is_array(layer.output(), [104, 31]) and is_array(layer.flipped(), [[2, 0], [2, 5], [0, 6]])
    for view in (layer.peek(), layer.flipped(), layer.frozen().weights):
        assert np.shares_memory(view, layer.weights) and not view.flags.writeable


def test_views_into_members_that_hold_matrices(m):
    layer = m.Layer()
    layer.offset, layer.history = [1, 2], [[1], [2, 3]]
    layer.history.append([4])
    layer.offset[0] = layer.history[1][0] = layer.boxed[0] = layer.corners[1][0] = 9
    assert [each[0] for each in (layer.offset, layer.history[1], layer.boxed, layer.corners[1])] == [9] * 4
    held = [layer.history[1], layer.boxed]
    layer.history.clear()
    layer.boxed = None
    assert is_array(np.array(held), [[9, 3], [9, 8]]) and layer.boxed is None


def test_assigning_a_field_keeps_its_views_while_the_size_stays(m):
    layer = m.Layer()
    view = layer.weights
    layer.weights += 1
    view[0, 0] = 0
    assert is_array(layer.weights, [[0, 3, 4], [5, 6, 7]])
    layer.weights = layer.weights.T
    assert is_array(layer.weights, [[0, 5], [3, 6], [4, 7]])
    assert "(2,)" in refusal(setattr, layer, "bias", np.ones(3))


def test_views_keep_their_owner_and_outlive_a_resize(m):
    before = alive(m.Layer)
    views = m.Layer().bias, m.Layer().peek(), m.Layer().right()[0]
    assert alive(m.Layer) == before + 3 and [each.sum() for each in views] == [30, 21, 5]
    del views
    assert alive(m.Layer) == before
    layer = m.Layer()
    first = layer.weights
    layer.widen(100)
    second = layer.weights
    layer.weights = np.ones((2, 500))
    assert is_array(first, [[1, 2, 3], [4, 5, 6]]) and is_array(second, np.zeros((2, 100)))


def test_what_is_stored_is_kept(m):
    window, reader = m.Window(np.arange(100.0)), m.Reader(np.arange(100.0))
    gc.collect()
    window.values[0] = 50
    assert (window.total(), reader.total()) == (5000, 4950)


@pytest.mark.parametrize("method", ["Layer.copy_from", "Layer.score", "Filter.update", "Filter.read", "Tap.attach"])
def test_a_method_keeps_an_array_only_if_its_class_can_point_at_it(m, method):
    owner, name = method.split(".")
    receiver, given = getattr(m, owner)(), np.ones(2)
    getattr(receiver, name)(given)
    watched = weakref.ref(given)
    del given
    assert (watched() is not None) == (owner == "Tap")


def test_an_operator_with_an_array_on_the_left(m):
    assert is_array((2 * np.eye(3) * m.Particle([1, 2, 3])).position, [2, 4, 6])


def test_a_class_that_derives_from_a_matrix_passes_for_one(m):
    tagged = m.Tagged(7)
    np.asarray(tagged)[0] = 5
    assert tagged.tag == 7 and is_array(m.scaled(tagged), [10, 4, 6])


def test_a_class_of_eigen_that_is_no_array_is_bound(m):
    turn = m.Eigen.AngleAxisd(m.quarter_turn())
    assert turn.angle() == np.pi / 2 and np.allclose(turn.toRotationMatrix() @ [1, 0, 0], [0, 1, 0])


def test_a_callback_may_keep_what_it_reads(m):
    seen = []
    assert is_array(m.iterate(lambda state: seen.append(state) or state * [2, 3], 3), [8, 27])
    assert is_array(np.array(seen), [[1, 1], [2, 3], [4, 9]]) and not seen[0].flags.writeable


def test_a_callback_writes_through_and_may_keep_that_too(m):
    layer, kept = m.Layer(), []

    def visitor(weights):
        weights[0, 0] = 50
        kept.extend([weights, layer.weights[0, 0]])

    layer.visit(visitor)
    layer.widen(100)
    m.hand_on(np.full((300, 300), 7.0, order="F"), kept.append)
    gc.collect()
    assert is_array(kept[0], [[50, 2, 3], [4, 5, 6]]) and kept[1] == 50 and (kept[2] == 7).all()


def test_a_field_of_a_lent_object_may_be_kept(m):
    kept = []
    m.simulate(3, lambda particle: kept.extend([particle.position, particle.position[:1]]))

    def pilot(particle):
        particle.position[1] = 1
        kept.append(particle.position)
        kept[-1][2] = 20
        return m.height_of(particle)

    assert m.steer(pilot) == 41
    m.via_pointer(np.full(500, 7.0), 500, kept.append)
    m.simulate(9, lambda particle: np.zeros(500))
    assert [each.sum() for each in kept] == [0, 0, 1, 1, 2, 2, 21, 3500]


def test_a_declared_array_of_vectors_takes_that_many(m):
    assert m.sum_of_three(np.ones((3, 3))) == m.sum_of_three([[1, 1, 1]] * 3) == 9
    assert "matches none" in refusal(m.sum_of_three, np.ones(3))


def test_a_view_of_a_default_stays_readable(m):
    sevens = m.or_sevens()
    m.filled(50, 1, -1)
    assert sevens.sum() == 350


def test_a_copy_that_outlasts_the_call_takes_no_write_for_its_array(m):
    values = np.ones(2)
    result = m.twice(values)
    assert is_array(values, [2, 2]) and is_array(result, [2, 2]) and not result.flags.writeable
    assert "is stored by C++" in refusal(m.Accumulator, values)
    assert is_array(m.Accumulator(Out(values)).total, [2, 2])


def test_overrides(m):
    kept = []

    class Bowl(m.Cost):
        def gradient(self, at, result):
            result[:] = 2 * at
            kept.append(result)

    class Bent(Bowl):
        def curvature(self, at):
            return super().curvature(at) + np.array([[0, at[0]], [0, 0]])

    class Misshapen(Bowl):
        def curvature(self, at):
            return np.eye(3)

    assert is_array(m.bend(Bowl(), [3, 1]), [6, 2]) and is_array(m.bend(Bent(), [3, 1]), [12, 2])
    assert is_array(m.slope_on_a_thread(Bowl(), [1, 2]), [2, 4])
    assert "(3, 3), but C++ needs (2, 2)" in refusal(m.bend, Misshapen(), np.zeros(2))
    assert is_array(np.array(kept), [[6, 2], [6, 2], [2, 4], [0, 0]])


def test_hints_and_docstrings(m):
    assert typing.get_type_hints(m.turn)["return"] == np.typing.NDArray[np.float64]
    assert typing.get_type_hints(m.product)["return"] is m.Quaterniond
    assert (
        "by: float64 array of shape (3, 3)" in m.turn.__doc__
        and "result: float64 array of shape (3,)" in m.turn.__doc__
    )
    assert "shape (any, any), written in place" in m.add_to_top.__doc__
    assert "shape (2,)" in m.Layer.bias.__doc__


def test_a_checker_knows_the_dtypes(m, tmp_path):
    lines = [
        "import numpy as np",
        "from typing import assert_type",
        "from numpy.typing import NDArray",
        "from cxxmirror import Out",
        f"import {m.__name__} as m",
        "assert_type(m.turn(np.eye(3, dtype=np.float32), [1, 2.5, 3]), NDArray[np.float64])",
        "assert_type(m.integers(range(3)), NDArray[np.int32])",
        "assert_type(m.product(m.Quaterniond(1, 0, 0, 0), m.Scan().heading).w(), float)",
        "m.same([[1, 2], [3, 4]]); m.add_to_top(np.zeros((2, 1)), 1); m.negate(np.ones(2)); m.negate(Out())",
        "m.Layer().bias = [1, 2]",
        "floats = np.zeros((2, 1), dtype=np.float32); m.add_to_top(floats, 1)",
        "m.add_to_top([[1.0]], 1)",
        "m.same(1.5)",
    ]
    (tmp_path / "use.py").write_text("\n".join(lines))
    errors = mypy_errors(tmp_path / "use.py")
    assert sorted({int(each.split(":")[1]) for each in errors}) == [11, 12, 13], errors
