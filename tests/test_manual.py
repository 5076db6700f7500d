"""Runs the code in the README and the manual.

A block that follows a line ending in a file name and a colon is that file. The `python -m generator` and `cmake`
lines of a shell block are run, a wheel that it installs is unpacked, and each Python block is run, all in one folder
per page.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from support import ROOT, run_generator

BLOCK = re.compile(r"(?:`(\w+\.[\w.]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
PAGES = ["README.md", *(f"docs/{page.name}" for page in sorted((ROOT / "docs").glob("*.md")))]
SLOW = ("docs/arrays.md", "docs/libtorch.md", "docs/templates.md")
WITH_CODE = [page for page in PAGES if page not in SLOW and "```python" in (ROOT / page).read_text(encoding="utf-8")]


def words_of(line, folder):
    words = shlex.split(line, comments=True)
    return [each for word in words for each in (sorted(folder.glob(word)) if "*" in word else [word])]


def run_page(page, folder):
    programs = 0
    variables = {"PYTHONPATH": str(ROOT), "CXXMIRROR_CACHE": str(folder / "cache")}
    for name in ("examples", "tests"):
        (folder / name).symlink_to(ROOT / name)
    for name, language, text in BLOCK.findall((ROOT / page).read_text(encoding="utf-8")):
        if name:
            (folder / name).write_text(text, encoding="utf-8")
        elif language == "sh":
            for line in re.findall(r"^python -m generator (.*)", text, re.MULTILINE):
                done = run_generator(*words_of(line, folder), cwd=folder, env=variables)
                assert done.returncode == 0, done.stderr
            for line in re.findall(r"^cmake .*", text, re.MULTILINE):
                path = {"PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])}
                environment = os.environ | variables | path
                done = subprocess.run(line, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
                assert done.returncode == 0, done.stdout + done.stderr
            for line in re.findall(r"^pip install (\S+\.whl)", text, re.MULTILINE):
                shutil.unpack_archive(*words_of(line, folder), folder, "zip")
        elif language == "python":
            environment = os.environ | variables
            done = subprocess.run([sys.executable, "-c", text], cwd=folder, env=environment, capture_output=True)
            assert done.returncode == 0, done.stderr.decode()
            programs += 1
    return programs


@pytest.mark.parametrize("page", WITH_CODE)
def test_the_code_on_a_page_runs(page, tmp_path):
    assert run_page(page, tmp_path) > 0


@pytest.mark.slow
@pytest.mark.parametrize("page", SLOW)
def test_the_code_on_a_page_with_long_builds_runs(page, tmp_path):
    assert run_page(page, tmp_path) > 0


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub("`[^`]*`", "code", BLOCK.sub("", (ROOT / page).read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []
