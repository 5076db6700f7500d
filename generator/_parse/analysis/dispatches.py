"""Where a body calls virtual methods on the objects that it was given."""

from __future__ import annotations

from generator._model.declarations import Dispatch
from generator._parse.clang.cursors import Cursor
from generator._parse.clang.kinds import Kind, TypeKind


def is_virtual_call(call: Cursor) -> bool:
    """libclang answers only for calls that are written as a member's. An operator cannot name a version."""
    if call.is_dynamic_call():
        return True
    callee = call.referenced
    if callee is None or not callee.is_virtual() or callee.is_final():
        return False
    return not any(each.kind == Kind.MEMBER_ACCESS and each.name == callee.name for each in call.children()[:1])


class DispatchingParameters:
    """The references and pointers to objects among a definition's parameters. `found` grows as nodes are shown."""

    def __init__(self, definition: Cursor) -> None:
        self._definition = definition
        self._parameters = definition.parameters()
        self.positions = {
            each.identity: position
            for position, each in enumerate(self._parameters)
            if each.type.canonical.pointee.canonical.kind == TypeKind.RECORD
        }
        self.found: list[Dispatch] = []

    def account_for(self, node: Cursor) -> bool:
        """Whether it is a virtual call on one of them."""
        callee = node.referenced if node.kind == Kind.CALL and is_virtual_call(node) else None
        if callee is None or not (operands := node.children()):
            return False
        receiver = operands[0]
        if receiver.kind == Kind.MEMBER_ACCESS and receiver.name == callee.name and receiver.children():
            receiver = receiver.children()[0]
        while receiver.kind in (Kind.IMPLICIT_EXPRESSION, Kind.PARENTHESES) and len(inner := receiver.children()) == 1:
            receiver = inner[0]
        position = self._position_of(receiver)
        if position is None or not self._stays(position):
            return False
        self.found.append(Dispatch(position, callee.name, len(callee.parameters())))
        return True

    def _position_of(self, node: Cursor) -> int | None:
        named = node.referenced if node.kind == Kind.NAME else None
        return None if named is None else self.positions.get(named.identity)

    def _stays(self, position: int) -> bool:
        """A pointer could be pointed elsewhere, unless each use of it only reads its value."""
        if self._parameters[position].type.canonical.kind != TypeKind.POINTER:
            return True
        nodes = self._definition.descendants()
        read = (child for node in nodes if node.kind == Kind.IMPLICIT_EXPRESSION for child in node.children())
        return [*map(self._position_of, nodes)].count(position) == [*map(self._position_of, read)].count(position)
