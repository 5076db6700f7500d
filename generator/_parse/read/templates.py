"""Templates as Python offers them: by name, with their instances still to be asked for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from generator._model.declarations import CONVERSION_TEMPLATE, FunctionKind, Template, UnreadKind
from generator._parse.clang.cursors import Cursor
from generator._parse.clang.kinds import Kind
from generator._parse.clang.text import after_equals
from generator._parse.read.declarations import TEMPLATE_KINDS, DeclarationReader, Scope


def available(reader: DeclarationReader, scope: Scope, cursors: Iterable[Cursor]) -> Iterator[Template]:
    for cursor in cursors:
        if cursor.name and not cursor.is_deleted():
            yield _template(reader, scope, cursor)


def friends_of_instances(reader: DeclarationReader, scope: Scope, class_template: Cursor) -> Iterator[Template]:
    """Each instance brings its own version of a friend, so under the friend's name these are like a template."""
    members = (class_template.definition or class_template).children()
    for friend in (child for member in members if member.kind == Kind.FRIEND for child in member.children()):
        is_function = Kind.FUNCTION in (friend.kind, friend.templated_kind)
        if is_function and friend.name.isidentifier() and not friend.is_deleted():
            yield _template(reader, scope, friend)


def _template(reader: DeclarationReader, scope: Scope, cursor: Cursor) -> Template:
    heading, kind = reader.heading(scope, cursor), TEMPLATE_KINDS.get(cursor.kind, UnreadKind.FUNCTION_TEMPLATE)
    if kind is not UnreadKind.FUNCTION_TEMPLATE:
        return Template(**heading, kind=kind, signature=cursor.display_name)
    if cursor.templated_kind == Kind.CONVERSION:
        heading["name"] = CONVERSION_TEMPLATE
    parameters = cursor.parameters()
    single = [each for each in parameters if not is_pack(each)]
    printed = " ".join(cursor.printed().split())
    return Template(
        **heading,
        kind=kind,
        signature=printed,
        function_kind=_function_kind(cursor),
        least=sum(after_equals(each.printed()) is None for each in single),
        most=len(single) if len(single) == len(parameters) else None,
        # libclang does not say this of a template. A condition, as in `explicit(B)`, may be false.
        explicit=" explicit " in printed.partition(f" {cursor.name}(")[0] + " ",
    )


def is_pack(parameter: Cursor) -> bool:
    return parameter.type.spelling.endswith("...")


def _function_kind(template: Cursor) -> FunctionKind:
    if template.templated_kind == Kind.CONSTRUCTOR:
        return FunctionKind.CONSTRUCTOR
    if template.templated_kind in (Kind.METHOD, Kind.CONVERSION):
        return FunctionKind.STATIC if template.is_static() else FunctionKind.METHOD
    return FunctionKind.FREE
