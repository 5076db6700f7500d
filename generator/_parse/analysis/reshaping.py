"""Which containers inside its receiver and its arguments a call may destroy or shift elements of, in place.

No free shows that, so the thunk looks for itself. Bodies are matched to containers by type.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from generator._model.reshapes import Layout, Reshape, Shifting
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import FUNCTIONS, INDIRECTIONS, RECORDS, Kind, TypeKind
from generator._parse.scan.index import is_reserved, namespace_of

# What the members and the algorithms of the standard library do to elements.
_POPS = frozenset({"pop", "pop_back", "pop_front", "reset", "resize"})
_PUSHES = frozenset({"emplace", "emplace_back", "emplace_front", "push", "push_back", "push_front"})
_SHIFTS = frozenset({"assign", "clear", "emplace", "erase", "erase_if", "insert", "operator="})
_PERMUTES = frozenset(
    """
    inplace_merge iter_swap make_heap next_permutation nth_element partial_sort partition pop_heap prev_permutation
    push_heap reverse rotate shift_left shift_right shuffle sort sort_heap stable_partition stable_sort swap
    """.split()
)
_ADAPTORS = ("stack", "queue", "priority_queue")
# The layouts that the shim knows, by the sizes that they have outside a library's debug mode.
_SEQUENCES = {"vector": (Layout.VECTOR, 24), "deque": (Layout.DEQUE, 80)}
_NEVER_HELD = ("basic_string", "basic_string_view", "shared_ptr", "unique_ptr", "weak_ptr")
_MOST_DEPTH = 12


@dataclass(frozen=True)
class _Member:
    """`around` are the types that it lies in, its own included, and `elements` those that it holds."""

    offset: int
    layout: Layout
    size: int
    around: frozenset[int]
    elements: frozenset[int]


@dataclass
class _Doings:
    """Types, by identity."""

    popped: set[int] = field(default_factory=set)
    pushed: set[int] = field(default_factory=set)
    shifted: set[int] = field(default_factory=set)
    permuted: set[int] = field(default_factory=set)
    written: set[int] = field(default_factory=set)  # a field of one is changed
    written_here: set[int] = field(default_factory=set)  # a field of the function's own receiver is
    escaped: set[int] = field(default_factory=set)  # code that is out of sight may change one

    def add(self, callee: _Doings, on_own_receiver: bool) -> None:
        for name, types in vars(callee).items():
            getattr(self, "written" if name == "written_here" and not on_own_receiver else name).update(types)


def reshapes(function: Cursor) -> tuple[Reshape, ...]:
    subjects = [(position, member) for position, type_ in _changeable(function) for member in _members(type_)]
    if not subjects or function.kind == Kind.DESTRUCTOR:
        return ()
    doings = _doings(function, 0)
    found = []
    for position, member in subjects:
        is_shifted, is_permuted = (
            member.around & (doings.shifted | doings.popped & doings.pushed),
            member.elements & doings.permuted,
        )
        is_escaped = member.around & doings.escaped
        # Where a call also changes elements, other bytes do not show that it is another element.
        is_written = is_escaped or member.elements & (doings.written | doings.escaped)
        shifting = Shifting.SHIFTS if is_shifted else Shifting.PERMUTES if is_permuted else Shifting.POPS
        if is_shifted or is_escaped or member.around & doings.popped or (is_permuted and not is_written):
            found.append(
                Reshape(position, member.offset, member.layout, member.size, Shifting.POPS if is_written else shifting)
            )
    return tuple(found)


def _key(type_: ClangType) -> int:
    return type_.canonical.unqualified.identity


def _class_of(function: Cursor) -> ClangType | None:
    owner = function.parent
    return owner.type if owner is not None and owner.kind in RECORDS and not function.is_static() else None


def _changeable(function: Cursor) -> Iterator[tuple[int | None, ClangType]]:
    """The receiver, as None, and the parameters through which it can change an object."""
    if (owner := _class_of(function)) and not function.is_const() and function.kind != Kind.CONSTRUCTOR:
        yield None, owner.canonical
    for position, parameter in enumerate(function.type.canonical.parameters()):
        if parameter.kind in INDIRECTIONS and parameter.pointee.kind == TypeKind.RECORD:
            yield from [] if parameter.pointee.is_const() else [(position, parameter.pointee)]


# ---- What a type holds ----


def _members(record: ClangType) -> tuple[_Member, ...]:
    memo, key = record.unit.memo, ("reshapable", _key(record))
    if key not in memo:
        is_known = record.kind == TypeKind.RECORD and not record.is_dependent() and record.size > 0
        memo[key] = tuple(_find_members(record)) if is_known else ()
    members: tuple[_Member, ...] = memo[key]
    return members


def _find_members(record: ClangType) -> Iterator[_Member]:
    declaration, around = record.declaration, frozenset({_key(record)})
    if is_reserved(namespace_of(declaration)) and declaration.name not in _ADAPTORS:
        yield from _standard_member(record, around)
        return
    if declaration.kind == Kind.UNION:
        return
    parts = [(each.bit_offset // 8, each.type.canonical) for each in record.fields() if each.bit_offset >= 0]
    # libclang gives no offset for a base. The first is at the start, unless a virtual table comes before it.
    for base in record.bases()[:1]:
        if not base.is_virtual_base() and (_is_dynamic(base.type.canonical) or not _is_dynamic(record)):
            parts.append((0, base.type.canonical))
    for offset, part in parts:
        for each in _members(part):
            yield _Member(offset + each.offset, each.layout, each.size, each.around | around, each.elements)


def _is_dynamic(record: ClangType) -> bool:
    bases = (each.is_virtual_base() or _is_dynamic(each.type.canonical) for each in record.bases())
    return any(each.is_virtual() for each in record.methods()) or any(bases)


def _standard_member(record: ClangType, around: frozenset[int]) -> Iterator[_Member]:
    name, arguments = record.declaration.name, [each.canonical for each in record.template_arguments()]
    values = arguments if name == "variant" else arguments[:1]
    held = frozenset(
        _key(each) for each in values if each.kind == TypeKind.RECORD and each.declaration.name not in _NEVER_HELD
    )
    if not held or any(each.size <= 0 for each in values):
        return
    if name in _SEQUENCES and record.size == _SEQUENCES[name][1] and arguments[1].declaration.name == "allocator":
        yield _Member(0, _SEQUENCES[name][0], values[0].size, around, held)
    elif name in ("optional", "variant"):
        alignment = max(each.alignment for each in values)
        yield _Member(0, Layout.HOLDER, -(-max(each.size for each in values) // alignment) * alignment, around, held)


# ---- What a body does ----


def _doings(function: Cursor, depth: int) -> _Doings:
    memo, key = function.unit.memo, ("reshapes", function.identity)
    if key not in memo:
        memo[key] = doings = _Doings()
        definition = function.definition
        has_body = definition is not None and any(each.kind == Kind.BLOCK for each in definition.children())
        if definition is not None and has_body and depth < _MOST_DEPTH:
            _walk(definition, doings, depth)
        if not has_body or depth >= _MOST_DEPTH or (function.is_virtual() and not function.is_final()):
            doings.escaped.update(_key(type_) for _, type_ in _changeable(function))
    found: _Doings = memo[key]
    return found


def _walk(definition: Cursor, doings: _Doings, depth: int) -> None:
    pending: list[tuple[Cursor, bool]] = [(definition, False)]
    while pending:
        node, is_read = pending.pop()
        children = node.children()
        if node.kind == Kind.CALL and (callee := node.referenced) is not None and callee.kind in FUNCTIONS:
            _note_call(callee, bool(children) and _is_on_own_receiver(children[0]), doings, depth)
        elif node.kind == Kind.MEMBER_ACCESS and not is_read and (member := node.referenced) is not None:
            is_own_value = bool(children) and _is_local_value(children[0])
            if member.kind == Kind.FIELD and member.parent and not node.type.is_const() and not is_own_value:
                written = doings.written_here if _is_on_own_receiver(node) else doings.written
                written.update(_key(each.type) for each in (member.parent, *children[:1]))
        # An implicit conversion reads a number, or makes an object const. A part that is read is no write to the whole.
        type_ = node.type.canonical
        reads = node.kind == Kind.IMPLICIT_EXPRESSION and (
            type_.is_const() or type_.kind not in (TypeKind.RECORD, TypeKind.POINTER, TypeKind.INVALID)
        )
        passes = is_read and node.kind in (
            Kind.MEMBER_ACCESS,
            Kind.PARENTHESES,
            Kind.IMPLICIT_EXPRESSION,
            Kind.SUBSCRIPT,
        )
        pending += ((child, reads or passes) for child in children)


def _is_on_own_receiver(access: Cursor) -> bool:
    """An implicit `this` shows only as a member with nothing before it."""
    before = (each for each in access.descendants() if each.is_expression())
    return access.kind == Kind.MEMBER_ACCESS and all(
        each.kind in (Kind.THIS, Kind.IMPLICIT_EXPRESSION) for each in before
    )


def _is_local_value(node: Cursor) -> bool:
    while node.kind in (Kind.MEMBER_ACCESS, Kind.PARENTHESES) and node.type.canonical.kind == TypeKind.RECORD:
        if not (children := node.children()):
            return False
        node = children[0]
    variable = node.referenced if node.kind == Kind.NAME else None
    return variable is not None and variable.type.canonical.kind == TypeKind.RECORD


def _note_call(callee: Cursor, on_own_receiver: bool, doings: _Doings, depth: int) -> None:
    owner, name = _class_of(callee), callee.name
    if name == "operator=" and owner is not None:
        doings.shifted.add(_key(owner))
    elif not is_reserved(namespace_of(callee)):
        if callee.kind != Kind.CONSTRUCTOR:
            doings.add(_doings(callee, depth + 1), on_own_receiver)
    elif owner is not None:
        is_heap = owner.declaration.name == "priority_queue" and not callee.is_const()
        is_adaptor = owner.declaration.name in _ADAPTORS
        if is_heap or (name in _SHIFTS and not is_adaptor):
            doings.shifted.add(_key(owner))
        elif name in _POPS:
            doings.popped.add(_key(owner))
        elif name in _PUSHES:
            doings.pushed.add(_key(owner))
    elif parameters := callee.type.canonical.parameters():
        first = parameters[0].without_reference
        if name in _SHIFTS:
            doings.shifted.add(_key(first))
        elif name in _PERMUTES:
            # An iterator names its element among its arguments, by itself or as a pointer.
            named = (each.canonical for each in (first, *first.template_arguments()[:1]))
            doings.permuted.update(_key(each.pointee if each.kind == TypeKind.POINTER else each) for each in named)
