"""The loader refuses a shim that does not belong, and says how to rebuild it."""

import importlib.metadata
import json
import re
import shutil
from pathlib import Path

import pytest
from torch_support import pt

from support import run_python

ORIGINAL = Path(pt.__file__).parent


@pytest.fixture
def package(tmp_path):
    return Path(shutil.copytree(ORIGINAL, tmp_path / "copied", ignore=shutil.ignore_patterns("__pycache__", "shim")))


def imported(package):
    return run_python(f"import sys; sys.path.insert(0, {str(package.parent)!r}); import copied; copied.OperandInfo()")


def refusal(package):
    last = imported(package).stderr.splitlines()[-1]
    assert re.fullmatch(r"ImportError: .*\. Rebuild it with: python -m generator build.*", last)
    return last


def change_index(package, **changes):
    path = package / "_cxxmirror.json"
    path.write_text(json.dumps(json.loads(path.read_text(encoding="utf-8")) | changes), encoding="utf-8")


def test_a_copy_works_elsewhere_under_another_name(package):
    done = imported(package)
    assert done.returncode == 0, done.stderr


def test_a_shim_for_other_wrappers(package):
    change_index(package, fingerprint="0" * 16)
    assert "does not match its wrappers" in refusal(package)


def test_a_package_for_another_runtime(package):
    change_index(package, abi=0)
    assert "interface 0" in refusal(package)


def test_a_shim_for_another_version_of_the_library(package):
    # The copy's folder comes first on the path, so this is the torch that the loader finds.
    (package.parent / "torch").mkdir()
    (package.parent / "torch" / "__init__.py").touch()
    (package.parent / "torch-1.2.3.dist-info").mkdir()
    assert f"built for torch {importlib.metadata.version('torch')}, but 1.2.3 is installed" in refusal(package)


def test_no_shim(package):
    (package / "_shim.so").unlink()
    assert "no compiled shim" in refusal(package)


def test_a_truncated_shim(package):
    (package / "_shim.so").write_bytes((ORIGINAL / "_shim.so").read_bytes()[:1000])
    assert "damaged shim" in refusal(package)
