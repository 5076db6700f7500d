"""Where a body calls the callables that it was given."""

from __future__ import annotations

from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import Kind, TypeKind
from generator._parse.scan.index import is_reserved, namespace_of

_COMPARISONS = ("<", "<=", ">", ">=", "!=")


class CallableParameters:
    """The function pointers and `std::function`s among a definition's parameters."""

    def __init__(self, definition: Cursor) -> None:
        self._definition = definition
        found = [(position, each) for position, each in enumerate(definition.parameters()) if _is_callable(each.type)]
        self._identities = {each.identity for _, each in found}
        self.positions = tuple(position for position, _ in found)

    def are_only_used(self) -> bool:
        """Whether the body does nothing with them but call and test them, so that each stays what the caller gave."""
        nodes = self._definition.descendants()
        named = sum(node.kind == Kind.NAME and self._names_one(node) for node in nodes)
        return named == sum(self._calls_one(node) or self._tests_one(node) for node in nodes)

    def account_for(self, node: Cursor) -> bool:
        """Whether it calls or tests one of them, or is a counted loop that calls one in every round."""
        if node.kind not in (Kind.FOR, Kind.RANGE_FOR):
            return self._calls_one(node) or self._tests_one(node)
        *header, body = node.children()
        if node.kind == Kind.FOR and (len(header) != 3 or header[1].operator not in _COMPARISONS):
            return False
        for statement in body.children() if body.kind == Kind.BLOCK else [body]:
            if not (statement.is_expression() or statement.kind == Kind.DECLARATION):
                return False  # It may skip the rest of the round.
            parts = [statement, *statement.descendants()]
            if any(map(self._calls_one, parts)):
                return not any(each.kind == Kind.CONDITIONAL or each.operator in ("&&", "||") for each in parts)
        return False

    def _calls_one(self, node: Cursor) -> bool:
        if node.kind != Kind.CALL or not (operands := node.children()):
            return False
        callee = node.referenced
        is_call = callee is None or callee.kind == Kind.PARAMETER or callee.name == "operator()"
        return is_call and self._names_one(operands[0])

    def _tests_one(self, node: Cursor) -> bool:
        if node.kind not in (Kind.CALL, Kind.IMPLICIT_EXPRESSION) or node.type.canonical.kind != TypeKind.BOOL:
            return False
        if node.kind == Kind.CALL and node.name != "operator bool":
            return False
        operands = node.children()
        if node.kind == Kind.CALL:
            operands = operands[0].children()
        return len(operands) == 1 and self._names_one(operands[0])

    def _names_one(self, node: Cursor) -> bool:
        while node.kind in (Kind.IMPLICIT_EXPRESSION, Kind.PARENTHESES) and len(inner := node.children()) == 1:
            node = inner[0]
        named = node.referenced if node.kind == Kind.NAME else None
        return named is not None and named.identity in self._identities


def _is_callable(type_: ClangType) -> bool:
    type_ = type_.without_reference
    if type_.kind == TypeKind.RECORD:
        return type_.declaration.name == "function" and is_reserved(namespace_of(type_.declaration))
    return type_.kind == TypeKind.POINTER and type_.pointee.kind == TypeKind.FUNCTION
