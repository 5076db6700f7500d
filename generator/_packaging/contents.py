"""Copies a built package into the form that a wheel holds."""

import shutil
from pathlib import Path

from cxxmirror._abi import RECIPE
from generator._data import RUNTIME
from generator._packaging.stubs import redirect_stubs

_BUNDLE = "_cxxmirror_bundle"
_RUNTIME_IMPORT = "\nimport cxxmirror\n"


def copy_package(package: Path, target: Path, eldest: str) -> None:
    """Copy it with the runtime, and without what only a compiler needs.

    It is typed against the runtime of its `eldest` ancestor, so that a checker sees one `Pointer` in both.
    """

    def unwanted(folder: str, names: list[str]) -> list[str]:
        # A C++ namespace may be called `shim` too, so only the sources go.
        sources = [name for name in names if name.endswith((".cpp", ".hpp"))]
        return ["__pycache__", RECIPE, *(sources if Path(folder) == package / "shim" else ())]

    shutil.copytree(package, target, ignore=unwanted)
    shutil.copytree(
        RUNTIME,
        target / _BUNDLE / "cxxmirror",
        ignore=shutil.ignore_patterns("__pycache__", "include", "*.c", "*.h"),
        copy_function=shutil.copyfile,
    )
    shutil.copyfile(Path(__file__).with_name("bootstrap.py"), target / _BUNDLE / "__init__.py")

    entry = target / "__init__.py"
    before, after = entry.read_text(encoding="utf-8").rsplit(_RUNTIME_IMPORT, 1)
    entry.write_text(f"{before}\nfrom .{_BUNDLE} import runtime as cxxmirror\n{after}", encoding="utf-8")
    redirect_stubs(target, target / _BUNDLE / "cxxmirror", f"{eldest}.{_BUNDLE}")
