"""Which arguments outlive a call: what its flows show, what its signature suggests, and the preset's corrections."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from generator._model.declarations import FunctionKind
from generator._model.flows import HOLDER, RECEIVER, RESULT, STATIC, Evidence, Flow
from generator._model.types import PointerType, ReferenceType, referent
from generator._plan.calls import signature_effects as by_signature
from generator._plan.calls.passing import Argument
from generator._plan.calls.signature_effects import POINTS, CallSite
from generator._plan.context.annotated import Annotated
from generator._plan.context.context import Context
from generator._plan.convert import is_object
from generator._plan.convert.base import Trait
from generator._plan.ir.effects import Effect, EffectKind, Party
from generator._plan.ir.omissions import Guess
from generator._plan.ir.wires import Kind, Wire

_OWNING = (Kind.VALUE, Kind.OWNED, Kind.SHARED)
_KEEPING = (EffectKind.KEEP, EffectKind.HOLD)


@dataclass(frozen=True)
class Lifetime:
    """What becomes of one argument. `scratch` says that what the thunk builds of it outlives the call."""

    effects: tuple[Effect, ...] = ()
    scratch: bool = False
    guesses: tuple[Guess, ...] = ()

    @property
    def is_borrowed(self) -> bool:
        return any(each.kind is EffectKind.BORROW for each in self.effects)


class Lifetimes:
    """The effects of one call. `values` and `arguments` are by position."""

    def __init__(
        self, call: CallSite, values: Sequence[Annotated], arguments: Sequence[Argument], context: Context
    ) -> None:
        self._call = call
        self._values = values
        self._arguments = arguments
        self._context = context
        self._flows = None if call.stores else call.function.flows
        self._constructs = call.function.kind is FunctionKind.CONSTRUCTOR

    def of_argument(self, position: int) -> Lifetime:
        call, context = self._call, self._context
        value, argument = self._values[position], self._arguments[position]
        flows = self._from(position)
        is_told = value.find("KeepAlive", "NoKeep", "Inherits") is not None
        is_decided = is_told or self._flows is None or by_signature.is_decisive(position, value, argument, call)
        effects: list[Effect] = []
        guesses: list[Guess] = []
        if is_decided or any(each.evidence < Evidence.SHOWN for each in flows):
            effects += by_signature.stored(position, value, argument, call, context)
            guesses += [] if is_told else by_signature.guesses(position, value, argument, call, context)
        if self._may_fill(position) and by_signature.is_filled_from_receiver(position, value, call, context):
            effects.append(Effect(EffectKind.KEEP, Party.RECEIVER if call.has_receiver else 0, position))
        borrows = self._is_borrowed(position)
        if not is_told and not any(each.kind is EffectKind.SWAP for each in effects):
            effects = _merged(effects, [*self._shown(position, flows, borrows)])
        if not is_told and not guesses:
            guesses += self._unseen(position, flows, effects)
        effects = [replace(each, offsets=call.offsets or each.offsets) for each in effects]
        if borrows:
            effects.append(Effect(EffectKind.BORROW, position, Party.RESULT))
        # What is kept is what C++ can still reach. A copy in the scratch needs only what its source keeps.
        keeping = [each for each in effects if each.kind in _KEEPING and each.source == position]
        keeping = [each for each in keeping if self._refers_to_built(position, flows, is_decided)]
        effects += (replace(each, source=Party.SCRATCH) for each in keeping if not each.offsets)
        is_lent = borrows and (bool(argument.lasting) or self._refers_to_built(position, flows, True))
        return Lifetime(tuple(effects), bool(keeping) or is_lent, tuple(guesses))

    def of_receiver(self) -> tuple[Effect, ...]:
        """Where its own address, or one that it holds, may end up."""
        call, effects = self._call, []
        source = Party.RESULT if self._constructs else Party.RECEIVER
        for flow in filter(self._is_believed, self._from(RECEIVER)):
            target = self._target(flow)
            is_borrowed = target is Party.RESULT and Trait.BORROWS in call.result
            if target is None or is_borrowed or (self._constructs and flow.copied):
                continue
            if isinstance(target, int) and self._values[target].find("NoKeep"):
                continue
            facts = self._context.catalog.types.get(call.holder_type or "")
            is_view = facts is not None and facts.view is not None and flow.target != RECEIVER
            copy = EffectKind.MOVE if is_view else EffectKind.INHERIT
            effects.append(Effect(copy if flow.copied else _keeping(flow), source, target))
        return tuple(_merged([], effects)) if call.has_receiver or self._constructs else ()

    def _from(self, source: int) -> list[Flow]:
        """An object that takes an address bounds how long it is needed, even if it has its storage from a static."""
        flows = [each for each in self._flows or () if each.source == source]
        is_taken = any(each.target not in (STATIC, source) and self._is_believed(each) for each in flows)
        return [each for each in flows if not (is_taken and each.target == STATIC)]

    def _is_believed(self, flow: Flow) -> bool:
        return flow.evidence >= (Evidence.CONST_POINTER if self._context.plain else Evidence.ASSUMED)

    def _may_fill(self, position: int) -> bool:
        into = (each for each in self._flows or () if each.target == position)
        return self._flows is None or any(each.evidence < Evidence.SHOWN or each.source == STATIC for each in into)

    def _target(self, flow: Flow) -> int | Party | None:
        call = self._call
        if flow.target == RECEIVER:
            return call.keeper if call.has_receiver or self._constructs else None
        if flow.target == RESULT:
            return Party.RESULT if call.returned is not None and self._makes_objects(call.returned) else None
        if flow.target in (STATIC, HOLDER):
            return Party.PROCESS if flow.target == STATIC else Party.HOLDER
        conversion = self._arguments[flow.target].conversion
        is_object = conversion.wire.kind in (Kind.REFERENCE, Kind.POINTER, Kind.SHARED, Kind.VALUE, Kind.SEQUENCE)
        return flow.target if is_object and conversion.traits & (Trait.POINTS | Trait.SHARES) else None

    def _makes_objects(self, wire: Wire) -> bool:
        if wire.kind in _OWNING:
            return wire.get("key") not in self._context.no_views
        return any(map(self._makes_objects, wire.parts))

    def _shown(self, position: int, flows: Sequence[Flow], borrows: bool) -> Iterator[Effect]:
        for flow in filter(self._is_believed, flows):
            target, kind = self._target(flow), self._kind(position, flow)
            makes_view = borrows and (flow.target == RESULT or (self._constructs and flow.target == RECEIVER))
            if target is not None and kind is not None and not (makes_view and kind is not EffectKind.INHERIT):
                is_own = self._call.function.parent == self._call.holder_type and self._call.has_receiver
                yield Effect(kind, position, target, flow.offsets if is_own else ())

    def _kind(self, position: int, flow: Flow) -> EffectKind | None:
        value, argument = self._values[position], self._arguments[position]
        traits, kind = argument.conversion.traits, argument.conversion.wire.kind
        if flow.target == position:
            return EffectKind.INHERIT
        if kind in (Kind.OWNED, Kind.FREED):
            return None
        if not flow.copied:
            lasts = traits & (POINTS | Trait.CLOSURE | Trait.SHARES) or argument.lasting or kind is Kind.MOVED
            return _keeping(flow) if lasts or argument.temporary else None
        type = value.type.target if isinstance(value.type, PointerType) else referent(value.type)
        if is_object(type, self._context) and not value.shape and not value.adapter:
            return EffectKind.MOVE if self._context.facts(type).view else EffectKind.INHERIT
        if traits & (POINTS | Trait.CLOSURE):
            return EffectKind.KEEP
        return EffectKind.INHERIT if Trait.OBJECTS in traits else None

    def _is_borrowed(self, position: int) -> bool:
        call, value, argument = self._call, self._values[position], self._arguments[position]
        if Trait.SHARES in argument.conversion.traits and Trait.BORROWS in call.result:
            return True
        flows = [each for each in self._flows or () if each.target == (RECEIVER if self._constructs else RESULT)]
        if argument.lasting and any(each.source == position and self._is_believed(each) for each in flows):
            return Trait.BORROWS in call.result
        # The target of a pointer may be tied to an argument in ways that no flow shows, but a view is made on the spot.
        is_view = call.returned is not None and call.returned.kind is Kind.VALUE and not call.has_outs
        is_known = self._flows is not None and is_view and all(each.source != STATIC for each in flows)
        if is_known and all(each.source != position for each in flows):
            return False
        return by_signature.borrows(value, argument, call)

    def _refers_to_built(self, position: int, flows: Sequence[Flow], may_be_whole: bool) -> bool:
        argument = self._arguments[position]
        is_whole = any(not each.copied for each in flows)
        if argument.lasting:
            return any(not each.copied and self._is_believed(each) for each in flows)
        return Trait.SCRATCH in argument.conversion.traits or (argument.temporary and (is_whole or may_be_whole))

    def _unseen(self, position: int, flows: Sequence[Flow], effects: Sequence[Effect]) -> Iterator[Guess]:
        """Nothing shows what becomes of an address that is handed to code out of sight."""
        whole = [each for each in flows if not each.copied or not self._is_bound(position)]
        if not whole or any(each.evidence is Evidence.SHOWN for each in whole):
            return
        if any(each.kind in _KEEPING and each.source == position for each in effects):
            yield Guess(position, "kept, since code out of sight may store it", "@NoKeep")
        elif any(each.target == RECEIVER for each in whole) and self._has_address(position):
            yield Guess(position, "not kept, since code out of sight is taken to copy it", "@KeepAlive")

    def _is_bound(self, position: int) -> bool:
        return self._arguments[position].conversion.wire.kind in (Kind.REFERENCE, Kind.POINTER, Kind.VALUE, Kind.MOVED)

    def _has_address(self, position: int) -> bool:
        is_indirect = isinstance(self._values[position].type, PointerType | ReferenceType)
        traits = self._arguments[position].conversion.traits
        return bool(traits & POINTS) and (is_indirect or not self._is_bound(position))


def _keeping(flow: Flow) -> EffectKind:
    return EffectKind.HOLD if flow.linked_back else EffectKind.KEEP


def _merged(suggested: Sequence[Effect], shown: Sequence[Effect]) -> list[Effect]:
    """One effect for each source and target. What keeps an object keeps all that this keeps, as it is at the time."""
    order = (EffectKind.INHERIT, EffectKind.MOVE, EffectKind.KEEP, EffectKind.HOLD, EffectKind.SWAP)
    found: dict[tuple[object, object], Effect] = {}
    for effect in (*suggested, *shown):
        former = found.get((effect.source, effect.target))
        if former is not None:
            offsets = effect.offsets if former.kind is not EffectKind.KEEP or former in suggested else former.offsets
            effect = replace(max(former, effect, key=lambda each: order.index(each.kind)), offsets=offsets)
        found[effect.source, effect.target] = effect
    return list(found.values())
