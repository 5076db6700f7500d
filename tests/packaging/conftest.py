import shutil

import pytest
from packaging_helpers import EXAMPLE


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A copy of the example project, as the working directory."""
    folder = shutil.copytree(EXAMPLE, tmp_path / "project")
    monkeypatch.chdir(folder)
    return folder
