import pytest

from behaviour.helpers import bind


@pytest.fixture(scope="session")
def faults():
    return bind("faults", "--style", "javacpp")
