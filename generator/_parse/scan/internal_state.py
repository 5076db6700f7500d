"""Which of the variables that a header keeps to itself may change, so that a second copy would go its own way."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from generator._parse.clang.cursors import Cursor
from generator._parse.clang.kinds import Kind, TypeKind
from generator._parse.clang.units import Unit
from generator._parse.scan.index import is_reserved, namespace_of


def changing(variables: Sequence[Cursor], unit: Unit) -> tuple[str, ...]:
    """Their names. An object that all code takes as const, such as a regular expression, is a constant in effect."""
    constant = {each.symbol: each.name for each in variables if _is_only_a_value(each)}
    for declaration in _declarations(Cursor.root(unit)) if constant else ():
        source = declaration.source
        if any(name.encode() in source for name in constant.values()):
            for symbol in _not_taken_as_const(declaration):
                constant.pop(symbol, None)
    return tuple(each.name for each in variables if each.symbol not in constant)


def _is_only_a_value(variable: Cursor) -> bool:
    """A const pointer, a callable or a `mutable` member of the library's could still lead to a change."""
    type_ = variable.type.canonical
    if type_.kind != TypeKind.RECORD or not is_reserved(namespace_of(type_.declaration)):
        return False
    return not type_.declaration.name.endswith(("_ptr", "function")) and "*" not in type_.spelling


def _declarations(scope: Cursor) -> Iterator[Cursor]:
    for each in scope.children():
        if each.kind in (Kind.NAMESPACE, Kind.LINKAGE):
            yield from () if is_reserved((each.name,)) else _declarations(each)
        else:
            yield each


def _not_taken_as_const(declaration: Cursor) -> Iterator[str]:
    for node in (declaration, *declaration.descendants()):
        if not (node.kind == Kind.IMPLICIT_EXPRESSION and node.type.is_const()):
            yield from (e.referenced.symbol for e in node.children() if e.kind == Kind.NAME and e.referenced)
