"""How many rounds the loops of a visible body make, roughly, in terms of its arguments.

The estimate only decides whether releasing the GIL is worth its cost. `blocking` decides whether that is safe.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from generator._parse.clang.cursors import Cursor
from generator._parse.clang.kinds import FUNCTIONS, Kind, TypeKind
from generator._parse.scan.index import is_reserved, namespace_of

# Some tens of microseconds: a release then costs about a thousandth of the call.
_MANY_ROUNDS = 20_000
_ENDLESS = 99

_LINEAR = {"++", "--", "+=", "-="}
_GEOMETRIC = {"*=", "/=", "%=", "<<=", ">>=", "&="}
_NO_LARGER_THAN_OPERANDS = frozenset(
    "abs begin cbegin cend empty end length max min operator!= operator< operator== size sqrt ssize".split()
)
_VARIABLES = (Kind.VARIABLE, Kind.PARAMETER)
_WRAPPERS = (Kind.IMPLICIT_EXPRESSION, Kind.PARENTHESES)


@dataclass(frozen=True)
class _Bound:
    """`factor * size ** degree`, where `size` is that of the largest argument."""

    factor: int = 1
    degree: int = 0

    def __mul__(self, other: _Bound) -> _Bound:
        return _Bound(min(self.factor * other.factor, _MANY_ROUNDS), min(self.degree + other.degree, _ENDLESS))

    def at(self, size: _Bound) -> _Bound:
        if self.degree == _ENDLESS:
            return self
        return _Bound(self.factor) * _Bound(size.factor**self.degree, size.degree * self.degree)


_ARGUMENT, _UNKNOWN = _Bound(degree=1), _Bound(degree=_ENDLESS)


def long_from(definition: Cursor) -> int | None:
    """The size of argument from which a call is long: 0 if any call may be, and None if none is."""
    rounds = _rounds_of(definition)
    if rounds.degree == _ENDLESS or rounds.factor >= _MANY_ROUNDS:
        return 0
    if not rounds.degree or not definition.parameters():
        return None
    return round(float((_MANY_ROUNDS / rounds.factor) ** (1 / rounds.degree)))


def _rounds_of(definition: Cursor) -> _Bound:
    memo, key = definition.unit.memo, ("rounds", definition.identity)
    if key not in memo:
        memo[key] = _UNKNOWN  # the answer for a recursive call
        memo[key] = _Body(definition).rounds()
    bound: _Bound = memo[key]
    return bound


def _largest(bounds: Iterable[_Bound]) -> _Bound:
    found = [_Bound(), *bounds]
    return _Bound(max(each.factor for each in found), max(each.degree for each in found))


def _bare(expression: Cursor) -> Cursor:
    while expression.kind in _WRAPPERS and len(inner := expression.children()) == 1:
        expression = inner[0]
    return expression


def _variable(expression: Cursor) -> Cursor | None:
    named = _bare(expression)
    variable = named.referenced if named.kind == Kind.NAME else None
    return variable if variable is not None and variable.kind in _VARIABLES else None


def _change(node: Cursor) -> tuple[int, str] | None:
    """The variable that a node changes, and the operator. `a = b % a` counts as `%=`."""
    operator = node.name.removeprefix("operator") if node.kind == Kind.CALL else node.operator
    if operator not in _LINEAR and operator not in _GEOMETRIC and operator not in ("=", "|=", "^="):
        return None
    operands = node.children()
    if (variable := _variable(operands[0])) is None:
        return None
    if operator == "=" and _bare(operands[-1]).operator in ("%", "&"):
        operator = "%="
    is_real = TypeKind.FLOAT <= variable.type.canonical.kind <= TypeKind.LONG_DOUBLE
    return variable.identity, "=" if is_real else operator


class _Body:
    def __init__(self, definition: Cursor) -> None:
        self._definition = definition
        self._changed = {change[0] for change in map(_change, definition.descendants()) if change}
        self._counters: dict[int, _Bound] = {}

    def rounds(self) -> _Bound:
        # No recursion here: a long chain of operators is a very deep tree.
        found, pending = [], [(self._definition, _Bound())]
        while pending:
            node, repeats = pending.pop()
            if node.kind not in (Kind.THROW, Kind.SIZEOF):
                repeats *= self._own_rounds(node)
                found.append(repeats)
                pending += ((child, repeats) for child in reversed(node.children()))
        return _largest(found)

    def _own_rounds(self, node: Cursor) -> _Bound:
        match node.kind:
            case Kind.FOR | Kind.WHILE:
                *header, body = node.children()
                return self._trips(header, body)
            case Kind.DO:
                body, *header = node.children()
                return self._trips(header, body)
            case Kind.RANGE_FOR:
                element, range_ = node.children()[:2]
                self._counters[element.identity] = _UNKNOWN
                return self._size(range_)
            case Kind.GOTO if (label := node.referenced) and label.position.offset < node.position.offset:
                return _UNKNOWN
            case Kind.CALL if (callee := node.referenced) and callee.kind in FUNCTIONS and (body_ := callee.definition):
                rounds = _Bound() if is_reserved(namespace_of(callee)) else _rounds_of(body_)
                return rounds.at(self._size_of_parts(node)) if rounds.degree else rounds
        return _Bound()

    def _trips(self, header: list[Cursor], body: Cursor) -> _Bound:
        """A loop is bounded when its condition names a variable that every round moves in one way."""
        condition = next((each for each in header if each.type.canonical.kind == TypeKind.BOOL), None)
        if condition is None:
            return _UNKNOWN
        if condition.evaluate() == 0:
            return _Bound()
        stepping = [node for each in header[header.index(condition) :] for node in (each, *each.descendants())]
        statements = body.children() if body.kind == Kind.BLOCK else [body]
        always = [change for each in (*stepping, *map(_bare, statements)) if (change := _change(each))]
        ever = [change for each in (*stepping, body, *body.descendants()) if (change := _change(each))]
        for variable in filter(None, map(_variable, condition.descendants())):
            operators = {operator for changed, operator in ever if changed == variable.identity}
            if not any(changed == variable.identity for changed, _ in always):
                continue
            if operators <= _GEOMETRIC:
                return _Bound(64)
            if operators <= _LINEAR:
                self._counters[variable.identity] = self._first_size(variable)
                trips = self._counters[variable.identity] = self._size(condition)
                return trips
        return _UNKNOWN

    def _size(self, expression: Cursor, depth: int = 0) -> _Bound:
        """Of a number's magnitude, or of a container's length."""
        node = _bare(expression)
        type_ = node.type.without_reference
        constant = type_.length if type_.kind == TypeKind.ARRAY else node.evaluate()
        if constant is not None and type_.kind != TypeKind.BOOL:
            return _Bound(max(1, int(min(_MANY_ROUNDS, abs(constant)))))
        if depth > 50:
            return _UNKNOWN
        target = node.referenced if node.kind in (Kind.NAME, Kind.MEMBER_ACCESS, Kind.CALL) else None
        if target is None:
            if node.operator == "*" and len(operands := node.children()) == 2:
                return self._size(operands[0], depth + 1) * self._size(operands[1], depth + 1)
            is_quotient = node.operator == "/" and type_.kind >= TypeKind.FLOAT
            if is_quotient or node.operator in ("<<", "*", "~") or node.kind == Kind.SUBSCRIPT:
                return _UNKNOWN
        elif target.kind in _VARIABLES:
            if target.identity in self._counters:
                return self._counters[target.identity]
            return _UNKNOWN if target.identity in self._changed else self._first_size(target, depth + 1)
        elif target.kind == Kind.FIELD:
            # A constructor has only its arguments to fill the fields from.
            return _ARGUMENT if self._definition.kind == Kind.CONSTRUCTOR else _UNKNOWN
        elif node.kind == Kind.CALL:
            is_known = target.kind == Kind.CONSTRUCTOR or target.name in _NO_LARGER_THAN_OPERANDS
            if not (is_known and is_reserved(namespace_of(target))):
                return _UNKNOWN
        return self._size_of_parts(node, depth)

    def _size_of_parts(self, node: Cursor, depth: int = 0) -> _Bound:
        return _largest(self._size(each, depth + 1) for each in node.children() if each.is_expression())

    def _first_size(self, variable: Cursor, depth: int = 0) -> _Bound:
        if variable.kind == Kind.PARAMETER:
            return _ARGUMENT
        return _UNKNOWN if variable.initializer is None else self._size(variable.initializer, depth)
