"""Which arguments outlive a call: the default lifetime rules, and the preset's corrections."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TypeGuard

from generator._model.declarations import Function, FunctionKind
from generator._model.types import PointerType, RecordType, ReferenceType, Type, VoidType, referent
from generator._plan.calls.passing import Argument
from generator._plan.context.annotated import Annotated
from generator._plan.context.context import Context
from generator._plan.convert import is_object
from generator._plan.convert.base import Trait
from generator._plan.ir.data import TypeFacts
from generator._plan.ir.effects import Effect, EffectKind, Party
from generator._plan.ir.wires import Kind

_REGISTERS = re.compile(r"(?i:add|attach|connect|register|set|subscribe)(?![a-z])")
_POINTS = Trait.POINTS | Trait.POINTS_AT_TEXT


@dataclass(frozen=True, kw_only=True)
class CallSite:
    """The call around an argument.

    `holder` is the class that is constructed or whose method may change it. `stores` says that the call is known
    to copy its arguments into that object, as a setter does. `result` has the traits of all that comes back.
    """

    function: Function
    has_receiver: bool
    holder: TypeFacts | None
    holder_type: str | None
    stores: bool
    result: Trait
    siblings: tuple[Function, ...]

    @property
    def keeper(self) -> Party:
        return Party.RECEIVER if self.has_receiver else Party.HOLDER


@dataclass(frozen=True)
class Lifetime:
    """What becomes of one argument. `scratch` says that what the thunk builds of it outlives the call."""

    effects: tuple[Effect, ...] = ()
    scratch: bool = False

    @property
    def is_borrowed(self) -> bool:
        return any(each.kind is EffectKind.BORROW for each in self.effects)


def lifetime_of(position: int, value: Annotated, argument: Argument, call: CallSite, context: Context) -> Lifetime:
    traits = argument.conversion.traits
    builds = argument.temporary or Trait.SCRATCH in traits
    effects = []
    if keeps := _keeps(position, value, argument, call, context):
        asked = value.find("KeepAlive")
        effects.append(Effect(EffectKind.KEEP, position, Party.RESULT if asked and asked.value else call.keeper))
    elif inheritance := _inheritance(value, argument, call, context):
        effects.append(Effect(inheritance, position, call.keeper))
    copies_tracked_view = call.holder is not None and call.holder.view == "tracked" and _is_copy(value, call)
    borrows = _borrows(argument, call) and not copies_tracked_view
    if borrows or (Trait.SHARES in traits and Trait.BORROWS in call.result):
        effects.append(Effect(EffectKind.BORROW, position, Party.RESULT))
    if _is_filled_from_receiver(position, value, call, context):
        effects.append(Effect(EffectKind.KEEP, Party.RECEIVER if call.has_receiver else 0, position))
    effects += (Effect(EffectKind.KEEP, position, target) for target in _filled_from(position, value, call, context))
    # What is kept is what C++ can still reach. A copy in the scratch needs only what its source keeps.
    if keeps and builds:
        effects.append(Effect(EffectKind.KEEP, Party.SCRATCH, call.keeper))
    return Lifetime(tuple(effects), builds and (keeps or borrows))


def _is_filled_from_receiver(position: int, value: Annotated, call: CallSite, context: Context) -> bool:
    """A method may point a view that it fills in into its own object. One given by pointer is kept instead."""
    is_reference = isinstance(value.type, ReferenceType) and referent(value.type).spelling != call.holder_type
    is_method = call.function.kind is FunctionKind.METHOD
    return is_method and is_reference and not value.find("NoKeep") and position in _filled_views(call.function, context)


def _filled_views(function: Function, context: Context) -> dict[int, str]:
    types = enumerate(each.type for each in function.parameters)
    targets = ((index, type.target) for index, type in types if _is_writable(type))
    return {index: each.spelling for index, each in targets if _is_trivial_view(each, context)}


def _is_writable(type: Type) -> TypeGuard[PointerType | ReferenceType]:
    return (
        isinstance(type, PointerType | ReferenceType) and not type.target.const and not getattr(type, "rvalue", False)
    )


def _is_trivial_view(type: Type, context: Context) -> bool:
    facts = context.catalog.types.get(type.spelling)
    return facts is not None and facts.view == "trivial"


def _filled_from(position: int, value: Annotated, call: CallSite, context: Context) -> list[int]:
    """The views that C++ may point at whatever this one looks at: those of its class, or any for a standard view."""
    source = referent(value.type)
    if value.find("NoKeep") or not (source is value.type or source.const) or not isinstance(source, RecordType):
        return []
    filled = _filled_views(call.function, context).items()
    if context.catalog.shape(source) in ("string_view", "span"):
        return [index for index, _ in filled]
    return [index for index, spelling in filled if index != position and spelling == source.spelling]


def _borrows(argument: Argument, call: CallSite) -> bool:
    traits = argument.conversion.traits
    if Trait.BORROWS not in call.result:
        return False
    if Trait.POINTS in traits or (argument.temporary and Trait.OBJECTS in traits):
        return True
    # An object is not found inside text, so walking a tree by name piles up no strings.
    return Trait.BORROWS_MEMORY in call.result and (argument.temporary or Trait.POINTS_AT_TEXT in traits)


def _keeps(position: int, value: Annotated, argument: Argument, call: CallSite, context: Context) -> bool:
    traits = argument.conversion.traits
    if value.find("NoKeep"):
        return False
    if value.find("KeepAlive") or Trait.CLOSURE in traits or _has_deleted_rvalue_twin(position, call):
        return True
    if call.stores and call.function.kind is FunctionKind.STATIC:
        return bool(traits & _POINTS) and not is_object(referent(value.type), context)
    if call.holder is None or _is_copy(value, call) or argument.conversion.wire.kind is Kind.MOVED:
        return False
    if call.function.kind is FunctionKind.CONSTRUCTOR:
        may_store = not call.holder.self_contained and not call.holder.view
        return may_store and bool(traits & _POINTS or argument.temporary)
    if call.stores:
        return bool(traits & _POINTS) and not is_object(referent(value.type), context)
    # An object with no destructor cannot own a copy of text, so if it holds on to any, it is this.
    stores_text = call.holder.view == "trivial" and Trait.POINTS_AT_TEXT in traits and not argument.temporary
    registers = _is_registration(call) and (stores_text or _is_observer(value, call, context))
    return Trait.WRITES in traits or registers


def _is_registration(call: CallSite) -> bool:
    result = call.function.result
    is_chained = isinstance(result, ReferenceType) and result.target.spelling == call.holder_type
    return isinstance(result, VoidType) or is_chained or _REGISTERS.match(call.function.name) is not None


def _is_observer(value: Annotated, call: CallSite, context: Context) -> bool:
    """A polymorphic object cannot be copied, so a method that registers one stores the reference."""
    type = value.type
    if not isinstance(type, ReferenceType) or type.target.const:
        return False
    facts = context.catalog.types.get(type.target.spelling)
    may_store = call.holder is not None and not call.holder.self_contained and type.target.spelling != call.holder_type
    return facts is not None and facts.polymorphic and may_store


def _is_copy(value: Annotated, call: CallSite) -> bool:
    copies = call.function.kind is FunctionKind.CONSTRUCTOR or call.function.name == "operator="
    return copies and not value.shape and referent(value.type).spelling == call.holder_type


def _inheritance(value: Annotated, argument: Argument, call: CallSite, context: Context) -> EffectKind | None:
    """A copy or a move inherits what its source keeps. For a view, that includes what it looks at."""
    if value.find("Inherits"):
        return EffectKind.INHERIT
    if value.find("NoKeep") or call.holder is None or call.holder.self_contained:
        return None
    target = referent(value.type)
    if not isinstance(target, RecordType):
        return None
    if not is_object(target, context) or value.shape or value.adapter:
        return EffectKind.INHERIT if Trait.OBJECTS in argument.conversion.traits else None
    facts = context.facts(target)
    if facts.self_contained:
        return None
    is_mutable = isinstance(value.type, ReferenceType) and not value.type.rvalue and not target.const
    if is_mutable and target.spelling == call.holder_type and call.function.name == "swap":
        return EffectKind.SWAP
    takes_whole = call.stores or _is_copy(value, call) or argument.conversion.wire.kind is Kind.MOVED
    return EffectKind.MOVE if takes_whole and facts.view else EffectKind.INHERIT


def _has_deleted_rvalue_twin(position: int, call: CallSite) -> bool:
    """Deleting the overload for temporaries is how a header says that it stores the reference."""
    if not call.siblings or position >= len(call.function.parameters):
        return False
    type = call.function.parameters[position].type
    if not isinstance(type, ReferenceType) or type.rvalue or type.target.spelling == call.holder_type:
        return False
    twins = (each.parameters[position].type for each in call.siblings if position < len(each.parameters))
    return any(isinstance(t, ReferenceType) and t.rvalue and t.target.spelling == type.target.spelling for t in twins)
