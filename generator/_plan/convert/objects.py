"""Objects of bound classes, and the smart pointers to them."""

from __future__ import annotations

from dataclasses import replace

from generator._model.types import PointerType, RecordType, Type
from generator._plan.context import dynamic_types, object_thunks
from generator._plan.context.context import Context
from generator._plan.convert.base import Constness, Conversion, Direction, Trait, argument, union, unsupported
from generator._plan.ir.data import TypeFacts
from generator._plan.ir.omissions import Reason, Unbindable
from generator._plan.ir.wires import Kind, Wire
from generator._plan.names.spelling import qualified

ADDRESS_OF = "cxm::Slot(__builtin_addressof({}))"


def _hint(facts: TypeFacts, converts: bool) -> str:
    return union(f"`{facts.key}`", *(each for each in facts.also_takes if converts or each == "_t.Any"))


def _copied(facts: TypeFacts) -> Trait:
    return Trait.OBJECTS | (Trait.POINTS if facts.view else Trait.NONE)


def by_value(type: Type, way: Direction, context: Context) -> Conversion:
    facts = context.facts(type)
    if way.lent:
        return by_reference(type, way, way.const or type.const, context)
    if not facts.complete:
        raise unsupported(type, "is incomplete, so it cannot be passed by value")
    if way.inbound and not facts.copyable:
        return moved(type, False, context)
    if not way.inbound:
        object_thunks.delete(type, context)
    return Conversion(
        cpp=f"cxm::Object<{type.spelling}>",
        wire=Wire(Kind.VALUE, facts.key, type.const and not way.inbound),
        hint=_hint(facts, True) if way.inbound else f"`{facts.key}`",
        traits=_copied(facts) if way.inbound else Trait.BORROWS | Trait.BORROWS_MEMORY if facts.view else Trait.NONE,
        scalar=f"cxm::Slot({object_thunks.new(facts)} {type.spelling}({{}}))",
    )


def moved(type: Type, prefers: bool, context: Context) -> Conversion:
    facts = context.facts(type)
    wire = _ending(Wire(Kind.MOVED, facts.key, prefers), not prefers, context)
    return Conversion(cpp=f"cxm::Moved<{type.spelling}>", wire=wire, hint=_hint(facts, True), traits=_copied(facts))


def receiver(type: Type, mode: str, context: Context) -> Wire:
    return _ending(Wire(Kind.THIS, context.facts(type).key, mode), mode == "rvalue", context)


def _ending(wire: Wire, moves_unasked: bool, context: Context) -> Wire:
    """Python has no `std::move` to warn the reader, so the plain style ends a wrapper that is moved from."""
    return wire.having("ends", True) if context.plain and moves_unasked else wire


def by_reference(type: Type, way: Direction, const: Constness, context: Context) -> Conversion:
    facts = context.facts(type)
    return Conversion(
        cpp=f"cxm::Borrowed<{'const ' if way.inbound and const else ''}{type.spelling}>",
        wire=Wire(Kind.REFERENCE, facts.key, const),
        hint=_hint(facts, const is True) if way.inbound else f"`{facts.key}`",
        traits=Trait.POINTS if way.inbound else Trait.BORROWS,
        scalar=ADDRESS_OF,
    )


def by_pointer(target: Type, way: Direction, context: Context) -> Conversion:
    facts = context.facts(target)
    return Conversion(
        cpp=f"cxm::Pointer<{qualified(target)}>",
        wire=Wire(Kind.POINTER, facts.key, target.const),
        hint=f"{_hint(facts, False) if way.inbound else f'`{facts.key}`'} | None",
        traits=Trait.BORROWS if not way.inbound else Trait.POINTS if target.const else Trait.POINTS | Trait.WRITES,
        scalar="cxm::Slot({})",
    )


def owned(target: Type, way: Direction, release: str | None, context: Context) -> Conversion:
    """A raw pointer that the preset says carries ownership. `release` is an expression of `self`."""
    facts = context.facts(target)
    symbol = None if way.inbound or release is None else object_thunks.release(target, release, context)
    if not way.inbound and release is None:
        object_thunks.delete(target, context)
    wire = Wire(Kind.OWNED, facts.key, target.const, symbol, True)
    return Conversion(
        cpp=f"cxm::Pointer<{qualified(target)}>", wire=wire, hint=f"`{facts.key}` | None", scalar="cxm::Slot({})"
    )


def freed(target: Type, when: str, context: Context) -> Conversion:
    key = context.facts(target).key
    return Conversion(
        cpp=f"cxm::Pointer<{qualified(target)}>", wire=Wire(Kind.FREED, key, when), hint=f"`{key}` | None"
    )


def _has_class(pointer: RecordType, target: Type, context: Context) -> bool:
    is_shared_container = context.catalog.shape(pointer) == "shared" and target.spelling in context.companions
    return target.spelling in context.catalog.types or is_shared_container


def _pointee(type: RecordType, context: Context) -> tuple[Type, TypeFacts]:
    target = argument(type, 0)
    if not isinstance(target, RecordType) or not _has_class(type, target, context):
        raise Unbindable(Reason.UNBOUND_TYPE, f"{type.spelling} points at something that is not a bound class")
    return target, context.facts(target)


def shared(type: RecordType, converter: str, way: Direction, context: Context) -> Conversion:
    target, facts = _pointee(type, context)
    harmless = dynamic_types.with_brief_destructor(target, context) if converter == "Shared" and not way.inbound else []
    return Conversion(
        cpp=f"cxm::{converter}<{', '.join([qualified(target), *harmless])}>",
        wire=Wire(Kind.SHARED, facts.key, target.const),
        hint=f"{_hint(facts, False) if way.inbound else f'`{facts.key}`'} | None",
        traits=Trait.BUILT | Trait.SHARES,
    )


def unique(type: RecordType, way: Direction, context: Context) -> Conversion:
    target, facts = _pointee(type, context)
    if way.lent:
        return peeked(type, way, context)
    deleter = argument(type, 1)
    plain = Conversion(
        cpp=f"cxm::Unique<{type.spelling}>",
        wire=Wire(Kind.OWNED, facts.key, target.const, None, False),
        hint=f"`{facts.key}` | None",
        traits=Trait.BUILT,
        scalar="cxm::Slot(({}).release())",
    )
    if getattr(deleter, "template", None) == "std::default_delete":
        if not way.inbound:
            object_thunks.delete(target, context)
        return plain
    if way.inbound and (not isinstance(deleter, RecordType) or context.catalog.shape(deleter)):
        raise unsupported(type, "needs a deleter that Python does not have")
    if isinstance(deleter, PointerType):
        return shared(type, "Shared", way, context)
    wire = plain.wire.having("release", object_thunks.release(target, f"{plain.cpp}::load(slots_[0]).reset()", context))
    custom = replace(plain, wire=wire, scalar=f"cxm::Slot({plain.cpp}::release({{}}))")
    record = context.model.records.get(deleter.spelling)
    if way.inbound or (record and record.traits and record.traits.self_contained):
        return custom
    # Such a deleter gives the object back to where it came from.
    return replace(custom, wire=wire.having("keeps", True), traits=Trait.BUILT | Trait.BORROWS)


def peeked(type: RecordType, way: Direction, context: Context) -> Conversion:
    target, _ = _pointee(type, context)
    pointer = by_pointer(target, way, context)
    return replace(pointer, cpp=f"cxm::Peeked<{type.spelling}>", scalar="cxm::Slot(({}).get())")
