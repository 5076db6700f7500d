"""Compiling shards and sources, and only those that changed."""

import ctypes
import os
from pathlib import Path

import pytest
from native_helpers import Project, each_compiler, script, shard, use_variables, write

from generator._errors import BuildError
from generator._model.library import Library

TEMPLATES = """\
template <class T> int inner(T value) { return value.first + value.second; }
template <class T> int outer(T value) { return inner(value); }
inline int takes_int(int) { return 0; }
inline auto lambda = [] {};
"""


@pytest.fixture(autouse=True)
def plain_variables(monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch)


@each_compiler
def test_errors_point_at_their_thunks(compiler: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch, CXX=compiler, CXXFLAGS="-fdiagnostics-color=always")
    project = Project(tmp_path, Library(headers=(write(tmp_path / "api.hpp", TEMPLATES),)))
    broken = {"a": "return outer(1)", "b": "return 0", "c": "return unknown", "d": "return takes_int(lambda)"}
    sources = {"bad.cpp": shard(broken), "good.cpp": shard({"e": "return 5"}), "worse.cpp": shard({"f": "f(1)"})}
    complaints = project.builder.compile(project.prelude, sources)
    assert set(complaints) == {"bad.cpp", "worse.cpp"}
    assert {complaint.lines for complaint in complaints["bad.cpp"]} == {(2,), (4,), (5,)}
    assert any("unknown" in complaint.message for complaint in complaints["bad.cpp"])
    assert not any("api.hpp" in complaint.message for complaint in complaints["bad.cpp"])
    assert project.builder.compile(project.prelude, {"bad.cpp": shard({"b": "return 0"})}) == {}


@each_compiler
def test_only_what_changed_is_compiled(compiler: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch, CXX=compiler)
    header = write(tmp_path / "api.hpp", "const int base = 10;")

    def build(*numbers: int) -> tuple[list[str], int]:
        project = Project(tmp_path, Library(headers=(header,)))
        project.link(*({f"get{index}": f"return base + {number}"} for index, number in enumerate(numbers)))
        return project.messages[-1:], project.load().get0()

    assert build(1, 2, 3) == (["compiled 5/5"], 11)  # the shards, the precompiled prelude and the support
    assert build(1, 2, 3) == ([], 11)
    assert build(4, 2, 3) == (["compiled 1/1"], 14)
    os.utime(write(header, "const int base = 20;"), (1, 1))
    assert build(4, 2, 3) == (["compiled 4/4"], 24)
    write(header, "const int base = 30;")
    assert build(4) == (["compiled 1/1"], 34)


@each_compiler
def test_awkward_paths_and_text(compiler: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch, CXX=compiler)
    folder = tmp_path / 'my $HOME\'s "café" #1, (a:b); `x`'
    header = write(folder / "api.hpp", 'extern "C" int from_c(); int from_cpp();')
    private = write(folder / "private.h", "#define SEVEN 7")
    c_source = write(folder / "impl.c", '#include "private.h"\nint from_c(void) { int class = SEVEN; return class; }')
    cpp_source = write(folder / "impl.cpp", "int from_cpp() { return sizeof(TEXT); }")
    project = Project(folder, Library(headers=(header,), sources=(c_source, cpp_source), defines=('TEXT="$x; \'"',)))
    assert project.link({"sum": "return from_c() * 100 + from_cpp()"}) == {}
    manifest = '{"a": "\\n"}\n??/ é1'
    shim = project.load(manifest)
    assert shim.sum() == 706
    assert ctypes.string_at(ctypes.addressof(ctypes.c_char.in_dll(shim, "cxxmirror_manifest"))).decode() == manifest
    assert {header, private, c_source, cpp_source} <= set(project.builder.inputs)


def test_error_in_a_source_stops_the_build(tmp_path: Path) -> None:
    project = Project(tmp_path, Library(sources=(write(tmp_path / "impl.cpp", "int x = oops;"),)))
    with pytest.raises(BuildError, match=r"(?s)cannot compile .*impl\.cpp.*oops"):
        project.link({"a": "return 0"})


def test_failure_without_an_error_stops_the_build(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    launcher = script(tmp_path / "launcher", 'case "$*" in *shard0*) echo out of memory; exit 1;; esac; exec "$@"')
    use_variables(monkeypatch, CXXMIRROR_LAUNCHER=str(launcher))
    with pytest.raises(BuildError, match=r"cannot compile shard0\.cpp:\nout of memory"):
        Project(tmp_path, Library()).link({"a": "return 0"})


@pytest.mark.parametrize("flags", [(), ("-g",)])
def test_shim_is_stripped_unless_debugging(flags: tuple[str, ...], tmp_path: Path) -> None:
    project = Project(tmp_path, Library(flags=flags))
    project.link({"a": "return 0"})
    assert (b".symtab" in project.builder.finish("").read_bytes()) == bool(flags)
