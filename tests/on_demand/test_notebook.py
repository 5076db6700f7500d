"""The example notebook, in a real kernel."""

import nbclient
import nbformat
import pytest

from libraries.library_support import require_header
from support import ROOT


@pytest.mark.slow
def test_the_notebook_runs_and_shows_progress(tmp_path, monkeypatch):
    require_header("glm/glm.hpp", "libglm-dev")
    for name in ("CXXMIRROR_CACHE", "IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    notebook = nbformat.read(ROOT / "examples" / "templates.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(tmp_path))
    outputs = [each for cell in notebook.cells for each in cell.get("outputs", ())]
    assert [each.data["text/plain"] for each in outputs if "data" in each] == ["'Fulmar'", "(1, 1.5)", "5.0"]
    assert any("cxxmirror: " in each.get("text", "") for each in outputs)
