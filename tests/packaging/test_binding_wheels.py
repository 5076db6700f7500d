"""Wheels of bindings, on a machine that has nothing else."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from packaging.metadata import Metadata
from packaging_helpers import Venv, find_python, run

import cxxmirror
import packaging
from support import run_generator

FILES = {
    "inner.cpp": "int inner() { return 40; }",
    "outer.cpp": "int inner(); namespace wheel_base { int answer() { return inner() + 2; } }",
    "base.hpp": "#pragma once\nnamespace wheel_base { struct Item { int size = 3; }; int answer(); }",
    "more.hpp": '#include "base.hpp"\n'
    "namespace wheel_more { inline int twice(const wheel_base::Item& item) { return 2 * item.size; } }",
    "base.toml": 'format = 1\nname = "base"\nnamespaces = ["wheel_base"]\n'
    '[library]\nheaders = ["base.hpp"]\nlink = ["outer"]\nlink_paths = ["lib"]\n',
    "more.toml": 'format = 1\nname = "more"\ninherit = ["base.toml"]\nnamespaces = ["wheel_more"]\n'
    '[library]\nheaders = ["more.hpp"]\npython_package = "packaging"\n',
}
USE = "import base, more; print(base.answer(), more.twice(base.Item()), base.cxxmirror is more.cxxmirror)"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Two wheels and the command's output. Their sources and the libraries that they link are gone."""
    source, out = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("wheels")
    for name, text in FILES.items():
        (source / name).write_text(text)
    (source / "lib").mkdir()
    link = ["c++", "-shared", "-fPIC", "-Llib"]
    run(*link, "inner.cpp", "-o", "lib/libinner.so", cwd=source)
    run(*link, "outer.cpp", "-linner", "-o", "lib/libouter.so", cwd=source)
    done = run_generator("wheel", source / "more.toml", "--version", "2.5", "--out", out)
    assert done.returncode == 0, done.stderr
    shutil.rmtree(source)
    return sorted(out.glob("*.whl")), done.stdout


@pytest.fixture(scope="module")
def colleague(built, tmp_path_factory):
    """Makes an environment with both wheels. Of the package that `more` names, the loader reads only the version."""

    def make(version):
        folder = tmp_path_factory.getbasetemp() / f"colleague {version}"
        is_new = not folder.exists()
        venv = Venv(folder, find_python(version))
        if is_new:
            venv.install("--no-index", "--no-deps", *built[0])
            (venv.site / "packaging").mkdir()
            (venv.site / f"packaging-{packaging.__version__}.dist-info").mkdir()
        return venv

    return make


@pytest.mark.parametrize("version", ["3.11", "3.12", "3.13"])
def test_two_wheels_share_the_runtime_that_one_brings(colleague, version):
    venv = colleague(version)
    assert venv.output("from importlib.util import find_spec as f; print(f('cxxmirror'), f('clang'))") == "None None"
    first, second = venv.output(f"{USE}; import cxxmirror; print(cxxmirror.__file__)").splitlines()
    assert first == "42 6 True"
    assert Path(second).is_relative_to(venv.site / "base")


def test_what_loads_late_comes_from_the_bundled_runtime(colleague):
    venv = colleague("{}.{}".format(*sys.version_info))
    code = "import base, os, sys; os.chdir('/'); numbers = base.cxxmirror.IntPointer(4, 5)"
    value, file = venv.output(f"{code}; print(numbers[1], sys.modules[type(numbers).__module__].__file__)").split(
        " ", 1
    )
    assert value == "5" and Path(file).is_relative_to(venv.site / "base")


def test_the_accelerator_runs_only_on_the_python_that_built_it(colleague):
    listen = "import warnings; heard = []; warnings.showwarning = lambda *warning: heard.append(warning)"
    code = f"{listen}; import base; print(base.cxxmirror.backend, len(heard))"
    mine = "{}.{}".format(*sys.version_info)
    built = "native 0" if find_spec("cxxmirror._native") else "ctypes 1"
    assert colleague(mine).output(code) == built
    assert colleague("3.13" if mine != "3.13" else "3.12").output(code) == "ctypes 1"


def test_a_type_checker_needs_only_the_wheels(colleague, tmp_path):
    right = ["import base, more", "size: int = more.twice(base.Item())", "base.cxxmirror.Pointer.close(base.Item())"]
    wrong = ["more.twice(base.cxxmirror.Pointer())", "base.Item().missing", "text: str = base.Item().address()"]
    (tmp_path / "use.py").write_text("\n".join([*right, *wrong]))
    command = [sys.executable, "-m", "mypy", "--strict", "--python-executable", colleague("3.11").python, "use.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert re.findall(r"use.py:(\d+): error.*\[(.*)\]", done.stdout) == [
        ("4", "arg-type"),
        ("5", "attr-defined"),
        ("6", "assignment"),
    ], done.stdout


def test_an_importable_runtime_wins_but_a_mere_folder_does_not(colleague, tmp_path):
    venv, code = colleague("3.11"), "import more; print(more.cxxmirror.__file__)"
    runtime = Path(cxxmirror.__file__)
    assert venv.output(code, PYTHONPATH=str(runtime.parent.parent)) == str(runtime)
    (tmp_path / "cxxmirror").mkdir()
    assert Path(venv.output(code, PYTHONPATH=str(tmp_path))).is_relative_to(venv.site / "more")


def test_a_runtime_that_is_too_old_is_refused(colleague, tmp_path):
    venv = colleague("3.11")
    index = shutil.copytree(venv.site / "base", tmp_path / "base") / "_cxxmirror.json"
    index.write_text(json.dumps(json.loads(index.read_text()) | {"abi": 1000}))
    code = "try: import base\nexcept ImportError as error: print(error)"
    assert venv.output(code, PYTHONPATH=str(tmp_path)).startswith("base needs a newer cxxmirror")


def test_wheel_declares_what_it_needs(built):
    wheel = built[0][1]
    assert wheel.name == f"more-2.5-py3-none-linux_{os.uname().machine}.whl"
    metadata = Metadata.from_email(zipfile.ZipFile(wheel).read("more-2.5.dist-info/METADATA"))
    assert [*map(str, metadata.requires_dist)] == [f"packaging=={packaging.__version__}", "base==2.5"]


def test_the_memory_figures_need_no_other_package(colleague):
    code = "import base; p = base.cxxmirror.Pointer; print(p.physicalBytes() > 0, p.availablePhysicalBytes() > 0)"
    assert colleague("3.11").output(code) == "True True"


def test_private_libraries_travel_and_are_reported(built):
    (wheel, _), output = built
    libraries = [Path(name).name for name in zipfile.ZipFile(wheel).namelist() if "_cxxmirror_libraries/" in name]
    assert [name.partition("-")[0] for name in libraries] == ["libinner", "libouter"]
    assert "libinner.so" in output.partition("It holds copies of:")[2]


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [(["--name", "ok", "--version", "new"], 2, "--version takes"), (["--name", "_hidden"], 1, "a wheel's name")],
)
def test_bad_name_or_version_is_refused_before_the_build(flags, status, message, tmp_path):
    done = run_generator("wheel", "--header", "any.hpp", *flags, "--out", tmp_path)
    assert (done.returncode, message in done.stderr, [*tmp_path.iterdir()]) == (status, True, [])
