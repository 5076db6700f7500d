"""The Python names of C++ operators: JavaCPP's, and the dunder."""

from __future__ import annotations

import re
from dataclasses import dataclass

from generator._model.declarations import Function
from generator._model.types import FunctionType, PointerType, ScalarKind, ScalarType, referent
from generator._plan.names.identifiers import words
from generator._plan.names.spelling import STRINGS


@dataclass(frozen=True)
class Operator:
    """`reflected` serves when the object is the right operand."""

    name: str | None
    binary: str | None = None
    reflected: str | None = None
    unary: str | None = None


def _arithmetic(symbol: str, name: str, stem: str, unary: str | None = None) -> dict[str, Operator]:
    put = f"{name.rstrip('_')}Put"
    return {symbol: Operator(name, f"__{stem}__", f"__r{stem}__", unary), f"{symbol}=": Operator(put, f"__i{stem}__")}


OPERATORS = {
    **_arithmetic("+", "add", "add", "__pos__"),
    **_arithmetic("-", "subtract", "sub", "__neg__"),
    **_arithmetic("*", "multiply", "mul"),
    **_arithmetic("/", "divide", "truediv"),
    **_arithmetic("%", "mod", "mod"),
    **_arithmetic("&", "and_", "and"),
    **_arithmetic("|", "or_", "or"),
    **_arithmetic("^", "xor", "xor"),
    **_arithmetic("<<", "shiftLeft", "lshift"),
    **_arithmetic(">>", "shiftRight", "rshift"),
    "==": Operator("equals", "__eq__", "__eq__"),
    "!=": Operator("notEquals", "__ne__", "__ne__"),
    "<": Operator("lessThan", "__lt__", "__gt__"),
    ">": Operator("greaterThan", "__gt__", "__lt__"),
    "<=": Operator("lessThanEquals", "__le__", "__ge__"),
    ">=": Operator("greaterThanEquals", "__ge__", "__le__"),
    "=": Operator("put"),
    "[]": Operator("get"),
    "()": Operator("apply", "__call__", unary="__call__"),
    "->": Operator("access"),
    "++": Operator("increment"),
    "--": Operator("decrement"),
    "!": Operator("not_"),
    "~": Operator("not_", unary="__invert__"),
    "&&": Operator("and_"),
    "||": Operator("or_"),
}
ORDERINGS = ("<", ">", "<=", ">=")
COMPARISONS = ("==", "!=", *ORDERINGS)
IN_PLACE = frozenset(each.binary for symbol, each in OPERATORS.items() if (each.name or "").endswith("Put"))

_INTEGER_NAMES = {1: "asByte", 2: "asShort", 4: "asInt", 8: "asLong"}


def is_operator(function: Function) -> bool:
    return function.name.startswith("operator") and not function.name.isidentifier()


def is_safe_bool(function: Function) -> bool:
    """Before `explicit operator bool`, a class tested as true by converting to a pointer to a function or a member."""
    type = function.result
    is_odd_pointer = isinstance(type, PointerType) and isinstance(type.target, FunctionType)
    return function.name.startswith("operator ") and (is_odd_pointer or "::*" in type.spelling)


def symbol_of(function: Function) -> str | None:
    return function.name.removeprefix("operator").strip() if is_operator(function) else None


def spoken(function: Function) -> str:
    """A name with no symbols in it."""
    operator = operator_of(function)
    return operator.name if operator and operator.name else function.name


def operator_of(function: Function) -> Operator | None:
    """None for an operator that Python has no use for, such as `new` or the comma."""
    symbol = symbol_of(function)
    if symbol is None or symbol in OPERATORS:
        return OPERATORS.get(symbol or "")
    if not re.match(r"\w", symbol) or re.match(r"(new|delete|co_await)\b", symbol):
        return None
    type = referent(function.result)
    if isinstance(type, ScalarType):
        if type.kind is ScalarKind.BOOL:
            return Operator("asBoolean", unary="__bool__")
        if type.kind is ScalarKind.FLOATING:
            return Operator("asFloat" if type.size == 4 else "asDouble", unary="__float__")
        if type.kind is ScalarKind.INTEGER:
            return Operator(_INTEGER_NAMES.get(type.size), unary="__int__")
    if type.spelling in (*STRINGS, "const char *"):
        return Operator("asString")
    name = words((type.target if isinstance(type, PointerType) else type).spelling)
    return Operator(f"as{name[:1].upper()}{name[1:]}{'Pointer' if isinstance(type, PointerType) else ''}")
