"""cxxmirror_add_package, with the CMake and the Ninja of this Python."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest

from support import ROOT, run_generator

ENVIRONMENT = os.environ | {"PATH": f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"}
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
OPENING = f"""
cmake_minimum_required(VERSION 3.15)
project(demo CXX)
find_package(cxxmirror {VERSION} EXACT CONFIG REQUIRED)
"""


@pytest.fixture(scope="module")
def cmake_dir():
    return run_generator("cmake-dir").stdout.strip()


class Project:
    def __init__(self, folder, cmake_dir):
        self.source, self.build_tree, self.prefix = (folder / f"the {each}" for each in ("source", "build", "prefix"))
        self.cmake_dir = cmake_dir

    def write(self, files):
        for name, text in files.items():
            (self.source / name).parent.mkdir(parents=True, exist_ok=True)
            (self.source / name).write_text(text)

    def cmake(self, *words, fails=False):
        done = subprocess.run(["cmake", *map(str, words)], env=ENVIRONMENT, capture_output=True, text=True)
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return " ".join((done.stdout + done.stderr).split())

    def configure(self, *words, fails=False):
        found = (f"-Dcxxmirror_DIR={self.cmake_dir}", f"-DPython_EXECUTABLE={sys.executable}")
        return self.cmake("-S", self.source, "-B", self.build_tree, *found, *words, fails=fails)

    def build(self, fails=False):
        return self.cmake("--build", self.build_tree, fails=fails)

    def install_and_remove(self):
        self.cmake("--install", self.build_tree, "--prefix", self.prefix)
        shutil.rmtree(self.build_tree)
        shutil.rmtree(self.source)


@pytest.fixture
def project(tmp_path, cmake_dir):
    return Project(tmp_path, cmake_dir)


def evaluate(folder, expression):
    """With no cxxmirror and no compiler in reach."""
    command = [sys.executable, "-S", "-c", f"import demo; print({expression})"]
    done = subprocess.run(command, cwd=folder, env={"PATH": ""}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


STATIC = {
    "CMakeLists.txt": OPENING
    + r"""
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
add_subdirectory(parts)
add_library(demo STATIC demo.cpp $<TARGET_OBJECTS:objects>)
add_library(demo::demo ALIAS demo)
cxxmirror_add_package(demo TARGET demo::demo HEADERS demo.hpp NAMESPACES demo)
target_link_libraries(demo PUBLIC settings PRIVATE $<$<CONFIG:Release>:counter>)
target_compile_definitions(demo PRIVATE SECRET)
target_compile_features(demo PRIVATE cxx_std_20)
""",
    "parts/CMakeLists.txt": r"""
