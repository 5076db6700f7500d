"""From the instances that were used to a preset, a package and a wheel."""

import re
import shutil
import tomllib
import zipfile

import pytest

from on_demand.projects import IMPORT, LOAD, PROGRAM, REFUSED
from support import ROOT

pytestmark = pytest.mark.slow


def test_a_frozen_package_runs_the_same_program(built):
    built.run(IMPORT, PROGRAM)
    built.run(IMPORT, "shop.doubled[4]()")
    (built.root / "presets").mkdir()
    built.generator("freeze", "out/shop", "--to", "presets/shop.toml")
    shutil.rmtree(built.root / "out")
    shutil.rmtree(built.root / "cache")
    built.run_frozen("presets/shop.toml", PROGRAM, "assert shop.doubled[4]() == 8", REFUSED)
    bound = built.python("-m", "generator", "report", "frozen/shop").partition("Left out")[0]
    assert re.search(r"instance shop::doubled.*doubled.4.", bound)


def test_the_preset_is_complete(project):
    project.edit("shop.hpp", "#include <string>", "#include <optional>\n#include <string>")
    project.edit("shop.hpp", "inline int version", "inline std::optional<int> sale() { return {}; }\nint version")
    project.edit("shop.hpp", "version() { return 1; }", "version();")
    project.write("shop.cpp", "namespace shop { int version() { return 5; } }")
    project.build("--style", "plain", "-D", "BONUS=100", "--source", "shop.cpp")
    program = "assert (shop.priced(1), shop.version(), shop.sale()) == (102, 5, None)"
    project.run(IMPORT, program)
    project.generator("freeze", "out/shop", "--to", "shop.toml")
    project.run_frozen("shop.toml", program)


def test_a_refused_instance_is_not_frozen(built):
    built.run(IMPORT, "raises(TypeError, lambda: shop.weight[float]())", "shop.weight[int]()")
    built.generator("freeze", "out/shop", "--to", "shop.toml")
    built.run_frozen("shop.toml", "assert shop.weight[int]() == 4")


def test_it_adds_to_a_file_and_keeps_its_comments(project):
    text = """
        # The shop's bindings.
        format = 1
        name = "shop"
        namespaces = ["shop"]

        [library]
        headers = ["shop.hpp"]  # and rate.hpp through it

        [[rule]]
        # Callers know it by this name.
        match = "shop::version"
        name = "edition"
    """
    preset = project.write("shop.toml", text)
    for use in ("shop.doubled[1]()", "shop.larger(2, 3)"):
        project.generator("build", "shop.toml", "--out", "out")
        project.run(IMPORT, use)
        project.generator("freeze", "out/shop", "--to", "shop.toml")
        shutil.rmtree(project.root / "cache")
    frozen = preset.read_text()
    for comment in ("# The shop's bindings.", "# and rate.hpp through it", "# Callers know it by this name."):
        assert frozen.count(comment) == 1
    project.generator("freeze", "out/shop", "--to", "shop.toml")
    assert tomllib.loads(preset.read_text()) == tomllib.loads(frozen)
    project.run_frozen("shop.toml", "assert (shop.edition(), shop.doubled[1](), shop.larger(2, 3)) == (1, 2, 3)")


def test_a_wheel_runs_the_same_program_and_compiles_nothing(built):
    built.run(IMPORT, PROGRAM)
    built.generator("freeze", "out/shop", "--to", "shop.toml")
    built.generator("wheel", "shop.toml", "--out", "dist")
    (wheel,) = (built.root / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(built.root / "site")
    before = built.compilations()
    built.run(IMPORT, PROGRAM, REFUSED, packages="site", CXXMIRROR_CACHE=str(built.root / "empty"))
    assert built.compilations() == before


def test_a_loaded_package(project):
    folder = project.run(LOAD, PROGRAM, "print(Path(shop.__file__).parent)")
    project.generator("freeze", folder, "--to", "shop.toml")
    shutil.rmtree(project.root / "cache")
    project.run_frozen("shop.toml", PROGRAM)


def test_keywords_on_top_of_a_preset_mean_the_same_when_frozen(project):
    project.write("sum.hpp", "inline int sum() { return FIRST + SECOND + THIRD + FOURTH; }")
    text = """
        format = 1
        name = "shop"
        library = { headers = ["sum.hpp"], flags = ["-D", "FIRST=1"] }
        platform.linux.defines = ["THIRD=4"]
    """
    project.write("written.toml", text)
    loading = "shop = cxxmirror.load('written.toml', flags=['-D', 'SECOND=2'], defines=['FOURTH=8'])"
    project.run(loading, "assert shop.sum() == 15")
    project.generator("freeze", "shop", "--to", "shop.toml")
    project.run_frozen("shop.toml", "assert shop.sum() == 15")


def test_the_stubs_have_the_instances(built):
    built.run(IMPORT, PROGRAM)
    built.generator("freeze", "out/shop", "--to", "shop.toml")
    built.generator("build", "shop.toml", "--out", "frozen")
    uses = 'import shop\nreveal_type(shop.Shelf[str]("tea").count[float]())\nreveal_type(shop.larger("a", "b"))\n'
    built.write("uses.py", uses)
    revealed = built.python("-m", "mypy", "--follow-imports=silent", "uses.py", MYPYPATH=f"frozen:{ROOT / 'runtime'}")
    assert re.findall(r'type is "(?:builtins.)?(.*)"', revealed) == ["float", "str"]


def test_it_keeps_a_files_byte_order_mark_and_line_ends(built):
    preset = built.root / "shop.toml"
    preset.write_bytes(b'\xef\xbb\xbf# Saved on Windows\r\nformat = 1\r\nname = "shop"\r\n')
    built.run(IMPORT, "shop.larger(2, 3)")
    built.generator("freeze", "out/shop", "--to", "shop.toml")
    frozen = preset.read_bytes()
    assert (
        frozen.startswith(b"\xef\xbb\xbf# Saved")
        and b"larger" in frozen
        and frozen.count(b"\n") == frozen.count(b"\r\n")
    )
