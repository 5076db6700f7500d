"""Linking, and leaving out exactly the thunks that cannot link."""

import os
import subprocess
from pathlib import Path

import pytest
from native_helpers import Project, each_compiler, make_library, use_variables, write

from generator._errors import BuildError
from generator._model.library import Library

INCOMPLETE = """\
int never_defined(int);
__attribute__((visibility("hidden"))) int hidden_one();
__attribute__((visibility("hidden"))) int hidden_two();
extern int missing_global;
template <class T> __attribute__((noinline)) int through_template(T v) { return never_defined(v); }
struct Keyed { virtual ~Keyed(); };
struct Partial { virtual int fine() { return 1; } virtual int broken() { return never_defined(2); } };
inline int (*table[])(int) = {never_defined};
inline int& counter() { static int count; return count; }
inline void (*volatile may_throw)() = [] {};
"""
UNLINKABLE = {
    "direct": ("return never_defined(1)", "never_defined(int)"),
    "variable": ("return missing_global", "missing_global"),
    "indirect": ("return through_template(1)", "never_defined(int)"),
    "indirect_again": ("return through_template(2)", "never_defined(int)"),
    "own_vtable": ("return (long) new Partial", "never_defined(int)"),
    "no_vtable": ("return (long) new Keyed", "vtable for Keyed"),
    "catches": ("try { may_throw(); } catch (Keyed&) { return 1; } return 0", "typeinfo for Keyed"),
    "through_data": ("return table[0](1)", "never_defined(int)"),
    "hidden1": ("return hidden_one()", "hidden_one()"),
    "hidden2": ("return hidden_two()", "hidden_two()"),
}


@pytest.fixture(autouse=True)
def plain_variables(monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch)


@each_compiler
@pytest.mark.parametrize("flags", ["", "-O2 -g -flto", "-fsanitize=address"])
def test_unlinkable_thunks_are_left_out(
    compiler: str, flags: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    use_variables(monkeypatch, CXX=compiler, CXXFLAGS=flags)
    project = Project(tmp_path, Library(headers=(write(tmp_path / "api.hpp", INCOMPLETE),)))
    bodies = [(name, body) for name, (body, _) in UNLINKABLE.items()]
    fine = {"count": "return ++counter()", "handles": "try { may_throw(); } catch (int) { return 1; } return 0"}
    left_out = project.link({**dict(bodies[1::2]), **fine}, dict(bodies[::2]))
    assert left_out == {name: missing for name, (_, missing) in UNLINKABLE.items()}

    symbols = subprocess.check_output(["nm", "-D", "-C", project.builder.finish("")], text=True)
    assert "counter()::count" in symbols
    assert "never_defined" not in symbols
    if "sanitize" not in flags:  # Such a library loads only into a sanitized process.
        shim = project.load()
        assert shim.count() + 1 == shim.count()
        assert (shim.handles(), hasattr(shim, "direct")) == (0, False)


@pytest.mark.parametrize(
    ("header", "source"),
    [("int absent(); inline int early = absent();", ""), ("", "int absent(); int unused() { return absent(); }")],
    ids=["static initialiser", "source"],
)
def test_symbol_that_cannot_be_avoided_stops_the_build(header: str, source: str, tmp_path: Path) -> None:
    library = Library(headers=(write(tmp_path / "api.hpp", header),), sources=(write(tmp_path / "a.cpp", source),))
    with pytest.raises(BuildError, match=r"(?s)- absent\(\).* -l.* --source"):
        Project(tmp_path, library).link({"a": "return 0"})


def test_other_link_errors_are_shown(tmp_path: Path) -> None:
    sources = tuple(write(tmp_path / name / "impl.cpp", "int twice() { return 1; }") for name in "ab")
    with pytest.raises(BuildError, match=r"multiple definition of .twice\(\)"):
        Project(tmp_path, Library(sources=sources)).link({"a": "return 0"})


def test_static_archives(tmp_path: Path) -> None:
    declarations = "int low(); int high(); int absent(); int broken();"
    low = make_library(tmp_path / "liblow.a", "int low() { return 4; }")
    high = make_library(
        tmp_path / "libhigh.a", declarations + "int high() { return low() + 1; } int broken() { return absent(); }"
    )
    header = write(tmp_path / "api.hpp", declarations)
    project = Project(tmp_path, Library(headers=(header,), link=(str(low), "high"), link_paths=(tmp_path,)))
    assert project.link({"good": "return high()", "bad": "return broken()"}) == {"bad": "absent()"}
    assert project.load().good() == 5
    assert {low, high} <= set(project.builder.inputs)


def test_shared_libraries_load_and_share_singletons(tmp_path: Path) -> None:
    text = "inline int& registered() { static int count; return count; } int absent();"
    folder = tmp_path / "libs, $x"
    library = make_library(folder / "libregisters.so", text + "static int early = registered() += 7;")
    header = write(tmp_path / "api.hpp", text)
    project = Project(tmp_path, Library(headers=(header,), link=("registers",), link_paths=(folder,)))
    assert project.link({"count": "return registered()", "bad": "return registered() + absent()"}) == {
        "bad": "absent()"
    }
    assert project.load().count() == 7
    assert library in project.builder.inputs
    assert all(os.path.isfile(file) for file in project.builder.inputs)


def test_support_code_that_cannot_link_stops_the_build(tmp_path: Path) -> None:
    write(tmp_path / "support.cpp", 'long absent();\nextern "C" long cxxmirror_attach() { return absent(); }\n')
    with pytest.raises(BuildError, match=r"own code needs absent\(\)"):
        Project(tmp_path, Library()).link({"fine": "return 1"})


def test_a_launcher_that_fails_silently_is_named(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch, CXXMIRROR_LAUNCHER="false")
    with pytest.raises(BuildError, match=r"through \S*false"):
        Project(tmp_path, Library()).link({"fine": "return 1"})
