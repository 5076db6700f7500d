"""Finding the manifest in a shim's file, and reading JSON without `json`."""

import json
import os
import subprocess

import pytest

from cxxmirror._abi import MANIFEST_MARK
from cxxmirror._package.loader import _CHUNK, _manifest
from cxxmirror._package.parse_json import parse_json


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    """A manifest that much data follows."""
    path = tmp_path_factory.mktemp("manifest") / "_shim.so"
    source = f'extern "C" const char manifest[] = "{MANIFEST_MARK}[1]"; char data[8 << 20] = {{1}};'
    command = [os.environ.get("CXX", "c++"), "-shared", "-fPIC", "-xc++", "-", "-o", path]
    subprocess.run(command, input=source, text=True, check=True)
    return path


def test_little_of_a_large_shim_is_read(shim, monkeypatch):
    lengths, pread = [], os.pread
    monkeypatch.setattr(os, "pread", lambda file, length, at: lengths.append(length) or pread(file, length, at))
    assert _manifest(shim) == [1] and sum(lengths) < 100_000


@pytest.mark.parametrize("length", [0, 30, 100, 4 << 20])
def test_a_shim_that_is_cut_short_has_none(shim, tmp_path, length):
    (tmp_path / "cut").write_bytes(shim.read_bytes()[:length])
    assert _manifest(tmp_path / "cut") is None


@pytest.mark.parametrize("distance", [_CHUNK - 1, _CHUNK, _CHUNK + 1, _CHUNK + len(MANIFEST_MARK), 3 * _CHUNK + 5])
def test_a_file_with_no_sections_is_searched_from_its_end(tmp_path, distance):
    value = ["x" * 10_000]
    (tmp_path / "plain").write_bytes(bytes(99) + (MANIFEST_MARK + json.dumps(value)).encode().ljust(distance, b"\0"))
    assert _manifest(tmp_path / "plain") == value


@pytest.mark.parametrize("text", ['{"é": [1, -2.5e3, null, true, "\\ud800"]}\n', " [Infinity, -Infinity]", "1" * 30])
def test_json_reads_as_the_standard_library_has_it(text):
    assert parse_json(text) == parse_json(text.encode()) == json.loads(text)


@pytest.mark.parametrize("text", ["", "[1] 2", "{a", '["a'])
def test_bad_json_is_a_value_error(text):
    with pytest.raises(json.JSONDecodeError):
        parse_json(text)
