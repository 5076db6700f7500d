import importlib

import pytest


@pytest.fixture(scope="session")
def lt():
    """`make test-all` builds it first."""
    return importlib.import_module("generated.libtorch")
