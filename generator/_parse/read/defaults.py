"""Default arguments."""

from __future__ import annotations

import re

from generator._model.declarations import Constant, Default
from generator._model.types import PointerType, RecordType, Type, referent
from generator._parse.ask.patterns import Substitution
from generator._parse.clang.cursors import Cursor
from generator._parse.clang.kinds import CLASS_PATTERNS, Kind, TypeKind
from generator._parse.clang.text import LITERAL, after_equals
from generator._parse.scan.constants import constant_of, is_null_pointer, operands, string_of, unwrapped
from generator._parse.scan.types import TypeReader

_NAMING = {Kind.NAME, Kind.TYPE_REFERENCE, Kind.TEMPLATE_REFERENCE, Kind.NAMESPACE_REFERENCE, Kind.OVERLOAD_SET}
_WORD = re.compile(rf"{LITERAL}|(?:::|\.|->)\s*(?:template\s+)?\w+|\w+")
_NULLABLE = {"std::optional", "std::shared_ptr", "std::unique_ptr", "std::function"}


def read_default(parameter: Cursor, type_: Type, function: Cursor, types: TypeReader) -> Default | None:
    """`parameter` is as the header wrote it, which for an instance of a template is in the template."""
    initializer = parameter.initializer
    if initializer is None:
        return None
    printed = after_equals(parameter.printed()) or "{}"
    target = referent(type_)
    null = _is_null(initializer, printed, target)
    return Default(
        text=_written(parameter) or printed,
        expression=_qualified(printed, initializer, function, types),
        constant=None if null else _constant(initializer, target, types),
        null=null,
    )


def _written(parameter: Cursor) -> str | None:
    """None when a macro wrote the whole parameter."""
    text = after_equals(parameter.source.decode(errors="replace"))
    return text and re.sub(r"\s*\n\s*", " ", text)


def _qualified(printed: str, initializer: Cursor, function: Cursor, types: TypeReader) -> str:
    nodes = [node for node in (initializer, *initializer.descendants()) if node.kind in _NAMING]
    if not nodes:
        return printed
    substitution = Substitution(function, types)
    names: dict[str, str] = {}
    for node in nodes:
        targets = node.used_declarations() if node.kind == Kind.OVERLOAD_SET else [node.referenced]
        target = next(iter(targets), None)
        if target is None or target.kind in (Kind.PARAMETER, Kind.OVERLOAD_SET):
            continue
        if node.kind == Kind.TEMPLATE_REFERENCE and target.kind in CLASS_PATTERNS:
            replacement = substitution.qualified_name(target)
        else:
            replacement = substitution.name(target)
        if replacement:
            names.setdefault(target.name, replacement)

    def replace(word: re.Match[str]) -> str:
        replacement = names.get(word.group(), word.group())
        # `unsigned long()` is no expression.
        is_compound = word.group() in names and re.search(r"^\w+ \w|[*&]$", replacement)
        return f"std::enable_if<true, {replacement}>::type" if is_compound else replacement

    return _WORD.sub(replace, printed)


def _is_null(initializer: Cursor, printed: str, target: Type) -> bool:
    if isinstance(target, PointerType):
        return is_null_pointer(initializer)
    if not isinstance(target, RecordType):
        return False
    source = _conversion_source(initializer)
    if source.type.canonical.unqualified.spelling == "std::nullopt_t":
        return True
    is_empty = printed == "{}" or (source.kind == Kind.CALL and _is_construction(source) and not operands(source))
    return target.template in _NULLABLE and (is_empty or source.kind in (Kind.NULLPTR, Kind.GNU_NULL))


def _constant(initializer: Cursor, target: Type, types: TypeReader) -> Constant | None:
    if not isinstance(target, RecordType):
        return constant_of(initializer, target)
    source = _conversion_source(initializer)
    if source.type.canonical.kind == TypeKind.RECORD or source.type.is_dependent():
        return None
    text = string_of(source)
    return text if text is not None else constant_of(source, types.read(source.type))


def _conversion_source(expression: Cursor) -> Cursor:
    """What the implicit converting constructors in the expression start from."""
    expression = unwrapped(expression)
    while expression.kind == Kind.CALL and _is_construction(expression):
        inner = operands(expression)
        # An implicit conversion covers just its operand's text, unlike `{3}` or `Size(3)`.
        if len(inner) != 1 or inner[0].extent[1] != expression.extent[1]:
            break
        expression = unwrapped(inner[0])
    return expression


def _is_construction(call: Cursor) -> bool:
    callee = call.referenced
    return callee is None or callee.kind == Kind.CONSTRUCTOR
