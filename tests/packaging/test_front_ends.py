"""The backend under build, uv and pip, without isolation. Each keeps its build in one folder, to compile once."""

import shutil
import sys
import tarfile
import zipfile

import pytest
from packaging_helpers import EXAMPLE, Venv, edit, run

USE = "import my_tally; print(my_tally.mean)"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The example, with a Python package of its own and no `requires-python`."""
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("front ends") / "project")
    edit(folder / "pyproject.toml", 'name = "tally"', 'name = "My.Tally"')
    edit(folder / "pyproject.toml", 'requires-python = ">=3.11"', 'readme = "README.md"')
    (folder / "README.md").write_text("A running mean.")
    (folder / "src/my_tally").mkdir()
    (folder / "src/my_tally/__init__.py").write_text("import tally\nt = tally.Tally()\nt.add(2)\nmean = t.mean()\n")
    return folder


def uv(*words, cache):
    return run(sys.executable, "-m", "uv", *words, "--offline", "--no-config", "--cache-dir", cache)


def test_build_makes_what_twine_passes_and_uv_installs(folder, tmp_path):
    flags = ["--sdist", "--wheel", "--no-isolation", "--skip-dependency-check", "-Cmanylinux=true", "-Cbuild-dir=build"]
    run(sys.executable, "-m", "build", *flags, "--outdir", tmp_path / "dist", folder)
    wheel, sdist = sorted((tmp_path / "dist").iterdir())
    assert wheel.name.startswith("my_tally-1.0.0-py311-none-manylinux")
    with tarfile.open(sdist) as archive:
        said = archive.extractfile("my_tally-1.0.0/PKG-INFO").read()
    assert zipfile.ZipFile(wheel).read("my_tally-1.0.0.dist-info/METADATA") == said
    assert run(sys.executable, "-m", "twine", "check", "--strict", wheel, sdist).count("PASSED") == 2
    venv = Venv(tmp_path / "venv")
    uv("pip", "install", "--python", venv.python, wheel, cache=tmp_path / "cache")
    assert venv.output(USE) == "2.0"


@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_an_editable_install_follows_the_python_sources(folder, tmp_path, installer):
    venv = Venv(tmp_path / "venv")
    # The backend runs in this environment, and the result goes into one that has no cxxmirror.
    words = ["--no-build-isolation", "--config-settings=build-dir=build", "--prefix", venv.folder, "--editable", folder]
    if installer == "uv":
        uv("pip", "install", "--python", sys.executable, *words, cache=tmp_path / "cache")
    else:
        run(sys.executable, "-m", "pip", "install", "--no-index", "--no-compile", "--ignore-installed", *words)
    (folder / f"src/my_tally/for_{installer}.py").write_text("from my_tally import mean\nprint(2 * mean)")
    assert venv.output(f"import my_tally.for_{installer}") == "4.0"
