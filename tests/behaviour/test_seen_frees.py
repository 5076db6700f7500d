"""What C++ frees is seen, whatever the function is called and wherever it runs."""

import ctypes.util
import os
import subprocess
import threading

import pytest

import cxxmirror
from behaviour.helpers import HEADERS, alive, bind, raises
from support import PACKAGES, SANITIZED, run_python


@pytest.fixture(scope="module")
def m():
    library, sources = PACKAGES / "libwatched.so", [HEADERS / "watched.cpp", HEADERS / "watched.hpp"]
    if not library.exists() or any(each.stat().st_mtime > library.stat().st_mtime for each in sources):
        PACKAGES.mkdir(parents=True, exist_ok=True)
        command = ["g++", "-std=c++20", "-O1", "-shared", "-fPIC", "-Wl,-z,relro,-z,lazy", sources[0], "-o", library]
        subprocess.run(command, check=True, env={**os.environ, "LD_PRELOAD": ""})
    return bind("watched", "-L", PACKAGES, "-l", "watched")


def is_freed(use, *arguments):
    return "C++ freed its memory" in str(raises(ValueError, use, *arguments))


def run(m, code, **env):
    done = run_python(f"import {m.__name__} as m, cxxmirror\n{code}", env=env)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


SEES_A_FREE = """
handle, root = m.open_handle(1), m.Node(0)
child = root.add(1)
m.drop(handle), root.clear()
print(cxxmirror.why_unwatched(m), handle.isNull(), child.isNull())
"""


@pytest.mark.parametrize("name", ["drop", "drop_by_table", "drop_by_copied_table", "drop_on_thread"])
def test_a_handle_and_what_lies_in_its_block_end(m, name):
    handle, other = m.open_handle(1), m.open_handle(5)
    part = m.part_of(handle)
    getattr(m, name)(handle)
    assert is_freed(m.value_of, handle) and is_freed(m.value_of, part)
    assert m.value_of(other) == 5


def test_pointers_to_free_still_compare_equal(m):
    assert m.tables_hold_free()


def test_a_block_ends_only_if_realloc_moves_it(m):
    handle = m.open_handle(3)
    for size in (1024, 1 << 24):
        address = handle.address()
        grown = m.grow(handle, size)
        assert m.value_of(grown) == 3
        assert m.value_of(handle) == 3 if grown.address() == address else is_freed(m.value_of, handle)
        former, handle = handle, grown
    assert former.isNull()


def test_a_new_object_at_an_old_address_is_not_refused(m):
    for value in range(100):
        handle = m.open_handle(value)
        assert m.value_of(handle) == value
        m.drop(handle)


@pytest.mark.parametrize("clear", ["clear", "clear_inline"])
def test_a_deleted_node_ends_with_its_children_and_its_other_wrappers(m, clear):
    root = m.Node(0)
    child = root.add(1)
    ended = [child, root.child(0), child.add(2)]
    getattr(root, clear)()
    assert all(is_freed(getattr, each, "value") for each in ended)
    assert root.add(3).value == 3


@pytest.mark.parametrize("kind", ["aligned", "aligned_array"])
def test_every_form_of_delete_is_seen(m, kind):
    made = getattr(m, f"new_{kind}")()
    getattr(m, f"delete_{kind}")(made)
    assert is_freed(getattr, made, "value")


def test_an_object_that_cxx_adopted_is_destroyed_once(m):
    before, root, child = alive(m.Node), m.Node(0), m.Node(1)
    root.adopt(child)
    root.clear()
    assert is_freed(getattr, child, "value")
    root.adopt(m.Node(2))
    del root, child
    assert alive(m.Node) == before


def test_an_object_with_a_count_of_its_own_is_destroyed_once(m):
    counted = m.Counted()
    counted.ref()
    counted.unref()
    assert is_freed(counted.ref)
    del counted
    assert alive(m.Counted) == 0


def test_an_exported_buffer_outlasts_its_block(m):
    samples = m.Samples()
    view, first = samples.view(), samples.at(0)
    samples.resize(1000)
    view[1] = 9.0
    assert (list(view), samples.view()[1]) == ([1.0, 9.0, 1.0, 1.0], 1.0)
    assert is_freed(float, first)


