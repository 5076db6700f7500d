"""The ways in which a body can reach memory that another thread can reach too."""

from __future__ import annotations

from generator._parse.analysis.layout import is_self_contained
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import INDIRECTIONS, RECORDS, Kind, TypeKind
from generator._parse.scan.index import is_reserved, namespace_of

_CASTS = (Kind.C_CAST, Kind.REINTERPRET_CAST, Kind.FUNCTIONAL_CAST)


def reaches_shared_memory(node: Cursor) -> bool:
    """Whether it names a variable that outlasts the call and may change, or makes a pointer out of a number."""
    if node.kind in (Kind.NAME, Kind.MEMBER_ACCESS):
        variable = node.referenced
        if variable is None or variable.kind != Kind.VARIABLE or not variable.is_static_variable():
            return False
        return not _never_changes(variable.type)
    if node.kind in _CASTS and node.type.canonical.kind in INDIRECTIONS:
        return node.children()[-1].type.canonical.kind not in (TypeKind.POINTER, TypeKind.NULLPTR)
    return False


def is_given_only_values(definition: Cursor) -> bool:
    """Whether no argument points anywhere, and the receiver is new, empty or unused."""
    if not all(is_self_contained(each.without_reference) for each in definition.type.canonical.parameters()):
        return False
    owner = definition.parent
    if owner is None or owner.kind not in RECORDS or definition.kind == Kind.CONSTRUCTOR or definition.is_static():
        return True
    return not (owner.type.fields() or owner.type.bases()) or not any(map(_is_receiver, definition.descendants()))


def _is_receiver(node: Cursor) -> bool:
    """An implicit `this` shows only as a member with nothing before it."""
    if node.kind == Kind.MEMBER_ACCESS:
        return not any(child.is_expression() for child in node.children())
    return node.kind == Kind.THIS


def _never_changes(type_: ClangType) -> bool:
    type_ = type_.canonical
    element = type_.without_extents
    if not (type_.is_const() or element.is_const()):
        return False
    if element.kind == TypeKind.POINTER:
        return element.pointee.is_const() and element.pointee.size == 1  # a literal
    return is_self_contained(element) and not _has_mutable_field(element)


def _has_mutable_field(type_: ClangType, depth: int = 0) -> bool:
    record = type_.without_extents
    if record.kind != TypeKind.RECORD:
        return False
    if is_reserved(namespace_of(record.declaration)):
        parts = record.template_arguments()
    elif any(field.is_mutable() for field in record.fields()):
        return True
    else:
        parts = [member.type for member in (*record.bases(), *record.fields())]
    return depth > 8 or any(_has_mutable_field(part, depth + 1) for part in parts)
