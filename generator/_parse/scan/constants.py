"""The values that the compiler gives to constant expressions."""

from __future__ import annotations

import codecs
import re

from generator._model.declarations import Constant
from generator._model.types import ArrayType, EnumType, PointerType, ReferenceType, ScalarKind, ScalarType, Type
from generator._parse.clang.cursors import Cursor
from generator._parse.clang.kinds import FUNCTIONS, Kind, TypeKind

_WRAPPERS = {Kind.IMPLICIT_EXPRESSION, Kind.PARENTHESES}
_CASTS = {Kind.C_CAST, Kind.STATIC_CAST, Kind.FUNCTIONAL_CAST}
_MAX_INDIRECTIONS = 32


def operands(expression: Cursor) -> list[Cursor]:
    """The sub-expressions that were written: a default argument that the compiler filled in has no place."""
    return [child for child in expression.children() if child.is_expression() and child.extent[0].file]


def unwrapped(expression: Cursor) -> Cursor:
    """Look through parentheses and implicit conversions."""
    while expression.kind in _WRAPPERS and len(inner := operands(expression)) == 1:
        expression = inner[0]
    return expression


def constant_of(expression: Cursor, type_: Type) -> Constant | None:
    """The expression's value once converted to a number, an enum or a C string of the given type."""
    if isinstance(type_, ReferenceType):
        type_ = type_.target
    if isinstance(type_, EnumType):
        type_ = type_.underlying
    if isinstance(type_, ScalarType):
        value = _number(expression)
        return None if value is None else _convert(value, type_)
    unit = type_.target if isinstance(type_, PointerType) else type_.element if isinstance(type_, ArrayType) else None
    return string_of(expression) if isinstance(unit, ScalarType) and unit.const and unit.size == 1 else None


def string_of(expression: Cursor) -> str | None:
    """A narrow string literal, written here or in the constant that the expression names."""
    for _ in range(_MAX_INDIRECTIONS):
        expression = unwrapped(expression)
        if expression.kind == Kind.STRING_LITERAL:
            # Evaluation stops at the first NUL; the spelling has every byte, escaped and concatenated.
            literal = re.fullmatch(r'(?:u8)?"(.*)"', expression.name, re.DOTALL)
            data = codecs.decode(literal[1], "unicode_escape").encode("latin-1") if literal else None
            return None if data is None else data.decode(errors="surrogateescape")
        variable = expression.referenced if expression.kind == Kind.NAME else None
        initializer = variable.initializer if variable and variable.type.canonical.is_const() else None
        if initializer is None:
            break
        expression = initializer
    return None


def is_null_pointer(expression: Cursor) -> bool:
    """For an expression that is converted to a pointer."""
    expression = unwrapped(expression)
    inner = operands(expression)
    if expression.kind in _CASTS or expression.kind == Kind.BRACED_LIST:
        return all(map(is_null_pointer, inner))
    if expression.kind == Kind.INTEGER_LITERAL:
        return expression.evaluate() == 0
    return expression.kind in (Kind.NULLPTR, Kind.GNU_NULL)


def _number(expression: Cursor) -> int | float | None:
    if expression.type.canonical.kind in (TypeKind.INT128, TypeKind.UNSIGNED_INT128):
        return None
    nodes = [expression, *expression.descendants()]
    if any(_may_vary(node) for node in nodes if node.is_expression()):
        return None
    value = expression.evaluate()
    if value is None and expression.kind in _WRAPPERS and len(inner := operands(expression)) == 1:
        return _number(inner[0])  # a temporary bound to a reference does not fold, but its value does
    return value


def _may_vary(node: Cursor) -> bool:
    """Clang would also fold `(next(), 3)`."""
    target = node.referenced if node.kind in (Kind.CALL, Kind.NAME) else None
    if target is None:
        return node.kind == Kind.CALL and node.name != ""
    if target.kind in FUNCTIONS:
        return not (target.name.startswith("__builtin_") or re.search(r"\bconst(expr|eval)\b", target.printed()))
    if target.kind == Kind.VARIABLE:
        return not target.type.without_reference.is_const()
    return target.kind != Kind.ENUMERATOR


def _convert(value: int | float, scalar: ScalarType) -> Constant | None:
    if scalar.kind is ScalarKind.BOOL:
        return bool(value)
    if scalar.kind is ScalarKind.FLOATING:
        return float(value)
    if isinstance(value, float) and not abs(value) < 2**64:
        return None
    span = 1 << 8 * scalar.size
    lowest = -span // 2 if scalar.signed else 0
    return (int(value) - lowest) % span + lowest
