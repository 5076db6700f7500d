"""What the plan reads from a preset's Python helpers, without running them."""

from __future__ import annotations

import ast
from pathlib import Path

from generator._errors import BuildError


def _statements(helper: Path) -> list[ast.stmt]:
    try:
        return ast.parse(helper.read_bytes()).body
    except (SyntaxError, ValueError) as error:
        raise BuildError(f"the helper {helper} cannot be read: {error}") from None


def exported_by(helper: Path) -> list[str]:
    for statement in _statements(helper):
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == "__all__":
            listed = getattr(statement.value, "elts", [None])
            if not all(isinstance(each, ast.Constant) for each in listed):
                raise BuildError(f"the helper {helper} must write __all__ as a list of strings")
            return [str(each.value) for each in listed]
    return []


def methods_of(helper: Path, name: str) -> frozenset[str] | None:
    """The methods that a class defines, or None when there is no such class."""
    for statement in _statements(helper):
        if isinstance(statement, ast.ClassDef) and statement.name == name:
            return frozenset(each.name for each in statement.body if isinstance(each, ast.FunctionDef))
    return None
