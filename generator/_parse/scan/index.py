"""One pass over every namespace, which lists what each declares."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from dataclasses import dataclass, field

from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import (
    ALIASES,
    ARRAYS,
    CLASS_SCOPES,
    FUNCTIONS,
    INDIRECTIONS,
    TAGS,
    Kind,
    TypeKind,
)
from generator._parse.clang.units import Unit
from generator._parse.scan.sources import RUNTIME, Sources

_TEMPLATES = {Kind.FUNCTION_TEMPLATE, Kind.CLASS_TEMPLATE, Kind.ALIAS_TEMPLATE, Kind.UNEXPOSED_DECLARATION}
_LISTED = TAGS | ALIASES | FUNCTIONS | _TEMPLATES | {Kind.VARIABLE, Kind.USING, Kind.NAMESPACE_ALIAS}
_INLINE = re.compile(rb"\b(inline|constexpr)\b")


def is_reserved(namespace: tuple[str, ...]) -> bool:
    """Whether a namespace belongs to the standard library, the compiler or the runtime."""
    return bool(namespace) and re.fullmatch(rf"std|{RUNTIME}(_probe\w*)?|_[_A-Z]\w*", namespace[0]) is not None


def is_transparent(namespace: Cursor) -> bool:
    return namespace.is_inline_namespace() or namespace.is_unnamed()


def namespace_of(cursor: Cursor) -> tuple[str, ...]:
    scopes = [scope for scope in cursor.ancestors() if scope.kind == Kind.NAMESPACE and not is_transparent(scope)]
    return tuple(scope.name for scope in reversed(scopes))


def named_namespace(reference: Cursor) -> Cursor | None:
    """Through any aliases."""
    target = reference.referenced
    while target and target.kind == Kind.NAMESPACE_ALIAS:
        target = target.children()[-1].referenced
    return target


def path_of(namespace: Cursor) -> tuple[str, ...]:
    return namespace_of(namespace) if is_transparent(namespace) else (*namespace_of(namespace), namespace.name)


def innermost_type(type_: ClangType) -> ClangType:
    """What is left under all pointers, references and array extents."""
    type_ = type_.canonical
    while type_.kind in INDIRECTIONS or type_.kind in ARRAYS:
        type_ = type_.element if type_.kind in ARRAYS else type_.pointee
    return type_


@dataclass
class Entry:
    """An entity in a namespace, with all of its declarations in order."""

    namespace: tuple[str, ...]
    name: str
    declarations: list[Cursor] = field(default_factory=list)
    own: bool = False

    @property
    def cursor(self) -> Cursor:
        return self.declarations[0]

    @property
    def qualified_name(self) -> str:
        return "::".join((*self.namespace, self.name))


class Index:
    def __init__(self, unit: Unit, sources: Sources) -> None:
        self.unit = unit
        self._sources = sources
        self._entries: dict[int, Entry] = {}
        self.by_name: dict[str, list[Entry]] = defaultdict(list)
        self.macros: dict[str, Cursor] = {}
        # For an unnamed struct or enum, by its symbol, the first variable or typedef that was declared with it.
        self.declarators: dict[str, Cursor] = {}
        # The specialisations of `std::hash`, by the symbol of the class that each hashes.
        self.hashes: dict[str, Cursor] = {}
        self.single_unit = False
        self.has_strong_definitions = False  # of external functions or variables that are not inline
        self.internal_state: list[Cursor] = []  # the mutable variables that each unit has its own of
        # The explicit specialisations of member function templates that stand outside their classes.
        self.member_specializations: list[Cursor] = []
        # Each namespace with one whose names it shows, if both are opened in one folder of the library's.
        self.directives: dict[tuple[tuple[str, ...], tuple[str, ...]], None] = {}
        self._walk(Cursor.root(unit), ())
        self.entries = tuple(self._entries.values())
        functions = (each for each in self.entries if each.cursor.kind == Kind.FUNCTION)
        self.operators = tuple(each for each in functions if not each.name.isidentifier())

    def hides_type(self, qualified_name: str) -> bool:
        """Whether a function or a variable has this name, as `stat` does."""
        entries = self.by_name.get(qualified_name, ())
        return any(entry.cursor.kind in (Kind.FUNCTION, Kind.VARIABLE) for entry in entries)

    def _walk(self, scope: Cursor, namespace: tuple[str, ...]) -> None:
        unnamed: Cursor | None = None
        for cursor in scope.children():
            if cursor.kind == Kind.MACRO:
                self.macros[cursor.name] = cursor
            elif cursor.kind == Kind.LINKAGE:
                self._walk(cursor, namespace)
            elif cursor.kind == Kind.NAMESPACE:
                inner = namespace if is_transparent(cursor) else (*namespace, cursor.name)
                if not is_reserved(inner):
                    self._walk(cursor, inner)
            elif cursor.kind == Kind.USING_DIRECTIVE:
                self._add_directive(cursor, namespace)
            elif cursor.kind in _LISTED:
                if unnamed is not None and cursor.kind in (Kind.VARIABLE, *ALIASES):
                    declared = innermost_type(cursor.type)
                    if declared.kind in (TypeKind.RECORD, TypeKind.ENUM) and declared.declaration.is_unnamed():
                        self.declarators.setdefault(declared.declaration.symbol, cursor)
                unnamed = cursor if cursor.kind in TAGS and cursor.is_unnamed() else None
                self._add(cursor, namespace)

    def _add_directive(self, directive: Cursor, namespace: tuple[str, ...]) -> None:
        """One such as `using namespace Eigen` would bring in a whole other library."""
        file, references = directive.position.file, directive.children()
        target = named_namespace(references[-1]) if references and self._sources.is_own(file) else None
        if target and os.path.dirname(target.position.file) == os.path.dirname(file):
            path = path_of(target)
            if path != namespace and not is_reserved(path):
                self.directives[namespace, path] = None

    def _add(self, cursor: Cursor, namespace: tuple[str, ...]) -> None:
        own = self._sources.is_own(cursor.position.file)
        if own and not (self.has_strong_definitions and cursor.is_external()) and _needs_single_unit(cursor):
            self.single_unit = True
            self.has_strong_definitions |= cursor.is_external()
            self.internal_state += () if cursor.is_external() else _state_in(cursor)
        entry = self._entries.get(cursor.identity)
        if entry is None:
            parent = cursor.parent
            if parent is not None and parent.kind in CLASS_SCOPES:
                if own and cursor.kind == Kind.METHOD and (template := cursor.template):
                    self.member_specializations += [cursor] * (template.kind == Kind.FUNCTION_TEMPLATE)
                return  # a member that is defined outside its class
            if parent is not None and parent.kind == Kind.NAMESPACE and cursor.kind in TAGS and cursor.template:
                namespace = namespace_of(cursor)  # `template <> struct std::hash<T>` may be written anywhere
            name = "" if cursor.kind in TAGS and cursor.is_unnamed() else cursor.name
            if (*namespace, name) == ("std", "hash") and cursor.kind in TAGS and cursor.is_definition():
                for hashed in cursor.type.template_arguments():
                    self.hashes[hashed.canonical.declaration.symbol] = cursor
            if is_reserved(namespace) or not (name or cursor.kind in TAGS) or name.startswith("<deduction guide"):
                return
            entry = self._entries[cursor.identity] = Entry(namespace, name)
            self.by_name[entry.qualified_name].append(entry)
        entry.declarations.append(cursor)
        entry.own |= own


def _needs_single_unit(cursor: Cursor) -> bool:
    """Whether two units that both see this declaration would clash, or would each get a state of their own."""
    if cursor.kind not in (*FUNCTIONS, Kind.VARIABLE) or not cursor.is_definition():
        return False
    if any(scope.kind in (Kind.CLASS_TEMPLATE, Kind.PARTIAL_SPECIALIZATION) for scope in cursor.ancestors()):
        return False
    if cursor.kind != Kind.VARIABLE:
        if cursor.is_external():
            return not cursor.is_inline_function() and not cursor.is_deleted()
        if cursor.result_type.canonical.pointee.is_const():
            return False  # a table that is built on first use
        return any(_is_mutable_static(node) for node in cursor.descendants() if node.kind == Kind.VARIABLE)
    if not cursor.is_external():
        return _is_mutable(cursor)
    if _INLINE.search(cursor.source.partition(b"=")[0]):
        return False
    # A macro may hide `inline`. Without that or `extern`, a constant in a namespace would have been internal.
    is_member = cursor.parent is not None and cursor.parent.kind in CLASS_SCOPES
    return _is_mutable(cursor) or is_member or cursor.printed().startswith("extern")


def _state_in(declaration: Cursor) -> list[Cursor]:
    if declaration.kind == Kind.VARIABLE:
        return [declaration]
    return [each for each in declaration.descendants() if each.kind == Kind.VARIABLE and _is_mutable_static(each)]


def _is_mutable(variable: Cursor) -> bool:
    type_ = variable.type.canonical
    return not (type_.is_const() or type_.kind in (TypeKind.LVALUE_REFERENCE, TypeKind.RVALUE_REFERENCE))


def _is_mutable_static(variable: Cursor) -> bool:
    return _is_mutable(variable) and variable.printed().startswith("static ")
