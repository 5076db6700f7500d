"""The text generated for small headers. CXXMIRROR_REFRESH_GOLDEN=1 rewrites what is expected."""

import os
import re
import shutil
import tomllib
from pathlib import Path

import pytest
from pydantic import BaseModel

from generator._preset import schema
from generator._preset.annotations import FORMS
from support import build, load

HERE = Path(__file__).parent
CASES = sorted(path.parent.name for path in HERE.glob("*/preset.toml"))
# These need a library installed somewhere, so tests/presets/test_libraries.py makes one.
INSTALLED = {"link", "link_paths", "link_flags", "pkg_config", "compile_commands"}
INSTALLED |= {"python_package", "package_include_paths", "package_link_paths"}


def built(case):
    return build(f"golden_{case}", HERE / case / "preset.toml")


def texts(folder):
    """The shim, the wrappers, their tables and the report. Stubs repeat the wrappers."""
    paths = (path for path in sorted(folder.rglob("*")) if path.suffix in (".cpp", ".hpp", ".py", ".json"))
    named = {path.relative_to(folder).as_posix(): path for path in paths}
    return {name: path.read_text(encoding="utf-8") for name, path in named.items() if not name.startswith(".")}


@pytest.mark.parametrize("case", CASES)
def test_generated_text_is_as_expected(case):
    actual, folder = texts(built(case)), HERE / case / "expected"
    if os.environ.get("CXXMIRROR_REFRESH_GOLDEN") == "1":
        shutil.rmtree(folder, ignore_errors=True)
        for name, text in actual.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
    expected = texts(folder)
    assert actual.keys() == expected.keys()
    for name, text in expected.items():
        assert actual[name] == text, f"{name} changed; if that is meant, run with CXXMIRROR_REFRESH_GOLDEN=1"


@pytest.mark.parametrize("case", CASES)
def test_every_name_loads(case):
    package = load(built(case))
    assert package.__all__
    assert [name for name in package.__all__ if not hasattr(package, name)] == []


@pytest.mark.parametrize("case", CASES)
def test_text_names_no_folder_of_this_checkout(case):
    assert [name for name, text in texts(built(case)).items() if str(HERE.parent.parent) in text] == []


def test_cases_use_every_annotation():
    used = {name for path in HERE.glob("*/*.toml") for name in re.findall(r"@(\w+)", path.read_text())}
    assert FORMS.keys() - used == set()


def keys_in(value):
    if isinstance(value, dict):
        return {*value, *keys_in(list(value.values()))}
    return {key for each in value for key in keys_in(each)} if isinstance(value, list) else set()


def test_cases_use_every_key():
    tables = [each for each in vars(schema).values() if isinstance(each, type) and issubclass(each, BaseModel)]
    used = keys_in([tomllib.loads(path.read_text()) for path in HERE.glob("*/*.toml")])
    assert {key for table in tables for key in table.model_fields} - used == INSTALLED
