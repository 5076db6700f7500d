import importlib

import pytest


@pytest.fixture(scope="session")
def lt():
    """`make test-all` builds it first."""
    return importlib.import_module("generated.libtorch")


@pytest.fixture(autouse=True)
def nothing_on_demand(monkeypatch, tmp_path):
    monkeypatch.setenv("CXXMIRROR_COMPILE", "0")
    monkeypatch.setenv("CXXMIRROR_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def digits(lt, tmp_path_factory):
    """The 10,000 test images of a made-up MNIST."""
    folder = tmp_path_factory.mktemp("mnist")
    importlib.import_module("examples.libtorch_mnist").make_up_files(folder)
    return lt.data.datasets.MNIST(str(folder), lt.data.datasets.MNIST.Mode.kTest)
