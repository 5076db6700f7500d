"""The tool as a user installs it, outside the checkout."""

import shutil
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from packaging_helpers import EXAMPLE, Venv, run

from support import ROOT

pytestmark = pytest.mark.slow

FOLDERS = {
    "generator": "generator",
    "presets": "generator/presets",
    "templates": "generator/templates",
    "runtime/cxxmirror": "cxxmirror",
}
USE_TALLY = "import tally; t = tally.Tally(); t.add(1); t.add(4); print(t.mean())"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree's sources, committed to a new repository."""
    folder = tmp_path_factory.mktemp("repository")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", "*.so"))
    for name in ("pyproject.toml", "MANIFEST.in", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], ["commit", "-m", "Add everything"]):
        run(*git, *words, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def tool_wheel(repository, tmp_path_factory):
    out = tmp_path_factory.mktemp("tool wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", out, repository)
    return next(out.glob("*.whl"))


@pytest.fixture(scope="module")
def tool(tool_wheel, tmp_path_factory):
    """Installed from its wheel. It borrows its dependencies, and any library of a preset, from this environment."""
    venv = Venv(tmp_path_factory.mktemp("tool"))
    venv.install("--no-index", "--no-deps", tool_wheel)
    (venv.site / "borrowed.pth").write_text(sysconfig.get_path("platlib"))
    assert Path(venv.output("import generator; print(generator.__file__)")).is_relative_to(venv.site)
    return venv


def check_builds_a_header(venv, folder):
    (folder / "add.hpp").write_text("inline int add(int a, int b) { return a + b; }")
    run(venv.folder / "bin" / "cxxmirror", "build", "--header", "add.hpp", "--name", "sums", cwd=folder)
    assert run(venv.python, "-c", "from generated import sums; print(sums.add(2, 3))", cwd=folder) == "5"


def test_wheel_holds_every_file_and_nothing_else(repository, tool_wheel):
    expected = {
        f"{place}/{file.relative_to(repository / folder)}"
        for folder, place in FOLDERS.items()
        for file in (repository / folder).rglob("*")
        if file.is_file() and not (file.parent.name == "_accelerator" and file.suffix in (".c", ".h"))
    }
    names = zipfile.ZipFile(tool_wheel).namelist()
    assert {name for name in names if ".dist-info/" not in name and not name.endswith(".so")} == expected


def test_from_its_wheel_it_builds_a_header(tool, tmp_path):
    check_builds_a_header(tool, tmp_path)


def test_from_its_wheel_it_builds_the_default_preset(tool, tmp_path):
    pytest.importorskip("torch")
    run(tool.python, "-m", "generator", "build", cwd=tmp_path)
    code = "import torch; from generated import pytorch; print(pytorch.Tensor.from_torch(torch.ones(2, 3)).numel())"
    assert run(tool.python, "-c", code, cwd=tmp_path) == "6"


def test_from_a_git_url_it_builds_a_header(repository, tmp_path):
    venv = Venv(tmp_path / "venv")
    venv.install(f"git+{repository.as_uri()}")
    (tmp_path / "empty").mkdir()
    check_builds_a_header(venv, tmp_path / "empty")


def test_pip_installs_the_example_project_from_its_sdist(tool, tool_wheel, tmp_path):
    project = shutil.copytree(EXAMPLE, tmp_path / "project")
    code = "from generator import backend; print(backend.build_sdist('..'))"
    sdist = tmp_path / run(tool.python, "-c", code, cwd=project)
    venv = Venv(tmp_path / "venv")
    venv.install("--find-links", tool_wheel.parent.as_uri(), sdist)
    assert venv.output(f"{USE_TALLY}; print(tally.cxxmirror.Pointer.physicalBytes() > 0)").split() == ["2.5", "True"]
    assert not (venv.site / "cxxmirror").exists()


def test_pip_installs_the_cmake_example_through_scikit_build_core(tool_wheel, tmp_path, monkeypatch):
    import cmake

    monkeypatch.setenv("CMAKE_EXECUTABLE", str(Path(cmake.CMAKE_BIN_DIR, "cmake")))
    project = shutil.copytree(ROOT / "examples" / "cmake", tmp_path / "project")
    venv = Venv(tmp_path / "venv")
    venv.install("--find-links", tool_wheel.parent.as_uri(), project)
    assert venv.output(USE_TALLY) == "2.5"
    assert not (venv.site / "cxxmirror").exists()
