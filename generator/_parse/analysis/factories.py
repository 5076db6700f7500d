"""Statements that return a new object in a smart pointer. Nothing is deleted there, whatever the pointer's type."""

from __future__ import annotations

from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import Kind
from generator._parse.scan import standard_library as standard
from generator._parse.scan.index import is_reserved, namespace_of


def making_call(statement: Cursor) -> Cursor | None:
    """The call of `make_unique` or `make_shared` whose result a `return` does no more than move."""
    node = statement
    while len(inner := node.children()) == 1:
        node = inner[0]
        callee = node.referenced if node.kind == Kind.CALL else None
        if callee is None:
            if node.kind not in (Kind.IMPLICIT_EXPRESSION, Kind.PARENTHESES):
                return None
        elif callee.name in ("make_unique", "make_shared") and is_reserved(namespace_of(callee)):
            return node
        elif callee.kind != Kind.CONSTRUCTOR or not _is_standard_owner(node.type.canonical):
            return None
    return None


def _is_standard_owner(type_: ClangType) -> bool:
    record = type_.declaration
    if record.name == "unique_ptr" and standard.is_container(record):
        return standard.is_container(type_.template_arguments()[1].declaration)
    return standard.is_shared_pointer(record)
