"""What a function whose body is out of sight may store, judged by the types in its signature and of the fields."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from generator._model.flows import HOLDER, RECEIVER, Evidence
from generator._parse.analysis import holding
from generator._parse.analysis.destructors import Ending, ending_of, frees
from generator._parse.analysis.holding import bare, contents_of, holds_addresses, remembered
from generator._parse.analysis.regions import RETURNED, RETURNED_INSIDE, STATICS, Part, Region, Summary, summary_of
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import INDIRECTIONS, RECORDS, Kind, TypeKind

Store = tuple[Region, Region, Evidence]
_SELF = Region(RECEIVER, Part.OBJECT)


@remembered(None)
def receiver_of(function: Cursor) -> ClangType | None:
    owner = function.parent
    has_one = function.kind != Kind.FUNCTION and not function.is_static() and owner and owner.kind in RECORDS
    return owner.type.canonical if owner and has_one else None


def unseen_summary(function: Cursor) -> Summary:
    """A large library has many functions of each signature."""
    signature, receiver, memo = function.type.canonical, receiver_of(function), function.unit.memo
    key = (unseen_summary, signature.identity, receiver and receiver.identity, function.kind, function.is_virtual())
    if key not in memo:
        memo[key] = _by_types(function, signature, receiver)
    found: Summary = memo[key]
    return found


def _by_types(function: Cursor, signature: ClangType, receiver: ClangType | None) -> Summary:
    parameters = signature.parameters()
    stores = [*_returned(signature.result, receiver, parameters)]
    if receiver is None:
        return summary_of([*stores, *_by_free_function(parameters)], _changed(parameters))
    if function.is_const():
        return summary_of([*stores, *_filled(parameters)], _changed(parameters))
    for position, parameter in enumerate(parameters):
        stores += _by_method(function, receiver, position, parameter)
    return summary_of([*stores, *_filled(parameters)], [_SELF, *_changed(parameters)])


def _is_writable(parameter: ClangType) -> bool:
    return parameter.kind in INDIRECTIONS and not parameter.pointee.is_const() and holds_addresses(parameter.pointee)


def _changed(parameters: Sequence[ClangType]) -> list[Region]:
    return [Region(position, Part.OBJECT) for position, each in enumerate(parameters) if _is_writable(each)]


def _designated(parameter: ClangType) -> ClangType:
    return parameter.pointee if parameter.kind in INDIRECTIONS else parameter


def _by_method(function: Cursor, receiver: ClangType, position: int, parameter: ClangType) -> Iterator[Store]:
    target = _designated(parameter)
    if parameter.kind in INDIRECTIONS and (evidence := _storing(function, receiver, parameter)):
        yield Region(position, Part.OBJECT), _SELF, evidence
    if holds_addresses(target) and (holds_addresses(receiver) or function.is_virtual()):
        yield Region(position, Part.CONTENTS), _SELF, _copying(receiver, bare(target))
    elif holds_addresses(target):
        yield Region(position, Part.CONTENTS), _SELF, Evidence.POSSIBLE


def _storing(function: Cursor, receiver: ClangType, parameter: ClangType) -> Evidence | None:
    """How likely a constructor or a non-const method is to store a pointer or a reference."""
    target, constructs = parameter.pointee, function.kind == Kind.CONSTRUCTOR
    if constructs and not holds_addresses(receiver):
        return Evidence.POSSIBLE
    if parameter.kind == TypeKind.RVALUE_REFERENCE:
        return None
    if parameter.kind == TypeKind.POINTER and holding.is_text(target):
        return Evidence.ASSUMED if holding.points_at_text(receiver) else Evidence.POSSIBLE
    if holding.is_number(target) or target.kind == TypeKind.VOID:
        if parameter.kind != TypeKind.POINTER:
            return Evidence.POSSIBLE
        if not function.is_virtual() and holding.has_no_room_for_a_buffer(receiver):
            return None
    if holding.has_pointer_like(receiver, target) if holding.is_number(target) else holding.leads_to(receiver, target):
        return Evidence.ASSUMED
    if parameter.kind == TypeKind.POINTER:
        return Evidence.CONST_POINTER if target.is_const() and not constructs else Evidence.ASSUMED
    return Evidence.ASSUMED if constructs and not target.is_const() else Evidence.POSSIBLE


def _copying(receiver: ClangType, source: ClangType) -> Evidence:
    """How likely it is to store what an argument points at. Text and spans are mostly read, as a `const T&` is."""
    if holding.standard_name(source) == "basic_string_view":
        return Evidence.ASSUMED if holding.points_at_text(receiver) else Evidence.POSSIBLE
    pointees = [each for each, _ in contents_of(source).pointees]
    is_read = holding.is_standard_view(source) or all(each.is_const() for each in pointees)
    is_plain = not contents_of(source).callbacks and not contents_of(source).opaque
    if is_read and is_plain and not any(holding.has_pointer_like(receiver, each) for each in pointees):
        return Evidence.POSSIBLE
    return Evidence.ASSUMED


def _by_free_function(parameters: Sequence[ClangType]) -> Iterator[Store]:
    """It keeps nothing but callbacks, though a method that calls it may be a thin layer over a C library."""
    for position, parameter in enumerate(parameters):
        target = _designated(parameter)
        is_read = target is parameter or target.is_const()
        if is_read and target.kind == TypeKind.RECORD and contents_of(bare(target)).callbacks:
            yield Region(position, Part.CONTENTS), Region(HOLDER, Part.OBJECT), Evidence.ASSUMED
        sources = [Region(position, Part.OBJECT)] if parameter.kind in INDIRECTIONS else []
        sources += [Region(position, Part.CONTENTS)] if holds_addresses(target) else []
        targets = [each for each in _changed(parameters) if each.party != position]
        targets += [STATICS] if parameter.kind == TypeKind.POINTER else []
        yield from ((source, each, Evidence.POSSIBLE) for source in sources for each in targets)


def _filled(parameters: Sequence[ClangType]) -> Iterator[Store]:
    for target in _changed(parameters):
        yield _SELF, target, Evidence.POSSIBLE
        others = (at for at, each in enumerate(parameters) if at != target.party and holds_addresses(each))
        yield from ((Region(at, Part.CONTENTS), target, Evidence.POSSIBLE) for at in others)


def _returned(result: ClangType, receiver: ClangType | None, parameters: Sequence[ClangType]) -> Iterator[Store]:
    if result.kind not in INDIRECTIONS and not holds_addresses(result):
        return
    yield STATICS, RETURNED, Evidence.POSSIBLE
    given = [*([(RECEIVER, receiver, True)] if receiver else [])]
    given += [(at, _designated(each), each.kind in INDIRECTIONS) for at, each in enumerate(parameters)]
    for party, type_, has_address in given:
        if has_address and (pointing := _pointing(result, type_, party == RECEIVER)):
            yield Region(party, pointing[0]), RETURNED, pointing[1]
        if has_address and result.kind == TypeKind.POINTER and _points_back(result.pointee, type_):
            yield (
                Region(party, Part.OBJECT),
                RETURNED_INSIDE,
                Evidence.ASSUMED if party == RECEIVER else Evidence.POSSIBLE,
            )
        if holds_addresses(type_):
            shares = _shares(result, bare(type_)) and (receiver is not None or bool(holding.standard_name(bare(type_))))
            yield Region(party, Part.CONTENTS), RETURNED, Evidence.ASSUMED if shares else Evidence.POSSIBLE
    if result.kind in INDIRECTIONS and not any(has_address for _, _, has_address in given):
        yield STATICS, RETURNED, Evidence.ASSUMED


def _pointing(result: ClangType, source: ClangType, is_receiver: bool) -> tuple[Part, Evidence] | None:
    """Whether the result may point at or into an object that the call is given."""
    if result.kind in INDIRECTIONS or holding.is_standard_view(bare(result)):
        pointee = holding.viewed_by(result if result.kind in INDIRECTIONS else bare(result))
        if pointee and source.is_const() and not pointee.is_const() and result.kind in INDIRECTIONS:
            return None
        if pointee and holding.are_related(pointee, source):
            return Part.OBJECT, Evidence.ASSUMED
        is_owner = is_receiver or (source.kind == TypeKind.RECORD and not source.is_const())
        return (Part.OWNED, Evidence.ASSUMED) if is_owner else (Part.OBJECT, Evidence.POSSIBLE)
    if holding.is_text(source):
        return Part.OBJECT, Evidence.ASSUMED if holding.points_at_text(result) else Evidence.POSSIBLE
    if _points_back(result, source):
        return Part.OBJECT, Evidence.ASSUMED
    is_lent = is_receiver and not holding.are_related(result, source) and _borrows_a_part(result, source)
    return Part.OBJECT, Evidence.ASSUMED if is_lent else Evidence.POSSIBLE


def _points_back(result: ClangType, source: ClangType) -> bool:
    """Whether it has a pointer for the source, other than one that frees its target, as a holder of a clone does."""
    pointees = contents_of(bare(result)).pointees if source.kind == TypeKind.RECORD else []
    return any(bare(each).identity in holding.lineage(bare(source)) and not frees(of, each) for each, of in pointees)


def _borrows_a_part(result: ClangType, maker: ClangType) -> bool:
    """Whether a result that frees nothing can point at something that ends with its maker."""
    contents = contents_of(bare(maker))
    owned = {*contents.parts, *(bare(each).identity for each, of in contents.pointees if ending_of(of) != Ending())}
    made = contents_of(bare(result))
    if any(ending_of(each) != Ending() for each in made.parts.values()):
        return False
    return any(bare(each).kind == TypeKind.RECORD and bare(each).identity in owned for each, _ in made.pointees)


def _shares(result: ClangType, source: ClangType) -> bool:
    """Whether the result has room for a pointer that the source holds."""
    if result.kind in INDIRECTIONS or holding.are_related(result, source):
        return True
    if holding.standard_name(source) == "basic_string_view":
        return holding.points_at_text(result)
    contents = contents_of(source)
    has_callbacks = contents.callbacks and contents_of(bare(result)).callbacks
    return has_callbacks or any(holding.points_at(result, each) for each, _ in contents.pointees)
