"""Which arguments outlive a call: what its flows show, what its signature suggests, and the preset's corrections."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cxxmirror._abi import DTYPES
from generator._model.declarations import FunctionKind, Record
from generator._model.flows import HOLDER, POINTEES, RECEIVER, RESULT, STATIC, Evidence, Flow
from generator._model.types import PointerType, ReferenceType, ScalarType, referent
from generator._plan.calls import signature_effects as by_signature
from generator._plan.calls.calls import NOWHERE
from generator._plan.calls.passing import Argument
from generator._plan.calls.signature_effects import POINTS, CallSite
from generator._plan.context.annotated import Annotated
from generator._plan.context.context import Context
from generator._plan.convert import arrays, is_object
from generator._plan.convert.base import Trait
from generator._plan.ir.effects import Effect, EffectKind, Party
from generator._plan.ir.omissions import Guess
from generator._plan.ir.wires import Kind, Wire

_OWNING = (Kind.VALUE, Kind.OWNED, Kind.SHARED)
_KEEPING = (EffectKind.KEEP, EffectKind.HOLD, EffectKind.HOLD_BACK)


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
        if isinstance(value.type, ScalarType) and not (flows or is_told or argument.conversion.traits):
            return Lifetime()  # Most arguments are numbers, and no rule below concerns one.
        is_decided = is_told or self._flows is None or by_signature.is_decisive(position, value, argument, call)
        effects: list[Effect] = []
        guesses: list[Guess] = []
        if is_decided or any(each.evidence < Evidence.SHOWN for each in flows):
            effects += by_signature.stored(position, value, argument, call, context)
            guesses += [] if is_told else by_signature.guesses(position, value, argument, call, context)
        if self._may_fill(position) and by_signature.is_filled_from_receiver(position, value, call, context):
            effects.append(Effect(EffectKind.KEEP, Party.RECEIVER if call.has_receiver else 0, position))
            guesses.append(Guess(position, "keeps the object that may have filled it", "@NoKeep"))
        borrows = self._is_borrowed(position)
        if not is_told and not any(each.kind is EffectKind.SWAP for each in effects):
            effects = _merged(effects, [*self._shown(position, flows, borrows)])
        if not is_told and not guesses:
            guesses += self._unseen(position, flows, effects)
        effects = [*map(self._placed, _with_copies(effects, argument))]
        if borrows:
            effects.append(Effect(EffectKind.BORROW, position, Party.RESULT))
        # What is kept is what C++ can still reach. A copy in the scratch needs only what its source keeps.
        keeping = [each for each in effects if each.kind in _KEEPING and each.source == position]
        keeping = [each for each in keeping if self._refers_to_built(position, flows, is_decided)]
        effects += (replace(each, source=Party.SCRATCH) for each in keeping if not each.offsets)
        is_lent = borrows and (bool(argument.lasting) or self._refers_to_built(position, flows, True))
        # What the thunk builds must outlast it, if the call may leave an address in that behind a `const char**`.
        is_lent |= argument.temporary and any(map(_gives_memory, self._arguments))
        return Lifetime(tuple(effects), bool(keeping) or is_lent, tuple(guesses))

    def of_receiver(self) -> tuple[Effect, ...]:
        """Where its own address, or one that it holds, may end up."""
        call, effects = self._call, []
        source = Party.RESULT if self._constructs else Party.RECEIVER
        for flow in filter(self._is_believed, self._from(RECEIVER)):
            if flow.target == POINTEES:
                effects += [Effect(EffectKind.HOLD, source, Party.POINTEES, flow.offsets)] if flow.offsets else []
                continue
            target = self._target(flow)
            is_borrowed = target is Party.RESULT and Trait.BORROWS in call.result
            if (
                target is None
                or (is_borrowed and not self._is_copied_aside(flow))
                or (self._constructs and flow.copied)
            ):
                continue
            if isinstance(target, int) and self._values[target].find("NoKeep"):
                continue
            facts = self._context.catalog.types.get(call.holder_type or "")
            is_view = facts is not None and facts.view is not None and flow.target != RECEIVER and not is_borrowed
            copy = EffectKind.MOVE if is_view else EffectKind.INHERIT
            effects.append(Effect(copy if flow.copied else self._keeping(flow), source, target))
        is_element = self._flows is None and call.function.place == NOWHERE and call.returned is not None
        if is_element and call.returned and self._holds_addresses(call.returned):
            effects.append(Effect(EffectKind.INHERIT, source, Party.RESULT))
        return tuple(map(self._placed, _merged([], effects))) if call.has_receiver or self._constructs else ()

    def guesses_of_receiver(self) -> Iterator[Guess]:
        flows = [each for each in self._from(RECEIVER) if each.target == RESULT and not each.copied]
        is_kept = Effect(EffectKind.KEEP, Party.RECEIVER, Party.RESULT) in self.of_receiver()
        if is_kept and all(each.evidence < Evidence.SHOWN for each in flows):
            yield Guess(None, "keeps the receiver, since one of its fields can point at that", "@Detached")

    def _made(self, wire: Wire) -> list[Record | None]:
        """The class of each object in a result that is made for it, or None where it may be of a derived one."""
        if wire.kind in _OWNING:
            return [self._context.records_by_key.get(str(wire.get("key"))) if wire.kind is Kind.VALUE else None]
        return [each for part in wire.parts for each in self._made(part)]

    def _holds_addresses(self, wire: Wire) -> bool:
        """Whether it has objects that may, other than trivial views, which take what they need as they borrow."""
        traits = (each.traits for each in self._made(wire) if each is not None)
        return any(each and each.pointer_offsets != () and not each.trivially_destructible for each in traits)

    def _is_copied_aside(self, flow: Flow) -> bool:
        return flow.copied and self._call.returned is not None and self._holds_addresses(self._call.returned)

    def _placed(self, effect: Effect) -> Effect:
        """With the pointers that it concerns: those of a field that is assigned, or all those of a new copy."""
        call = self._call
        if effect.target is Party.RECEIVER:
            return replace(effect, offsets=call.offsets or effect.offsets)
        is_new = effect.target is Party.RESULT or (effect.target is Party.HOLDER and self._constructs)
        made = self._made(call.returned) if call.returned and is_new and not call.has_outs else []
        if effect.kind in _KEEPING or len(made) != 1 or made[0] is None or made[0].traits is None:
            return effect
        return replace(effect, offsets=made[0].traits.pointer_offsets or ())

    def _from(self, source: int) -> list[Flow]:
        """An object that takes an address bounds how long it is needed, even if it has its storage from a static."""
        flows = [each for each in self._flows or () if each.source == source]
        if source >= 0 and self._has_no_room_for_array(source):
            flows = [
                each if each.evidence is Evidence.SHOWN else replace(each, evidence=Evidence.POSSIBLE) for each in flows
            ]
        is_taken = any(each.target not in (STATIC, POINTEES, source) and self._is_believed(each) for each in flows)
        return [each for each in flows if not (is_taken and each.target == STATIC)]

    def _has_no_room_for_array(self, position: int) -> bool:
        """A view of an array is how a method takes its input, so it counts as a `const T&` does: or loops pile up."""
        views = [each for each in arrays.arrays_in(self._arguments[position].conversion.wire) if each.get("lends")]
        holder = self._context.model.records.get(self._call.holder_type or "")
        if not views or self._constructs or holder is None or holder.traits is None:
            return False
        sizes = (DTYPES[name][1] for each in views for name in str(each.get("dtypes")).split())
        return holder.traits.viewed_number_sizes.isdisjoint(sizes)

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
            if makes_view and kind is EffectKind.MOVE and self._is_copied_aside(flow):
                kind = EffectKind.INHERIT
            if (
                flow.copied
                and flow.evidence < Evidence.SHOWN
                and kind is EffectKind.INHERIT
                and self._is_joined(position)
            ):
                continue
            if target is not None and kind is not None and not (makes_view and kind is not EffectKind.INHERIT):
                is_own = self._call.function.parent == self._call.holder_type and self._call.has_receiver
                yield Effect(kind, position, target, flow.offsets if is_own else ())

    def _keeping(self, flow: Flow) -> EffectKind:
        if not flow.linked_back:
            return EffectKind.KEEP
        is_shared = flow.target >= 0 and Trait.SHARES in self._arguments[flow.target].conversion.traits
        return EffectKind.HOLD_BACK if is_shared else EffectKind.HOLD

    def _is_joined(self, position: int) -> bool:
        """An object that code out of sight gets by a non-const pointer is kept, rather than taken to be copied."""
        return Trait.WRITES in self._arguments[position].conversion.traits and self._is_bound(position)

    def _kind(self, position: int, flow: Flow) -> EffectKind | None:
        value, argument = self._values[position], self._arguments[position]
        traits, kind = argument.conversion.traits, argument.conversion.wire.kind
        if flow.target == position:
            return EffectKind.INHERIT
        if kind in (Kind.OWNED, Kind.FREED):
            return None
        if not flow.copied:
            lasts = traits & (POINTS | Trait.CLOSURE | Trait.SHARES) or argument.lasting or kind is Kind.MOVED
            return self._keeping(flow) if lasts or argument.temporary else None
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
        elif any(each.target >= RECEIVER for each in whole) and self._has_address(position):
            yield Guess(position, "not kept, since code out of sight is taken only to use it", "@KeepAlive")

    def _is_bound(self, position: int) -> bool:
        return self._arguments[position].conversion.wire.kind in (Kind.REFERENCE, Kind.POINTER, Kind.VALUE, Kind.MOVED)

    def _has_address(self, position: int) -> bool:
        is_indirect = isinstance(self._values[position].type, PointerType | ReferenceType)
        traits = self._arguments[position].conversion.traits
        return bool(traits & POINTS) and (is_indirect or not self._is_bound(position))


def _with_copies(effects: Sequence[Effect], argument: Argument) -> list[Effect]:
    """Keeping an object or a container is not enough for a copy, since Python may point the original elsewhere."""
    conversion = argument.conversion
    is_copied = Trait.OBJECTS in conversion.traits or conversion.wire.kind is Kind.IN_PLACE
    kind = EffectKind.MOVE if Trait.OBJECTS in conversion.traits else EffectKind.INHERIT
    kept = [each for each in effects if each.kind is EffectKind.KEEP and each.source is not Party.RECEIVER]
    return _merged(effects, [replace(each, kind=kind) for each in kept if is_copied])


def _gives_memory(argument: Argument) -> bool:
    wire = argument.conversion.wire
    return wire.kind is Kind.POINTERS and wire.parts[1].kind in (Kind.CSTRING, Kind.NUMBERS, Kind.UNTYPED)


def _merged(suggested: Sequence[Effect], shown: Sequence[Effect]) -> list[Effect]:
    """For each source and target, the strongest effect that keeps and the strongest that copies."""
    order = (EffectKind.INHERIT, EffectKind.MOVE, EffectKind.SWAP, *_KEEPING)
    found: dict[tuple[object, ...], Effect] = {}
    for effect in (*suggested, *shown):
        key = (effect.source, effect.target, effect.kind in _KEEPING)
        found[key] = max(effect, found.get(key, effect), key=lambda each: order.index(each.kind))
    return list(found.values())
