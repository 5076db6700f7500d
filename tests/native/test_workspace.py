"""Publishing a package without ever losing the last good one, or anything of the user's."""

import fcntl
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterable
from pathlib import Path

import pytest
from native_helpers import write

from generator._errors import BuildError
from generator._toolchain import Workspace, swap

FILES = {"_cxxmirror.json": "{}", "__init__.py": "VERSION = 1\n", "_api_old.py": "", "shim/old.cpp": "// é\n"}
NEXT_FILES = {"_cxxmirror.json": "{}", "__init__.py": "VERSION = 2\n"}


def publish(out: Path, files: dict[str, str], inputs: Iterable[Path] = ()) -> Path:
    with Workspace(out, "demo") as workspace:
        workspace.publish(files, write(workspace.scratch / "shim.so", "binary"), "key", inputs)
        return workspace.package


def is_current(out: Path, key: str = "key") -> bool:
    with Workspace(out, "demo") as workspace:
        return workspace.is_current(key)


def names_in(package: Path) -> set[str]:
    return {str(file.relative_to(package)) for file in package.rglob("*") if "__pycache__" not in file.parts}


def test_package_holds_text_bytecode_and_its_own_binary(tmp_path: Path) -> None:
    package = publish(tmp_path, FILES)
    write(tmp_path / ".cxxmirror/demo/shim.so", "linked again")
    assert (package / "_shim.so").read_text() == "binary"
    assert (package / "shim/old.cpp").read_bytes() == "// é\n".encode()
    assert len(list(package.glob("__pycache__/*.pyc"))) == 2


@pytest.mark.parametrize("name", ["api.hpp", "demo/__init__.py", "demo/_shim.so"])
@pytest.mark.parametrize("deleted", [False, True])
def test_any_change_makes_it_outdated(name: str, deleted: bool, tmp_path: Path) -> None:
    assert not is_current(tmp_path)
    publish(tmp_path, FILES, [write(tmp_path / "api.hpp")])
    assert is_current(tmp_path)
    assert not is_current(tmp_path, "other key")
    if deleted:
        (tmp_path / name).unlink()
    else:
        os.utime(tmp_path / name, (1, 1))
    assert not is_current(tmp_path)


def test_input_edited_during_the_build_is_not_current(tmp_path: Path) -> None:
    header, shim = write(tmp_path / "api.hpp"), write(tmp_path / "shim.so")
    with Workspace(tmp_path, "demo") as workspace:
        write(header, "edited")
        workspace.publish(FILES, shim, "key", [header])
        assert not workspace.is_current("key")


@pytest.mark.parametrize("name", ["demo", "demo/thesis.txt"])
def test_what_is_not_ours_is_refused(name: str, tmp_path: Path) -> None:
    file = write(tmp_path / name, "precious")
    with pytest.raises(BuildError, match="not created by cxxmirror"):
        publish(tmp_path, FILES)
    assert file.read_text() == "precious"
    file.unlink()
    assert (publish(tmp_path, FILES) / "__init__.py").exists()


@pytest.mark.parametrize("fresh_clone", [False, True])
def test_users_files_are_carried_over(fresh_clone: bool, tmp_path: Path) -> None:
    package = publish(tmp_path, FILES)
    write(package / "notes/todo.txt", "mine")
    (package / "link").symlink_to("notes")
    (package / "empty").mkdir()
    if fresh_clone:
        shutil.rmtree(tmp_path / ".cxxmirror")
    publish(tmp_path, NEXT_FILES)
    assert names_in(package) == {*NEXT_FILES, "_shim.so", "notes", "notes/todo.txt", "link", "empty"}
    assert (package / "link/todo.txt").read_text() == "mine"


def test_users_file_makes_way_for_a_generated_one(tmp_path: Path) -> None:
    package = publish(tmp_path, FILES)
    write(package / "extra.py", "# mine")
    publish(tmp_path, {**FILES, "extra.py": "# generated"})
    assert (package / "extra.py.orig").read_text() == "# mine"


def test_failed_publish_keeps_the_last_package(tmp_path: Path) -> None:
    package = publish(tmp_path, FILES)
    with pytest.raises(BuildError, match=r"helper\.py"):
        publish(tmp_path, {**NEXT_FILES, "helper.py": "def"})
    assert (package / "__init__.py").read_text() == "VERSION = 1\n"
    assert is_current(tmp_path)


@pytest.mark.parametrize("can_exchange", [True, False])
def test_replaced_folder_lasts_while_in_use(
    can_exchange: bool, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    if not can_exchange:
        monkeypatch.setattr(swap, "exchange", lambda first, second: False)
    package = publish(tmp_path, FILES)
    in_use = os.open(package, os.O_RDONLY)
    fcntl.flock(in_use, fcntl.LOCK_SH)
    publish(tmp_path, NEXT_FILES)
    assert (package / "__init__.py").read_text() == "VERSION = 2\n"
    assert "_api_old.py" in os.listdir(in_use)
    os.close(in_use)
    publish(tmp_path, NEXT_FILES)
    assert not list(tmp_path.rglob("_api_old.py"))


DIES_BETWEEN_RENAMES = """
import os, pathlib, sys
from generator._toolchain import Workspace, swap

swap.exchange = lambda first, second: False
pathlib.Path.rename = lambda source, target: (os.rename(source, target), os._exit(9))
with Workspace(pathlib.Path(sys.argv[1]), "demo") as workspace:
    workspace.publish({"_cxxmirror.json": ""}, workspace.scratch / "shim.so", "next", [])
"""


def test_killed_build_is_undone_by_the_next(tmp_path: Path) -> None:
    package = publish(tmp_path, FILES)
    killed = subprocess.run([sys.executable, "-c", DIES_BETWEEN_RENAMES, tmp_path], cwd=Path(__file__).parents[2])
    assert (killed.returncode, package.exists()) == (9, False)
    assert not is_current(tmp_path, "next")
    assert (package / "__init__.py").read_text() == "VERSION = 1\n"
    assert names_in(publish(tmp_path, NEXT_FILES)) == {*NEXT_FILES, "_shim.so"}


def test_two_builds_take_turns(tmp_path: Path) -> None:
    second = threading.Thread(target=publish, args=(tmp_path, NEXT_FILES))
    with Workspace(tmp_path, "demo") as first:
        second.start()
        second.join(0.2)
        first.publish(FILES, write(tmp_path / "shim.so"), "key", [])
    second.join()
    assert (first.package / "__init__.py").read_text() == "VERSION = 2\n"
