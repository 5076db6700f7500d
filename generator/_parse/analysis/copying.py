"""What copying or moving an object does, where its class does not say."""

from __future__ import annotations

from generator._model.declarations import Bytes
from generator._parse.ask.patterns import class_pattern
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import REFERENCES, Kind, TypeKind
from generator._parse.scan.index import is_reserved, namespace_of

_BY_VALUE = ("array", "optional", "pair", "tuple", "variant")
_BITS_PER_BYTE = 8


def _declared(record: ClangType) -> list[Cursor]:
    """A member that the compiler declares is at the class's own place."""
    return [each for each in record.methods() if each.location_code != record.declaration.location_code]


def as_bytes(record: ClangType) -> Bytes | None:
    """`record` must be trivially copyable. A base or a member template could still bring code of its own."""
    ends = [] if record.bases() else [*map(_end_of, record.fields())]
    if not ends or None in ends:
        return None
    members = (class_pattern(record.declaration) or record.declaration).children()
    has_code = any(
        each.kind == Kind.FUNCTION_TEMPLATE or each.name.startswith(("operator new", "operator delete"))
        for each in members
        if each.kind != Kind.FIELD
    )
    return None if has_code else Bytes(record.size, record.alignment, max(filter(None, ends), default=0))


def _end_of(field: Cursor) -> int | None:
    """None for an array with no length, and for an object that `[[no_unique_address]]` may let others overlap."""
    type_, bits = field.type.canonical, field.bit_width
    if type_.size < 0 or type_.kind in REFERENCES or (type_.kind == TypeKind.RECORD and field.has_attributes()):
        return None
    return -(-(field.bit_offset + (type_.size * _BITS_PER_BYTE if bits is None else bits)) // _BITS_PER_BYTE)


def copies_to_move(record: ClangType) -> bool:
    """Whether moving it copies containers, as with any class that declares a destructor and no move."""
    bases, declared = [each.type.canonical for each in record.bases()], _declared(record)
    hides_moves = any(
        each.kind == Kind.DESTRUCTOR or each.is_copy_constructor() or each.is_copy_assignment() for each in declared
    )
    if not hides_moves or any(each.is_move_assignment() for each in declared):
        return any(map(copies_to_move, bases))
    parts = (*(each.type.without_extents for each in record.fields()), *bases)
    return any(each.kind == TypeKind.RECORD and each.declaration.name != "basic_string" for each in parts)


def copies_blindly(type_: ClangType) -> bool:
    """Whether it or a part has a destructor that does something, and only the compiler's copy.

    A copy of such an object may release what the original has released.
    """
    record = type_.without_extents
    if record.kind != TypeKind.RECORD:
        return False
    memo, key = record.unit.memo, ("copies blindly", record.identity)
    if key not in memo:
        if is_reserved(namespace_of(record.declaration)):
            memo[key] = record.declaration.name in _BY_VALUE and any(map(copies_blindly, record.template_arguments()))
        else:
            memo[key] = _lacks_a_copy(record)
    return bool(memo[key])


def _lacks_a_copy(record: ClangType) -> bool:
    declared = _declared(record)
    copies = [each for each in declared if each.is_copy_constructor() or each.is_move_constructor()]
    if any(not each.is_defaulted() and not each.is_deleted() for each in copies):
        return False
    if not copies and any(each.kind == Kind.DESTRUCTOR and _does_something(each) for each in declared):
        return True
    return any(copies_blindly(part.type) for part in (*record.bases(), *record.fields()))


def _does_something(destructor: Cursor) -> bool:
    definition = destructor.definition or (destructor.template and destructor.template.definition)
    if (definition or destructor).is_defaulted():
        return False
    return definition is None or any(each.kind == Kind.BLOCK and each.children() for each in definition.children())
