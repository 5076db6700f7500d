"""Runs the code in the README and the manual.

A block that follows a line ending in a file name and a colon is that file. The `python -m generator` lines of a
shell block are run, and so is each Python block, all in one folder per page.
"""

import os
import re
import shlex
import subprocess
import sys

import pytest

from support import ROOT, run_generator

BLOCK = re.compile(r"(?:`([\w.]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
PAGES = ["README.md", "docs/first-binding.md", "docs/mapping.md", "docs/lifetimes.md"]


def run_page(page, folder):
    programs = 0
    for name, language, text in BLOCK.findall((ROOT / page).read_text(encoding="utf-8")):
        if name:
            (folder / name).write_text(text, encoding="utf-8")
        elif language == "sh":
            for line in re.findall(r"^python -m generator (.*)", text, re.MULTILINE):
                done = run_generator(*shlex.split(line, comments=True), cwd=folder)
                assert done.returncode == 0, done.stderr
        elif language == "python":
            environment = {**os.environ, "PYTHONPATH": str(ROOT)}
            done = subprocess.run([sys.executable, "-c", text], cwd=folder, env=environment, capture_output=True)
            assert done.returncode == 0, done.stderr.decode()
            programs += 1
    return programs


@pytest.mark.parametrize("page", PAGES)
def test_the_code_on_a_page_runs(page, tmp_path):
    assert run_page(page, tmp_path) > 0


@pytest.mark.slow
def test_the_code_on_the_libtorch_page_runs(tmp_path):
    assert run_page("docs/libtorch.md", tmp_path) > 0


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
