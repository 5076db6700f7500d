"""Instances of function templates: those that the request names, and those that need no choice of arguments."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from generator._model.declarations import Access, Function
from generator._model.types import RecordType
from generator._parse.ask.calls import argument_list, construction, member_of, method_call
from generator._parse.ask.patterns import Substitution, function_pattern, template_parameters
from generator._parse.ask.probes import ANYTHING, HELPERS, Job, ask, expression_probe, type_probe
from generator._parse.clang.cursors import Cursor
from generator._parse.clang.kinds import Kind
from generator._parse.clang.text import after_equals, outer_tokens, split_brackets, split_list
from generator._parse.read.declarations import DeclarationReader, Scope, member_name
from generator._parse.read.operator_templates import evaluated, usual_operands
from generator._parse.scan.index import namespace_of


def requested_instance(reader: DeclarationReader, text: str) -> Job[tuple[Function, RecordType | None] | None]:
    """Resolve `Scope::name<explicit>(Argument, ...) const` to a function and its class. Only the name is required."""
    unqualified, const = re.subn(r"(?<=\))\s*const\s*$", "", text)
    callee, parameters = split_brackets(unqualified, "(")
    path, explicit = split_brackets(callee, "<")
    qualifier, name = _split_qualifier(path)
    template_arguments = "" if explicit is None else f"<{explicit.strip()}>"
    named = f"{name} {template_arguments}"
    arguments = argument_list(split_list(parameters or ""))

    owner = (yield from ask(type_probe(qualifier))).type if qualifier else None
    named_type = reader.types.read(owner) if owner else None
    record = named_type if isinstance(named_type, RecordType) else None
    if record is None:
        expressions = [f"{qualifier}::{named}({arguments})"]
    elif name in (reader.types.tags[record.spelling].declaration.name, _split_qualifier(qualifier)[1]):
        expressions = [construction(qualifier, arguments)]
    else:
        expressions = [method_call(qualifier, named, arguments, const=bool(const))]
        expressions.append(method_call(qualifier, named, arguments, const=bool(const), rvalue=True))
    if parameters is None:
        expressions.insert(0, f"&{qualifier}::{named}")
    answers = yield [expression_probe(expression) for expression in expressions]
    cursor = next(filter(None, (answer.function for answer in answers)), None)
    if cursor is None:
        return None
    scope = Scope(namespace_of(cursor))
    if record is not None:
        scope = Scope(reader.types.tags[record.spelling].declaration.namespace, record.spelling)
    function = reader.function(scope, cursor)
    return replace(function, access=Access.PUBLIC, template_arguments=template_arguments, instance=text), record


def _split_qualifier(path: str) -> tuple[str, str]:
    separator = None
    for token in outer_tokens(path):
        if token.group() == "operator":
            break  # the type of a conversion may be qualified
        if token.group() == "::":
            separator = token
    return (path[: separator.start()], path[separator.end() :].strip()) if separator else ("", path)


def automatic_instances(
    reader: DeclarationReader, scope: Scope, template: Cursor, owner: Cursor | None
) -> Job[list[Function]]:
    """`owner` is the class that the template is a member of, or the instance of that class."""
    parameters = template_parameters(template)
    required = [parameter for parameter in parameters if after_equals(parameter.printed()) is None]
    name = member_name(template)
    if template.templated_kind == Kind.CONVERSION or template.is_deleted():
        return []
    if not required:
        substitution = Substitution(owner or template, reader.types)
        types = [substitution.type(parameter.type) for parameter in template.parameters()]
        known = [argument_list([type_]) if type_ else None for type_ in types]
        # Neither stand-in takes part in deduction, unless the parameter is a bare template parameter.
        lists = [", ".join(value or other for value in known) for other in ("{}", argument_list([ANYTHING]))]
        expressions = [_call(scope, template, f"{name} <>", arguments) for arguments in dict.fromkeys(lists)]
        if template.templated_kind != Kind.CONSTRUCTOR:
            expressions.insert(0, f"&{_qualified(scope, name)} <>")
        return (yield from _instances_of(reader, scope, template, expressions))[:1]
    if scope.parent and len(required) == len(template.parameters()) == 1:
        calls = [_call(scope, template, name, argument_list([each])) for each in usual_operands(name, scope.parent)]
        found = yield from _instances_of(reader, scope, template, calls)
        return (yield from evaluated(found, scope.parent))
    return []


def _qualified(scope: Scope, name: str) -> str:
    return member_of(scope.parent, name) if scope.parent else "::".join(("", *scope.namespace, name))


def _call(scope: Scope, template: Cursor, name: str, arguments: str) -> str:
    if scope.parent is None:
        return f"{_qualified(scope, name)}({arguments})"
    if template.templated_kind == Kind.CONSTRUCTOR:
        return construction(scope.parent, arguments)
    rvalue = template.type.ref_qualifier == "&&"
    return method_call(scope.parent, name, arguments, const=template.is_const(), rvalue=rvalue)


def _instances_of(
    reader: DeclarationReader, scope: Scope, template: Cursor, expressions: Sequence[str]
) -> Job[list[Function]]:
    """Describe the callees that come from this template, and not from one of its overloads."""
    symbol = function_pattern(template).symbol
    answers = yield [expression_probe(expression) for expression in expressions]
    callees = filter(None, (answer.function for answer in answers))
    return [
        reader.function(scope, callee)
        for callee in callees
        if function_pattern(callee).symbol == symbol and HELPERS not in callee.type.canonical.spelling
    ]


def instance_friend(reader: DeclarationReader, scope: Scope, friend: Cursor, owner: Cursor) -> Job[Function | None]:
    """The instance's version of a friend that its template declares, found by argument-dependent lookup."""
    substitution = Substitution(owner, reader.types)
    types = [substitution.type(parameter.type) or ANYTHING for parameter in friend.parameters()]
    position = friend.position
    callee = (yield from ask(expression_probe(f"{friend.name}({argument_list(types)})"))).function
    if callee is None or position not in (callee.position, function_pattern(callee).position):
        return None
    return replace(reader.function(scope, callee), access=Access.PUBLIC)
