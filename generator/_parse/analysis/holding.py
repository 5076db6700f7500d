"""Which addresses an object of a type can hold, judged by its fields."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import wraps
from typing import TypeVar, cast

from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import INDIRECTIONS, Kind, TypeKind
from generator._parse.scan.index import is_reserved, namespace_of

_Answer = TypeVar("_Answer")
_Node = TypeVar("_Node", Cursor, ClangType)

# Standard classes that point at their first argument, that own it through a pointer, and that can hold anything.
_REFERRING = re.compile(r"reference_wrapper|ref_view|lock_guard|(unique|shared|scoped)_lock")
_VIEW = re.compile(rf"basic_string_view|span|initializer_list|\w*iter(ator)?(_base)?|{_REFERRING.pattern}", re.I)
_SMART = re.compile(r"_*(unique_ptr|shared_ptr|weak_ptr)(_access)?")
_OPAQUE = re.compile(
    r"""_*((move_only_)?function | any | j?thread | (shared_)?future | packaged_task | bind\w*)
    | polymorphic_allocator | \w+_resource""",
    re.IGNORECASE | re.VERBOSE,
)
_POLICY = re.compile(r"allocator|char_traits|default_delete|equal_to|greater|hash|less|enable_shared_from_this")
_WORD = 8
_MOST_OFFSETS = 64


def remembered(meanwhile: object) -> Callable[[Callable[[_Node], _Answer]], Callable[[_Node], _Answer]]:
    """Answers once for each node of a unit. A question that leads back to itself gets `meanwhile`."""

    def decorate(question: Callable[[_Node], _Answer]) -> Callable[[_Node], _Answer]:
        @wraps(question)
        def ask(node: _Node) -> _Answer:
            memo, key = node.unit.memo, (question, node.identity)
            if key not in memo:
                memo[key] = meanwhile
                memo[key] = question(node)
            return cast(_Answer, memo[key])

        return ask

    return decorate


@remembered(None)
def bare(type_: ClangType) -> ClangType:
    """Without references, extents and qualifiers."""
    return type_.without_reference.without_extents.unqualified


@remembered("")
def standard_name(type_: ClangType) -> str:
    """Empty unless it is a class of the standard library. The C library's own are named like `_IO_FILE`."""
    if type_.kind != TypeKind.RECORD:
        return ""
    declaration = type_.declaration
    namespace = namespace_of(declaration)
    is_standard = is_reserved(namespace) or (not namespace and declaration.name.startswith("_IO_"))
    return declaration.name if is_standard else ""


@remembered(False)
def is_standard_view(type_: ClangType) -> bool:
    return _VIEW.fullmatch(standard_name(type_)) is not None


def is_opaque(type_: ClangType) -> bool:
    """Whether it is a standard class that can hold anything."""
    return _OPAQUE.fullmatch(standard_name(type_)) is not None


def is_referring(type_: ClangType) -> bool:
    """Whether it is a standard view of a whole object, rather than of that object's elements."""
    return _REFERRING.fullmatch(standard_name(type_)) is not None


@remembered(False)
def is_smart_pointer(type_: ClangType) -> bool:
    return _SMART.fullmatch(standard_name(type_)) is not None


def is_number(type_: ClangType) -> bool:
    return TypeKind.BOOL <= type_.kind <= TypeKind.LONG_DOUBLE or type_.kind == TypeKind.ENUM


def arguments_of(type_: ClangType) -> list[ClangType]:
    """The template arguments of a standard class that stand for what it holds."""
    types = (each.canonical for each in type_.template_arguments() if each.kind != TypeKind.INVALID)
    return [each for each in types if not _POLICY.fullmatch(standard_name(each))]


def viewed_by(type_: ClangType) -> ClangType | None:
    """What a pointer or a standard view points at."""
    if type_.kind in INDIRECTIONS:
        return type_.pointee
    if not is_standard_view(type_):
        return None
    arguments = [each.canonical for each in type_.template_arguments() if each.kind != TypeKind.INVALID]
    if arguments and "normal_iterator" in standard_name(type_):
        return arguments[0].pointee
    return (viewed_by(arguments[0]) if is_standard_view(arguments[0]) else arguments[0]) if arguments else None


@dataclass
class Contents:
    """All that an object consists of, the elements of its standard containers included. Types go by their identity.

    `pointees` has what its pointers point at, with the class that declares each. `opaque` says that it can hold
    addresses that no type shows.
    """

    parts: dict[int, ClangType] = field(default_factory=dict)
    pointees: list[tuple[ClangType, ClangType]] = field(default_factory=list)
    opaque: bool = False
    callbacks: bool = False

    @property
    def holds_addresses(self) -> bool:
        return bool(self.pointees) or self.opaque or self.callbacks


@remembered(None)
def contents_of(whole: ClangType) -> Contents:
    """`whole` is bare."""
    found = Contents()
    pending = [(whole, whole)]
    while pending:
        written, declarer = pending.pop()
        type_ = written.without_extents.unqualified
        if type_.kind in INDIRECTIONS or is_standard_view(type_):
            pointee = viewed_by(type_)
            if pointee is not None and pointee.kind == TypeKind.FUNCTION:
                found.callbacks = True
            elif pointee is not None:
                found.pointees.append((type_ if standard_name(type_) == "basic_string_view" else pointee, declarer))
            found.opaque |= pointee is None or pointee.kind == TypeKind.VOID
        elif type_.identity not in found.parts:
            found.parts[type_.identity] = type_
            pending += _parts(type_, declarer, found)
    return found


