"""The PEP 517 hooks, on the example project."""

import sys
import tarfile
import zipfile

import pytest
from packaging_helpers import Venv, edit, run

from generator import backend


def test_wheel_has_the_projects_metadata_and_works(project, tmp_path):
    (project / "LICENSE").write_text("Free")
    extras = 'license-files = ["LICENSE"]\ndependencies = ["numpy"]\nscripts.tally = "tally:Tally"\n'
    edit(project / "pyproject.toml", "[project]\n", f"[project]\n{extras}")
    run(sys.executable, "-m", "pip", "wheel", "--no-build-isolation", "--no-deps", "--wheel-dir", tmp_path, ".")
    (wheel,) = tmp_path.glob("tally-1.0.0-*.whl")
    info = zipfile.Path(wheel, "tally-1.0.0.dist-info/")
    assert (info / "METADATA").read_text().partition("Requires-Dist: ")[2].strip() == "numpy"
    assert (info / "licenses" / "LICENSE").read_text() == "Free"
    venv = Venv(tmp_path / "venv")
    venv.install("--no-index", "--no-deps", wheel)
    assert venv.output("import tally; t = tally.Tally(); t.add(1); t.add(4); print(t.mean())") == "2.5"
    assert (venv.folder / "bin" / "tally").exists()


def test_sdist_holds_the_sources_only(project, tmp_path):
    for name in ("build/x.o", "env/pyvenv.cfg", "src/x.log", "notes/x.txt", ".env"):
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).touch()
    (project / ".gitignore").write_text("*.log\n")
    edit(project / "pyproject.toml", "[tool.cxxmirror]\n", '[tool.cxxmirror]\nsdist-exclude = ["notes/"]\n')
    with tarfile.open(tmp_path / backend.build_sdist(str(tmp_path))) as archive:
        names = {name.removeprefix("tally-1.0.0/") for name in archive.getnames()}
    assert names == {"PKG-INFO", "pyproject.toml", "tally.toml", "include/tally.hpp", "src/tally.cpp"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('version = "1.0.0"', 'dynamic = ["version"]', "dynamic version"),
        ("[project]", '[project]\ndynamic = ["dependencies", "readme"]', "dynamic readme"),
        ('version = "1.0.0"', "", "project.version"),
        ("preset =", "presets =", "tool.cxxmirror.presets"),
        ("preset =", 'packages = ["absent"]\npreset =', "absent is no folder"),
        ("tally.toml", "absent.toml", "absent.toml is no file"),
    ],
)
def test_mistake_in_the_project_is_a_message(project, tmp_path, old, new, message):
    edit(project / "pyproject.toml", old, new)
    with pytest.raises(SystemExit, match=message):
        backend.build_wheel(str(tmp_path))


def test_a_mistaken_config_setting_is_named(project, tmp_path, capsys):
    with pytest.raises(SystemExit, match="`manylinux` takes true or false, not 'please'"):
        backend.build_wheel(str(tmp_path), {"manylinux": ["true", "please"], "builddir": "kept"})
    assert "ignores the config setting `builddir`" in capsys.readouterr().err


def test_the_projects_own_package_and_an_inherited_one_go_in(project, tmp_path, capfd):
    (project / "src/report").mkdir()
    (project / "src/report/__init__.py").write_text("import _report, tally\nmean = _report.twice_mean(tally.Tally())")
    (project / "report.hpp").write_text("inline double twice_mean(tally::Tally t) { return t.add(2), 2 * t.mean(); }")
    preset = 'format = 1\nname = "_report"\ninherit = ["tally.toml"]\n[library]\nheaders = ["report.hpp"]\n'
    (project / "report.toml").write_text(preset)
    edit(project / "pyproject.toml", 'name = "tally"', 'name = "Report"')
    edit(project / "pyproject.toml", 'preset = "tally.toml"', "")
    settings = {"build-dir": str(tmp_path / "kept")}
    venv = Venv(tmp_path / "venv")
    venv.install("--no-index", "--no-deps", tmp_path / backend.build_wheel(str(tmp_path), settings))
    assert venv.output("import report; print(report.mean)") == "4.0"
    assert "compiling" in capfd.readouterr().err

    edit(project / "pyproject.toml", "[project]\n", '[project]\ndependencies = ["tally"]\n')
    names = zipfile.ZipFile(tmp_path / backend.build_wheel(str(tmp_path), settings)).namelist()
    assert {name.partition("/")[0] for name in names} == {"report", "_report", "report-1.0.0.dist-info"}
    assert "compiling" not in capfd.readouterr().err