add_library(objects OBJECT objects.cpp)
add_library(counter STATIC counter.cpp)
add_library(settings INTERFACE)
target_include_directories(settings SYSTEM INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/an include>")
target_compile_definitions(settings INTERFACE [[TEXT="it's \"a\" $b `c`"]] $<$<CONFIG:Release>:LEVEL=${LEVEL}>)
target_compile_options(settings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-DOPTION=3> $<$<COMPILE_LANGUAGE:C>:-DSECRET>)
""",
    "parts/objects.cpp": "int start = 10; int first() { return start; }",
    "parts/counter.cpp": "int count = 5; int counted() { return count; }",
    "parts/an include/inner.hpp": "#define INNER 1\n",
    "demo.cpp": "int first(), counted(); namespace demo { int total() { return first() + counted(); } }",
    "demo.hpp": """
#include <inner.hpp>
#if defined(SECRET) || !defined(NDEBUG) || __cplusplus != 202002L
#error wrong flags
#endif
namespace demo {
int total();
inline const char* text() { return TEXT; }
inline int digits() { return INNER * 1000 + LEVEL * 100 + OPTION * 10 + FROM_FLAGS; }
}
""",
}


@pytest.mark.slow
def test_a_static_library_gives_its_flags_and_is_rebuilt_when_they_change(project, tmp_path):
    project.write(STATIC)
    launcher = tmp_path / "a launcher"
    launcher.write_text('#!/bin/sh\necho "$@" >> "$0.log"\nexec "$@"\n')
    launcher.chmod(0o755)
    flags = ("-DCMAKE_CXX_FLAGS=-DFROM_FLAGS=4 -fno-exceptions", f"-DCMAKE_CXX_COMPILER_LAUNCHER={launcher}")
    project.configure("-GNinja", "-DCMAKE_BUILD_TYPE=Release", "-DLEVEL=2", *flags)
    project.build()
    package = project.build_tree / "demo_python"
    assert evaluate(package, "demo.total(), demo.digits(), demo.text()") == """15 1234 it's "a" $b `c`"""
    assert "support.cpp" in Path(f"{launcher}.log").read_text()
    assert "no work to do" in project.build()
    written = (package / "demo" / "_shim.so").stat().st_mtime_ns
    (project.source / "a new file").touch()
    project.build()
    assert (package / "demo" / "_shim.so").stat().st_mtime_ns == written
    assert "no work to do" in project.build()

    project.write({"parts/counter.cpp": "int count = 6; int counted() { return count; }"})
    project.build()
    assert evaluate(package, "demo.total()") == "16"

    project.configure("-DLEVEL=7")
    project.build()
    project.install_and_remove()
    assert evaluate(project.prefix, "demo.digits()") == "1734"


SHARED = {
    "CMakeLists.txt": OPENING
    + """
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH $ORIGIN)
add_subdirectory(inner)
add_library(outer SHARED outer.cpp)
set_target_properties(outer PROPERTIES VERSION 1.2.3 SOVERSION 1 CXX_STANDARD 11)
target_link_libraries(outer PRIVATE inner)
target_include_directories(outer PUBLIC include)
add_library(glue OBJECT glue.cpp)
target_link_libraries(glue PUBLIC outer)
cxxmirror_add_package(demo TARGET glue PRESET demo.toml DESTINATION lib/python)
""",
    "inner/CMakeLists.txt": "add_library(inner SHARED inner.cpp)",
    "inner/inner.cpp": "int inner() { return 20; }",
    "outer.cpp": "int inner(); int outer() { return inner() + 1; }",
    "glue.cpp": "int outer(); int factor = 2; int glued() { return factor * outer(); }",
    "include/lib/api.hpp": '#include "value.hpp"\nint glued();\ninline int value() { return VALUE; }',
    "include/lib/value.hpp": "#define VALUE 1\n",
    "demo.toml": 'format = 1\nname = "demo"\n[library]\nheaders = ["lib/api.hpp"]\n',
}


@pytest.mark.slow
def test_shared_libraries_are_installed_and_make_sees_headers_and_the_preset(project):
    project.write(SHARED)
    project.configure("-GUnix Makefiles")
    project.build()
    assert "Building the Python package" not in project.build()

    project.write({"include/lib/value.hpp": "#define VALUE 2\n"})
    project.build()
    assert evaluate(project.build_tree / "demo_python", "demo.value()") == "2"

    project.write({"demo.toml": SHARED["demo.toml"] + "mistake = 1\n"})
    assert "error: cxxmirror_add_package(demo):" in project.build(fails=True)
    project.write({"demo.toml": SHARED["demo.toml"] + '[[rule]]\nmatch = "glued"\nname = "answer"\n'})
    project.build()
    project.install_and_remove()
    assert evaluate(project.prefix / "lib/python", "demo.answer()") == "42"


MISUSES = {
    "TARGET lib HEADERS a.hpp": "the first argument must be the package's name",
    "my-name TARGET lib HEADERS a.hpp": "must be a Python identifier",
    "demo TARGET lib": "with HEADERS or a PRESET",
    "demo TARGET absent HEADERS a.hpp": "there is no target absent",
    "demo TARGET tool HEADERS a.hpp": "tool has the type EXECUTABLE",
    "demo TARGET lib HEADERS a.hpp NAMESPACE a": "unknown argument NAMESPACE",
    "demo HEADERS a.hpp TARGET": "TARGET needs a value",
    "demo TARGET lib HEADERS a.hpp STYLE fancy": "STYLE must be plain, python or javacpp",
    "demo TARGET lib HEADERS a.hpp": "Add CXX to the languages",
}


@pytest.mark.parametrize(("arguments", "message"), MISUSES.items())
def test_misuse_is_named(project, arguments, message):
    # With no language and no search for Python, CMake answers at once.
    opening = (
        f'cmake_minimum_required(VERSION 3.21)\nproject(demo NONE)\ninclude("{project.cmake_dir}/add_package.cmake")'
    )
    targets = "add_library(lib INTERFACE)\nadd_executable(tool IMPORTED)"
    project.write({"CMakeLists.txt": f"{opening}\n{targets}\ncxxmirror_add_package({arguments})\n"})
    assert message in project.configure(fails=True)


def test_a_python_that_cannot_run_the_generator_is_named(project):
    project.write({"CMakeLists.txt": OPENING.replace("CXX", "NONE")})
    output = project.configure("-DCXXMIRROR_PYTHON=absent-python", fails=True)
    assert "Set CXXMIRROR_PYTHON" in output and "absent-python: not found" in output