def _parts(type_: ClangType, declarer: ClangType, found: Contents) -> list[tuple[ClangType, ClangType]]:
    if type_.kind != TypeKind.RECORD:
        return []
    if not (name := standard_name(type_)):
        found.opaque |= type_.size < 0
        return [(each.type.canonical, type_) for each in (*type_.bases(), *type_.fields())]
    if is_opaque(type_):
        found.opaque = True
        return []
    arguments = [] if _POLICY.fullmatch(name) else arguments_of(type_)
    found.opaque |= is_smart_pointer(type_) and any(map(is_polymorphic, arguments))
    return [(each, declarer) for each in arguments]


@remembered(False)
def holds_addresses(type_: ClangType) -> bool:
    type_ = bare(type_)
    return type_.kind == TypeKind.POINTER or (type_.kind == TypeKind.RECORD and contents_of(type_).holds_addresses)


def may_hold_addresses(type_: ClangType) -> bool:
    """Any smart pointer may, in its deleter or as one that owns nothing."""
    return holds_addresses(type_) or is_smart_pointer(bare(type_))


@remembered(False)
def is_polymorphic(type_: ClangType) -> bool:
    if type_.kind != TypeKind.RECORD:
        return False
    return any(each.is_virtual() for each in type_.methods()) or any(map(is_polymorphic, _bases(type_)))


def _bases(type_: ClangType) -> list[ClangType]:
    return [each.type.canonical.unqualified for each in type_.bases()]


@remembered(frozenset())
def lineage(type_: ClangType) -> frozenset[int]:
    """The identities of a bare type and of its bases."""
    bases = _bases(type_) if type_.kind == TypeKind.RECORD else []
    return frozenset({type_.identity}).union(*map(lineage, bases))


def are_related(first: ClangType, second: ClangType) -> bool:
    first, second = bare(first), bare(second)
    return first.identity in lineage(second) or second.identity in lineage(first)


def _pointees(holder: ClangType, depth: int) -> Iterator[ClangType]:
    for pointee, _ in contents_of(bare(holder)).pointees:
        yield pointee
        if depth and bare(pointee).kind in (TypeKind.RECORD, TypeKind.POINTER):
            yield from _pointees(pointee, depth - 1)


@remembered(frozenset())
def _near(holder: ClangType) -> frozenset[int]:
    return frozenset(bare(each).identity for each in _pointees(holder, 0))


@remembered(frozenset())
def _far(holder: ClangType) -> frozenset[int]:
    return frozenset(bare(each).identity for each in _pointees(holder, 1))


def points_at(holder: ClangType, target: ClangType) -> bool:
    """Whether one of its own pointers can point at the target."""
    return not _near(bare(holder)).isdisjoint(lineage(bare(target)))


def leads_to(holder: ClangType, target: ClangType) -> bool:
    """The same, or one in what they point at, such as a list's node. Further out, everything leads to everything."""
    return not _far(bare(holder)).isdisjoint(lineage(bare(target)))


def has_pointer_like(holder: ClangType, pointee: ClangType) -> bool:
    """Whether one of its own pointers takes such an address with no cast, so a const one only if it is const."""
    fitting = (each for each in _pointees(holder, 0) if each.is_const() or not pointee.is_const())
    return any(bare(each).identity in lineage(bare(pointee)) for each in fitting)


@remembered(False)
def points_at_text(holder: ClangType) -> bool:
    return any(is_text(each) or standard_name(each) == "basic_string_view" for each in _pointees(holder, 0))


@remembered(False)
def is_text(pointee: ClangType) -> bool:
    return pointee.is_const() and pointee.unqualified.spelling in ("char", "wchar_t", "char8_t", "char16_t", "char32_t")


def has_no_room_for_a_buffer(holder: ClangType) -> bool:
    """A class with no fields keeps its state elsewhere, so they show nothing."""
    contents = contents_of(bare(holder))
    if contents.opaque or (len(contents.parts) == 1 and not contents.pointees):
        return False
    pointees = [bare(each) for each, _ in contents.pointees]
    return all(standard_name(each).startswith("_IO_") or _is_plain_record(each) for each in pointees)


def _is_plain_record(type_: ClangType) -> bool:
    is_own_class = type_.kind == TypeKind.RECORD and not standard_name(type_)
    return is_own_class and not is_polymorphic(type_) and not holds_addresses(type_)


def pointer_offsets(type_: ClangType) -> tuple[int, ...] | None:
    """Where its pointers are, in bytes. None unless all lie in the object itself, as those of a vector do not."""
    type_ = type_.canonical.unqualified
    if type_.kind in INDIRECTIONS:
        return (0,)
    if not holds_addresses(type_):
        return ()
    if type_.kind == TypeKind.ARRAY:
        inner, length, size = pointer_offsets(type_.element), type_.length or 0, type_.element.size
        fits = inner is not None and length * len(inner) <= _MOST_OFFSETS
        return tuple(index * size + each for index in range(length) for each in inner or ()) if fits else None
    if type_.kind != TypeKind.RECORD or type_.size < 0 or type_.declaration.kind == Kind.UNION:
        return None
    if standard_name(type_) not in ("", "basic_string_view", "array", "pair", "reference_wrapper"):
        return None
    if any(holds_addresses(each.type) for each in type_.bases()):
        return None
    offsets: list[int] = []
    for member in type_.fields():
        if (inner := pointer_offsets(member.type)) is None:
            return None
        offsets += (member.bit_offset // 8 + each for each in inner)
    return tuple(offsets) if len(offsets) <= _MOST_OFFSETS and not any(each % _WORD for each in offsets) else None
