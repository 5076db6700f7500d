"""Python callables as function pointers, and the thread-local storage that they need."""

from pathlib import Path

from support import lets_others_run, run_python


def test_every_argument_reaches_the_callable(m):
    assert m.call_crowded(lambda *values: values) == [*range(1, 10), *(n + 0.5 for n in range(9))]


def test_a_callable_may_cause_another_to_be_called(m):
    assert m.call_pointer(lambda n: m.call_pointer(lambda k: k * 10, n + 1) + n, 2) == 32


def test_two_threads_each_reach_their_own_callable(m):
    assert m.sum_on_two_threads(lambda _: 1, lambda _: 3, 2000) == [2000, 6000]


def test_a_large_thread_local(m):
    assert m.roll(5489) == 3499211612


def test_a_process_loads_many_shims(m, tmp_path):
    """With thread-locals in the dynamic linker's fixed reserve, about 65 would fit."""
    done = run_python(f"""
import ctypes, os, shutil
for number in range(150):
    copy = shutil.copy({str(Path(m.__file__).with_name("_shim.so"))!r}, {str(tmp_path)!r} + f"/{{number}}.so")
    ctypes.CDLL(copy)
    os.remove(copy)
""")
    assert done.returncode == 0, done.stderr


def test_the_gil_is_released_only_around_a_native_function(m):
    assert lets_others_run(lambda: m.call_pointer(m.napper(), 1000))
    assert not lets_others_run(lambda: m.call_pointer(abs, 1), tries=100)
