"""Checking a preset's Python helpers, whose faults would otherwise show only when the package is used."""

from __future__ import annotations

import re
import symtable
from collections.abc import Container, Iterable
from pathlib import Path

from generator._errors import BuildError
from generator._preset.annotations import suggestion
from generator._preset.preset import Rule

# A helper `x.py` becomes the package's `_x.py`, beside the generated modules.
_GENERATED = re.compile(r"api(_.*)?|shim|library|cm|part|call|b|t")


def check_python_helpers(paths: Iterable[Path], rules: Iterable[Rule], exports: Iterable[str]) -> None:
    defined: dict[str, set[str]] = {}
    for path in dict.fromkeys(paths):
        _check_name(path, defined)
        defined[path.stem] = _top_level_names(path)
    classes = {f"{module}.{name}" for module, names in defined.items() for name in names}
    for rule in rules:
        if (base := rule.table.base) is not None and base not in classes:
            raise rule.error(f"the base {base} is no module.Class of a Python helper{suggestion(base, classes)}")
    for name in exports:
        if name not in classes:
            raise BuildError(f"the export {name} is no module.name of a Python helper{suggestion(name, classes)}")


def check_python_class(path: Path, name: str, user: str) -> None:
    _check_name(path, ())
    if name not in (names := _top_level_names(path)):
        raise BuildError(f"{user}: {path.name} has no class {name}{suggestion(name, names)}")


def _check_name(path: Path, taken: Container[str]) -> None:
    if path.suffix != ".py" or not path.stem.isidentifier():
        raise BuildError(f"the helper {path} must have a Python module's name, such as helper.py")
    if path.stem in taken or _GENERATED.fullmatch(path.stem):
        raise BuildError(f"the helper {path} needs another name: the package already has a _{path.stem}")


def _top_level_names(path: Path) -> set[str]:
    try:
        table = symtable.symtable(path.read_text(encoding="utf-8-sig"), path.name, "exec")
    except (OSError, SyntaxError, ValueError) as error:
        raise BuildError(f"the helper {path} cannot be read: {error}") from None
    return {each.get_name() for each in table.get_symbols() if each.is_assigned() or each.is_imported()}
