"""Whatever happens to a build, the last good package stays and the next build succeeds."""

import os
import signal
import subprocess
import sys

import psutil
import pytest
from fault_helpers import Project, assert_one_message, wait_for


@pytest.fixture(scope="module")
def shared_project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("faults") / "a földer 名")


@pytest.fixture
def project(shared_project):
    """Up to date, with whatever value the last test left."""
    done = shared_project.build()
    assert done.returncode == 0, done.stderr
    return shared_project


def append(file, text):
    file.write_bytes(file.read_bytes() + text.encode())


def test_awkward_paths_and_encodings_work(project):
    assert project.output("print(faulty.late.first(), 'in Latin-1' in faulty.value.__doc__)") == "7 True"


def test_nothing_is_rebuilt_without_an_edit(project):
    (project.folder / "unrelated.hpp").write_text("int unrelated();")
    assert "is up to date" in project.build().stdout


@pytest.mark.parametrize("edited", ["header", "preset", "flag", "template"])
def test_an_edit_causes_a_rebuild(project, edited):
    variables, code, expected = {}, "print(faulty.added())", "5"
    if edited == "header":
        append(project.header, "namespace faulty { inline int added() { return 5; } }\n")
    elif edited == "preset":
        append(project.preset, '[[rule]]\nmatch = "faulty::value"\nannotations = ["@NoException"]\n')
        code, expected = "print(faulty.late.first())", "7"
    elif edited == "flag":
        append(project.header, "#ifdef FLAG\nnamespace faulty { inline int flagged() { return FLAG; } }\n#endif\n")
        assert project.build().returncode == 0
        variables, code = {"CPPFLAGS": "-DFLAG=5"}, "print(faulty.flagged())"
    else:
        append(project.folder / "templates" / "namespace.py.j2", "MARK = 5\n")
        code = "print(faulty.MARK)"
    done = project.build(**variables)
    assert done.stdout.startswith("Built"), done.stderr
    assert project.output(code) == expected


def test_failed_build_keeps_the_last_package(project):
    before = project.output()
    project.set_value("no_such_name")
    assert_one_message(project.build(), "no_such_name")
    assert project.output() == before
    project.set_value(2)
    assert project.build().returncode == 0
    assert project.output() == "2"


def test_killed_build_takes_its_worker_along_and_keeps_the_last_package(project):
    before = project.output()
    project.set_value(3)
    with project.start() as build:
        wait_for(build, "compiling")
        build.kill()
        assert "writing the package" not in build.stderr.read()  # It ends once the worker has.
    assert project.output() == before
    project.set_value(4)
    assert project.build().returncode == 0
    assert project.output() == "4"


def test_crash_while_parsing_is_a_message(project):
    before = project.output()
    project.included.touch()
    with project.start() as build:
        wait_for(build, "parsing")
        (worker,) = psutil.Process(build.pid).children()
        worker.send_signal(signal.SIGBUS)
        message = build.stderr.read()
    assert build.returncode == 1
    assert "libclang" in message and "Traceback" not in message
    assert project.output() == before


def test_two_builds_at_once_take_turns(project):
    project.set_value(5)
    with project.start() as first, project.start() as second:
        outputs = [first.communicate()[0], second.communicate()[0]]
    assert (first.returncode, second.returncode) == (0, 0)
    assert sorted("is up to date" in output for output in outputs) == [False, True]
    assert project.output() == "5"


def test_process_with_the_old_shim_keeps_running(project):
    before = project.output()
    code = """
import importlib, faulty
print(flush=True)
input()
print(faulty.value())
try: importlib.reload(faulty)
except ImportError as error: print(error)
"""
    environment = os.environ | {"PYTHONPATH": str(project.out)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], env=environment, **pipes) as user:
        user.stdout.readline()
        project.set_value(6)
        append(project.header, "namespace faulty { inline int newer() { return 0; } }\n")
        assert project.build().returncode == 0
        value, refusal = user.communicate("\n")[0].splitlines()
    assert (value, project.output()) == (before, "6")
    assert "Restart Python" in refusal
