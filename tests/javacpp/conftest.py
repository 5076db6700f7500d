from pathlib import Path

import pytest

from support import bind_preset

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def m():
    return bind_preset(HERE / "idioms.toml", "javacpp_idioms")


@pytest.fixture(scope="session")
def named():
    return bind_preset(HERE / "named.toml", "javacpp_named")


@pytest.fixture(scope="session")
def properties():
    return bind_preset(HERE / "named_properties.toml", "named_properties")
