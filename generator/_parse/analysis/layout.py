"""What a record's fields can hold."""

from __future__ import annotations

from generator._model.value_types import INERT
from generator._parse.clang.cursors import ClangType
from generator._parse.clang.kinds import INDIRECTIONS, Kind, TypeKind
from generator._parse.scan import standard_library as standard

_VALUE_HOLDERS = INERT | frozenset(
    """
    array basic_string bitset deque forward_list list map monostate multimap multiset optional pair queue set stack
    tuple unordered_map unordered_multimap unordered_multiset unordered_set variant vector
    """.split()
)
_POLICIES = frozenset({"allocator", "char_traits", "equal_to", "greater", "hash", "less", "ratio"})


def holds_pointer(type_: ClangType) -> bool:
    type_ = type_.without_extents
    if type_.kind in INDIRECTIONS:
        return type_.pointee.kind != TypeKind.FUNCTION
    if type_.kind != TypeKind.RECORD:
        return False
    key = ("holds pointer", type_.identity)
    if key not in type_.unit.memo:
        type_.unit.memo[key] = any(holds_pointer(part.type) for part in (*type_.bases(), *type_.fields()))
    return bool(type_.unit.memo[key])


def has_inline_elements(type_: ClangType) -> bool:
    """Whether objects may come and go within its own bytes, as those of an array, an optional or a variant do."""
    type_ = type_.canonical
    element = type_.without_extents
    if element.identity != type_.identity:
        return element.kind == TypeKind.RECORD or element.size == 1  # bytes may be the storage of a small vector
    if type_.kind != TypeKind.RECORD or type_.declaration.name in ("basic_string", "function"):
        return False
    key = ("has inline elements", type_.identity)
    if key not in type_.unit.memo:
        parts = (part.type for part in (*type_.bases(), *type_.fields()))
        type_.unit.memo[key] = type_.declaration.kind == Kind.UNION or any(map(has_inline_elements, parts))
    return bool(type_.unit.memo[key])


def is_self_contained(type_: ClangType) -> bool:
    type_ = type_.without_extents
    if type_.kind != TypeKind.RECORD:
        return type_.kind not in INDIRECTIONS
    key = ("self contained", type_.identity)
    if key not in type_.unit.memo:
        type_.unit.memo[key] = True  # a tree that holds a vector of itself
        type_.unit.memo[key] = _parts_are_self_contained(type_)
    return bool(type_.unit.memo[key])


def _parts_are_self_contained(record: ClangType) -> bool:
    declaration = record.declaration
    if standard.is_container(declaration) and declaration.name in _POLICIES:
        return True
    if standard.is_container(declaration) and declaration.name in _VALUE_HOLDERS:
        return all(map(is_self_contained, record.template_arguments()))
    return record.size >= 0 and all(is_self_contained(part.type) for part in (*record.bases(), *record.fields()))
