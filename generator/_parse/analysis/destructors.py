"""What a class's destructor frees, and so which of its raw pointers may point at memory that ends with it."""

from __future__ import annotations

from dataclasses import dataclass

from generator._parse.analysis.holding import (
    are_related,
    bare,
    contents_of,
    is_number,
    lineage,
    remembered,
    standard_name,
)
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import FUNCTIONS, Kind, TypeKind
from generator._parse.scan.index import is_reserved, namespace_of

_RELEASING = ("free", "operator delete", "operator delete[]", "deallocate", "munmap")
_MOST_BODIES = 24


@dataclass(frozen=True)
class Ending:
    """`deleted` has the types that it visibly deletes. `releases` says that it visibly frees untyped memory, and
    `unseen` that it hands a pointer to code that is out of sight.
    """

    deleted: tuple[ClangType, ...] = ()
    releases: bool = False
    unseen: bool = False


def destructor_of(record: ClangType) -> Cursor | None:
    """The one that the header wrote, unless it is defaulted."""
    if record.kind != TypeKind.RECORD or standard_name(record):
        return None
    written = (each for each in record.methods() if each.kind == Kind.DESTRUCTOR)
    return next((each for each in written if not (each.definition or each).is_defaulted()), None)


def _body_of(function: Cursor) -> Cursor | None:
    """A member of a template that nothing has used yet has only the template's text."""
    return function.definition or (function.template and function.template.definition)


@remembered(Ending())
def ending_of(record: ClangType) -> Ending:
    destructor = destructor_of(record)
    if destructor is None:
        return Ending()
    if (body := _body_of(destructor)) is None:
        return Ending(unseen=True)
    deleted: list[ClangType] = []
    releases = unseen = False
    bodies, seen = [body], {destructor.identity}
    while bodies:
        for node in bodies.pop().descendants():
            if node.kind == Kind.DELETE:
                operand = node.children()[-1].type.canonical
                releases |= operand.kind != TypeKind.POINTER or operand.pointee.is_dependent()
                deleted.append(operand.pointee)
            elif node.kind == Kind.CALL:
                callee = node.referenced
                if callee is None or callee.kind not in FUNCTIONS:
                    unseen = True
                elif callee.name in _RELEASING:
                    releases = True
                elif callee.identity not in seen and not is_reserved(namespace_of(callee)):
                    seen.add(callee.identity)
                    if (inner := _body_of(callee)) is not None and len(seen) < _MOST_BODIES:
                        bodies.append(inner)
                    else:
                        unseen |= callee.kind == Kind.METHOD or not all(map(is_number, _parameter_types(callee)))
    return Ending(tuple(deleted), releases, unseen)


def _parameter_types(function: Cursor) -> list[ClangType]:
    return function.type.canonical.parameters()


def frees(record: ClangType, pointee: ClangType) -> bool:
    """Whether its destructor visibly frees such a thing."""
    ending = ending_of(bare(record))
    return ending.releases or any(are_related(each, pointee) for each in ending.deleted)


def deletes(owner: ClangType, pointee: ClangType) -> bool:
    """Whether the end of an object visibly deletes objects of that class, which it holds by raw pointers."""
    endings = map(ending_of, contents_of(bare(owner)).parts.values())
    return any(bare(each).identity in lineage(bare(pointee)) for ending in endings for each in ending.deleted)


def may_own(record: ClangType, pointee: ClangType) -> bool:
    """Whether a pointer among its fields may point at memory that ends with it."""
    record, pointee = bare(record), bare(pointee)
    if frees(record, pointee) or ending_of(record).unseen:
        return True
    parts = [each for each in contents_of(record).parts.values() if each.identity != record.identity]
    if pointee.kind == TypeKind.VOID or (is_number(pointee) and pointee.size == 1):
        return any(map(_stores_bytes, parts))
    if is_number(pointee):
        return any(_stores_bytes(each) and pointee.identity in contents_of(each).parts for each in parts)
    return any(pointee.identity in lineage(each) or (each.kind == TypeKind.RECORD and each.size < 0) for each in parts)


def viewed_number_sizes(record: ClangType) -> frozenset[int]:
    """Of the numbers that it can point at, but for those of a template with a destructor, which is a container."""
    return frozenset(
        each.size
        for each, of in contents_of(bare(record)).pointees
        if (is_number(each) or standard_name(bare(each)) == "complex")
        and (of.declaration.template is None or ending_of(bare(of)) == Ending())
    )


def _stores_bytes(part: ClangType) -> bool:
    """A lone number among the fields is not what a pointer to numbers points at."""
    return bool(standard_name(part)) or ending_of(part) != Ending()
