from importlib.util import find_spec

import pytest

from support import run_python

_SHOW = "import cxxmirror; print(cxxmirror.backend)"
_NOT_BUILT = "import sys; sys.modules['cxxmirror._native'] = None\n"


def test_the_accelerator_is_the_default_where_it_is_built():
    expected = "native" if find_spec("cxxmirror._native") else "ctypes"
    assert run_python(_SHOW, env={"CXXMIRROR_BACKEND": ""}).stdout.strip() == expected


def test_ctypes_can_be_forced_and_loads_no_extension():
    done = run_python(
        f"{_SHOW}; import sys; print('cxxmirror._native' in sys.modules)", env={"CXXMIRROR_BACKEND": "ctypes"}
    )
    assert done.stdout.split() == ["ctypes", "False"]


def test_a_binding_works_without_the_accelerator(twins):
    code = f"{_NOT_BUILT}{_SHOW}; import twins_binding; print(twins_binding.Point(1, 2).sum())"
    assert run_python(code, env={"CXXMIRROR_BACKEND": ""}).stdout.split() == ["ctypes", "3"]


def test_a_missing_accelerator_gives_one_warning(twins):
    code = f"{_NOT_BUILT}import cxxmirror, twins_binding; twins_binding.Point(1, 2).sum()"
    said = run_python(code, env={"CXXMIRROR_BACKEND": "", "PYTHONWARNINGS": "always"}).stderr
    assert said.count("RuntimeWarning: cxxmirror's accelerator is missing") == 1 and "CXXMIRROR_BACKEND=ctypes" in said


def test_asking_for_ctypes_gives_no_warning():
    done = run_python(_NOT_BUILT + _SHOW, env={"CXXMIRROR_BACKEND": "ctypes", "PYTHONWARNINGS": "error"})
    assert (done.stdout, done.stderr) == ("ctypes\n", "")


@pytest.mark.parametrize("backend", ["", "ctypes", "native"])
def test_a_free_threaded_python_is_refused(backend):
    done = run_python(f"import sys; sys.abiflags = 't'\n{_SHOW}", env={"CXXMIRROR_BACKEND": backend})
    assert "ImportError: cxxmirror does not support free-threaded CPython" in done.stderr


def test_asking_for_a_missing_accelerator_is_an_error():
    done = run_python(_NOT_BUILT + _SHOW, env={"CXXMIRROR_BACKEND": "native"})
    assert "ImportError: CXXMIRROR_BACKEND is 'native', but the accelerator is not built" in done.stderr


def test_an_unknown_back_end_is_an_error():
    done = run_python(_SHOW, env={"CXXMIRROR_BACKEND": "quick"})
    assert "CXXMIRROR_BACKEND must be 'ctypes' or 'native', not 'quick'" in done.stderr
