"""The keys that find a library which is already compiled."""

import json
import os
import shlex
import shutil
import subprocess

import pytest

from support import run_generator, run_python

IN_PACKAGE = 'python_package = "vendor"\npackage_include_paths = ["include"]\npackage_link_paths = ["lib"]\n'
SETTINGS = {
    "link": 'include_paths = ["vendor/include"]\nlink = ["answer"]\nlink_paths = ["vendor/lib"]',
    "link_flags": 'compile_commands = "compile_commands.json"\nlink_flags = ["{root}/vendor/lib/libnameless.so"]',
    "pkg_config": 'pkg_config = ["answer"]',
    "python_package": IN_PACKAGE + 'link = ["answer"]',
    "python_package_without_soname": IN_PACKAGE + 'link = ["nameless"]',
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("library")
    include, lib = root / "vendor" / "include", root / "vendor" / "lib"
    include.mkdir(parents=True)
    lib.mkdir()
    (root / "vendor" / "__init__.py").touch()
    (include / "answer.h").write_text("int answer();\n")
    (root / "answer.cpp").write_text("int answer() { return 42; }\n")
    compiler = shlex.split(os.environ.get("CXX", "g++"))
    for name, flags in {"answer": ["-Wl,-soname,libanswer.so"], "nameless": []}.items():
        output = lib / f"lib{name}.so"
        subprocess.run([*compiler, "-shared", "-fPIC", *flags, root / "answer.cpp", "-o", output], check=True)
    (root / "answer.pc").write_text(
        f"Name: answer\nDescription: a\nVersion: 1\nCflags: -I{include}\nLibs: -L{lib} -lanswer\n"
    )
    command = {"directory": str(root), "file": "answer.cpp", "command": "g++ -Ivendor/include -c answer.cpp"}
    (root / "compile_commands.json").write_text(json.dumps([command]))
    return root


@pytest.mark.parametrize("way", SETTINGS)
def test_library_is_found(root, way):
    if way == "pkg_config" and not shutil.which("pkg-config"):
        pytest.skip("pkg-config is not installed")
    settings = SETTINGS[way].format(root=root)
    (root / "a.toml").write_text(f'format = 1\nname = "by_{way}"\n[library]\nheaders = ["answer.h"]\n{settings}')
    env = {"PYTHONPATH": str(root), "PKG_CONFIG_PATH": str(root)}
    built = run_generator("build", root / "a.toml", "--out", root, env=env)
    assert built.returncode == 0, built.stderr
    done = run_python(f"import by_{way}; print(by_{way}.answer())", env=env)
    assert done.stdout == "42\n", done.stderr
