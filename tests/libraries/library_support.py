"""Libraries from Debian, bound from a header alone. Those that have a bundled preset are bound with that too."""

import functools
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from support import ROOT, bind_header, bind_preset, run_python
from typing_.type_checking import example_errors


class Library(NamedTuple):
    debian: str
    header: str
    flags: tuple[str, ...]


LIBRARIES = {
    "tinyxml2": Library("libtinyxml2-dev", "tinyxml2.h", ("--namespace", "tinyxml2", "-l", "tinyxml2")),
    "box2d": Library("libbox2d-dev", "box2d/box2d.h", ("-l", "box2d")),
    "yaml_cpp": Library("libyaml-cpp-dev", "yaml-cpp/yaml.h", ("--namespace", "YAML", "-l", "yaml-cpp")),
    "re2": Library("libre2-dev", "re2/re2.h", ("--namespace", "re2", "-l", "re2")),
    "sqlite": Library("libsqlite3-dev", "sqlite3.h", ("-l", "sqlite3")),
}
_JSONCPP = "/usr/include/jsoncpp"
WITHOUT_A_PRESET = {
    "jsoncpp": Library(
        "libjsoncpp-dev", "json/json.h", ("-I", _JSONCPP, "--namespace", "Json", "-l", "jsoncpp", "--style", "plain")
    ),
    "cjson": Library("libcjson-dev", "cjson/cJSON.h", ("-l", "cjson", "--style", "plain")),
}
OPENCV = "/usr/include/opencv4"
# Bound whole with no preset, it takes minutes.
_ONLY_WITH_A_PRESET = {"imgproc": Library("libopencv-imgproc-dev", "opencv2/imgproc.hpp", ())}


@functools.cache
def _is_installed(header):
    command = [*os.environ.get("CXX", "c++").split(), "-I", _JSONCPP, "-I", OPENCV, "-x", "c++", "-E", "-"]
    source = f"#if !__has_include(<{header}>)\n#error absent\n#endif\n"
    return subprocess.run(command, input=source, capture_output=True, text=True).returncode == 0


def require_header(header, debian):
    if not _is_installed(header):
        give_up = pytest.fail if os.environ.get("CXXMIRROR_REQUIRE_LIBRARIES") == "1" else pytest.skip
        give_up(f"{header} is absent: install the Debian package {debian}")


def require(name):
    library = (LIBRARIES | WITHOUT_A_PRESET | _ONLY_WITH_A_PRESET)[name]
    require_header(library.header, library.debian)
    return library


def with_preset(name):
    require(name)
    return bind_preset(name, name)


def without_preset(name):
    library = require(name)
    return bind_header(library.header, *library.flags, name=f"{name}_plain")


def isolated(test):
    """Run a test in a new interpreter, so that a crash fails it alone. Its only argument is a package."""

    @functools.wraps(test)
    def run(**fixtures):
        (package,) = fixtures.values()
        done = run_python(
            f"import sys; sys.path[:0] = {[str(Path(__file__).parent), str(ROOT / 'tests')]!r}\n"
            f"import {package.__name__}, {test.__module__}\n"
            f"{test.__module__}.{test.__name__}.__wrapped__({package.__name__})",
            # Freed memory is overwritten, so reading it shows.
            env={"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"},
        )
        assert (done.returncode, done.stderr) == (0, ""), done.stderr

    return run


def example_output(example, name):
    """The lines that an example prints, with the test build standing in for generated/. It must pass mypy too."""
    folder = str(Path(with_preset(name).__file__).parent.parent)
    assert example_errors(ROOT / "examples" / f"{example}.py") == []
    done = run_python(
        "import runpy, sys, types\n"
        f"sys.modules['generated'] = types.ModuleType('generated'); sys.modules['generated'].__path__ = [{folder!r}]\n"
        f"runpy.run_module('examples.{example}', run_name='__main__')"
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()
