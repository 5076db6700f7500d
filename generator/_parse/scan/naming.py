"""How to name a struct or an enum from global scope when its plain name is missing, hidden or private."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from generator._model.declarations import Access
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import ALIASES, ARRAYS, FUNCTIONS, INDIRECTIONS, RECORDS, Kind, TypeKind
from generator._parse.scan.index import Index, innermost_type

LookUp = Callable[[Sequence[str]], Sequence[ClangType | None]]
_CLASS_KEYS: dict[int, str] = {Kind.STRUCT: "struct", Kind.CLASS: "class", Kind.UNION: "union", Kind.ENUM: "enum"}


@dataclass(frozen=True)
class TagName:
    name: str
    spelling: str
    access: Access


def without_class_key(spelling: str) -> str:
    """The spelling as it must be before `::`."""
    return re.sub(r"^(struct|class|union|enum) ", "", spelling)


def enclosing_record(cursor: Cursor) -> Cursor | None:
    """The class that a declaration is a member of, looking through anonymous unions and structs."""
    for scope in cursor.ancestors():
        if scope.kind not in RECORDS:
            return None
        if not scope.is_anonymous_member():
            return scope
    return None


def is_local(cursor: Cursor) -> bool:
    return any(scope.kind in FUNCTIONS for scope in cursor.ancestors())


def name_tag(tag: Cursor, scope: str, arguments: str | None, index: Index) -> TagName | None:
    """`scope` is the qualifier of the enclosing namespace or class. None means that nothing can name the type."""
    prefix = f"{scope}::" if scope else ""
    if tag.is_unnamed():
        return _name_by_declarator(tag, prefix, index)
    name = tag.name
    if arguments is not None:
        return TagName(name, f"{prefix}{name}<{arguments}>", (tag.template or tag).access)
    is_member = enclosing_record(tag) is not None
    if is_member and tag.access is not Access.PUBLIC and (alias := _public_alias(tag)):
        return TagName(alias, prefix + alias, Access.PUBLIC)
    hidden = name in _value_members(tag) if is_member else index.hides_type(prefix + name)
    return TagName(name, f"{_CLASS_KEYS[tag.kind]} {prefix}{name}" if hidden else prefix + name, tag.access)


def _siblings(member: Cursor) -> list[Cursor]:
    owner = member.parent
    return [] if owner is None or owner.kind not in RECORDS else [*owner.type.fields(), *owner.children()]


def _value_members(member: Cursor) -> frozenset[str]:
    key = ("value members", member.parent and member.parent.identity)
    if key not in member.unit.memo:
        kinds = (Kind.FIELD, Kind.VARIABLE, Kind.METHOD)
        member.unit.memo[key] = frozenset(sibling.name for sibling in _siblings(member) if sibling.kind in kinds)
    names: frozenset[str] = member.unit.memo[key]
    return names


def public_aliases_beside(member: Cursor) -> list[Cursor]:
    owner = member.parent
    pattern = owner and owner.template and owner.template.definition
    members = _siblings(member) + (pattern.children() if pattern else [])
    return [each for each in members if each.kind in ALIASES and each.access is Access.PUBLIC]


def _public_alias(tag: Cursor) -> str | None:
    """The `iterator` of `class Impl; public: using iterator = Impl;`."""
    for member in public_aliases_beside(tag):
        target = member.aliased_type.canonical
        if target.kind in (TypeKind.RECORD, TypeKind.ENUM) and not target.is_const():
            declaration = target.declaration
            if declaration.name == tag.name and declaration.access is not Access.PUBLIC:
                return member.name
    return None


class PublicNames:
    """The `Map::iterator` for a class that mentions a private member of `Map`, as `Table<Map::Key>::Cursor` does.

    `look_up` gives the type that each text names. An instance's aliases are not in sight until they are named.
    """

    def __init__(self, look_up: LookUp) -> None:
        self._look_up = look_up
        self._aliases: dict[str, list[str]] = {}
        self._by_symbol: dict[str, dict[str, str]] = {}

    def note_private(self, member: Cursor, owner: str) -> None:
        if owner not in self._aliases:
            self._aliases[owner] = [each.name for each in public_aliases_beside(member)]

    def find(self, record: Cursor, owner: str) -> TagName | None:
        scope = without_class_key(owner)
        if owner not in self._by_symbol:
            names = self._aliases[owner]
            types = zip(names, self._look_up([f"{scope}::{each}" for each in names]), strict=True)
            classes = [(name, each) for name, each in types if each and each.kind == TypeKind.RECORD]
            self._by_symbol[owner] = {e.declaration.symbol: name for name, e in reversed(classes) if not e.is_const()}
        name = self._by_symbol[owner].get(record.symbol)
        return TagName(name, f"{scope}::{name}", Access.PUBLIC) if name else None


def _name_by_declarator(tag: Cursor, prefix: str, index: Index) -> TagName | None:
    if tag.is_anonymous_member() or "(lambda" in tag.name:
        return None
    declarators = (
        sibling
        for sibling in _siblings(tag)
        if sibling.kind in (Kind.FIELD, Kind.VARIABLE, *ALIASES)
        and innermost_type(sibling.type).declaration.identity == tag.identity
    )
    declarator = next(declarators, None) if enclosing_record(tag) else index.declarators.get(tag.symbol)
    if declarator is not None:
        named = prefix + declarator.name
        spelling = _peel(named if declarator.kind in ALIASES else f"decltype({named})", declarator.type.canonical)
        return TagName(f"{declarator.name}_type", spelling, declarator.access)
    first = next((child for child in tag.children() if child.kind == Kind.ENUMERATOR), None)
    return TagName("", f"decltype({prefix}{first.name})", tag.access) if first else None


def _peel(spelling: str, type_: ClangType) -> str:
    """Get from a declarator's type to the unnamed type under its pointers, extents and qualifiers."""
    if type_.is_const() or type_.is_volatile():
        return _peel(f"std::remove_cv<{spelling}>::type", type_.unqualified)
    if type_.kind in ARRAYS:
        return _peel(f"std::remove_extent<{spelling}>::type", type_.element)
    if type_.kind in INDIRECTIONS:
        trait = "remove_pointer" if type_.kind == TypeKind.POINTER else "remove_reference"
        return _peel(f"std::{trait}<{spelling}>::type", type_.pointee)
    return spelling
