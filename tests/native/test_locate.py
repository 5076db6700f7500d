"""Finding the compiler, the headers and the libraries."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from native_helpers import Project, each_compiler, make_library, script, use_variables, write

from generator._errors import BuildError
from generator._model.library import Library
from generator._toolchain import locate


@pytest.fixture(autouse=True)
def plain_variables(monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch)


def test_defaults() -> None:
    environment = locate(Library(headers=("stdio.h",), link=("m",)))
    assert environment.includes == ("<stdio.h>",)
    assert environment.headers[0].parent in environment.system_paths
    assert environment.preprocessor_flags[0] == "-std=c++20"
    assert environment.link_flags == ("-lm",)


def test_variables_are_sorted_by_who_needs_them(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    launcher = script(tmp_path / "ccache", 'exec "$@"')
    monkeypatch.chdir(tmp_path)
    use_variables(
        monkeypatch,
        CXX=f"{launcher} g++ -pipe -DFROM_CXX",
        CXXFLAGS="-O3 -std=c++17 -isystem 'my headers'",
        CPPFLAGS="-D LEVEL=1",
        LDFLAGS="-L lib",
    )
    environment = locate(Library(defines=("LEVEL=2",)))
    assert environment.launcher == (str(launcher),)
    assert environment.compiler == (shutil.which("g++"), "-pipe")
    assert environment.compile_flags == ("-O3",)
    standard, _runtime, *rest = environment.preprocessor_flags
    assert standard == "-std=c++17"
    assert rest == ["-DFROM_CXX", "-DLEVEL=1", "-DLEVEL=2", "-isystem", str(tmp_path / "my headers")]
    assert environment.link_flags == (f"-L{tmp_path}/lib", "-Xlinker", f"-rpath={tmp_path}/lib")
    assert locate(Library(std="c++20")).preprocessor_flags[0] == "-std=c++20"


@pytest.mark.parametrize(
    ("library", "variables", "message"),
    [
        (Library(), {"PATH": ""}, "no C\\+\\+ compiler found"),
        (Library(), {"CXX": "absent++"}, "absent\\+\\+, named in CXX, was not found"),
        (Library(), {"CXX": "true"}, "is not a C\\+\\+ compiler"),
        (Library(), {"CXX": "gcc"}, "gcc does not link the C\\+\\+ standard library"),
        (Library(), {"LDFLAGS": "-static"}, "flag -static cannot be honoured"),
        (Library(), {"CXXMIRROR_LAUNCHER": "absent"}, "launcher absent"),
        (Library(), {"CXXFLAGS": "'open"}, "CXXFLAGS"),
        (Library(std="c++99"), {}, "c\\+\\+99"),
        (Library(headers=(Path("absent.hpp"),)), {}, "header absent.hpp does not exist"),
        (Library(headers=("absent/absent.h",)), {}, "header absent/absent.h was not found"),
        (Library(sources=(Path("absent.cpp"),)), {}, "absent.cpp does not exist"),
        (Library(link=("absent",)), {}, "no libabsent.so or libabsent.a"),
        (Library(link=("lib/libabsent.so",)), {}, "lib/libabsent.so does not exist"),
        (Library(pkg_config=("absent",)), {}, "pkg-config"),
        (Library(python_package="absent"), {}, "pip install absent"),
        (Library(compile_commands=Path("absent.json")), {}, "cannot read the compilation database absent.json"),
        (Library(compile_commands=Path(__file__)), {}, "not a valid compilation database"),
    ],
)
def test_errors_name_the_cause(
    library: Library, variables: dict[str, str], message: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    use_variables(monkeypatch, **variables)
    with pytest.raises(BuildError, match=message):
        locate(library)


def test_headers_with_one_file_name_stay_apart(tmp_path: Path) -> None:
    headers = write(tmp_path / "a/util.hpp", "const int a = 1;"), write(tmp_path / "b/util.hpp", "const int b = 2;")
    project = Project(tmp_path, Library(headers=headers))
    assert project.prelude == "#include <util.hpp>\n#include <b/util.hpp>\n"
    project.link({"sum": "return a + b"})
    assert project.load().sum() == 3


@each_compiler
def test_header_does_not_shadow_the_systems(compiler: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch, CXX=compiler)
    clock = write(tmp_path / "a/time.h", "#include <time.h>\ninline time_t noon() { return 12; }")
    write(tmp_path / "b/string.h", "#error not the system's")
    write(tmp_path / "b/words/size.h", '#include <cstring>\ninline long size() { return std::strlen("abc"); }')
    words = write(tmp_path / "b/words.hpp", "#include <words/size.h>")
    project = Project(tmp_path, Library(headers=(clock, words)))
    assert project.prelude == '#include "time.h"\n#include "words.hpp"\n'
    project.link({"sum": "return noon() + size()"})
    assert project.load().sum() == 15


@pytest.mark.parametrize(
    ("root", "include"), [("include", "<mylib/other.h>"), ("include", '"other.h"'), ("src", '"mylib/other.h"')]
)
def test_header_is_named_from_its_projects_root(root: str, include: str, tmp_path: Path) -> None:
    write(tmp_path / root / "mylib/other.h")
    environment = locate(Library(headers=(write(tmp_path / root / "mylib/api.h", f"#include {include}\n"),)))
    assert environment.includes == ("<mylib/api.h>",)
    assert environment.include_paths == (tmp_path / root,)


@pytest.mark.skipif(not shutil.which("pkg-config"), reason="pkg-config is not installed")
def test_pkg_config(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    prefix = tmp_path / "préfixe"
    write(prefix / "demo.h")
    make_library(prefix / "libdemo.so", "")
    fields = f"Cflags: -I{prefix} -DDEMO -std=c++11 -pthread\nLibs: -L{prefix} -ldemo\n"
    write(tmp_path / "demo.pc", f"Name: demo\nDescription: demo\nVersion: 1\n{fields}")
    monkeypatch.setenv("PKG_CONFIG_PATH", str(tmp_path))
    environment = locate(Library(headers=("demo.h",), pkg_config=("demo",)))
    assert environment.headers == (prefix / "demo.h",)
    assert {"-std=c++20", "-DDEMO"} <= set(environment.preprocessor_flags)
    assert environment.compile_flags == ("-pthread",)
    assert {"-ldemo", f"-rpath={prefix}"} <= set(environment.link_flags)


def test_link_flags_suit_a_shared_library_in_another_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    archive, names = write(tmp_path / "lib/libx.a"), write(tmp_path / "names.map")
    monkeypatch.chdir(tmp_path)
    flags = "-pie -Wl,-z,lib -Wl,-L,lib,lib/libx.a,--version-script=names.map -lm"
    use_variables(monkeypatch, CXX="env g++", LDFLAGS=flags, LIBRARY_PATH="lib")
    words = [each for each in locate(Library()).link_flags if each != "-Xlinker"]
    folder = archive.parent
    assert words == ["-Wl,-z,lib", "-L", str(folder), str(archive), f"--version-script={names}", "-lm", f"-L{folder}"]


def test_compile_commands(tmp_path: Path) -> None:
    header, tool = write(tmp_path / "core/api.hpp"), write(tmp_path / "tools/main.cpp")
    build = str(tmp_path / "build")
    entries = [
        {"directory": build, "file": "../tools/main.cpp", "arguments": ["c++", "-DTOOL", "-std=c++11"]},
        {"directory": build, "file": "../core/api.cpp", "command": "c++ -I ../deps '-DA=b c' -std=gnu++17 -Wall -c x"},
    ]
    database = write(tmp_path / "build/compile_commands.json", json.dumps(entries))
    nearest = locate(Library(headers=(header,), compile_commands=database))
    assert {"-std=gnu++17", "-DA=b c", f"-I{tmp_path}/deps"} <= set(nearest.preprocessor_flags)
    assert "-DTOOL" not in nearest.preprocessor_flags
    assert nearest.compile_flags == ()
    named = locate(Library(headers=(header,), sources=(tool,), compile_commands=database))
    assert {"-std=c++17", "-DTOOL"} <= set(named.preprocessor_flags)


@pytest.mark.parametrize("by_name", [False, True])
def test_compile_commands_entry_suits_the_header(tmp_path: Path, by_name: bool) -> None:
    header = write(tmp_path / "include/lib/api.hpp")
    commands = {
        "vendor/a.cpp": "-DVENDOR",
        "old/b.cpp": "@gone.rsp",
        "include/lib/c.c": "-DC",
        "src/d.cpp": "-Iinclude -DOWN",
    }
    entries = [{"directory": ".", "file": file, "command": f"cc {flags}"} for file, flags in commands.items()]
    database = write(tmp_path / "compile_commands.json", json.dumps(entries))
    environment = locate(Library(headers=("lib/api.hpp" if by_name else header,), compile_commands=database))
    assert [each for each in environment.preprocessor_flags if each.startswith("-D")] == ["-DOWN"]


def test_each_source_keeps_its_own_definitions(tmp_path: Path) -> None:
    commands = {"a.cpp": "-DLEVEL=1 -DDEBUG", "b.cpp": "-DLEVEL=2"}
    entries = [{"directory": ".", "file": file, "command": f"c++ {flags}"} for file, flags in commands.items()]
    database = write(tmp_path / "compile_commands.json", json.dumps(entries))
    a, b = (write(tmp_path / name) for name in commands)
    environment = locate(Library(sources=(a, b), compile_commands=database))
    assert environment.source_macros == ((str(a), "-ULEVEL"), (str(a), "-DLEVEL=1"), (str(b), "-UDEBUG"))


def test_python_package_is_found_but_not_imported(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    write(tmp_path / "shipped/__init__.py")
    write(tmp_path / "shipped/include/shipped.h")
    make_library(tmp_path / "shipped/lib/libshipped.so", "")
    (tmp_path / "shipped-1.2+cpu.dist-info").mkdir()
    (tmp_path / "shipped_extras-9.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    environment = locate(
        Library(
            headers=("shipped.h",),
            link=("shipped",),
            python_package="shipped",
            package_include_paths=("include",),
            package_link_paths=("lib",),
        )
    )
    assert environment.package_version == "1.2+cpu"
    assert environment.link_flags == (
        f"-L{tmp_path}/shipped/lib",
        "-lshipped",
        "-Xlinker",
        f"-rpath={tmp_path}/shipped/lib",
    )
    assert "shipped" not in sys.modules
