"""A compiler that is too old and a libclang that was overwritten are named, with their cures."""

import os

import pytest

from generator._errors import BuildError
from generator._toolchain.compiler import describe_compiler
from support import run_generator, run_python


@pytest.mark.parametrize(
    ("script", "named"),
    [
        ("echo 'gcc version 10.2.1 20210110 (Debian 10.2.1-6)' >&2", "gcc 10.2.1"),
        ("echo 'Ubuntu clang version 12.0.0-3ubuntu1' >&2", "clang 12.0.0"),
        ("""test "$*" = -v && echo 'gcc version 9.4.0 (GCC)' >&2""", "gcc 9.4.0"),  # it does not know -std=c++20
    ],
)
def test_an_old_compiler_is_refused_by_its_version(tmp_path, script, named):
    compiler = tmp_path / "c++"
    compiler.write_text(f"#!/bin/sh\n{script}\n")
    compiler.chmod(0o755)
    with pytest.raises(BuildError, match=f"c\\+\\+ is {named}, and cxxmirror needs at least gcc 11 or clang 13"):
        describe_compiler([str(compiler), "-std=c++20"])


def with_other_clang(folder, distribution):
    """The environment in which `clang` is the package of that distribution, or what its removal leaves."""
    (folder / "clang").mkdir()
    (folder / "clang" / "__init__.py").touch()
    if distribution:
        (folder / "clang" / "cindex.py").write_text("class Config: ...\nconf = Config()\n")
        (folder / f"{distribution}-18.dist-info").mkdir()
        (folder / f"{distribution}-18.dist-info" / "METADATA").write_text(f"Name: {distribution}\nVersion: 18\n")
    (folder / "one.hpp").write_text("inline int one() { return 1; }\n")
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}


@pytest.mark.parametrize("rival", ["libclang", "clang", None])
def test_a_build_says_how_to_mend_an_overwritten_libclang(tmp_path, rival):
    environment = with_other_clang(tmp_path, rival)
    done = run_generator("build", "--header", tmp_path / "one.hpp", "--name", "one", "--out", tmp_path, env=environment)
    assert done.returncode == 1 and done.stderr.startswith("error: cannot use libclang")
    assert "-m pip install --force-reinstall libclang-ng==" in done.stderr
    assert (f"-m pip uninstall -y {rival} && " in done.stderr) == bool(rival)


def test_so_does_load(tmp_path):
    environment = with_other_clang(tmp_path, "libclang")
    done = run_python(f"import cxxmirror; cxxmirror.load({str(tmp_path / 'one.hpp')!r})", env=environment)
    assert "-m pip uninstall -y libclang && " in done.stderr and "AttributeError" not in done.stderr
