"""Whether a function or a destructor might wait for another thread or call back, judged by the bodies in sight.

The same walk shows whether one that does neither computes on its own, so that other threads could run meanwhile.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from enum import Flag, auto

from generator._model.declarations import Dispatch
from generator._parse.analysis import factories, loops, sharing
from generator._parse.analysis.callbacks import CallableParameters
from generator._parse.analysis.dispatches import DispatchingParameters, is_virtual_call
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import FUNCTIONS, RECORDS, Kind, TypeKind
from generator._parse.scan import standard_library as standard
from generator._parse.scan.index import innermost_type, is_reserved, namespace_of

_LOOPS = {Kind.WHILE, Kind.DO, Kind.FOR, Kind.RANGE_FOR, Kind.GOTO}
_NOT_RUN = {Kind.THROW, Kind.SIZEOF, Kind.TYPE_ALIAS, Kind.TYPEDEF}
_LEAVES = {Kind.NAME, Kind.TYPE_REFERENCE, Kind.MEMBER_REFERENCE, Kind.INTEGER_LITERAL}  # nothing inside these runs
_MAX_DEPTH = 40


class Effect(Flag):
    NONE = 0
    LOOPS = auto()
    SHARES = auto()  # it reaches memory by some other way than its arguments and its receiver
    ATOMIC = auto()  # harmless once, but a wait when it is repeated in a loop
    BLOCKS = auto()  # it stands alone, as nothing else then matters


_BRIEF = Effect.SHARES | Effect.ATOMIC


def may_block(function: Cursor) -> bool:
    if function.is_virtual() and not function.is_final():
        return True
    return _call(function, 0) is Effect.BLOCKS and not _only_drops_shares(function)


def _only_drops_shares(function: Cursor) -> bool:
    """A `shared_ptr` that Python passes is not the last, and a body that does not block cannot point it elsewhere."""
    definition = function.definition
    if definition is None or function.kind == Kind.CONSTRUCTOR or is_reserved(namespace_of(function)):
        return False
    parameters = function.type.canonical.parameters()
    others = [each for each in parameters if not standard.is_shared_pointer(each.declaration)]
    if len(others) == len(parameters):
        return False
    return _worst([_body(definition, 0), *(_destroy(each, 0) for each in others)]) in _BRIEF


def is_brief(function: Cursor) -> bool:
    """See `Function.brief`."""
    if not function.is_pure():
        return function.is_virtual() and _call(function, 0) in _BRIEF
    effects = (effect for each in function.parameters() for effect in (_body(each, 0), _destroy(each.type, 0)))
    return _worst(effects) in _BRIEF


def dispatches(function: Cursor) -> tuple[Dispatch, ...]:
    """See `Function.dispatches`."""
    definition = function.definition
    if definition is None or function.kind == Kind.CONSTRUCTOR or function.is_virtual() or not may_block(function):
        return ()
    objects = DispatchingParameters(definition)
    if not objects.positions or is_reserved(namespace_of(function)):
        return ()
    effect = _worst([_body(definition, 0, objects), *(_destroy(each.type, 0) for each in definition.parameters())])
    return tuple(dict.fromkeys(objects.found)) if effect in _BRIEF else ()


def long_from(function: Cursor) -> int | None:
    """See `Function.long_from`."""
    definition = function.definition
    if definition is None or may_block(function) or _call(function, 0) is not Effect.LOOPS:
        return None
    return loops.long_from(definition) if sharing.is_given_only_values(definition) else None


def blocks_only_in(function: Cursor) -> tuple[int, ...]:
    """See `Function.blocks_only_in`."""
    definition = function.definition
    if definition is None or function.kind == Kind.CONSTRUCTOR or (function.is_virtual() and not function.is_final()):
        return ()
    callables = CallableParameters(definition)
    if not callables.positions:
        return ()
    others = (each.type for position, each in enumerate(definition.parameters()) if position not in callables.positions)
    effect = _worst([_body(definition, 0, callables), *(_destroy(each, 0) for each in others)])
    return callables.positions if effect in Effect.SHARES and callables.are_only_used() else ()


def body_may_block(definition: Cursor) -> bool:
    """For a function that a probe wrote."""
    return _body(definition, 0) is Effect.BLOCKS


def destructor_may_block(record: ClangType) -> bool:
    return _delete(record, 0) is Effect.BLOCKS


def has_brief_destructor(record: ClangType) -> bool:
    return _destroy(record, 0) in _BRIEF


def implicit_member_may_block(record: ClangType) -> bool:
    """For a constructor or an assignment that the compiler writes."""
    return _memberwise(record, 0) is Effect.BLOCKS


def _worst(effects: Iterable[Effect]) -> Effect:
    worst = Effect.NONE
    for effect in effects:
        if effect is Effect.BLOCKS:
            return effect
        worst |= effect
    return worst


def _remembered(question: str, node: Cursor | ClangType, depth: int, judge: Callable[[], Effect]) -> Effect:
    memo, key = node.unit.memo, (question, node.identity)
    if key not in memo:
        if depth > _MAX_DEPTH:
            return Effect.BLOCKS
        memo[key] = Effect.BLOCKS  # the answer for a recursive call
        memo[key] = judge()
    effect: Effect = memo[key]
    return effect


def _call(function: Cursor, depth: int) -> Effect:
    return _remembered("call", function, depth, lambda: _worst(_call_effects(function, depth + 1)))


def _call_effects(function: Cursor, depth: int) -> Iterator[Effect]:
    owner = function.parent
    record = owner.type if owner is not None and owner.kind in RECORDS else None
    if is_reserved(namespace_of(function)):
        yield _standard_call(function, record, depth)
        return
    definition = function.definition
    if record is not None and (definition or function).is_defaulted():
        if function.kind == Kind.DESTRUCTOR:
            yield _destroy(record, depth)
            return
        if function.kind == Kind.CONSTRUCTOR or function.name == "operator=":
            yield _memberwise(record, depth)
            return
    if definition is None:
        yield Effect.BLOCKS if record is not None else _external_call(function.name)
        return
    yield _body(definition, depth)
    yield from (_destroy(parameter, depth) for parameter in function.type.canonical.parameters())
    if record is not None and function.kind == Kind.CONSTRUCTOR:
        yield _memberwise(record, depth)


def _external_call(name: str) -> Effect:
    if name.startswith(("__sync_", "__atomic_", "__c11_atomic_")):
        return Effect.ATOMIC
    return Effect.NONE if standard.is_harmless_c_function(name) else Effect.BLOCKS


def _body(definition: Cursor, depth: int, excused: CallableParameters | DispatchingParameters | None = None) -> Effect:
    worst = Effect.ATOMIC if b"__atomic_" in definition.source else Effect.NONE  # these builtins show as no call
    repeats = False
    pending = definition.children()
    while pending:
        node = pending.pop()
        callee = node.referenced if node.kind == Kind.CALL else None
        if node.kind in _NOT_RUN or (callee is not None and never_returns(callee)):
            if any(map(sharing.reaches_shared_memory, node.descendants())):
                worst |= Effect.SHARES
            continue
        if node.kind == Kind.RETURN and (making := factories.making_call(node)):
            node, effect = making, _make(making, depth)
        elif excused is not None and excused.account_for(node):
            effect = _node(node, callee, depth) if node.kind in _LOOPS else _destroy(node.type, depth)
        else:
            repeats |= node.kind in _LOOPS
            effect = _node(node, callee, depth)
        if effect is Effect.BLOCKS:
            return effect
        if effect:
            worst |= effect
        if node.kind not in _LEAVES:
            pending += node.children()
    if not repeats:
        return worst
    return Effect.BLOCKS if Effect.ATOMIC in worst else worst | Effect.LOOPS


def _node(node: Cursor, callee: Cursor | None, depth: int) -> Effect:
    match node.kind:
        case Kind.CALL:
            return _call_site(node, callee, depth)
        case Kind.VARIABLE | Kind.BRACED_LIST:
            return _destroy(node.type, depth)
        case Kind.DELETE:
            return _worst(_delete(operand.type.canonical.pointee, depth) for operand in node.children())
        case Kind.RANGE_FOR:
            return _worst(_iterate(child.type, depth) for child in node.children()[1:2])
        case Kind.NAME | Kind.MEMBER_ACCESS if node.type.canonical.is_volatile():
            return Effect.ATOMIC
        case Kind.ASSEMBLY:
            return Effect.BLOCKS
    return Effect.SHARES if sharing.reaches_shared_memory(node) else Effect.NONE


def _call_site(call: Cursor, callee: Cursor | None, depth: int) -> Effect:
    if callee is None or callee.kind not in FUNCTIONS or is_virtual_call(call):
        return Effect.BLOCKS
    temporary = call.type if callee.kind == Kind.CONSTRUCTOR else callee.result_type
    effect = _call(callee, depth)
    return effect if effect is Effect.BLOCKS else _worst((effect, _destroy(temporary, depth)))


def _make(call: Cursor, depth: int) -> Effect:
    """The standard library chooses the constructor, so all must be brief, and none may convert or be hidden."""
    made, callee = call.type.canonical.template_arguments()[0].canonical.unqualified, call.referenced
    if callee is None or not all(map(_is_plain, callee.type.canonical.parameters())):
        return Effect.BLOCKS
    if not _is_plain(made):
        if made.kind != TypeKind.RECORD or made.declaration.template or is_reserved(namespace_of(made.declaration)):
            return Effect.BLOCKS
        if _hides_construction(made):
            return Effect.BLOCKS
    effect = _handle(made, depth)
    return effect | Effect.SHARES if effect in _BRIEF else Effect.BLOCKS


def _hides_construction(record: ClangType) -> bool:
    """Whether making one may run more than `_handle` sees."""
    members = record.declaration.children()
    if any(each.kind in (Kind.FUNCTION_TEMPLATE, Kind.USING) or each.name == "operator new" for each in members):
        return True
    taken = (p for each in members if each.kind == Kind.CONSTRUCTOR for p in each.type.canonical.parameters())
    if not all(_is_plain(each) or innermost_type(each).unqualified.identity == record.identity for each in taken):
        return True
    bases = (each.type.canonical for each in record.bases())
    return any(each.declaration.template or _hides_construction(each) for each in bases)


def never_returns(function: Cursor) -> bool:
    key = ("noreturn", function.identity)
    if key not in function.unit.memo:
        function.unit.memo[key] = function.kind in FUNCTIONS and (
            "((noreturn))" in function.type.spelling
            or (function.has_attributes() and "[[noreturn]]" in function.printed())
        )
    return bool(function.unit.memo[key])


def _iterate(range_: ClangType, depth: int) -> Effect:
    """The calls that a range-based loop makes do not show in its syntax tree."""
    range_ = range_.without_reference
    if range_.kind != TypeKind.RECORD or standard.is_container(range_.declaration):
        return Effect.NONE
    ends = [method for method in range_.methods() if method.name in ("begin", "end") and method.definition]
    if not ends or any(method.result_type.canonical.kind != TypeKind.POINTER for method in ends):
        return Effect.BLOCKS
    if any(method.is_virtual() and not method.is_final() for method in ends):
        return Effect.BLOCKS
    return _worst(_call(method, depth) for method in ends)


def _parts(record: ClangType) -> list[ClangType]:
    return [member.type for member in (*record.bases(), *record.fields())]


def _delete(type_: ClangType, depth: int) -> Effect:
    """Destruction through a pointer, which a virtual destructor may send to a class that is not in sight."""
    type_ = type_.canonical
    if type_.kind == TypeKind.RECORD and _has_virtual_destructor(type_) and not type_.declaration.is_final():
        return Effect.BLOCKS
    return _destroy(type_, depth)


def _has_virtual_destructor(record: ClangType) -> bool:
    return any(method.kind == Kind.DESTRUCTOR and method.is_virtual() for method in record.methods())


def _destroy(type_: ClangType, depth: int) -> Effect:
    record = type_.without_extents.unqualified
    if record.kind != TypeKind.RECORD:
        return Effect.NONE
    return _remembered("destroy", record, depth, lambda: _worst(_destruction_effects(record, depth + 1)))


def _destruction_effects(record: ClangType, depth: int) -> Iterator[Effect]:
    declaration = record.declaration
    if standard.is_container(declaration):
        destroy = _delete if declaration.name == "default_delete" else _destroy
        yield from (destroy(argument, depth) for argument in standard.owned_arguments(record))
        if declaration.name == "unique_ptr" and not standard.is_container(record.template_arguments()[1].declaration):
            yield Effect.BLOCKS
        return
    if record.size < 0:
        yield Effect.BLOCKS
    for method in record.methods():
        is_written = method.kind == Kind.DESTRUCTOR and not (method.definition or method).is_defaulted()
        if is_written or (method.name.startswith("operator delete") and not method.is_deleted()):
            yield _call(method, depth)
    yield from (_destroy(part, depth) for part in _parts(record))


def _memberwise(record: ClangType, depth: int) -> Effect:
    """Constructing or assigning each base and field, initialisers in the class included."""

    def effects() -> Iterator[Effect]:
        yield from (_handle(part, depth + 1) for part in _parts(record))
        yield from (_body(field, depth + 1) for field in record.fields())

    return _remembered("memberwise", record.canonical, depth, lambda: _worst(effects()))


def _handle(type_: ClangType, depth: int) -> Effect:
    """Any of constructing, copying, moving and destroying."""
    record = type_.without_extents.unqualified
    if record.kind != TypeKind.RECORD:
        return Effect.NONE

    def effects() -> Iterator[Effect]:
        yield _destroy(record, depth + 1)
        if is_reserved(namespace_of(record.declaration)):
            yield from (_handle(argument, depth + 1) for argument in standard.owned_arguments(record))
            return
        yield _memberwise(record, depth + 1)
        for method in record.methods():
            is_special = method.kind == Kind.CONSTRUCTOR or method.name == "operator="
            if is_special and not method.is_deleted() and not method.is_defaulted():
                yield _call(method, depth + 1)

    return _remembered("handle", record, depth, lambda: _worst(effects()))


def _standard_call(function: Cursor, record: ClangType | None, depth: int) -> Effect:
    """The standard library is judged by name: its bodies are deep, and partly compiled out of sight."""
    name = function.name
    if record is None:
        if name in standard.ACCESSORS:
            return Effect.NONE
        if not (name in standard.ALGORITHMS or name.startswith("operator") or standard.is_harmless_c_function(name)):
            return Effect.BLOCKS
        parameters = function.type.canonical.parameters()
        if name.startswith("operator") and all(standard.is_plain_iterator(p.without_reference) for p in parameters):
            return Effect.NONE  # comparing two positions touches no element
        return Effect.NONE if all(map(_is_plain, parameters)) else Effect.BLOCKS
    owner = record.declaration
    if standard.is_atomic(owner):
        return Effect.BLOCKS if name == "wait" else Effect.ATOMIC
    if standard.is_shared_pointer(owner):
        return Effect.NONE if name in standard.ACCESSORS else Effect.BLOCKS
    if owner.name == "path" and name in ("native", "c_str", "empty"):
        return Effect.NONE
    if not standard.is_container(owner) or (standard.is_iterator(owner) and not standard.is_plain_iterator(record)):
        return Effect.BLOCKS
    if standard.is_keyed(owner) and name not in standard.ACCESSORS - {"at", "operator[]"}:
        key, *others = record.template_arguments()
        functors = others[1:] if "map" in owner.name else others
        # Looking a key up runs its comparison or its hash.
        if not _is_plain(key) or not all(standard.is_container(functor.declaration) for functor in functors):
            return Effect.BLOCKS
    elif name in standard.ACCESSORS:
        return Effect.NONE
    return _handle(record, depth)


def _is_plain(type_: ClangType) -> bool:
    """Whether an algorithm can work on the type without running any of the library's code."""
    type_ = innermost_type(type_)
    if type_.kind == TypeKind.RECORD:
        return standard.is_container(type_.declaration) and all(map(_is_plain, type_.template_arguments()))
    return type_.kind != TypeKind.FUNCTION
