"""Packages for the tests of templates: shared ones, and ones that a test has to itself with their cache."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

from support import bind_header

HEADERS = Path(__file__).parent / "headers"
PROGRAM = """
assert shop.Shelf[str]("tea").count[float]() == 1
assert shop.Shelf["unsigned char"] is shop.Shelf["std::vector<unsigned char>::value_type"]
assert type(shop.Shelf(2.5)) is shop.Shelf[float]
assert repr([shop.larger(2, 3), shop.larger(2.5, 1.0), shop.larger("a", "b")]) == "[3, 2.5, 'b']"
assert shop.larger(1, 2**40) == 2**40 and shop.larger([1], [2]) == [2]
assert shop.ask(lambda n: n + 1) == 21 and shop.Aisle[7]().number() == 7
"""
REFUSED = """
with raises(TypeError, match="(?s)(?=.*Shelf.*short)(?=.*(freeze|preset))"):
    shop.Shelf["short"](1)
with raises(TypeError, match="priced"):
    shop.priced(1.5)
assert shop.version() == 1
"""
PRELUDE = "import cxxmirror\nfrom pathlib import Path\nfrom pytest import raises\n"
IMPORT = "import shop\n"
LOAD = "shop = cxxmirror.load('shop.hpp', name='shop', namespace='shop')\n"


class Project:
    """A folder with a small library, a cache, and a compiler that notes what it is asked."""

    def __init__(self, root):
        self.root = root
        self.write("shop.hpp", (HEADERS / "shop.hpp").read_text())
        self.write("rate.hpp", "#pragma once\nnamespace shop { inline constexpr int rate = 2; }\n")
        self.log = self.write("compiler.log", "")
        self.compiler = self.write("bin/g++", f'#!/bin/sh\necho "$*" >>"{self.log}"\nexec {shutil.which("g++")} "$@"\n')
        self.compiler.chmod(0o755)
        self.env = os.environ | {"CXX": str(self.compiler), "CXXMIRROR_CACHE": str(root / "cache")}
        self.env.pop("CXXMIRROR_COMPILE", None)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def edit(self, name, old, new):
        self.write(name, (self.root / name).read_text().replace(old, new))

    def compilations(self):
        return sum("-o" in line.split() for line in self.log.read_text().splitlines())

    def python(self, *arguments, **env):
        command = [sys.executable, *arguments]
        done = subprocess.run(command, cwd=self.root, env=self.env | env, capture_output=True, text=True, timeout=900)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def generator(self, *arguments):
        self.python("-m", "generator", *arguments)

    def build(self, *flags):
        self.generator("build", "--header", "shop.hpp", "--name", "shop", "--namespace", "shop", "--out", "out", *flags)

    def run(self, *parts, packages="out", **env):
        """Run the parts as one program, in a new process."""
        path = f"import sys\nsys.path.insert(0, {str(self.root / packages)!r})\n"
        return self.python("-c", path + PRELUDE + "\n".join(map(textwrap.dedent, parts)), **env)

    def run_frozen(self, preset, *parts):
        self.generator("build", preset, "--out", "frozen")
        self.run(IMPORT, *parts, packages="frozen", CXXMIRROR_COMPILE="0", CXXMIRROR_CACHE=str(self.root / "empty"))


def bind(stem, *arguments, style="plain"):
    """Bind the namespace that is named after its header."""
    flags = ("--namespace", stem, "--style", style, *arguments)
    return bind_header(HEADERS / f"{stem}.hpp", *flags, name=f"{stem}_{style}")
