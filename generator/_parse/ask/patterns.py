"""What only a template's own text tells about its instances, since libclang shows an instance no children."""

from __future__ import annotations

import re

from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import (
    ALIASES,
    CLASS_PATTERNS,
    CLASS_SCOPES,
    INDIRECTIONS,
    RECORDS,
    TEMPLATE_PARAMETERS,
    Kind,
    TypeKind,
)
from generator._parse.scan.index import namespace_of
from generator._parse.scan.naming import without_class_key
from generator._parse.scan.types import TypeReader

_SIGILS: dict[int, str] = {TypeKind.POINTER: "*", TypeKind.LVALUE_REFERENCE: "&", TypeKind.RVALUE_REFERENCE: "&&"}


def class_pattern(record: Cursor) -> Cursor | None:
    """The template or partial specialisation that a class was instantiated from, if it was."""
    pattern = record.template
    if pattern is None or pattern.kind not in CLASS_PATTERNS:
        return None
    while pattern.definition is None and pattern.template is not None:
        pattern = pattern.template  # a member template of an instance
    pattern = pattern.definition or pattern
    if record.location_code == pattern.location_code:
        return pattern
    has_members = any(child.kind < Kind.TYPE_REFERENCE or child.kind == Kind.BASE for child in record.children())
    is_full_specialization = has_members or record.source.endswith(b"}")
    return None if is_full_specialization else pattern


def function_pattern(function: Cursor) -> Cursor:
    """The declaration as the header wrote it."""
    while (pattern := function.template) is not None:
        function = pattern
    return function


def template_parameters(template: Cursor) -> list[Cursor]:
    return [child for child in template.children() if child.kind in TEMPLATE_PARAMETERS]


def _is_pattern(declaration: Cursor) -> bool:
    return declaration.kind in CLASS_PATTERNS or (declaration.kind in RECORDS and declaration.type.is_dependent())


class Substitution:
    """Turns the names in a template's text into text that means the same for one instance, at global scope."""

    def __init__(self, instance: Cursor, types: TypeReader) -> None:
        self._types = types
        self._arguments: dict[str, str] = {}
        self._classes: dict[str, str] = {}
        for scope in reversed([instance, *instance.ancestors()]):
            if scope.kind in RECORDS and scope.template is not None:
                self._classes[scope.name] = without_class_key(types.read(scope.type).spelling)
                if pattern := class_pattern(scope):
                    self._bind_class(scope, pattern)
            elif scope.template is not None and scope.template.kind == Kind.FUNCTION_TEMPLATE:
                self._bind_in_order(scope, function_pattern(scope))

    def name(self, declaration: Cursor) -> str | None:
        """The text to stand for an unqualified use of the declaration."""
        if declaration.kind in TEMPLATE_PARAMETERS:
            return self._arguments.get(declaration.name)
        if _is_pattern(declaration) and declaration.name in self._classes:
            return self._classes[declaration.name]
        return self.qualified_name(declaration)

    def qualified_name(self, declaration: Cursor) -> str | None:
        """Unlike in `name`, a class template stands for itself here, not for the instance."""
        name = declaration.name
        for scope in declaration.ancestors():
            if scope.kind == Kind.ENUM and scope.is_scoped_enum():
                return f"{self.name(scope)}::{name}"
            if scope.kind in CLASS_SCOPES:
                owner = self._classes.get(scope.name) if _is_pattern(scope) else self._types.read(scope.type).spelling
                return f"{without_class_key(owner)}::{name}" if owner else None
        return "::".join((*namespace_of(declaration), name))

    def type(self, type_: ClangType) -> str | None:
        """The text of a possibly dependent type, or None where that would take a compiler."""
        if not type_.is_dependent():
            return self._types.spell(type_)
        if type_.kind in INDIRECTIONS:
            target = self.type(type_.pointee)
            if target is None or target.endswith("&"):
                return target
            return f"{target} {_SIGILS[type_.kind]}"
        bare = self._bare_type(type_.unqualified)
        return f"{bare} const" if bare and type_.is_const() and not bare.endswith("&") else bare

    def _bare_type(self, type_: ClangType) -> str | None:
        known = self._arguments.get(type_.spelling) or self._classes.get(type_.spelling)
        declaration = type_.declaration
        if known or Kind.FIRST_INVALID <= declaration.kind <= Kind.LAST_INVALID:
            return known
        if declaration.kind in ALIASES:
            return self.type(declaration.aliased_type) or self.name(declaration)
        if declaration.kind not in CLASS_PATTERNS:
            return self.name(declaration)
        arguments = [None if a.kind == TypeKind.INVALID else self.type(a) for a in type_.template_arguments()]
        if not arguments or None in arguments:
            return self._classes.get(declaration.name)
        return f"{self.qualified_name(declaration)}<{', '.join(map(str, arguments))}>"

    def _bind_class(self, instance: Cursor, pattern: Cursor) -> None:
        if pattern.kind == Kind.CLASS_TEMPLATE:
            self._bind_in_order(instance, pattern)
            return
        parameters = template_parameters(pattern)
        self._deduce(pattern.type.canonical, instance.type.canonical, [parameter.name for parameter in parameters])
        values = {parameter.name for parameter in parameters if parameter.kind == Kind.VALUE_PARAMETER}
        for index, written in enumerate(re.split(r", |<|>$", pattern.display_name)[1:]):
            if written in values and isinstance(value := instance.template_argument(index), int):
                self._arguments[written] = str(value)

    def _bind_in_order(self, instance: Cursor, template: Cursor) -> None:
        for index, parameter in enumerate(template_parameters(template)):
            argument = instance.template_argument(index)
            if isinstance(argument, ClangType):
                self._arguments[parameter.name] = self._types.spell(argument)
            elif argument is not None:
                self._arguments[parameter.name] = f"static_cast<{self.type(parameter.type) or 'long'}>({argument})"

    def _deduce(self, pattern: ClangType, actual: ClangType, names: list[str]) -> None:
        """Match a partial specialisation's arguments against the instance's."""
        if parameter := re.fullmatch(r"(const )?type-parameter-\d+-(\d+)", pattern.spelling):
            if int(parameter[2]) < len(names):
                self._arguments[names[int(parameter[2])]] = self._types.spell(
                    actual.unqualified if parameter[1] else actual
                )
        elif pattern.kind in INDIRECTIONS and actual.kind == pattern.kind:
            self._deduce(pattern.pointee, actual.pointee, names)
        elif actual.kind == TypeKind.RECORD:
            for inner, argument in zip(pattern.template_arguments(), actual.template_arguments(), strict=False):
                if TypeKind.INVALID not in (inner.kind, argument.kind):
                    self._deduce(inner.canonical, argument.canonical, names)
