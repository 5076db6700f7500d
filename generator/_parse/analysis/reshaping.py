"""Which containers inside its receiver and its arguments a call may destroy or shift elements of, in place.

No free shows that, so the thunk looks for itself.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from generator._model.reshapes import Layout, Reshape, Shifting
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import FUNCTIONS, INDIRECTIONS, RECORDS, Kind, TypeKind
from generator._parse.scan import standard_library as standard
from generator._parse.scan.index import is_reserved, namespace_of

# What the members and the algorithms of the standard library do to elements.
_POPS = frozenset({"pop", "pop_back", "pop_front", "reset", "resize"})
_PUSHES = frozenset({"emplace", "emplace_back", "emplace_front", "push", "push_back", "push_front", "resize"})
_SHIFTS = frozenset({"assign", "clear", "emplace", "erase", "erase_if", "insert", "operator="})
_PERMUTES = frozenset(
    """
    inplace_merge iter_swap make_heap next_permutation nth_element partial_sort partition pop_heap prev_permutation
    push_heap reverse rotate shift_left shift_right shuffle sort sort_heap stable_partition stable_sort swap
    """.split()
)
_ADAPTORS = ("stack", "queue", "priority_queue")
# The layouts that the shim knows, by their sizes outside a library's debug mode. libc++ has the smaller deque.
_SEQUENCES = {"vector": (Layout.VECTOR, (24,)), "deque": (Layout.DEQUE, (80, 48))}
_NEVER_HELD = ("basic_string", "basic_string_view", "shared_ptr", "unique_ptr", "weak_ptr")
_MOST_DEPTH = 12


@dataclass(frozen=True)
class _Member:
    """`around` are the types and fields that it lies in, its own too, and `elements` the types that it holds."""

    offset: int
    layout: Layout
    size: int
    around: frozenset[int]
    elements: frozenset[int]


@dataclass
class _Doings:
    """Types and fields, by identity. A container goes by its field where the body names that, and else by its type."""

    popped: set[tuple[int, str]] = field(default_factory=set)  # with the end
    pushed: set[tuple[int, str]] = field(default_factory=set)
    shifted: set[int] = field(default_factory=set)  # or assigned to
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
    found = ((position, each, _shifting(each, doings, _is_overridable(function))) for position, each in subjects)
    return tuple(Reshape(position, each.offset, each.layout, each.size, how) for position, each, how in found if how)


def _shifting(member: _Member, doings: _Doings, is_overridable: bool) -> Shifting | None:
    ends_popped = {end for key, end in doings.popped if key in member.around}
    ends_pushed = {end for key, end in doings.pushed if key in member.around}
    is_permuted, is_assigned = member.elements & doings.permuted, member.elements & doings.shifted
    # An element may take the place of one that is popped, or the last one that of another.
    is_shifted = (
        member.around & doings.shifted or ends_popped & ends_pushed or (ends_popped and (is_permuted or is_assigned))
    )
    is_escaped = member.around & doings.escaped
    # Where a call also changes elements, other bytes do not show that it is another element.
    if (is_shifted or is_permuted) and not is_escaped and not member.elements & (doings.written | doings.escaped):
        return Shifting.SHIFTS if is_shifted else Shifting.PERMUTES
    return Shifting.POPS if is_shifted or is_escaped or ends_popped or is_overridable else None


def _is_overridable(function: Cursor) -> bool:
    return function.is_virtual() and not function.is_final()


def _key(type_: ClangType) -> int:
    """libclang crashes when it is asked about the qualifiers of no type."""
    return 0 if type_.kind == TypeKind.INVALID else type_.canonical.unqualified.identity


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
    parts = [(each.bit_offset // 8, each) for each in record.fields() if each.bit_offset >= 0]
    # A virtual base has no fixed offset.
    offsets = ((declaration.bit_offset_of(each), each) for each in record.bases() if not each.is_virtual_base())
    parts += ((offset // 8, each) for offset, each in offsets if offset >= 0)
    for offset, part in parts:
        for each in _members(part.type.canonical):
            yield replace(each, offset=offset + each.offset, around=each.around | around | {part.identity})


def _standard_member(record: ClangType, around: frozenset[int]) -> Iterator[_Member]:
    name, arguments = record.declaration.name, [each.canonical for each in record.template_arguments()]
    values = arguments if name == "variant" else arguments[:1]
    held = frozenset(
        _key(each) for each in values if each.kind == TypeKind.RECORD and each.declaration.name not in _NEVER_HELD
    )
    if not held or any(each.size <= 0 for each in values):
        return
    if name in _SEQUENCES and record.size in _SEQUENCES[name][1] and arguments[1].declaration.name == "allocator":
        yield _Member(0, _SEQUENCES[name][0], values[0].size, around, held)
    elif name in ("optional", "variant"):
        alignment = record.alignment  # libc++'s variant has an int for its index, however small its values are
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
        else:
            doings.escaped.update(_key(type_) for _, type_ in _changeable(function))
    found: _Doings = memo[key]
    return found


def _walk(definition: Cursor, doings: _Doings, depth: int) -> None:
    pending: list[tuple[Cursor, bool]] = [(definition, False)]
    while pending:
        node, is_read = pending.pop()
        children, type_ = node.children(), node.type.canonical
        is_part = node.kind in (Kind.MEMBER_ACCESS, Kind.PARENTHESES, Kind.IMPLICIT_EXPRESSION, Kind.SUBSCRIPT)
        if node.kind == Kind.CALL:
            is_part = _note_call(node, children, doings, depth)
        elif node.kind == Kind.UNEXPOSED_DECLARATION and type_.kind in INDIRECTIONS:  # a structured binding
            doings.written.update([] if type_.pointee.is_const() else [_key(type_.pointee)])
        elif node.kind == Kind.MEMBER_ACCESS and not is_read and (member := node.referenced) is not None:
            is_own_value = bool(children) and _is_local_value(children[0])
            if member.kind == Kind.FIELD and member.parent and not type_.is_const() and not is_own_value:
                written = doings.written_here if _is_on_own_receiver(node) else doings.written
                written.update(_key(each.type) for each in (member.parent, *children[:1]))
        # An implicit conversion reads a number, or makes an object const. To read a part is not to write the whole.
        reads = node.kind == Kind.IMPLICIT_EXPRESSION and (
            type_.is_const() or type_.kind not in (TypeKind.RECORD, TypeKind.POINTER, TypeKind.INVALID)
        )
        pending += ((child, reads or (is_read and is_part)) for child in children)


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


def _subject(operands: list[Cursor], type_: ClangType) -> int | None:
    """What a call acts on: the field that its first operand of this type names, or else the type. None for a local."""
    callees = (each.children()[:1] for each in operands[:1] if each.kind == Kind.MEMBER_ACCESS)
    for node in (*operands, *(each for found in callees for each in found)):
        if _key(node.type) == _key(type_):
            member = node.referenced if node.kind == Kind.MEMBER_ACCESS else None
            is_field = (
                member is not None and member.kind == Kind.FIELD and member.type.canonical.kind == TypeKind.RECORD
            )
            return None if _is_local_value(node) else member.identity if member and is_field else _key(type_)
    return _key(type_)


def _named_types(type_: ClangType, depth: int = 3) -> Iterator[int]:
    """An iterator or a range names its element among its arguments, by itself or as a pointer."""
    type_ = type_.canonical.pointee if type_.canonical.kind in INDIRECTIONS else type_.canonical
    yield _key(type_)
    for each in type_.template_arguments()[:1] if depth and type_.kind == TypeKind.RECORD else ():
        yield from _named_types(each, depth - 1)


def _note_call(call: Cursor, operands: list[Cursor], doings: _Doings, depth: int) -> bool:
    """Returns whether the call only gives a part of its operand."""
    callee = call.referenced
    if callee is None or callee.kind not in FUNCTIONS:
        _note_escapes(operands[1:], doings)
        return False
    owner, name = _class_of(callee), callee.name
    if name != "operator=" and not is_reserved(namespace_of(callee)):
        if callee.kind != Kind.CONSTRUCTOR:
            doings.add(_doings(callee, depth + 1), bool(operands) and _is_on_own_receiver(operands[0]))
        if _is_overridable(callee):
            doings.escaped.update(_key(type_) for _, type_ in _changeable(callee))
        return False
    kind = owner.declaration.name if owner else ""
    parameters = callee.type.canonical.parameters()
    # The algorithms of `std::ranges` are objects, each of a class that is named after it.
    if name == "operator()" and (algorithm := kind.strip("_").removesuffix("_fn")) in _PERMUTES:
        owner, name = None, algorithm
    if owner is None and parameters and name in _PERMUTES:
        doings.permuted.update(_named_types(parameters[0]))
    elif name in ("operator()", "invoke"):
        _note_escapes(operands[1:], doings)
    elif (owner or parameters) and not callee.is_const():
        subject = _subject(operands, owner or parameters[0].without_reference)
        if subject is not None:
            _note_change(subject, kind, name, doings)
    return name in standard.ACCESSORS


def _note_escapes(arguments: list[Cursor], doings: _Doings) -> None:
    types = (each.type.canonical for each in arguments)
    targets = (each.pointee if each.kind == TypeKind.POINTER else each for each in types)
    doings.escaped.update(_key(each) for each in targets if each.kind == TypeKind.RECORD and not each.is_const())


def _note_change(subject: int, kind: str, name: str, doings: _Doings) -> None:
    end = "front" if name.endswith("front") or (kind, name) == ("queue", "pop") else "back"
    if kind == "priority_queue" or (name in _SHIFTS and (kind not in _ADAPTORS or name == "operator=")):
        doings.shifted.add(subject)
    else:
        doings.popped.update([(subject, end)] if name in _POPS else [])
        doings.pushed.update([(subject, end)] if name in _PUSHES else [])
