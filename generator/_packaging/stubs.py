"""Points a wheel's stubs at the runtime that it bundles, since a type checker may find no other."""

from __future__ import annotations

import re
from pathlib import Path

_FROM_RUNTIME = re.compile(r"^( *)from cxxmirror\b", re.MULTILINE)
_WHOLE_RUNTIME = re.compile(r"^import cxxmirror( as cxxmirror)?$", re.MULTILINE)


def redirect_stubs(package: Path, runtime: Path, bundle: str) -> None:
    """`runtime` is the copy inside `package`, and `bundle` the import name of the folder that holds a copy.

    The copy's own sources become its stubs. They cannot change themselves, as they run under the name `cxxmirror`.
    """
    unstubbed = [each for each in runtime.rglob("*.py") if not each.with_suffix(".pyi").exists()]
    for source in (*package.rglob("*.pyi"), *unstubbed):
        text = _FROM_RUNTIME.sub(rf"\1from {bundle}.cxxmirror", source.read_text(encoding="utf-8"))
        text = _WHOLE_RUNTIME.sub(f"from {bundle} import cxxmirror as cxxmirror", text)
        source.with_suffix(".pyi").write_text(text, encoding="utf-8")
