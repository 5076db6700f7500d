"""Where a field lies in the object whose method names it, in bytes. None stands for elsewhere, or not known."""

from __future__ import annotations

from collections.abc import Iterator

from generator._parse.analysis.callees import expressions_in
from generator._parse.analysis.holding import bare
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import INDIRECTIONS, REFERENCES, Kind, TypeKind


def unconverted(node: Cursor) -> Cursor:
    while node.kind in (Kind.IMPLICIT_EXPRESSION, Kind.PARENTHESES) and len(inner := node.children()) == 1:
        node = inner[0]
    return node


def offset_in(receiver: ClangType, node: Cursor) -> int | None:
    """For an expression like `field` or `this->part.field`."""
    access = unconverted(node)
    field = access.referenced if access.kind == Kind.MEMBER_ACCESS else None
    if field is None or field.kind != Kind.FIELD or field.type.canonical.kind in REFERENCES:
        return None
    start = offset_of_subject(receiver, access)
    return None if start is None or field.bit_offset < 0 else start + field.bit_offset // 8


def offset_of_subject(receiver: ClangType, access: Cursor) -> int | None:
    """That of the object, or of its base, whose class declares the member that is named."""
    subject = next(map(unconverted, expressions_in(access)), None)
    if subject is None or subject.kind == Kind.THIS:
        start, whole = 0, receiver
    elif subject.type.canonical.kind == TypeKind.RECORD and (found := offset_in(receiver, subject)) is not None:
        start, whole = found, bare(subject.type.canonical)
    else:
        return None
    declarer = access.referenced and access.referenced.parent
    wanted = declarer and declarer.type.canonical.identity
    offsets = [at for at, each in _with_bases(whole) if each.identity == wanted]
    return start + offsets[0] if len(offsets) == 1 else None


def pointers_of(record: ClangType) -> Iterator[tuple[int, ClangType, ClangType]]:
    """Each pointer or reference among its fields and those of its bases: its offset, its class and its target."""
    for start, declarer in _with_bases(record):
        for field in declarer.fields():
            if field.type.canonical.kind in INDIRECTIONS and field.bit_offset >= 0:
                yield start + field.bit_offset // 8, declarer, field.type.canonical.pointee


def _with_bases(record: ClangType, start: int = 0) -> Iterator[tuple[int, ClangType]]:
    """A virtual base has no fixed place."""
    yield start, record
    for base in record.bases():
        if not base.is_virtual_base() and (bits := record.declaration.bit_offset_of(base)) >= 0:
            yield from _with_bases(bare(base.type.canonical), start + bits // 8)
