"""What `import cxxmirror` loads, and that the names which load later are like any other."""

import inspect
import os
import pickle
import subprocess
import sys
import typing
from pathlib import Path

import pytest

import cxxmirror
from cxxmirror import Optional, Out, Pointer

native_only = pytest.mark.skipif(cxxmirror.backend != "native", reason="the ctypes back end needs more at once")

SLOW_TO_IMPORT = """
    abc collections contextlib ctypes enum fcntl functools importlib json mmap operator re struct threading types typing
    warnings weakref
"""
RARELY_USED = """
    _arrays _core.finalizers _core.libc _core.pure_ownership _core.pure_state _pointer.accounting _pointer.admission
    _pointer.buffers _pointer.casts _pointer.deallocators _pointer.extent _pointer.memory _pointer.scope
"""


def output_of(program):
    """Without `site`, which may import anything."""
    environment = {**os.environ, "PYTHONPATH": str(Path(cxxmirror.__file__).parents[1])}
    done = subprocess.run([sys.executable, "-S", "-c", program], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def loaded_by(program):
    return set(
        output_of(f"import os, sys\nbefore = {{*sys.modules}}\n{program}\nprint(*{{*sys.modules}} - before)").split()
    )


@native_only
def test_the_import_and_the_everyday_names_load_nothing_slow():
    loaded = loaded_by(
        "from cxxmirror import Optional, Out, Pointer\n"
        "from cxxmirror._package import folder, hint_scope, loader, namespace, parse_json\n"
        "assert parse_json.parse_json(b'[1]') == [1] and Out[int](1).value == Optional[int](1)\n"
        "with Pointer() as p: assert p.isNull() and p in {Pointer()} and not p.address()\n"
    )
    unwanted = {*SLOW_TO_IMPORT.split(), *(f"cxxmirror.{name}" for name in RARELY_USED.split())}
    assert "cxxmirror._native" in loaded and not loaded & unwanted


@native_only
def test_only_memory_needs_ctypes():
    program = "from cxxmirror import Pointer, PointerScope, cast\nwith PointerScope(): repr(cast(Pointer, Pointer()))\n"
    assert "ctypes" not in loaded_by(f"{program}Pointer.totalBytes(), Pointer().hashCode(), Pointer.sizeof(Pointer)")
    assert "ctypes" in loaded_by(f"{program}Pointer(1)")


def test_every_name_is_listed_before_it_loads():
    program = "import cxxmirror\nassert {*cxxmirror.__all__} <= {*dir(cxxmirror)}\nfrom cxxmirror import *\n"
    assert output_of(f"{program}print(IntPointer(1, 2)[1], BooleanPointer is BoolPointer)") == "2 True\n"
    with pytest.raises(AttributeError, match="module 'cxxmirror' has no attribute 'TextPointer'"):
        _ = cxxmirror.TextPointer


def test_the_everyday_methods_are_first_used_while_python_exits():
    program = """
from cxxmirror import Pointer
class Last:
    def __del__(self, p=Pointer(), q=Pointer()):
        with p:
            print(p.isNull(), p.address(), p == q, hash(p), p.close(), p.deallocate(), p.releaseReference())
last = Last()
"""
    assert output_of(program) == "True 0 True 0 None None False\n"


@pytest.mark.parametrize("name", sorted({*cxxmirror.__all__} - {"backend"}))
def test_a_public_name_pickles_and_has_hints_that_resolve(name):
    value = getattr(cxxmirror, name)
    assert pickle.loads(pickle.dumps(value)) is value and value.__doc__
    for each in [value, *(member for _, member in inspect.getmembers(value, inspect.isfunction))]:
        assert typing.get_type_hints(each).keys() >= getattr(each, "__annotations__", {}).keys()


def test_hints_and_signatures_name_the_real_things():
    assert typing.get_type_hints(Pointer.zero) == {"return": typing.Self}
    assert typing.get_type_hints(Pointer.deallocator)["deallocator"] == Pointer.Deallocator | None
    assert list(inspect.signature(Pointer.memcpy).parameters) == ["destination", "source", "size"]
    assert list(inspect.signature(Pointer.close).parameters) == ["self"] and "Let go" in Pointer.close.__doc__


@pytest.mark.parametrize("generic", [Out, Optional])
def test_values_take_a_type_argument(generic):
    assert (typing.get_origin(generic[int]), typing.get_args(generic[int])) == (generic, (int,))
    assert type(generic[int](1)) is generic and not hasattr(generic(1), "__dict__")
