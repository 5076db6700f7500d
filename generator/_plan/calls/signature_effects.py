"""What a signature and the preset say of an argument's lifetime, where no body shows more."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeGuard

from generator._model.declarations import Function, FunctionKind
from generator._model.types import PointerType, RecordType, ReferenceType, Type, referent
from generator._plan.calls.passing import Argument
from generator._plan.context import name_rules
from generator._plan.context.annotated import Annotated
from generator._plan.context.context import Context
from generator._plan.convert import is_object
from generator._plan.convert.base import Trait
from generator._plan.ir.data import TypeFacts
from generator._plan.ir.effects import Effect, EffectKind, Party
from generator._plan.ir.omissions import Guess
from generator._plan.ir.wires import Kind, Wire

POINTS = Trait.POINTS | Trait.POINTS_AT_TEXT


@dataclass(frozen=True, kw_only=True)
class CallSite:
    """The call around an argument.

    `holder` is the class that is constructed or whose method may change it. `stores` says that the call is known
    to copy its arguments into that object, as a setter does, and `offsets` are those of the pointers that it then
    overwrites. `result` has the traits of all that comes back, and `returned` is the wire of the result, unless that
    is detached.
    """

    function: Function
    has_receiver: bool
    holder: TypeFacts | None
    holder_type: str | None
    stores: bool
    result: Trait
    returned: Wire | None
    has_outs: bool
    offsets: tuple[int, ...]
    siblings: tuple[Function, ...]

    @property
    def keeper(self) -> Party:
        return Party.RECEIVER if self.has_receiver else Party.HOLDER


def is_decisive(position: int, value: Annotated, argument: Argument, call: CallSite) -> bool:
    """Whether these rules hold whatever the flows are."""
    is_unseen_callback = Trait.CLOSURE in argument.conversion.traits and not call.function.in_sight
    return (
        is_unseen_callback or _has_deleted_rvalue_twin(position, call) or _is_copy(value, call) or _swaps(value, call)
    )


def stored(position: int, value: Annotated, argument: Argument, call: CallSite, context: Context) -> Iterator[Effect]:
    if _keeps(position, value, argument, call, context) or _is_registered(value, argument, call, context):
        asked = value.find("KeepAlive")
        yield Effect(EffectKind.KEEP, position, Party.RESULT if asked and asked.value else call.keeper)
    elif inheritance := _inheritance(value, argument, call, context):
        yield Effect(inheritance, position, call.keeper)
    yield from (Effect(EffectKind.KEEP, position, target) for target in _filled_from(position, value, call, context))


def guesses(position: int, value: Annotated, argument: Argument, call: CallSite, context: Context) -> Iterator[Guess]:
    if not _keeps(position, value, argument, call, context) and _is_registered(value, argument, call, context):
        yield Guess(position, "kept, since the method is named or shaped like a registration", "@NoKeep")
    elif _inheritance(value, argument, call, context) is EffectKind.SWAP:
        yield Guess(position, "exchanges what it keeps with the receiver, since the method is named swap", "@NoKeep")
    elif Trait.CLOSURE in argument.conversion.traits and not call.stores:
        yield Guess(position, "kept, since code out of sight may store the function pointer", "@NoKeep")
    elif _filled_from(position, value, call, context):
        yield Guess(position, "kept by a view that the call may fill from it", "@NoKeep")


def is_filled_from_receiver(position: int, value: Annotated, call: CallSite, context: Context) -> bool:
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


def borrows(value: Annotated, argument: Argument, call: CallSite) -> bool:
    traits = argument.conversion.traits
    copies_tracked_view = call.holder is not None and call.holder.view == "tracked" and _is_copy(value, call)
    if Trait.BORROWS not in call.result or copies_tracked_view:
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
        return bool(traits & POINTS) and not is_object(referent(value.type), context)
    if call.holder is None or _is_copy(value, call) or argument.conversion.wire.kind is Kind.MOVED:
        return False
    if call.function.kind is FunctionKind.CONSTRUCTOR:
        may_store = not call.holder.self_contained and not call.holder.view
        return may_store and bool(traits & POINTS or argument.temporary)
    if call.stores:
        return bool(traits & POINTS) and not is_object(referent(value.type), context)
    return Trait.WRITES in traits


def _is_registered(value: Annotated, argument: Argument, call: CallSite, context: Context) -> bool:
    if call.holder is None or call.stores or not call.has_receiver:
        return False
    if value.find("NoKeep") or _is_copy(value, call) or argument.conversion.wire.kind is Kind.MOVED:
        return False
    # An object with no destructor cannot own a copy of text, so if it holds on to any, it is this.
    is_text = Trait.POINTS_AT_TEXT in argument.conversion.traits and not argument.temporary
    may_be_stored = (call.holder.view == "trivial" and is_text) or _is_observer(value, call, context)
    return may_be_stored and name_rules.is_registration(call.function, call.holder_type)


def _swaps(value: Annotated, call: CallSite) -> bool:
    type = value.type
    is_mutable = isinstance(type, ReferenceType) and not type.rvalue and not type.target.const
    return is_mutable and referent(type).spelling == call.holder_type and name_rules.is_swap(call.function)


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
    if _swaps(value, call):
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
