from importlib.util import find_spec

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


def test_asking_for_a_missing_accelerator_is_an_error():
    done = run_python(_NOT_BUILT + _SHOW, env={"CXXMIRROR_BACKEND": "native"})
    assert "ImportError: CXXMIRROR_BACKEND is 'native', but the accelerator is not built" in done.stderr


def test_an_unknown_back_end_is_an_error():
    done = run_python(_SHOW, env={"CXXMIRROR_BACKEND": "quick"})
    assert "CXXMIRROR_BACKEND must be 'ctypes' or 'native', not 'quick'" in done.stderr
