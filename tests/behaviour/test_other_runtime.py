"""A package shares its process with libraries that may use another standard library."""

import subprocess

from behaviour.helpers import bind
from support import run_python


def test_a_library_on_libstdcxx_can_throw_after_a_package_has_loaded(tmp_path):
    source = 'extern "C" int caught() try { throw 7; } catch (int number) { return number; }'
    library = str(tmp_path / "thrower.so")
    subprocess.run(["g++", "-shared", "-fPIC", "-x", "c++", "-", "-o", library], input=source, text=True, check=True)
    code = f"import ctypes, {bind('layouts').__name__} as m; m.Private(1); print(ctypes.CDLL({library!r}).caught())"
    assert run_python(code).stdout == "7\n"
