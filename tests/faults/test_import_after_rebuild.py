"""A process cannot replace a shim that it has loaded, so it must refuse a build with other code."""

import os
import subprocess
import sys

import pytest

from support import run_generator

HEADER = "int compiled(); int archived();\ninline int value() { return 1 + FLAG + compiled() + archived(); }\n"
IMPORTER = """
import importlib, sys
while True:
    for name in [name for name in sys.modules if name.partition(".")[0] == "rebuilt"]:
        del sys.modules[name]
    importlib.invalidate_caches()
    try:
        print(importlib.import_module("rebuilt").value(), flush=True)
    except ImportError as error:
        print(error, flush=True)
    if not sys.stdin.readline():
        break
"""


class Project:
    def __init__(self, folder):
        self.folder, self.flag = folder, 0
        self.write("rebuilt.hpp", HEADER)
        self.write("compiled.cpp", "int compiled() { return 10; }")
        self.archive(100)
        self.build()

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def archive(self, number):
        self.write("archived.cpp", f"int archived() {{ return {number}; }}")
        subprocess.run(
            "g++ -fPIC -c archived.cpp && ar rcs libparts.a archived.o", shell=True, check=True, cwd=self.folder
        )

    def build(self):
        folder = self.folder
        sources = ["--header", folder / "rebuilt.hpp", "--source", folder / "compiled.cpp", "-L", folder, "-lparts"]
        done = run_generator("build", *sources, f"-DFLAG={self.flag}", "--name", "rebuilt", "--out", folder / "out")
        assert done.returncode == 0 and "up to date" not in done.stdout, done.stderr

    def import_around(self, edit):
        """What one process gets from an import before the edit and a rebuild, and from one after them."""
        environment = os.environ | {"PYTHONPATH": str(self.folder / "out")}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", IMPORTER], env=environment, **pipes) as user:
            before = user.stdout.readline()
            edit(self)
            self.build()
            return before.strip(), user.communicate("\n")[0].strip()


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("rebuilt"))


def test_a_rebuild_of_the_same_code_is_imported(project):
    before, after = project.import_around(lambda each: each.write("rebuilt.hpp", f"{HEADER}\n// A remark.\n"))
    assert before == after == "111"


EDITS = {
    "inline body": lambda project: project.write("rebuilt.hpp", HEADER.replace("1 +", "2 +")),
    "source": lambda project: project.write("compiled.cpp", "int compiled() { return 20; }"),
    "static library": lambda project: project.archive(200),
    "flag": lambda project: setattr(project, "flag", 1000),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_rebuild_of_other_code_is_refused(project, edit):
    before, after = project.import_around(EDITS[edit])
    assert before.isdigit() and "Restart Python" in after
