"""libclang and the compiler see the same program, whatever the flags and wherever they came from."""

import json
import platform
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from native_helpers import each_compiler, use_variables, write

from generator._errors import BuildError
from generator._model.library import Library
from generator._model.request import Request
from generator._parse import Headers
from generator._recipe import Recipe
from generator._toolchain import locate
from support import run_generator

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="the flags are those of x86-64")
LANES = """
#ifdef __AVX__
constexpr int lanes = 8;
#else
constexpr int lanes = 4;
#endif
enum Colour { red, green };
struct Pack { alignas(lanes * 4) float v[lanes] = {}; int id = 0; };
struct Pixel { Colour first = red, second = green; };
template <class T> struct Row { T cells[lanes]; };
inline int real_lanes() { return lanes; }
#ifdef _OPENMP
#include <omp.h>
inline int threads() { omp_set_num_threads(2); return omp_get_max_threads(); }
#endif
"""


@pytest.fixture(autouse=True)
def plain_variables(monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch)


def constants(folder: Path, text: str, *flags: str) -> dict[str, object]:
    """As libclang reads them."""
    environment = locate(Library(headers=(write(folder / "api.hpp", text),), flags=flags))
    model = Headers("#include <api.hpp>\n", environment, folder / "scratch").read(Request())
    return {each.name: each.constant for each in model.variables}


@on_x86
@each_compiler
@pytest.mark.parametrize(
    "flags",
    [
        "",
        "-march=native -O0",
        "-mavx2 -mno-sse4.2 -Os",
        "-Ofast -funsigned-char",
        "-ffast-math -fno-finite-math-only -fopenmp -fno-char8_t",
    ],
)
def test_both_have_the_same_macros(compiler: str, flags: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch, CXX=compiler)
    names = """__AVX__ __AVX2__ __AVX512F__ __SSE4_1__ __SSE4_2__ __CRC32__ __AVX10_1__ __OPTIMIZE__ __OPTIMIZE_SIZE__
        __NO_INLINE__ __FAST_MATH__ __NO_MATH_ERRNO__ __CHAR_UNSIGNED__ _OPENMP _REENTRANT __PIE__ __cpp_char8_t"""
    text = "".join(f"#ifdef {name}\nconstexpr int has{name} = 1;\n#endif\n" for name in names.split())
    seen = constants(tmp_path, text, *flags.split())
    command = [compiler, "-std=c++20", "-O1", "-fPIC", "-pthread", *flags.split(), "-E", "-P", tmp_path / "api.hpp"]
    assert [*seen] == [word for word in subprocess.check_output(command, text=True).split() if word.startswith("has")]


@on_x86
def test_flags_that_only_gcc_knows(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch, CXX="g++ -funsigned-char")
    flags = ("-fipa-pta", "-mfpmath=both", "-maccumulate-outgoing-args", "-fconcepts", "-fshort-enums")
    text = "enum E { e }; constexpr int size = sizeof(E), last = char(-1);"
    assert constants(tmp_path, text, *flags) == {"size": 1, "last": 255}


@pytest.mark.parametrize(
    "flag", ["-fno-rtti", "-fno-exceptions", "-m32", "-fshort-wchar", "-fpack-struct", "-finput-charset=latin1"]
)
def test_impossible_flag_is_refused_by_name(flag: str, monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch, CXXFLAGS=f"-O2 {flag}")
    with pytest.raises(BuildError, match=f"flag {flag}, from CXXFLAGS"):
        locate(Library())


@pytest.mark.parametrize(
    ("flag", "named"), [("-std=c++14", r"c\+\+14"), ("-std=gnu11", "gnu11"), ("-ansi", r"c\+\+98")]
)
def test_standard_that_is_too_old_is_refused(flag: str, named: str, monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch, CXXFLAGS=flag)
    with pytest.raises(BuildError, match=f"standard {named}, from CXXFLAGS"):
        locate(Library())
    assert locate(Library(std="c++17")).compile_flags == ()


def test_a_draft_standard_has_the_compilers_number(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch, CXX="g++")
    number = subprocess.check_output(["g++", "-std=c++2b", "-E", "-P", "-xc++", "-"], input=b"__cplusplus")
    assert constants(tmp_path, "constexpr long year = __cplusplus;", "-std=c++2b") == {
        "year": int(number.strip(b"L\n"))
    }


def test_flags_for_the_front_end(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch, CXX="g++")
    text = "enum E { e }; constexpr int size = sizeof(E), last = char(-1);"
    assert constants(tmp_path, text, "-Wp,-funsigned-char", "-Xpreprocessor", "-fshort-enums") == {
        "size": 1,
        "last": 255,
    }


def test_folders_from_the_compilers_variables(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for name in ("early", "given", "late"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path)
    use_variables(monkeypatch, CPATH="early:/usr/include:", CPLUS_INCLUDE_PATH="late")
    folders = locate(Library(flags=("-isystem", "given"))).preprocessor_flags[3::2]
    assert folders == tuple(str(tmp_path / name) for name in ("early", "", "given", "late"))


def test_refused_flag_can_be_undone(monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch, CXXFLAGS="-fno-rtti")
    assert locate(Library(flags=("-frtti",))).compile_flags == ("-fno-rtti", "-frtti")


def test_other_spellings_of_preprocessor_flags(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "flags.rsp", "'-DA=b c' -Wp,-DB,-U,C --define-macro D --include-directory=inc")
    use_variables(monkeypatch, CXXFLAGS="@flags.rsp -Xpreprocessor -DE")
    environment = locate(Library())
    assert environment.preprocessor_flags[2:] == ("-DA=b c", "-DB", "-UC", "-DD", "-DE", f"-I{tmp_path}/inc")
    assert environment.compile_flags == ()
    with pytest.raises(BuildError, match=r"cannot read the response file .*absent\.rsp"):
        locate(Library(flags=("@absent.rsp",)))


@on_x86
def test_compile_commands_are_read_in_full(tmp_path: Path) -> None:
    write(tmp_path / "flags.rsp", "-mavx -DEXTRA=5")
    debug = "ccache c++ @flags.rsp -DA -UA -DA -Wp,-DDEBUG -fPIE -Werror -flto -fno-rtti -MF a.d -c a.cpp -o a.o"
    entries = [
        {"directory": ".", "file": "a.cpp", "command": debug, "unknown": 1},
        {"directory": ".", "file": "a.cpp", "command": "c++ -DNDEBUG -c a.cpp"},
    ]
    database = write(tmp_path / "commands.json", json.dumps(entries))
    environment = locate(Library(sources=(write(tmp_path / "a.cpp"),), compile_commands=database))
    assert environment.preprocessor_flags[2:] == ("-DEXTRA=5", "-UA", "-DA", "-DDEBUG")
    assert environment.compile_flags == ("-mavx",)


def test_compile_commands_of_another_compiler(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    def library(flags: str) -> Library:
        entry = {"directory": ".", "file": "a.cpp", "command": f"clang++ {flags} -c a.cpp"}
        return Library(compile_commands=write(tmp_path / "commands.json", json.dumps([entry])))

    use_variables(monkeypatch, CXX="g++")
    assert locate(library("-fconstexpr-steps=9999 -O2")).compile_flags == ("-O2",)
    with pytest.raises(BuildError, match=r"-stdlib=libc\+\+, from .*commands.json.* CXX"):
        locate(library("-stdlib=libc++"))


@on_x86
def test_package_and_its_instances_follow_the_flags(tmp_path: Path) -> None:
    header = write(tmp_path / "api.hpp", LANES)
    variables = {
        "CXX": "g++",
        "CXXFLAGS": "-mavx -fopenmp -fshort-enums -ffast-math -fvisibility=hidden -fPIE",
        "CXXMIRROR_CACHE": str(tmp_path / "cache"),
    }
    done = run_generator("build", "--header", header, "--name", "api", "--out", tmp_path, env=variables)
    assert done.returncode == 0, done.stderr
    code = f"""if True:
        import os, sys
        os.environ["CXXMIRROR_CACHE"] = {variables["CXXMIRROR_CACHE"]!r}
        import api
        print(api.lanes, api.real_lanes(), api.Pack().sizeof(), api.Pixel().sizeof(), api.threads())
        print(api.Row["float"]().sizeof(), sys.float_info.min / 2 > 0)
    """
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == "8 8 64 2 2\n32 True\n"

    # A recipe of the first format has only the compiler's flags.
    recipe = Recipe.read(tmp_path / "api")
    with zipfile.ZipFile(tmp_path / "api/_recipe.zip") as archive:
        table = json.loads(archive.read("recipe.json")) | {"format": 1}
    del table["environment"]["dialect"]
    with zipfile.ZipFile(tmp_path / "_recipe.zip", "w") as archive:
        archive.writestr("recipe.json", json.dumps(table))
    assert Recipe.read(tmp_path).environment_in(tmp_path) == recipe.environment_in(tmp_path)


def test_layout_that_needs_libclangs_other_rule(tmp_path: Path) -> None:
    text = "struct Base { ~Base() = default; int a; char b; }; struct Derived : Base { signed char c = 7; };"
    header = write(tmp_path / "api.hpp", text + "inline int size() { return sizeof(Derived); }")
    done = run_generator("build", "--header", header, "--name", "api", "--out", tmp_path, env={"CXX": "g++"})
    assert done.returncode == 0, done.stderr
    code = "import api; print(api.Derived().sizeof() == api.size(), api.Derived().c)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == "True 7\n"


def test_layout_that_libclang_got_wrong_stops_the_build(tmp_path: Path) -> None:
    text = """
    #ifdef __clang__
    struct Swapped { int a, b; }; struct Grown { int a; }; enum class Wide : char { one };
    #else
    struct Swapped { int b, a; }; struct Grown { int a, more; }; enum class Wide : int { one };
    #endif
    struct Padded { Padded() = default; int a; char b; };
    struct Same : Padded { char c; };
    """
    header = write(tmp_path / "api.hpp", text)
    done = run_generator("build", "--header", header, "--name", "api", "--out", tmp_path, env={"CXX": "g++"})
    assert done.returncode == 1
    assert "the compiler and libclang disagree on the layout of Wide, Swapped, Grown. " in done.stderr
