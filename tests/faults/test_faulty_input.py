"""Bad input gives one message, and limits end what would not end."""

import os
import subprocess
import sys

import pytest
from fault_helpers import assert_one_message

from generator._preset.loading import MAX_PRESET_BYTES
from support import ROOT, run_generator

ENDLESS = """
namespace endless {
template <class T> struct Box { Box<Box<T>> wrap() const { return {}; } };
inline Box<int> start() { return {}; }
}
"""


def build(folder, text="inline int one() { return 1; }", name="sample", out="out"):
    (folder / "sample.hpp").write_text(text)
    return run_generator("build", "--header", folder / "sample.hpp", f"--name={name}", "--out", folder / out)


@pytest.fixture(scope="module")
def endless(tmp_path_factory):
    folder = tmp_path_factory.mktemp("endless")
    done = build(folder, ENDLESS)
    assert done.returncode == 0, done.stderr
    return folder / "out" / "sample", done.stdout


@pytest.mark.parametrize("name", ["my-lib", "1st", "class", "a.b", "../up", "cxxmirror", "\ufb01x"])
def test_bad_package_name_is_refused(name, tmp_path):
    assert_one_message(build(tmp_path, name=name), "cannot be a package's name")
    assert not (tmp_path / "out").exists()


def test_a_faulty_template_body_that_gxx_accepts_does_not_stop_the_build(tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "g++")
    careless = "template <class T> struct Careless { const int size = 3; void reset() { size = 0; } };"
    done = build(tmp_path, f"{careless}\ninline int one() {{ return 1; }}")
    assert (done.returncode, "Bound: 1 function." in done.stdout) == (0, True), done.stderr


def test_foreign_folder_is_left_alone(tmp_path):
    mine = tmp_path / "out" / "sample" / "__init__.py"
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    assert_one_message(build(tmp_path), "was not created by cxxmirror")
    assert ([*mine.parent.iterdir()], mine.read_text()) == ([mine], "mine")


def test_unwritable_output_is_one_message(tmp_path):
    (tmp_path / "file").touch()
    assert_one_message(build(tmp_path, out="file/out"), "Not a directory")


def test_preset_error_names_the_file_and_the_rule(tmp_path):
    (tmp_path / "bad.toml").write_text('format = 1\nname = "bad"\n[[rule]]\nmatch = "f"\nskipp = true\n')
    assert_one_message(run_generator("build", tmp_path / "bad.toml"), "bad.toml: rule 1 (f): unknown key `skipp`")


def test_huge_preset_is_refused(tmp_path):
    (tmp_path / "huge.toml").write_text("#" * (MAX_PRESET_BYTES + 1))
    assert_one_message(run_generator("build", tmp_path / "huge.toml"), "larger than the limit")


def test_header_that_overflows_the_stack_of_libclang_is_a_message(tmp_path):
    assert_one_message(build(tmp_path, f"inline int deep() {{ return {'!' * 1_000_000}1; }}"), "libclang")


def test_ever_deeper_template_is_pruned_aloud(endless):
    package, output = endless
    assert "Pruned endless::Box" in output and "more than 16" in output
    assert "over_limit" in run_generator("report", package).stdout


def test_report_into_a_closed_pipe_is_silent(endless):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        command = [sys.executable, "-m", "generator", "report", endless[0]]
        assert subprocess.run(command, cwd=ROOT, stdout=pipe, stderr=subprocess.PIPE).stderr == b""
