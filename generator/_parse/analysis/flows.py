"""The flows of a function that Python calls: its summary, as it concerns the parties to the call."""

from __future__ import annotations

from dataclasses import replace

from generator._model.declarations import Access
from generator._model.flows import HOLDER, POINTEES, RECEIVER, RESULT, STATIC, Evidence, Flow
from generator._parse.analysis import destructors, holding
from generator._parse.analysis.callees import is_copy
from generator._parse.analysis.holding import bare, contents_of, holds_addresses, remembered
from generator._parse.analysis.offsets import pointers_of
from generator._parse.analysis.regions import NOWHERE, PASSED, RETURNED, STATICS, Part, Region, Summary
from generator._parse.analysis.standard_flows import is_standard
from generator._parse.analysis.summaries import summary
from generator._parse.analysis.unseen import receiver_of
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import INDIRECTIONS, Kind, TypeKind


def flows_of(function: Cursor) -> tuple[Flow, ...] | None:
    """See `Function.flows`."""
    if is_copy(function) or function.is_deleted() or function.access is Access.PRIVATE or is_standard(function):
        return None
    signature, receiver = function.type.canonical, receiver_of(function)
    parties = {
        at: each.pointee if each.kind in INDIRECTIONS else each for at, each in enumerate(signature.parameters())
    }
    if not any(each.kind in INDIRECTIONS or holds_addresses(each) for each in signature.parameters()):
        may_link = receiver is not None and holds_addresses(receiver)
        may_link = may_link and (not function.is_const() or bool(receiver and _links_to_holders(receiver)))
        makes = signature.result.kind == TypeKind.RECORD and holding.may_hold_addresses(signature.result)
        if not (may_link or makes or function.kind == Kind.CONSTRUCTOR):
            return ()
    parties |= {RECEIVER: receiver} if receiver else {}
    called = summary(function, dispatched=function.is_virtual() and not function.is_final())
    found: dict[tuple[int, int, bool], Flow] = {}
    for target, sources in called.stores.items():
        for source, evidence in sources.items() if target != PASSED else ():
            flow = _flow(source, target, evidence, parties)
            if flow and target == RETURNED and _is_handed_out(signature.result, source):
                flow = replace(flow, copied=True)
            key = flow and (flow.source, flow.target, flow.copied)
            if flow and key and (key not in found or found[key].evidence < evidence):
                found[key] = flow
    flows = [found[key] for key in sorted(found)]
    constructs = function.kind == Kind.CONSTRUCTOR
    if receiver is not None:
        flows = [each for each in flows if not _is_undone(each, receiver, parties, constructs)]
    if receiver is not None and not constructs:
        flows = [replace(each, offsets=_overwritten(each, called, receiver)) for each in flows]
        flows += _left_with_pointees(called, receiver)
    return tuple(replace(each, linked_back=_is_back_link(each, flows, parties, constructs)) for each in flows)


def _left_with_pointees(called: Summary, receiver: ClangType) -> list[Flow]:
    """A method may register its object with one that a field points at, as `loop_.post([this] {})` does."""
    held = called.stores.get(Region(RECEIVER, Part.CONTENTS), NOWHERE)
    if held.get(Region(RECEIVER, Part.OBJECT)) is not Evidence.SHOWN or is_guard(bare(receiver)):
        return []
    offsets = _links_to_holders(receiver)
    return [Flow(source=RECEIVER, target=POINTEES, offsets=offsets)] if offsets else []


@remembered(())
def _links_to_holders(record: ClangType) -> tuple[int, ...]:
    """The offsets of its pointers to what it does not own, and what has room for its address."""
    others = ((at, bare(each)) for at, of, each in pointers_of(record) if not destructors.frees(of, each))
    return tuple(at for at, each in others if contents_of(each).opaque or holding.leads_to(each, record))


def _is_handed_out(result: ClangType, source: Region) -> bool:
    """Whether the result is that very memory, so that whoever comes to own it needs only what it points at."""
    return result.kind in INDIRECTIONS or (holding.is_smart_pointer(bare(result)) and source.part is Part.OWNED)


