"""Eigen's transforms, quaternions, lists of points and sparse matrices."""

import gc
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from arrays.array_support import dense, is_array, refusal, require_eigen
from support import ROOT, run_generator

SOLVER = ROOT / "examples" / "eigen" / "fit.py"
TABLE = np.array([[0.0, 2, 0], [3, 0, 4]])

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def m():
    return dense()


def test_a_transform_is_its_homogeneous_matrix(m):
    pose = m.shift([1, 2, 3])
    assert is_array(pose, [[1, 0, 0, 1], [0, 1, 0, 2], [0, 0, 1, 3], [0, 0, 0, 1]])
    for given in (np.ascontiguousarray(pose), pose, pose.tolist()):
        assert is_array(m.place(given, np.ones(3)), [2, 3, 4])
    assert "(4, 4)" in refusal(m.place, np.eye(3), np.ones(3))
    assert is_array(m.compact([[1, 2, 3], [4, 5, 6], [0, 0, 1]]), [[1, 2, 3], [4, 5, 6], [0, 0, 1]])


def test_a_quaternion_computes_as_eigen_does(m):
    a, b = m.Quaterniond(1, 2, 3, 4).normalized(), m.Quaterniond(0.5, -1, 2, 0.25)
    assert (b.w(), b.x(), b.y(), b.z()) == (0.5, -1, 2, 0.25) and pickle.loads(pickle.dumps(b)) == b
    assert np.allclose((a * b).coeffs(), m.product(a, b).coeffs())
    assert np.allclose(a.toRotationMatrix(), m.rotation(a)) and np.allclose(a * [1, 2, 3], m.rotated(a, [1, 2, 3]))
    assert np.allclose((b * b.inverse()).coeffs(), m.Quaterniond.Identity().coeffs())
    assert "(4,)" in refusal(a.__mul__, np.ones(4)) and "tuple" in refusal(m.rotation, (1, 0, 0, 0))


def test_points_go_in_as_a_list_or_an_array(m):
    points = np.arange(6.0).reshape(2, 3)
    for given in (points, np.asfortranarray(points), points.astype("f4"), list(points), points.tolist()):
        assert is_array(m.raised(given, 10), [[0, 1, 12], [3, 4, 15]])
    assert m.raised([], 1).shape == m.raised(points[:0], 1).shape == (0, 3)
    assert "(any, 3)" in refusal(m.raised, points.T, 1)


def test_fields(m):
    scan = m.Scan()
    scan.pose[0, 3] = 100
    points = scan.points
    points[1, 2] = 0
    assert is_array(scan.last_placed(), [104, 5, 0])
    scan.points, scan.heading, scan.links = np.ones((50, 3)), m.Quaterniond(0, 1, 0, 0), sparse.coo_array(TABLE)
    assert scan.points.shape == (50, 3) and scan.heading.x() == 1 and is_array(scan.links.toarray(), TABLE)
    assert not scan.links.data.flags.writeable
    del scan
    gc.collect()
    assert is_array(points, [[1, 2, 3], [4, 5, 0]])


def test_a_sparse_result_is_csc_or_csr(m):
    steps = m.steps(2)
    assert (steps.format, steps.nnz) == ("csc", 2) and is_array(steps.toarray(), [[0, 1, 0], [0, 0, 2]])
    rows = m.by_rows(steps)
    rows.data *= 2
    assert rows.format == "csr" and is_array(rows.toarray(), [[0, 2, 0], [0, 0, 4]])


def test_a_sparse_argument_takes_any_format(m):
    wide = sparse.csc_array(TABLE)
    wide.indices, wide.indptr = wide.indices.astype("i8"), wide.indptr.astype("i8")
    for given in (sparse.csc_matrix(TABLE), sparse.csr_array(TABLE, dtype="f4"), sparse.lil_array(TABLE), wide):
        assert is_array(m.by_rows(given).toarray(), TABLE) and m.entry(given, 1, 2) == 4
    unsorted = sparse.csc_array(([1.0, 2, 3], [1, 0, 1], [0, 3]), shape=(2, 1))
    assert (m.entry(unsorted, 0, 0), m.entry(unsorted, 1, 0)) == (2, 4) and unsorted.indices.tolist() == [1, 0, 1]
    nothing = m.by_rows(sparse.csc_array((4, 2)))
    assert (nothing.shape, nothing.nnz) == ((4, 2), 0)
    assert "complex128" in refusal(m.by_rows, sparse.csc_array(TABLE * 1j))
    assert "ndarray" in refusal(m.by_rows, TABLE)


def test_the_solver_example(tmp_path):
    require_eigen()
    (command,) = re.findall(r"python -m generator (.*)", SOLVER.read_text())
    done = run_generator(*command.split(), "--out", tmp_path / "generated")
    assert done.returncode == 0, done.stderr
    done = subprocess.run([sys.executable, "-c", SOLVER.read_text()], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["height 2.00, decay 0.70", "the residual fell at every step"], done.stderr
