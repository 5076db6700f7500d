"""A file that comes to stand in for another is noticed, with each linker and behind a launcher."""

import shutil
import subprocess
import time
from pathlib import Path

import pytest
from native_helpers import Project, make_library, use_variables, write

from cxxmirror._store import are_unchanged
from generator._model.library import Library
from generator._toolchain import locate
from generator._toolchain.environment import flag_files
from generator._toolchain.record import stamp_inputs
from generator._toolchain.shadows import shadowing_paths


def needing(program: str, *values: str) -> object:
    return pytest.param(*values, marks=pytest.mark.skipif(not shutil.which(program), reason=f"there is no {program}"))


@pytest.fixture(autouse=True)
def plain_variables(monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch)


def built(folder: Path, library: Library) -> tuple[int, dict[str, list[int] | None]]:
    """What `LEVEL` is, and the stamps of the build's inputs."""
    project = Project(folder, library)
    assert project.link({"level": "return LEVEL"}) == {}
    level = project.load().level()
    inputs = [*project.builder.inputs, *shadowing_paths(project.builder.inputs, locate(library))]
    return level, stamp_inputs(inputs, time.time_ns())


@pytest.mark.parametrize(
    ("text", "newcomer"),
    [
        ("#include <sub/level.hpp>", "first/sub/level.hpp"),
        ('#include "sub/level.hpp"', "own/api/sub/level.hpp"),
        ("#if __has_include(<extra.hpp>)\n#include <extra.hpp>\n#else\n#define LEVEL 2\n#endif", "second/extra.hpp"),
    ],
    ids=["earlier folder", "beside the includer", "asked for"],
)
def test_new_header_is_noticed(text: str, newcomer: str, tmp_path: Path) -> None:
    write(tmp_path / "second/sub/level.hpp", "#define LEVEL 2\n")
    early = write(tmp_path / "elsewhere.hpp", "#define LEVEL 1\n")
    folders = tuple(tmp_path / name for name in ("first", "second", "own"))
    library = Library(headers=(write(tmp_path / "own/api/api.hpp", text + "\n"),), include_paths=folders)
    level, stamps = built(tmp_path, library)
    write(tmp_path / "second/unrelated.hpp")
    assert (level, are_unchanged(stamps)) == (2, True)

    (tmp_path / newcomer).parent.mkdir(parents=True, exist_ok=True)
    early.rename(tmp_path / newcomer)
    assert not are_unchanged(stamps)
    level, stamps = built(tmp_path, library)
    assert (level, are_unchanged(stamps)) == (1, True)


@pytest.mark.parametrize("linker", [needing(f"ld.{name}", name) for name in ("bfd", "lld", "mold")])
def test_linkers(linker: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch, LDFLAGS=f"-fuse-ld={linker}")
    absent = {f"absent{number}": f"int gone{number}(); return gone{number}()" for number in range(25)}
    absent["catches"] = "try { low(); } catch (Keyed&) { return 1; } return 0"
    declarations = "struct Keyed { virtual ~Keyed(); }; int low(); int absent(); int broken();"
    folder = tmp_path / "my libs"
    used = make_library(
        folder / "libused.a",
        declarations + 'int low() { return 4; } int broken() { return absent(); } extern "C" void in_c() {}',
    )
    idle = make_library(folder / "libidle.a", "int idle() { return 0; }")
    library = Library(headers=(write(tmp_path / "api.hpp", declarations),), link=("used", "idle"), link_paths=(folder,))
    project = Project(tmp_path, library)
    left_out = project.link({"good": "return low()", "bad": "return broken()"} | absent)
    assert left_out.keys() == {"bad", *absent}
    assert project.builder.defined_in_c(["in_c", "nowhere", "puts"]) == {"in_c"}
    assert project.load().good() == 4
    assert {used, idle} <= set(project.builder.inputs)
    assert folder / "libused.so" in shadowing_paths([], locate(library))


@pytest.mark.skipif(not shutil.which("ccache"), reason="there is no ccache")
def test_launcher_serves_a_second_build_and_sees_a_new_header(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    use_variables(monkeypatch, CXXMIRROR_LAUNCHER="ccache", CCACHE_DIR=str(tmp_path / "ccache"))
    monkeypatch.setenv("CCACHE_SLOPPINESS", "include_file_ctime,include_file_mtime")
    write(tmp_path / "second/level.hpp", "#define LEVEL 2\n")
    header = write(tmp_path / "api.hpp", "#include <level.hpp>\n")
    library = Library(headers=(header,), include_paths=(tmp_path / "first", tmp_path / "second"))
    built(tmp_path, library)
    shutil.rmtree(tmp_path / "cache")
    assert built(tmp_path, library)[0] == 2
    assert "preprocessed_cache_hit\t2" in subprocess.check_output(["ccache", "--print-stats"], text=True)
    write(tmp_path / "first/level.hpp", "#define LEVEL 1\n")
    assert built(tmp_path, library)[0] == 1


@pytest.mark.skipif(not shutil.which("pkg-config"), reason="there is no pkg-config")
def test_files_that_flags_come_from(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PKG_CONFIG_PATH", str(tmp_path))
    package = write(tmp_path / "demo.pc", "Name: demo\nDescription: demo\nVersion: 1\n")
    response = write(tmp_path / "flags.rsp", "-DA")
    database = write(tmp_path / "db.json", '[{"directory": ".", "file": "a.cpp", "command": "c++ @flags.rsp a.cpp"}]')
    assert {*flag_files(Library(pkg_config=("demo",), compile_commands=database))} == {package, response, database}