def _flow(source: Region, target: Region, evidence: Evidence, parties: dict[int, ClangType]) -> Flow | None:
    copied = source.part is Part.CONTENTS
    if source.party == target.party:
        # An address that moves within an object is no longer only where Python put it.
        moves = source.part in (Part.CONTENTS, Part.OWNED) and evidence is Evidence.SHOWN and source.party in parties
        return Flow(source=source.party, target=target.party, copied=True) if moves else None
    if source.party not in parties:
        return Flow(source=STATIC, target=target.party, evidence=evidence) if target.party != HOLDER else None
    if target.party >= 0 and not _has_room(parties[target.party], parties[source.party], source.part):
        is_overridden = evidence is Evidence.SHOWN and holding.is_polymorphic(bare(parties[target.party]))
        if not is_overridden:
            return None
    if holding.is_smart_pointer(bare(parties[source.party])) and target.party in parties:
        # A raw pointer beside the smart one is only a shortcut.
        copied |= bare(parties[source.party]).identity in contents_of(bare(parties[target.party])).parts
    return Flow(source=source.party, target=target.party, copied=copied, evidence=evidence)


def _has_room(target: ClangType, source: ClangType, part: Part) -> bool:
    """The analysis tells no field from another, so types rule out some of what it finds."""
    if not holds_addresses(target):
        return False
    if (
        part in (Part.CONTENTS, Part.OWNED)
        or bare(target).kind != TypeKind.RECORD
        or bare(source).kind != TypeKind.RECORD
    ):
        return True
    parts = contents_of(bare(source))
    if contents_of(bare(target)).opaque or holding.points_at_text(target) or parts.opaque:
        return True
    pointees = [each for each, _ in contents_of(bare(target)).pointees]
    is_open = any(holding.is_polymorphic(bare(each)) or contents_of(bare(each)).opaque for each in pointees)
    return is_open or any(holding.leads_to(target, each) for each in parts.parts.values())


@remembered(frozenset())
def _changed_at_end(record: ClangType) -> frozenset[Region]:
    ends = filter(None, map(destructors.destructor_of, contents_of(record).parts.values()))
    changed = (region for each in ends if each.definition is not None for region in summary(each).changes)
    return frozenset(each for each in changed if each != Region(RECEIVER, Part.OBJECT) and each.party != RESULT)


def is_guard(record: ClangType) -> bool:
    """Whether its end visibly changes a pointer outside itself, as taking itself off a list does."""
    return bool(_changed_at_end(record))


def _may_leave(guard: ClangType, target: ClangType) -> bool:
    """To take itself off an object's list, it must be able to find that object, or something that the two share."""
    if STATICS in _changed_at_end(guard) or _reach(guard) is None:
        return is_guard(guard)
    contents = contents_of(target)
    shared = {bare(each).identity for each, _ in contents.pointees} - holding.lineage(guard)
    return is_guard(guard) and not (_reach(guard) or frozenset()).isdisjoint({*contents.parts, *shared})


@remembered(None)
def _reach(record: ClangType) -> frozenset[int] | None:
    """The types that its pointers, raw or smart, lead to at any depth. None if that may be any."""
    found: set[int] = set()
    pending = [record]
    for whole in pending:
        contents = contents_of(whole)
        pointees = [bare(each) for each, _ in contents.pointees]
        if contents.opaque or any(each.kind == TypeKind.POINTER for each in pointees):
            return None
        owned = (holding.arguments_of(each)[0] for each in contents.parts.values() if holding.is_smart_pointer(each))
        for each in (*pointees, *map(bare, owned)):
            if each.kind == TypeKind.RECORD and each.identity not in found:
                parts = contents_of(each).parts.values()
                classes = (one for one in parts if one.kind == TypeKind.RECORD and not holding.standard_name(one))
                found |= {each.identity, *(one.identity for one in classes)}
                pending.append(each)
    return frozenset(found)


