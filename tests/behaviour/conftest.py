import pytest

from behaviour.helpers import HEADERS, alive, bind
from support import bind_header


@pytest.fixture(scope="session")
def javacpp_style():
    return bind("javacpp_style", "--style", "javacpp")


@pytest.fixture(scope="session")
def m():
    """The package of a test file that builds none of its own."""
    return bind_header(HEADERS / "python_style.hpp", "-D", "N=4")


@pytest.fixture
def items(m):
    """How many items have been made since the test began, and are still alive."""
    before = alive(m.Item)
    return lambda: alive(m.Item) - before
