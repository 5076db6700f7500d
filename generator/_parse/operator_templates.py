"""Operator templates, which need no preset: their arguments follow from the operands that Python would give them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from generator._model.declarations import Access, Function
from generator._model.types import RecordType, ReferenceType
from generator._parse.calls import argument_list
from generator._parse.cursors import Cursor
from generator._parse.declarations import DeclarationReader, Scope
from generator._parse.index import namespace_of
from generator._parse.kinds import CLASS_SCOPES, Kind
from generator._parse.patterns import function_pattern
from generator._parse.probes import Job, expression_probe


def _named(symbols: str) -> frozenset[str]:
    return frozenset(f"operator{symbol}" for symbol in symbols.split())


_COMPARISONS = _named("== != < <= > >=")
_ARITHMETIC = _named("+ - * / % & | ^")
_IN_PLACE = _named("+= -= *= /= %= &= |= ^=")
_UNARY = _named("+ - ~")
_OUTPUT = "operator<<"
_TRIED = _COMPARISONS | _ARITHMETIC | _IN_PLACE | _UNARY | {_OUTPUT}

_STRING = "const std::string&"
_USUAL_ARGUMENTS = {
    "operator[]": ("const int&", _STRING),
    "operator=": ("const bool&", "const int&", "const long long&", "const double&", _STRING),
}
_NUMBER = re.compile(r"(?<=[<,]) ?((?:(?:un)?signed )?(?:float|(?:long )?double|short|int|long(?: long)?))(?=[,>])")


def usual_operands(name: str, record: str) -> Sequence[str]:
    """What to try on the right of an operator whose left operand is of the class `record`."""
    if name in _ARITHMETIC or name in _IN_PLACE:
        return f"const {record}&", *_numbers_for(record)
    return (f"const {record}&",) if name in _COMPARISONS else _USUAL_ARGUMENTS.get(name, ())


def _numbers_for(record: str) -> list[str]:
    """A `Vector<float>` scales by a float. For a class that names no number, Python's two kinds are tried."""
    return [f"const {each}&" for each in _NUMBER.findall(record)[:1] or ("long", "double")]


def evaluated(operator: Function, record: str) -> Function | None:
    """Keep arithmetic from pulling in ever new instances.

    An expression template, whose arguments name the operand's class, becomes that class. Another instance of the
    operand's own template, such as a product of units, has operators that would lead to the next.
    """
    result = operator.result.target if isinstance(operator.result, ReferenceType) else operator.result
    is_new = isinstance(result, RecordType) and result.template is not None and result.spelling != record
    if not is_new or operator.name not in _ARITHMETIC | _UNARY:
        return operator
    if record in result.spelling:
        template = record.partition("<")[0] if "<" in record else None
        return replace(operator, result=RecordType(spelling=record, template=template), may_block=True)
    return None if result.spelling.partition("<")[0] == record.partition("<")[0] else operator


class OperatorTemplates:
    """Those outside a class, found by argument-dependent lookup."""

    def __init__(self, reader: DeclarationReader) -> None:
        self._reader = reader
        self._by_operand: dict[str, set[str]] = {}
        for entry in reader.index.entries:
            if entry.cursor.kind == Kind.FUNCTION_TEMPLATE and entry.name in _TRIED:
                for operand in _operand_classes(entry.cursor):
                    self._by_operand.setdefault(operand, set()).add(entry.name)

    def instances(self, scope: Scope, record: RecordType, friends: Sequence[Cursor]) -> Job[list[Function]]:
        names = self._by_operand.get(record.template or record.spelling, set()) | {each.name for each in friends}
        answers = yield [
            expression_probe(f"{name}({argument_list(operands)})")
            for name in sorted(names & _TRIED)
            for operands in _operand_lists(name, record.spelling)
        ]
        callees = filter(None, (answer.function for answer in answers))
        found = (
            replace(self._reader.function(scope, callee), access=Access.PUBLIC)
            for callee in callees
            if function_pattern(callee).kind == Kind.FUNCTION_TEMPLATE
        )
        return list(filter(None, (evaluated(each, record.spelling) for each in found)))


def _operand_lists(name: str, record: str) -> Iterator[tuple[str, ...]]:
    this = f"{record}&" if name in _IN_PLACE else f"const {record}&"
    yield from ((this, other) for other in usual_operands(name, record))
    if name == _OUTPUT:
        yield "std::ostream&", this
    if name in _UNARY:
        yield (this,)
    if name in _ARITHMETIC:
        yield from ((number, this) for number in _numbers_for(record))


def _operand_classes(operator: Cursor) -> Iterator[str]:
    for parameter in operator.parameters():
        declaration = parameter.type.without_reference.declaration
        if declaration.kind in CLASS_SCOPES:
            yield "::".join((*namespace_of(declaration), declaration.name))