def _is_undone(flow: Flow, receiver: ClangType, parties: dict[int, ClangType], constructs: bool) -> bool:
    """Whether a call leaves its object's address somewhere only for as long as the object lasts anyway."""
    if flow.source != RECEIVER or flow.target in (RECEIVER, RESULT) or flow.copied:
        return False
    if flow.target not in parties:
        # Nothing would ever let go of it, so a destructor that is out of sight gets the benefit of the doubt.
        # So does any that could wait for a detached thread.
        may_wait = flow.evidence < Evidence.SHOWN and destructors.destructor_of(bare(receiver)) is not None
        return may_wait or is_guard(bare(receiver)) or destructors.ending_of(bare(receiver)).unseen
    target = parties[flow.target]
    if not constructs and destructors.deletes(receiver, target):
        return True
    return _may_leave(bare(receiver), bare(target)) and not destructors.deletes(target, receiver)


def _shares(owner: ClangType, given: ClangType) -> bool:
    """Whether an object has room for a smart pointer that is, or is in, an argument."""
    owned, offered = (
        [
            holding.arguments_of(part)[0]
            for part in contents_of(bare(each)).parts.values()
            if holding.is_smart_pointer(part)
        ]
        for each in (owner, given)
    )
    return any(holding.are_related(one, other) for one in owned for other in offered)


def _is_back_link(flow: Flow, flows: list[Flow], parties: dict[int, ClangType], constructs: bool) -> bool:
    """Of two objects that hold each other, a guard goes first. Otherwise the one that the other joined does."""
    pair = {flow.source, flow.target}
    if len(pair) == 2 and pair <= parties.keys() and _shares(parties[flow.source], parties[flow.target]):
        return not flow.copied
    mutual = [each for each in flows if {each.source, each.target} == pair and not each.copied]
    if flow.copied or len(mutual) < 2 or not pair <= parties.keys():
        return False
    if any(each.evidence < Evidence.ASSUMED for each in mutual):
        return False
    guards = [each for each in pair if is_guard(bare(parties[each]))]
    return flow.source == (min(guards) if guards else max(pair) if constructs else min(pair))


def _overwritten(flow: Flow, called: Summary, receiver: ClangType) -> tuple[int, ...]:
    """The pointers that a setter assigns, unless code that is out of sight could copy them into other storage."""
    source = Region(flow.source, Part.CONTENTS if flow.copied else Part.OBJECT)
    if flow.target != RECEIVER or flow.source < 0 or source not in called.assigns:
        return ()
    offset, type_ = called.assigns[source]
    if not _is_all_in_sight(bare(receiver)) and _has_other_room(bare(receiver), bare(type_)):
        return ()
    return tuple(offset + each for each in holding.pointer_offsets(type_) or ())


@remembered(False)
def _is_all_in_sight(record: ClangType) -> bool:
    methods = (each for each in record.methods() if each.kind == Kind.METHOD and not each.is_const())
    is_seen = all(each.definition or each.is_defaulted() or each.is_deleted() for each in methods)
    return (
        is_seen and not holding.is_polymorphic(record) and all(_is_all_in_sight(bare(b.type)) for b in record.bases())
    )


def _has_other_room(record: ClangType, field: ClangType) -> bool:
    """The runtime finds a copy that lies in the object itself, so only containers and the like count."""
    held = contents_of(field)
    members = [*(each for each in record.fields() if holding.pointer_offsets(each.type) is None), *record.bases()]
    others = [contents_of(bare(each.type)) for each in members]
    if any(each.opaque or (each.callbacks and held.callbacks) for each in others):
        return True
    pointees = [each for each, _ in held.pointees]
    behind = [
        each for each, _ in contents_of(record).pointees if not any(holding.are_related(each, p) for p in pointees)
    ]
    is_hidden = any(contents_of(bare(each)).opaque or bare(each).kind == TypeKind.VOID for each in behind)
    return is_hidden or any(
        holding.points_at(each, p) for each in (*(m.type for m in members), *behind) for p in pointees
    )
