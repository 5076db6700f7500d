"""What the backend says about a project. Nothing here compiles."""

import tarfile

import pytest
from packaging.metadata import Metadata
from packaging_helpers import edit

import packaging
from generator import backend

PIN = f"packaging=={packaging.__version__}"


def state(project, lines):
    edit(project / "pyproject.toml", "[project]\n", f"[project]\n{lines}\n")


def of_wheel(out):
    return (out / backend.prepare_metadata_for_build_wheel(str(out)) / "METADATA").read_text()


def sdist_files(out):
    with tarfile.open(out / backend.build_sdist(str(out))) as archive:
        return {each.name.partition("/")[2]: archive.extractfile(each).read().decode() for each in archive}


@pytest.fixture
def borrower(project):
    edit(project / "tally.toml", "[library]\n", '[library]\npython_package = "packaging"\n')
    return project


@pytest.mark.parametrize(
    ("line", "python"),
    [("", "None"), ('requires-python = ">=3.9"', ">=3.9"), ('dynamic = ["requires-python"]', ">=3.11")],
)
def test_sdist_and_wheel_say_what_the_project_does(project, tmp_path, line, python):
    edit(project / "pyproject.toml", 'name = "tally"', 'name = "My.Tally"')
    edit(project / "pyproject.toml", 'requires-python = ">=3.11"', line)
    text = of_wheel(tmp_path)
    assert sdist_files(tmp_path)["PKG-INFO"] == text
    said = Metadata.from_email(text)
    assert (said.name, str(said.requires_python), said.requires_dist) == ("My.Tally", python, None)
    assert (said.metadata_version, said.dynamic) == ("2.2", None)
    assert {each.name for each in tmp_path.glob("my*")} == {"my_tally-1.0.0.tar.gz", "my_tally-1.0.0.dist-info"}


def test_dynamic_dependencies_get_the_pin(borrower, tmp_path):
    state(borrower, 'dynamic = ["dependencies"]')
    sdist = Metadata.from_email(sdist_files(tmp_path)["PKG-INFO"])
    assert (sdist.requires_dist, sdist.dynamic) == (None, ["requires-dist"])
    assert [*map(str, Metadata.from_email(of_wheel(tmp_path)).requires_dist)] == [PIN]


@pytest.mark.parametrize(("requirement", "warns"), [(PIN, False), ("Packaging>=20", True)])
def test_static_dependencies_stay_as_they_are(borrower, tmp_path, capsys, requirement, warns):
    state(borrower, f'dependencies = ["{requirement}"]')
    assert [*map(str, Metadata.from_email(of_wheel(tmp_path)).requires_dist)] == [requirement]
    assert (f"loads only with {PIN}" in capsys.readouterr().err) == warns


def test_an_omitted_dependency_is_named_but_not_added(borrower, tmp_path, capsys):
    assert Metadata.from_email(of_wheel(tmp_path)).requires_dist is None
    assert f'put "{PIN}" in `dependencies`' in capsys.readouterr().err


def test_dependencies_with_which_the_binding_cannot_load_are_refused(borrower, tmp_path):
    state(borrower, 'dependencies = ["packaging<20"]')
    with pytest.raises(SystemExit, match="packaging<20"):
        backend.build_wheel(str(tmp_path))


def test_a_python_package_that_the_build_lacks_points_to_requires(borrower, tmp_path):
    edit(borrower / "tally.toml", '"packaging"', '"absent"')
    with pytest.raises(SystemExit, match=r"Python package absent.*`requires` of \[build-system\]"):
        backend.build_wheel(str(tmp_path))


def test_no_pattern_excludes_a_file_that_the_metadata_names(project, tmp_path):
    for name in ("LICENSE.txt", "README.txt", "notes.txt"):
        (project / name).write_text(name)
    (project / ".gitignore").write_text("*.txt\n")
    state(project, 'license-files = ["LICENSE*"]\nreadme = { file = "./README.txt", content-type = "text/plain" }')
    files = sdist_files(tmp_path)
    assert {name for name in files if name.endswith(".txt")} == {"LICENSE.txt", "README.txt"}
    assert Metadata.from_email(files["PKG-INFO"]).license_files == ["LICENSE.txt"]


def test_an_sdist_refuses_a_readme_outside_the_project(project, tmp_path):
    (tmp_path / "README.md").write_text("Far")
    state(project, 'readme = "../README.md"')
    with pytest.raises(SystemExit, match=r"README\.md, which an sdist cannot hold"):
        backend.build_sdist(str(tmp_path))


def test_an_sdist_holds_what_the_preset_names_and_passes_over_litter(project, tmp_path, capsys):
    (project / ".gitignore").write_text("!\ntally.*\n")
    (project / "compile_commands.json").symlink_to("build/compile_commands.json")
    (project / "circle").symlink_to("circle")
    (project / "kept/tally").mkdir(parents=True)
    (project / "kept/tally/_recipe.zip").touch()
    (tmp_path / "far.hpp").touch()
    edit(project / "tally.toml", "headers = [", 'headers = ["../far.hpp", ')
    assert {*sdist_files(tmp_path)} == {
        "PKG-INFO",
        "pyproject.toml",
        "tally.toml",
        "include/tally.hpp",
        "src/tally.cpp",
    }
    assert "far.hpp, which the preset needs" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "warning"), [('license = "Mine"', "PyPI will refuse `license`"), ("dependancies = []", "dependancies")]
)
def test_doubtful_metadata_gets_one_line(project, tmp_path, capsys, line, warning):
    state(project, line)
    of_wheel(tmp_path)
    (said,) = capsys.readouterr().err.splitlines()
    assert said.startswith("warning: ") and warning in said


def test_a_licence_is_normalised(project, tmp_path):
    state(project, 'license = "mit or apache-2.0"')
    assert "License-Expression: MIT OR Apache-2.0\n" in of_wheel(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[project]", '[project]\nentry-points.console_scripts.a = "b:c"', r"write \[project.scripts\]"),
        ("preset =", 'sdist-exclude = ["!"]\npreset =', "sdist-exclude"),
    ],
)
def test_a_mistake_stops_the_sdist(project, tmp_path, old, new, message):
    edit(project / "pyproject.toml", old, new)
    with pytest.raises(SystemExit, match=message):
        backend.build_sdist(str(tmp_path))
