"""Operator templates, which need no preset: their arguments follow from the operands that Python would give them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from generator._model.declarations import Access, Function, Template
from generator._model.types import RecordType, referent
from generator._parse.ask.calls import argument_list, construction, method_call
from generator._parse.ask.patterns import function_pattern
from generator._parse.ask.probes import Job, ask, expression_probe, together
from generator._parse.clang.cursors import Cursor
from generator._parse.clang.kinds import CLASS_SCOPES, Kind
from generator._parse.read.declarations import DeclarationReader, Scope
from generator._parse.read.templates import available
from generator._parse.scan.index import namespace_of


def _named(symbols: str) -> frozenset[str]:
    return frozenset(f"operator{symbol}" for symbol in symbols.split())


_COMPARISONS = _named("== != < <= > >=")
_ARITHMETIC = _named("+ - * / % & | ^")
_IN_PLACE = _named("+= -= *= /= %= &= |= ^=")
_UNARY = _named("+ - ~")
_OUTPUT = "operator<<"
_BINARY = _COMPARISONS | _ARITHMETIC | _IN_PLACE
_TRIED = _BINARY | _UNARY | {_OUTPUT}
_SYMBOLIC = re.compile(r'operator[^\w\s"]')

# How C++ code keeps a parameter out of deduction, so that its argument may be converted.
_UNDEDUCED = re.compile(r"identity|typename ")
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


def evaluated(operators: Iterable[Function], record: str) -> Job[list[Function]]:
    """Keep arithmetic from pulling in ever new instances."""
    return list(filter(None, (yield from together(_evaluated(each, record) for each in operators))))


def _evaluated(operator: Function, record: str) -> Job[Function | None]:
    """An expression template, whose arguments name the operand's class, becomes that class if it converts.

    Another instance of the operand's own template, such as a product of units, has operators that lead to the next.
    """
    if operator.name not in _ARITHMETIC | _UNARY | _IN_PLACE:
        return operator
    operator, result = _marked(operator), referent(operator.result)
    if not isinstance(result, RecordType) or result.template is None or result.spelling == record:
        return operator
    if record in result.spelling:
        conversion = yield from ask(expression_probe(construction(record, argument_list([result.spelling]))))
        if conversion.cursor is not None:
            template = record.partition("<")[0] if "<" in record else None
            return replace(operator, result=RecordType(spelling=record, template=template), may_block=True)
    return None if result.spelling.partition("<")[0] == record.partition("<")[0] else operator


def _marked(operator: Function) -> Function:
    return replace(operator, deduced=not any(_UNDEDUCED.search(each.written) for each in operator.parameters))


class OperatorTemplates:
    """Those outside a class, found by argument-dependent lookup, and any that combine two classes."""

    def __init__(self, reader: DeclarationReader) -> None:
        self._reader = reader
        self._by_operand: dict[str, set[str]] = {}
        # The names of each record's friend and member templates, by its spelling.
        self._friends: dict[str, set[str]] = {}
        self._members: dict[str, set[str]] = {}
        # Each operator template outside a class, by the class that it takes, or else by its namespace.
        self._outside: dict[str | tuple[str, ...], list[tuple[Cursor, int]]] = {}
        for entry in reader.index.entries:
            if entry.cursor.kind == Kind.FUNCTION_TEMPLATE and _SYMBOLIC.match(entry.name):
                for taken, position in _takers(entry.cursor, entry.namespace):
                    self._outside.setdefault(taken, []).append((entry.cursor, position))
            if entry.cursor.kind == Kind.FUNCTION_TEMPLATE and entry.name in _TRIED:
                for operand in _operand_classes(entry.cursor):
                    self._by_operand.setdefault(operand, set()).add(entry.name)

    def instances(
        self, scope: Scope, record: RecordType, friends: Sequence[Cursor], members: Sequence[Cursor]
    ) -> Job[list[Function]]:
        self._friends[record.spelling] = {each.name for each in friends}
        self._members[record.spelling] = {
            each.name for each in members if each.access is Access.PUBLIC and each.parameters()
        }
        calls = [
            f"{name}({argument_list(operands)})"
            for name in sorted(self._names_for(record) & _TRIED)
            for operands in _operand_lists(name, record.spelling)
        ]
        return (yield from evaluated((yield from self._callees(scope, calls)), record.spelling))

    def templates_for(self, scope: Scope, record: RecordType, friends: Sequence[Cursor]) -> Iterator[Template]:
        """Those that are no members, and that may take the class."""
        own = record.template or record.spelling
        found = [*self._outside.get(own, ()), *self._outside.get(scope.namespace, ())]
        for friend in (each for each in friends if _SYMBOLIC.match(each.name)):
            takers = _takers(friend, scope.namespace)
            found += ((friend, at) for taken, at in takers if taken in (own, scope.namespace))
        for operator, position in found:
            yield from (replace(each, operand=position) for each in available(self._reader, scope, [operator]))

    def may_combine(self, record: RecordType) -> bool:
        """Whether an operator may take it with another class, as it does a matrix and a vector."""
        return bool((self._names_for(record) | self._members_of(record)) & _ARITHMETIC)

    def between(self, scope: Scope, left: RecordType, right: RecordType) -> Job[list[Function]]:
        """Those that take both as they are."""
        other = argument_list([f"const {right.spelling}&"])
        free = [
            f"{name}({argument_list([_left_operand(name, left.spelling)])}, {other})"
            for name in sorted(self._names_for(left) & _BINARY)
        ]
        members = [
            method_call(left.spelling, name, other, const=name not in _IN_PLACE)
            for name in sorted(self._members_of(left) & _BINARY)
        ]
        found = yield from self._callees(scope, [*free, *members])
        return [
            _marked(each)
            for each in found
            if [referent(parameter.type).spelling for parameter in each.parameters]
            in ([left.spelling, right.spelling], [right.spelling])
        ]

    def _names_for(self, record: RecordType) -> set[str]:
        outside = self._by_operand.get(record.template or record.spelling, set())
        return outside | self._friends.get(record.spelling, set())

    def _members_of(self, record: RecordType) -> set[str]:
        return self._members.get(record.spelling, set())

    def _callees(self, scope: Scope, calls: Sequence[str]) -> Job[list[Function]]:
        answers = yield [expression_probe(call) for call in calls]
        return [
            replace(self._reader.function(scope, callee), access=Access.PUBLIC)
            for callee in filter(None, (answer.function for answer in answers))
            if function_pattern(callee).kind == Kind.FUNCTION_TEMPLATE
        ]


def _left_operand(name: str, record: str) -> str:
    return f"{record}&" if name in _IN_PLACE else f"const {record}&"


def _operand_lists(name: str, record: str) -> Iterator[tuple[str, ...]]:
    this = _left_operand(name, record)
    yield from ((this, other) for other in usual_operands(name, record))
    if name == _OUTPUT:
        yield "std::ostream&", this
    if name in _UNARY:
        yield (this,)
    if name in _ARITHMETIC:
        yield from ((number, this) for number in _numbers_for(record))


def _operand_classes(operator: Cursor) -> Iterator[str]:
    return filter(None, map(_class_of, operator.parameters()))


def _class_of(parameter: Cursor) -> str | None:
    declaration = parameter.type.without_reference.declaration
    if declaration.kind not in CLASS_SCOPES:
        return None
    return "::".join((*namespace_of(declaration), declaration.name))


def _takers(operator: Cursor, namespace: tuple[str, ...]) -> Iterator[tuple[str | tuple[str, ...], int]]:
    """The classes that it names, each with its position. One that names none may take any class of its namespace."""
    parameters = operator.parameters()
    classes = list(map(_class_of, parameters))
    is_own = [bool(each) and not str(each).startswith("std::") for each in classes]
    for position, (parameter, named) in enumerate(zip(parameters, classes, strict=True)):
        if named and named not in classes[:position]:
            yield named, position
        elif not named and not any(is_own) and parameter.type.without_reference.is_dependent():
            yield namespace, position
