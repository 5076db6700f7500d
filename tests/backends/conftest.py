import os
from importlib.util import find_spec
from pathlib import Path

import pytest

from support import bind_header, run_python


@pytest.fixture(scope="session")
def twins():
    return bind_header(Path(__file__).with_name("twins.hpp"), "--namespace", "twins")


@pytest.fixture(scope="session")
def run_on(twins):
    """Run code, with the binding as `t`, in a new interpreter on one back end, and return what it prints."""

    def run(backend, code):
        is_required = os.environ.get("CXXMIRROR_BACKEND") == "native"
        if backend == "native" and not is_required and find_spec("cxxmirror._native") is None:
            pytest.skip("the accelerator is not built")
        done = run_python(f"import twins_binding as t\n{code}", env={"CXXMIRROR_BACKEND": backend})
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    return run
