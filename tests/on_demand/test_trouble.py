"""Bad input and bad luck: each gives a clear error or mends itself, and the process goes on."""

import os
import pty
import subprocess
import sys

import pytest

from on_demand.projects import IMPORT, LOAD

pytestmark = pytest.mark.slow

WORKER = "import os, signal, threading, psutil\ndef workers(): return psutil.Process().children(recursive=True)\n"


def make_slow(project):
    """The compiler notes that it has started on an instance, and then takes its time."""
    project.edit(
        "bin/g++", "exec ", 'case "$*" in *instance.o*) test -e slow && touch started && sleep 60;; esac\nexec '
    )
    project.edit("bin/g++", "-e slow && touch started", f"-e {project.root}/slow && touch {project.root}/started")
    project.write("slow", "")
    return """
        import time
        def when_started(action):
            def wait():
                while not Path("started").exists():
                    time.sleep(0.05)
                Path("slow").unlink()
                action()
            threading.Thread(target=wait, daemon=True).start()
    """


def test_a_template_that_recurses_without_end(project):
    source = """
        template <int N> int endless() { return endless<N + 1>(); }
        template <class T> struct Nest { Nest<Nest<T>> inner; };
        template <class T> T same(T value) { return value; }
    """
    project.write("shop.hpp", f"namespace shop {{ {source} }}")
    program = """
        for use in (lambda: shop.endless[0](), lambda: shop.Nest[int]):
            error = raises(TypeError, use)
            assert error.match("^recursive template instantiation") and len(str(error.value)) < 1000
        assert shop.same(1) == 1
    """
    project.run(LOAD, program)


def test_the_value_of_a_string_is_never_compiled(built):
    program = """
        for text in ('"; #error', "*/ int main() {", "\\n#include </dev/zero>\\n"):
            assert shop.larger(text, "") == text
        for text in ("int; int x", "int> struct", "int // ", "int\\n#error"):
            raises(TypeError, lambda: shop.Shelf[text])
    """
    built.run(IMPORT, program)
    assert len(list((built.root / "cache").glob("builds/*/units/*.so"))) == 1


def test_a_worker_that_crashes(built):
    program = """
        when_started(lambda: workers()[0].kill())
        with raises(TypeError, match="crashed.*SIGKILL"):
            shop.priced(1)
        assert shop.priced(1) == 2
    """
    built.run(IMPORT, WORKER, make_slow(built), program)


def test_ctrl_c_stops_the_compiler(built):
    program = """
        running = []
        when_started(lambda: (running.extend(workers()), os.kill(os.getpid(), signal.SIGINT)))
        with raises(KeyboardInterrupt):
            shop.priced(1)
        time.sleep(0.5)
        assert len(running) > 1 and not [e for e in running if e.is_running() and e.status() != psutil.STATUS_ZOMBIE]
        assert shop.priced(1) == 2
    """
    built.run(IMPORT, WORKER, make_slow(built), program)


def test_a_program_that_is_killed_leaves_a_cache_that_works(built):
    program = "when_started(lambda: [each.kill() for each in (*workers(), psutil.Process())])\nshop.priced(1)"
    with pytest.raises(AssertionError):
        built.run(IMPORT, WORKER, make_slow(built), program)
    assert (built.root / "started").exists()
    built.run(IMPORT, "assert shop.priced(1) == 2")


@pytest.mark.parametrize("start", [IMPORT, LOAD], ids=["built", "loaded"])
def test_damaged_entries_are_built_again(built, start):
    program = "assert shop.priced(1) == 2 and shop.Shelf[int](1).count[float]() == 1"
    built.run(start, program)
    for pattern in ("units/*.so", "**/*"):
        for file in filter(os.path.isfile, (built.root / "cache").glob(f"*/*/{pattern}")):
            file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
        built.run(start, program)


def test_a_cache_that_cannot_be_written(built):
    blocked = str(built.write("file", "") / "cache")
    program = """
        with raises(TypeError, match="(?s)priced.*CXXMIRROR_CACHE"):
            shop.priced(1)
        with raises(cxxmirror.BuildError, match="CXXMIRROR_CACHE"):
            cxxmirror.load("shop.hpp")
        assert shop.version() == 1
    """
    built.run(IMPORT, program, CXXMIRROR_CACHE=blocked)


def test_a_full_disk_is_not_remembered_as_a_refusal(built):
    full = f'test -e {built.root}/full && echo "<stdin>:1:1: fatal error: No space left on device" >&2 && exit 1'
    built.edit("bin/g++", "exec ", f'case "$*" in *instance.o*) {full};; esac\nexec ')
    built.write("full", "")
    program = """
        with raises(TypeError, match="No space left"):
            shop.priced(1)
        Path("full").unlink()
        assert shop.priced(1) == 2
    """
    built.run(IMPORT, program)


def test_a_cache_that_others_can_write_to_is_refused(built):
    built.run(IMPORT, "shop.priced(1)")
    (built.root / "cache").chmod(0o777)
    program = """
        with raises(TypeError, match="another user"):
            shop.priced(1)
        with raises(cxxmirror.BuildError, match="another user"):
            cxxmirror.load("shop.hpp")
    """
    built.run(IMPORT, program)


def test_the_cache_keeps_to_its_limit_and_can_be_shown_and_cleared(project):
    def listing(*flags):
        return project.python("-m", "generator", "cache", *flags)

    for name in ("first", "second"):
        project.run(f"cxxmirror.load(source='int f() {{ return 1; }}', name='{name}')", CXXMIRROR_CACHE_SIZE="1 kB")
    assert "second-" in listing() and "first-" not in listing()
    assert "second-" not in listing("--clear") and not list((project.root / "cache").glob("*/*"))


def test_progress_shows_on_a_terminal_only(project):
    ours, theirs = pty.openpty()
    project.edit("bin/g++", "exec ", "sleep 0.5\nexec ")

    def load(source, stderr):
        command = [sys.executable, "-c", f"import cxxmirror; cxxmirror.load(source={source!r})"]
        return subprocess.run(command, cwd=project.root, env=project.env, stderr=stderr, check=True).stderr

    assert load("int one() { return 1; }", subprocess.PIPE) == b""
    load("int two() { return 2; }", theirs)
    assert b"compiling" in os.read(ours, 65536)
