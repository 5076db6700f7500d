"""After an edit of the preset, a build repeats only what the edit outdates, and gives what a clean build would."""

import json
import os
import pty
import subprocess
import sys

import pytest

from generator._errors import BuildError
from generator._parse import refitting
from generator._pipeline import Options, build
from generator._preset.loading import load
from generator._render import shim

HEADER = """
#include <memory>
#include <vector>
namespace shop {
template <class T> struct Box { T item{}; };
struct Till {
    int total() const { return cents; }
    void add(int more) { cents += more; }
    int cents = 0;
};
struct Safe { std::vector<std::unique_ptr<int>> coins; };  // Its copy constructor does not compile.
struct Clerk { virtual ~Clerk() = default; virtual int age() const { return 30; } };
inline int age_of(const Clerk& clerk) { return clerk.age(); }
inline int half(int n) { return n / 2; }
inline Box<long> boxed() { return {}; }
int undefined(Till&);
}
"""
PRESET = 'format = 1\nname = "shop"\nnamespaces = ["shop"]\nlibrary.headers = ["shop.hpp"]\nrule = [%s]\n'


class Project:
    def __init__(self, folder):
        self.folder = folder
        (folder / "shop.hpp").write_text(HEADER)

    def build(self, *rules, out="out"):
        """Returns the first word of each stage."""
        (self.folder / "shop.toml").write_text(PRESET % ", ".join(rules))
        said = []
        build(load("shop.toml", self.folder), Options(out=self.folder / out, command="", progress=said.append))
        self.said = " ".join(said)
        return {each.split()[1] for each in said}

    def value(self, expression):
        code = f"import shop; print(repr(({expression})))"
        return eval(subprocess.check_output([sys.executable, "-c", code], cwd=self.folder / "out", text=True))

    def bound(self, out):
        report = json.loads((self.folder / out / "shop" / "_report.json").read_text())
        return sorted(json.dumps(row) for row in report["declarations"])


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("shop"))
    assert {"parsing", "probing"} <= project.build()
    return project


@pytest.fixture
def large(built, monkeypatch):
    """It is treated as a library that is too large to read or to compile again."""
    monkeypatch.setattr(refitting, "_MOST_FUNCTIONS_TO_READ_AGAIN", 0)
    monkeypatch.setattr(shim, "_LEAST_THUNKS_TO_ADD_TO", 0)
    built.build()
    return built


def test_new_names_need_neither_the_headers_nor_a_compiler(large):
    rules = '{ match = "shop::Till::total", name = "sum" }', '{ match = "shop::Till", name = "Register" }'
    assert large.build(*rules, '{ match = "shop::half", name = "halve" }').isdisjoint({"parsing", "reading"})
    assert large.value("shop.Register(cents=4).sum(), shop.halve(6), hasattr(shop, 'undefined')") == (4, 3, False)


def test_only_a_changed_thunk_is_probed_and_compiled(large):
    rule = """{ match = "shop::half(int)", annotations = ['@Precondition("n > 0")'] }"""
    assert "reading" not in large.build(rule) and "probing 1 thunk" in large.said and "compiling 1 thunk" in large.said
    with pytest.raises(subprocess.CalledProcessError):
        large.value("shop.half(0)")
    large.build()
    assert large.value("shop.half(0)") == 0


def test_skipping_gives_what_a_clean_build_gives(large):
    rule = '{ match = ["shop::half", "shop::Till::add"], skip = true }'
    assert "reading" not in large.build(rule)
    large.build(rule, out="clean")
    assert large.bound("out") == large.bound("clean")


@pytest.mark.parametrize(
    ("rule", "expression"),
    [
        ('{ match = "shop::boxed", skip = true }', "not hasattr(shop, 'Box_long')"),
        ('{ match = "shop::Box<int>", name = "IntBox" }', "shop.IntBox(item=2).item == 2"),
    ],
)
def test_an_edit_that_changes_the_classes_reads_again(large, rule, expression):
    assert "reading" in large.build(rule) and large.value(expression)


def test_an_edited_subclass_is_compiled_again(large):
    large.build("""{ match = "shop::Clerk::age", name = "years" }""")
    assert large.value("shop.age_of(type('Old', (shop.Clerk,), {'years': lambda self: 70})())") == 70


def test_a_mistaken_rule_costs_no_second_reading(tmp_path):
    project = Project(tmp_path)
    with pytest.raises(BuildError, match="no parameter"):
        project.build("""{ match = "shop::half", parameters.m = ['@Const'] }""")
    assert "parsing" not in project.build('{ match = "shop::half", name = "halve" }')


def test_an_edited_header_outdates_everything(large):
    (large.folder / "shop.hpp").write_text(
        HEADER.replace("int undefined(Till&);", "inline int undefined() { return 5; }")
    )
    try:
        assert {"parsing", "probing"} <= large.build() and large.value("shop.undefined()") == 5
    finally:
        (large.folder / "shop.hpp").write_text(HEADER)


def test_a_terminal_shows_a_clock():
    code = "import time; from generator._toolchain import progress as p; p._QUIET_SECONDS = 0; "
    code += "p.with_progress(lambda say: time.sleep(1.5))"
    reader, terminal = pty.openpty()
    subprocess.run([sys.executable, "-c", code], stderr=terminal, check=True)
    assert b" s]" in os.read(reader, 1000)
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stderr == b""