@pytest.mark.parametrize(("name", "add", "remove"), [("Registry", "put", "erase"), ("Chain", "push", "pop")])
def test_a_paused_iterator_ends_with_its_node(m, name, add, remove):
    container = getattr(m, name)()
    for key in range(3):
        getattr(container, add)(key)
    steps = iter(container)
    next(steps)
    getattr(container, remove)(*[0] * (name == "Registry"))
    assert "changed" in str(raises(ValueError, next, steps))


def test_an_iterator_goes_on_while_other_nodes_come_and_go(m):
    registry, seen = m.Registry(), []
    for key in (0, 1, 2):
        registry.put(key)
    for key, _ in registry:
        seen.append(key)
        if key == 0:
            registry.erase(1), registry.put(7)
    assert seen == [0, 2, 7]


def test_an_iterator_over_a_hidden_vector_does_what_that_of_a_list_does(m):
    numbers, seen = m.Numbers(), []
    numbers.push(64)
    for value in numbers:
        if value > 1:
            numbers.push(value // 2)
    assert list(numbers) == [64, 32, 16, 8, 4, 2, 1]
    for value in numbers:
        seen.append(value)
        numbers.pop()
    assert seen == [64, 32, 16, 8]


def test_threads_free_and_watch_at_once(m):
    ended = []

    def work():
        for value in range(2000):
            handle = m.open_handle(value)
            is_right = m.value_of(handle) == value
            m.drop(handle)
            ended.append(is_right and handle.isNull())

    threads = [threading.Thread(target=work) for _ in range(4)]
    for each in threads:
        each.start()
    for each in threads:
        each.join()
    assert ended == [True] * 8000


def test_a_child_of_fork_sees_frees_while_a_thread_of_its_parent_was_freeing(m):
    code = """
import os, threading
def churn():
    while not done:
        m.drop(m.open_handle(1))
done, thread = False, threading.Thread(target=churn)
handle, statuses = m.open_handle(1), set()
thread.start()
for _ in range(30):
    if not (child := os.fork()):
        m.drop(handle)
        os._exit(7 * handle.isNull())
    statuses.add(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
done = True
print(statuses, m.value_of(handle))
"""
    # The sanitizer's own allocator may be locked at a fork.
    code = code.replace("thread.start()", "") if SANITIZED else code
    assert run(m, code) == "{7} 1"


def test_a_library_that_was_loaded_first_and_is_bound_lazily_is_watched(m):
    loading = f"import ctypes, os\nassert ctypes.CDLL(None).dlopen({bytes(PACKAGES / 'libwatched.so')}, os.RTLD_LAZY)\n"
    lazily = f"{loading}import {m.__name__} as m, cxxmirror\n{SEES_A_FREE}{SEES_A_FREE}"
    assert run_python(lazily).stdout == "None True True\n" * 2


@pytest.mark.skipif(SANITIZED, reason="the sanitizer is the allocator")
@pytest.mark.parametrize("allocator", ["jemalloc", "tcmalloc_minimal"])
def test_frees_are_seen_with_another_allocator(m, allocator):
    library = ctypes.util.find_library(allocator)
    if library is None and not os.environ.get("CXXMIRROR_REQUIRE_LIBRARIES"):
        pytest.skip(f"{allocator} is not installed")
    assert run(m, SEES_A_FREE, LD_PRELOAD=library) == "None True True"


def test_it_can_be_turned_off(m):
    assert run(m, SEES_A_FREE, CXXMIRROR_WATCH_FREES="0") == "CXXMIRROR_WATCH_FREES is 0 False False"


@pytest.mark.skipif(SANITIZED, reason="the sanitizer is the allocator")
def test_a_package_runs_with_an_allocator_that_does_not_tell_sizes(m, tmp_path):
    source = "void *__libc_malloc(unsigned long); void *malloc(unsigned long size) { return __libc_malloc(size); }"
    subprocess.run(
        ["gcc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "own.so"], input=source.encode(), check=True
    )
    printed = run(m, SEES_A_FREE, LD_PRELOAD=str(tmp_path / "own.so"))
    assert printed.startswith("the allocator does not tell the sizes of its blocks False")


def test_only_a_package_can_be_asked(m):
    assert "expected a generated package" in str(raises(TypeError, cxxmirror.why_unwatched, m.Node))
