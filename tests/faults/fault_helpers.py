"""A tiny library under awkward paths, built by a private copy of the generator."""

import os
import shutil
import subprocess
import sys

from support import ROOT, run_generator, run_python

BOM = b"\xef\xbb\xbf"
HEADER = b"""#pragma once
#include "number.hpp"
namespace faulty {
/// Caf\xe9 in Latin-1.
inline int value() { return NUMBER; }
namespace late { inline int first() { return 7; } }
}
"""
PRESET = 'format = 1\nname = "faulty"\nnamespaces = ["faulty"]\n[library]\nheaders = ["en tête.hpp"]\n'.encode()


class Project:
    def __init__(self, folder):
        self.folder = folder
        for name in ("generator", "templates", "presets"):
            shutil.copytree(ROOT / name, folder / name)
        self.header, self.included, self.preset = folder / "en tête.hpp", folder / "number.hpp", folder / "réglé.toml"
        self.out = folder / "out put ü"
        self.header.write_bytes(BOM + HEADER.replace(b"\n", b"\r\n"))
        self.preset.write_bytes(BOM + PRESET.replace(b"\n", b"\r\n"))
        self.set_value(1)
        self._arguments = ["build", str(self.preset), "--out", str(self.out)]

    def set_value(self, number):
        self.included.write_text(f"enum {{ NUMBER = {number} }};\n")

    def build(self, **variables):
        return run_generator(*self._arguments, cwd=self.folder, env=variables)

    def start(self):
        return subprocess.Popen(
            [sys.executable, "-m", "generator", *self._arguments],
            cwd=self.folder,
            env={name: value for name, value in os.environ.items() if name != "LD_PRELOAD"},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def output(self, code="print(faulty.value())"):
        done = run_python(f"import faulty\n{code}", env={"PYTHONPATH": str(self.out)})
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()


def wait_for(build, words):
    assert any(words in line for line in build.stderr), f"the build ended without saying {words!r}"


def assert_one_message(done, words):
    assert done.returncode == 1, done.stderr
    assert "Traceback" not in done.stderr
    assert words in done.stderr.partition("error: ")[2]
