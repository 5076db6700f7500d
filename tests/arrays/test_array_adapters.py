"""The numpy conversions, and a preset's own arrays."""

import gc

import numpy as np
import pytest

from arrays.array_support import HEADERS, is_array, refusal
from cxxmirror import Out
from generator._errors import BuildError
from generator._preset.loading import load
from support import ROOT, bind_preset, run_generator


@pytest.fixture(scope="module")
def m():
    return bind_preset(HEADERS / "grids.toml", "grids_binding")


def test_only_containers_of_numbers_become_arrays(m):
    numbers, names = m.ports()
    assert is_array(numbers, [22, 80], "u1") and names == ["ssh", "http"] and m.flags() == [True, False]
    assert is_array(m.halved([1, 3]), [0.5, 1.5], "f4") and is_array(m.filled(0, 1), [])
    assert is_array(m.roots(), [1j], "c8") and is_array(m.ragged()[1], [2, 3], "i4")


def test_keys_and_lists_stay_as_they_are(m):
    assert m.by_path() == {(1, 2): 3}
    m.append(values := [1])
    assert values == [1, 9] and type(values[1]) is int


def test_a_result_is_moved_into_its_array(m):
    values = m.filled(1000, 2)
    assert values.ctypes.data == m.made_at and values.flags.writeable


def test_references_spans_and_fields_are_views(m):
    tally = m.Tally()
    whole, head = tally.peek(), tally.head()
    tally.tail()[0] = 9
    tally.bins[0] = tally.rows[1][0] = 7
    assert is_array(whole, [7, 9, 3], "i4") and is_array(head, [7, 9], "i4") and is_array(tally.rows[1], [7, 3])
    assert not whole.flags.writeable and not head.flags.writeable
    orphan = m.Tally().tail()
    tally.restart(1000)
    tally.bins = [5]
    gc.collect()
    assert is_array(orphan, [2, 3], "i4") and is_array(whole, [7, 9, 3], "i4") and is_array(tally.bins, [5], "i4")


def test_a_callback_may_keep_its_argument(m):
    m.report((seen := []).append)
    assert is_array(seen[0], [1, 2], "i4")


def test_a_template_is_an_array_when_its_condition_holds(m):
    assert is_array(m.widened(np.arange(6).reshape(3, 2).T), [[0, 2, 4], [1, 3, 5]])
    assert "(any, any)" in refusal(m.widened, [1, 2])
    assert m.count(m.Grid_string(2, 3)) == 6 and not hasattr(m, "Grid_int")


def test_a_view_and_three_dimensions(m):
    sheet = np.zeros((2, 4), "f4")
    m.mark(sheet[:, :2])
    assert sheet.tolist() == [[0, 0, 0, 0], [0, 1, 0, 0]] and "contiguous rows" in refusal(m.mark, sheet.T)
    cube = np.arange(24, dtype="i2").reshape(4, 3, 2).T[::-1]
    assert is_array(m.same(cube), cube, "i2")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('use = ["eigne"]', "no conversions named eigne"),
        ('[adapter.a]\nmatches = ["A"]', "needs either `type`, or `data`"),
        ('[adapter.a]\ndata = "value.p"\nshape = ["1"]', "needs `matches` or `applies_to`"),
        ('[adapter.a]\nmatches = ["A"]\ndata = "value.p"', "needs `shape`"),
        ('[adapter.a]\nmatches = ["A"]\ndata = "p"\nshape = ["1"]\nstrides = ["1", "1"]', "different lengths"),
        ('[adapter.a]\nmatches = ["A"]\ndata = "p"\nshape = ["1"]\ndtypes = ["flaot32"]\ndtype = "0"', "float32"),
        ('[adapter.a]\ntype = "int"\nshape = ["1"]', "`shape`, which needs `data`"),
        ('[adapter.a]\ntype = "int"\nwhen = "true"', "`when`, which needs `matches`"),
        ('[adapter.a]\ntype = "int"\nmatches = ["A"]\ninclude = "no.hpp"', "no.hpp does not exist"),
        ('[adapter.a]\ntype = "int"\npython = "no.Class"', "no.py does not exist"),
    ],
)
def test_a_faulty_table_is_explained(tmp_path, text, words):
    (tmp_path / "p.toml").write_text(f'format = 1\nname = "p"\n{text}\n')
    with pytest.raises(BuildError, match=words):
        load("p.toml", tmp_path)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('data = "value.cels"\nshape = ["2"]', "no member named 'cels'"),
        ('data = "value.cells"\nshape = ["value.lenght"]', "no member named 'lenght'"),
        ('type = "std::vector<Target>"\nfrom_cpp = "1, value"', "adapts A to itself"),
    ],
)
def test_faulty_cpp_fails_the_build(tmp_path, text, words):
    (tmp_path / "p.hpp").write_text("struct A { int cells[2]; };\ninline A make() { return {}; }\n")
    table = f'[adapter.a]\nmatches = ["A"]\n{text}\n'
    (tmp_path / "p.toml").write_text(f'format = 1\nname = "p"\n[library]\nheaders = ["p.hpp"]\n{table}')
    done = run_generator("build", tmp_path / "p.toml", "--out", tmp_path)
    assert done.returncode == 1 and "adapter a" in done.stderr and words in done.stderr, done.stderr


def test_shared_memory_proxies_and_a_python_class():
    pictures = bind_preset(ROOT / "tests" / "golden" / "arrays" / "preset.toml", "golden_arrays")
    given = np.arange(3, dtype="f4")
    assert np.shares_memory(pictures.same(given), given) and pictures.same(given).dtype == "f4"
    pictures.clear(out := Out([[1.0]]))
    assert out.value.shape == (0, 0)
    half = pictures.half(pictures.Degrees(90))
    assert (type(half), half) == (pictures.Degrees, 45) and "float" in refusal(pictures.half, 90.0)
    assert not hasattr(pictures, "other")
