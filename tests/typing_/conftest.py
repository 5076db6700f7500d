from pathlib import Path

import pytest

from support import PACKAGES, bind_header, load, run_python

HEADER = Path(__file__).parent / "typed.hpp"


@pytest.fixture(scope="session")
def whole():
    return bind_header(HEADER, "--namespace", "typed")


@pytest.fixture(scope="session")
def lazy():
    """The same header, split as a huge library would be: each definition is a part that loads on first use."""
    words = ["build", "--header", str(HEADER), "--namespace", "typed", "--name", "typed_lazily", "--out", str(PACKAGES)]
    done = run_python(
        "from generator import _cli\n"
        "from generator._render import parts\n"
        "parts._CALLS_LOADED_AT_ONCE = parts._CALLS_PER_LAZY_PART = 1\n"
        f"raise SystemExit(_cli.main({words!r}))",
        timeout=None,
    )
    assert done.returncode == 0, done.stderr
    return load(PACKAGES / "typed_lazily")


@pytest.fixture(params=["whole", "lazy"])
def typed(request):
    return request.getfixturevalue(request.param)
