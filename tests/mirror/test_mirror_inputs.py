"""The mirror command on sources, HTML and folders, with a package built from the preset that the sources give."""

import json
import os
import shutil
import tomllib
from pathlib import Path

import pytest

from generator._cli import main
from generator._mirror.emission import preset_text
from generator._mirror.inputs import read_inputs
from support import PACKAGES, build, run_python

HERE = Path(__file__).parent
JAVA = HERE / "java" / "pantry"
GLOBAL = JAVA / "global" / "pantry.java"
TIN = HERE / "html" / "jdk8" / "Tin.html"


@pytest.fixture(scope="module")
def pantry():
    text = preset_text(read_inputs([JAVA]).pages)
    text = text.replace('name = "pantry"', 'name = "pantry_whole"')
    text = text.replace("headers = []", f"headers = [{json.dumps(str(HERE / 'pantry.hpp'))}]")
    text = text.replace(', "@Properties(inherit=pantry.class)"', "")
    PACKAGES.mkdir(parents=True, exist_ok=True)
    (PACKAGES / "pantry_whole.toml").write_text(text, encoding="utf-8")
    return build("pantry_whole", PACKAGES / "pantry_whole.toml")


@pytest.fixture
def check(pantry, capsys):
    def run(*paths):
        status = main(["mirror", *map(str, paths), "--package", str(pantry), "--json"])
        return status, json.loads(capsys.readouterr().out)

    return run


def missing(result):
    return [each for page in result["classes"] for each in page["findings"] if each["status"] == "missing"]


def test_a_folder_ends_with_one_line_of_totals(pantry, capsys):
    assert main(["mirror", str(HERE / "java"), "--package", str(pantry)]) == 0
    last = capsys.readouterr().out.splitlines()[-1]
    assert last == "Total: 291 mirrored, 0 differs on purpose, 0 missing, in 8 classes; 2 files skipped"


def test_a_folder_skips_what_is_no_class_page(check, tmp_path):
    others = {
        "Main.java": b"public class Main { public static void main(String[] words) {} }",
        "Mood.java": b"public enum Mood { GOOD }",
        "Template.java": b"${not java}",
        "deep/index.html": b"<html><pre>public class Box extends Pointer { }</pre></html>",
        "empty.html": b"",
        "licence.txt": "déposé".encode("latin-1"),
        "module-info.java": b"module org.bytedeco.pantry { exports org.bytedeco.pantry; }",
        "notes.md": (HERE / "pages" / "Jar.txt").read_bytes(),
    }
    (tmp_path / "deep").mkdir()
    for name, content in others.items():
        (tmp_path / name).write_bytes(content)
    for source in (TIN, JAVA / "JarShelf.java", HERE / "pages" / "Jar.txt"):
        shutil.copy(source, tmp_path / "deep")
    status, result = check(tmp_path)
    assert (status, [each["name"] for each in result["classes"]]) == (0, ["Jar", "JarShelf", "Tin"])
    assert sorted(result["skipped"]) == [str(tmp_path / name) for name in others]
    assert "skipped" not in check(TIN)[1]


@pytest.mark.parametrize(
    ("source", "old", "new", "cause"),
    [
        (GLOBAL, "Shut(1)", "Ajar(1)", "the enum has no such attribute"),
        (GLOBAL, "Lid", "Cap", "the package has no such enum"),
        (GLOBAL, "WINTER", "SPRING", "the package has no such attribute"),
        (GLOBAL, "int each", "long each", "each is int, not long"),
        (GLOBAL, "sweep", "swept", "the package has no such member"),
        (GLOBAL, "int visits()", "double visits()", "the result is int, not double"),
        (GLOBAL, '"pantry") public static native @Name', '"cellar") public static native @Name', "does not hold"),
        (GLOBAL, "boolean equals", "boolean notEquals", ""),
        (JAVA / "Tin.java", "int year()", "int month()", "no such member"),
        (JAVA / "Tin.java", "public static class Stamp", '@Name("Seal") public static class Stamp', "Tin::Stamp"),
        (TIN, "double&nbsp;litres", "int&nbsp;litres", "not int"),
    ],
)
def test_one_change_is_one_thing_missing(check, tmp_path, source, old, new, cause):
    (tmp_path / source.name).write_text(source.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    status, result = check(tmp_path / source.name)
    (finding,) = missing(result)
    assert status == 1 and cause in finding["detail"]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("public static class Tin.Stamp extends Pointer\npublic int year()", "Tin.Stamp = pantry::Tin::Stamp"),
        (
            '@Namespace("pantry") public static enum pantry.Lid extends Enum<Lid>\npublic static final Lid Open',
            "pantry.Lid = pantry::Lid",
        ),
    ],
)
def test_a_nested_type_needs_no_page_of_its_outer_class(check, tmp_path, text, first):
    (tmp_path / "page.txt").write_text(text, encoding="utf-8")
    status, result = check(tmp_path / "page.txt")
    assert (status, result["classes"][0]["findings"][0]["member"]) == (0, first)


def test_each_form_emits_the_same_rule_and_two_forms_emit_it_once(capsys):
    def rules(*paths):
        assert main(["mirror", *map(str, paths), "--emit-preset"]) == 0
        return tomllib.loads(capsys.readouterr().out)["rule"]

    assert rules(HERE / "html") == rules(JAVA / "Tin.java")[:1]
    assert rules(JAVA / "Jar.java") == rules(HERE / "pages" / "Jar.txt")


@pytest.mark.parametrize(
    "path",
    [HERE / "pantry.hpp", JAVA / "package-info.java", JAVA / "presets" / "pantry.java", JAVA / "presets"],
    ids=["header", "package-info", "preset", "folder"],
)
def test_what_is_no_class_is_named_with_the_accepted_forms(path, capsys):
    assert main(["mirror", str(path), "--emit-preset"]) == 1
    error = capsys.readouterr().err
    assert all(each in error for each in (str(path), "HTML", "text", ".java", "folder"))


@pytest.mark.parametrize(("path", "status"), [(HERE / "pages", 0), (TIN, 1), (JAVA, 1)], ids=["text", "html", "java"])
def test_only_html_and_java_need_the_extra(path, status):
    done = run_python(
        "import sys\n"
        "sys.modules.update(lxml=None, tree_sitter=None, tree_sitter_java=None)\n"
        "from generator._cli import main\n"
        f"sys.exit(main(['mirror', {str(path)!r}, '--emit-preset']))"
    )
    assert (done.returncode, "pip install 'cxxmirror[mirror]'" in done.stderr) == (status, bool(status)), done.stderr


@pytest.mark.parametrize("path", [HERE / "pages" / "Jar.txt", JAVA / "Jar.java", TIN], ids=["text", "java", "html"])
def test_a_pipe_is_read_once(path):
    reading, writing = os.pipe()
    with open(writing, "wb") as pipe:
        pipe.write(path.read_bytes())
    with open(reading, "rb"):
        assert read_inputs([Path(f"/dev/fd/{reading}")]).pages == read_inputs([path]).pages
