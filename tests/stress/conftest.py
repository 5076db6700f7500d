from pathlib import Path

import pytest

from support import SANITIZED, bind_header, run_python

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def stressed():
    return bind_header(HERE / "stressed.hpp", "--namespace", "stressed")


@pytest.fixture
def run_alone(stressed):
    """Call a function of a module here in a process of its own, which must end quietly, and return what it printed."""

    def run(module, function, *arguments):
        # The debug allocator poisons freed memory, and aborts when it is used without the GIL.
        environment = {"PYTHONMALLOC": "malloc_debug" if SANITIZED else "debug", "PYTHONFAULTHANDLER": "1"}
        code = f"from stress.{module} import {function}\n{function}(*{arguments!r})\nprint('finished')"
        done = run_python(f"import sys\nsys.path.append({str(HERE.parent)!r})\n{code}", env=environment)
        *lines, last = done.stdout.splitlines() or [""]
        assert (done.returncode, done.stderr, last) == (0, "", "finished"), f"{done.stdout[-500:]}\n{done.stderr}"
        return lines

    return run
