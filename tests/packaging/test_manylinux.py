"""Wheels that are ready to upload. Nothing is uploaded."""

import shutil
import sys
import zipfile

import pytest
from packaging.utils import parse_wheel_filename
from packaging_helpers import Venv, run

from generator._toolchain.tools import installed_program
from support import run_generator

FILES = {
    # libgomp stands for a system library that not every Linux has.
    "own.cpp": 'extern "C" int omp_get_num_threads(); int own() { return omp_get_num_threads(); }',
    "held.cpp": "int held() { static int calls; return ++calls; }",
    "base.cpp": "int own(); int count() { static int calls; return calls += own(); }",
    "base.hpp": "int count();",
    "more.hpp": "int count(); int held(); inline int both() { return 10 * count() + held(); }",
    "base.toml": 'format = 1\nname = "MyLib"\n'
    '[library]\nheaders = ["base.hpp"]\nsources = ["base.cpp"]\nlink = ["own"]\nlink_paths = ["lib"]\n',
    "more.toml": 'format = 1\nname = "more"\ninherit = ["base.toml"]\n[library]\nheaders = ["more.hpp"]\n'
    'python_package = "holder"\npackage_link_paths = ["lib"]\nlink = ["libheld.so.1"]\n',
    "site/holder/__init__.py": "",
    "site/holder-3.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: holder\nVersion: 3.0\n",
}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in ("lib", "site/holder/lib", "site/holder-3.0.dist-info"):
        (folder / name).mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    run("c++", "-shared", "-fPIC", "own.cpp", "-l:libgomp.so.1", "-o", "lib/libown.so", cwd=folder)
    run("c++", "-shared", "-fPIC", "held.cpp", "-o", "site/holder/lib/libheld.so.1", cwd=folder)
    return folder


def make_wheels(source, preset, *flags, **variables):
    """From inside `site`, where Python finds the package that holds a library."""
    words = ["wheel", source / preset, "--out", source / "dist", "--manylinux", *flags]
    return run_generator(*words, cwd=source / "site", env=variables)


@pytest.fixture(scope="module")
def built(source):
    done = make_wheels(source, "more.toml")
    assert done.returncode == 0, done.stderr
    return sorted(each for each in (source / "dist").iterdir() if not each.name.startswith(".")), done.stdout


def test_a_wheel_is_ready_to_upload(built):
    wheels, _ = built
    assert [each.name.partition("-py3-none-")[0] for each in wheels] == ["more-0.1.0", "mylib-0.1.0"]
    assert all(tag.platform.startswith("manylinux") for each in wheels for tag in parse_wheel_filename(each.name)[3])
    assert "Name: MyLib\n" in zipfile.Path(wheels[1], "mylib-0.1.0.dist-info/METADATA").read_text()
    assert run(sys.executable, "-m", "twine", "check", "--strict", *wheels).count("PASSED") == 2


def test_system_libraries_are_copied_but_not_those_of_other_wheels(built):
    wheels, output = built
    more, base = ([name.rpartition("/")[2] for name in zipfile.ZipFile(each).namelist()] for each in wheels)
    assert sorted(name.partition("-")[0] for name in base if name.startswith("lib") and ".so" in name) == [
        "libgomp",
        "libown",
    ]
    assert [name for name in more if name.startswith(("libheld", "cxxmirror-shim", "_shim"))] == ["_shim.so"]
    assert "libgomp" in output.partition("It holds copies of:")[2] and "needs these system" not in output


def test_it_runs_with_no_folder_of_the_build(built, source, tmp_path):
    venv = Venv(tmp_path / "venv")
    shutil.copytree(source / "site", venv.site, dirs_exist_ok=True)
    venv.install("--no-index", *built[0])
    code = "import MyLib, more; print(MyLib.count(), more.both()); print(open('/proc/self/maps').read())"
    results, _, loaded = venv.output(code).partition("\n")
    assert results == "1 21"
    assert all(str(venv.site) in line for line in loaded.splitlines() if "libgomp" in line or "libheld" in line)
    for binary in (*venv.site.glob("MyLib/**/*.so"), *venv.site.glob("more/**/*.so")):
        folders = run(installed_program("patchelf"), "--print-rpath", binary).split(":")
        assert [each for each in folders if each.startswith("/")] == []


def test_a_tag_that_cannot_be_had_is_an_error(built, source):
    (tag, *_) = parse_wheel_filename(built[0][1].name)[3]
    oldest = f"manylinux_2_17_{tag.platform.split('_', 3)[3]}"
    done = make_wheels(source, "base.toml", "--version", "7", AUDITWHEEL_PLAT=oldest)
    assert done.returncode == 1 and not [*source.glob("dist/*-7-*")]
    assert "too-recent versioned symbols" in done.stderr.partition("cannot make a manylinux wheel")[2]
