"""Modules that load late come from the build that the process first imported."""

import importlib
import os
import sys

import pytest

from generator._toolchain import Workspace

ENTRY = "from cxxmirror._package.folder import Folder\nfolder = Folder(__path__[0])\n"


def publish(out, version):
    files = {"__init__.py": ENTRY, "_cxxmirror.json": str(version), f"only_{version}.py": ""}
    files |= dict.fromkeys(["_api_1.py", "inner/__init__.py", "inner/deep/__init__.py"], f"VERSION = {version}\n")
    with Workspace(out, "held") as workspace:
        (workspace.scratch / "shim.so").touch()
        workspace.publish(files, workspace.scratch / "shim.so", "key", ())


@pytest.fixture
def held(tmp_path, monkeypatch):
    publish(tmp_path, 1)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("held")
    for name in [name for name in sys.modules if name.partition(".")[0] == "held"]:
        del sys.modules[name]


def test_parts_and_tables_outlast_two_rebuilds(held, tmp_path):
    publish(tmp_path, 22)
    publish(tmp_path, 333)
    importlib.invalidate_caches()
    assert [importlib.import_module(f"held.{name}").VERSION for name in ("_api_1", "inner.deep")] == [1, 1]
    assert importlib.import_module("held.only_1").__file__ == str(tmp_path / "held" / "only_1.py")
    assert held.folder.read("_cxxmirror.json") == b"1"


def test_a_daemon_may_close_every_descriptor(held):
    os.close(held.folder._descriptor)
    assert importlib.import_module("held._api_1").VERSION == 1
