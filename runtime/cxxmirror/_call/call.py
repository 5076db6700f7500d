"""One run of a generated wrapper. The wrapper says, line by line, what to convert, to keep and to call."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Self

from cxxmirror import _abi
from cxxmirror._call.asking import asking
from cxxmirror._call.coercion import UNFIT, Coercion
from cxxmirror._call.converter import Converter
from cxxmirror._call.effects import Effect, apply_effects
from cxxmirror._call.frame import Filled, Frame, keep_all, owners_among
from cxxmirror._call.overwriting import Contents, Overwriting
from cxxmirror._call.shim import Shim
from cxxmirror._call.slots import pack
from cxxmirror._call.threads import thread
from cxxmirror._call.transfer import Handover, Transfer, transfer
from cxxmirror._call.wire.memory import available_bytes
from cxxmirror._core.linking import hold_by_pointees
from cxxmirror._core.ownership import UNOWNED, disarm, keep
from cxxmirror._core.state import BORROWED, HELD, OWNING, READ_ONLY, SUBCLASSED, Owner
from cxxmirror._core.values import Out
from cxxmirror._pointer.pointer import Pointer

if TYPE_CHECKING:
    from cxxmirror._call.protocols import PartInfo

_NO_CONSTANT: Any = object()
_PREPARING, _IN_CXX, _RETURNED = range(3)


class Call(Frame):
    """Given a part, the name of a call and its arguments, it checks them. Without, they have been ranked already."""

    RESULT = _abi.RESULT
    HOLDER = _abi.HOLDER
    PROCESS = _abi.PROCESS
    POINTEES = _abi.POINTEES

    # Few calls change these.
    _has_receiver = False
    _is_subclassed = False
    _has_stand_in = False
    _lends = False
    _bypassed: tuple[object, str] | None = None
    _scratch: Owner | None = None
    _outs: tuple[Out[Any], ...] = ()
    _effects: tuple[tuple[str, Any, Any, Any, tuple[int, ...]], ...] = ()
    _contents: Contents | None = None
    _overwriting: Overwriting | None = None
    _handovers: tuple[Transfer, ...] = ()

    def __init__(self, part: PartInfo | None = None, name: str = "", *given: Any) -> None:
        Frame.__init__(self)
        self._unchecked = part and (part, name, given)
        self._stage = _PREPARING
        self._slots: list[int] = []
        # Each value that was lowered, and the range of `held` that it filled.
        self._lowered: list[tuple[Any, int, int]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None:
            return
        if self._stage == _IN_CXX:
            self._leave_cxx()
            if vars(error).pop("_cxx_refused", False):
                self._handovers = tuple(each for each in self._handovers if not each.is_unique)
                self._undo_handovers()
                if self._overwriting is not None and self._overwriting.change is not None:
                    self._overwriting.change.finish()
            else:
                self._apply_effects(None)
        elif self._stage == _PREPARING and self._unchecked and isinstance(error, Exception) and not self._has_stand_in:
            part, name, given = self._unchecked
            getattr(part.functions, name).check(*given)

    # ---- Arguments ----

    def scratch(self, shim: Shim) -> Owner:
        """Storage in C++ for converted arguments, which outlasts the call if a result or an object needs it."""
        self._scratch = Owner(shim.uint64.cxxmirror_new_scratch(b""), shim.release, 0, HELD)
        self._slots.append(self._scratch.address)
        return self._scratch

    def receiver(self, wire: Converter, value: Any, *, detached: bool = False) -> None:
        """A result may point into the receiver, unless it is `detached`."""
        given, value = value, wire.receiver_in(value) if hasattr(value, "_cxx_halves") else value  # type: ignore[attr-defined]
        slot = wire.take(value, self)
        if slot is None:
            raise TypeError("the receiver does not fit")
        self._slots.append(slot)
        self._lowered.append((given, 0, len(self.held)))
        self._has_receiver = True
        self.read_only = bool(value._cxx_flags & READ_ONLY)
        self.wrappers.append(value)
        if not detached:
            self.sources.append(self.held[0])

    def argument(
        self,
        wire: Converter,
        value: Any,
        *,
        constant: Any = _NO_CONSTANT,
        default: Callable[[], Any] | None = None,
        private: str = "",
    ) -> None:
        """Where the value is `...`, C++'s default is a `constant`, or `default` fetches it, or it is `private`."""
        start = len(self.held)
        if value is not ...:
            slot = wire.take(value, self) if self._unchecked else wire.lower(value, self)
            if slot is None:
                with asking:
                    slot = wire.take(value, self)
            if slot is None and (fitted := Coercion().fitted(wire, value)) is not UNFIT:
                self.records.append(fitted)
                self._has_stand_in = True  # The check would call the value a misfit, and hide the real error.
                slot = wire.take(fitted, self)
        elif constant is not _NO_CONSTANT:
            slot = wire.lower(None if constant is None else wire.constant(constant), self)
        elif default is not None:
            slot = wire.lower(default(), self)
        else:
            raise TypeError(f"the default of '{private}' is private to C++: pass it, or omit all that follow it")
        if slot is None:
            self._has_stand_in = False
            raise TypeError("an argument does not fit")
        self._slots.append(slot)
        self._lowered.append((value, start, len(self.held)))

    def out(self) -> Out[Any]:
        """An argument that the caller does not pass, and gets back after the result."""
        self._outs += (Out(),)
        return self._outs[-1]

    def check_length(
        self, name: str, count: Any, data_name: str, data: Any, size: int, signed: bool = False, wire: Any = None
    ) -> None:
        """A `signed` count may be negative, which C reads as "up to the NUL". The `wire` may convert an array."""
        if count is ...:
            return
        count = int(count)
        elements = len(data) if isinstance(data, list | tuple) else wire and wire.count_of(data)
        if self._is_filled(data):
            elements = 1
        available = available_bytes(data) if elements is None else elements * size
        if count < 0 and not signed:
            raise IndexError(f"'{name}' is a count, and cannot be {count}")
        if available is not None and count * size > available:
            raise IndexError(f"'{name}' is {count}, but '{data_name}' has {available // size} element(s)")

    def require_subclass(self, receiver: Any, signature: str) -> None:
        if "_cxx" in vars(type(receiver)):
            raise TypeError(f"{signature} is protected: only a Python subclass may call it")

    def bypass_override(self, receiver: Any, name: str) -> None:
        """Reach C++'s version of a virtual method, although the receiver's class may override it."""
        receiver = self.wrappers[0] if hasattr(receiver, "_cxx_halves") else receiver
        if receiver._cxx_flags & SUBCLASSED:
            self._bypassed = (receiver, name)

    def lend_to_callbacks(self) -> None:
        """What callbacks are given lasts as long as the receiver and the arguments."""
        self._lends = True

    def gives_element(self, witness: Any = None) -> None:
        """The result is an element of the receiver. The `witness` thunk tells later whether it still is."""
        address = 0 if witness is None else ctypes.cast(witness, ctypes.c_void_p).value
        self.element = address or 0, self._slots[-1] if self._has_receiver else 0

    # ---- Effects ----

    def _held_for(self, source: Any) -> list[object]:
        if source is self._scratch and source is not None:
            return [source]
        return [item for value, start, end in self._lowered if value is source for item in self.held[start:end]]

    def _is_filled(self, value: Any) -> bool:
        return isinstance(value, Filled) or any(value is each for each in self.filled)

    def _kept_for(self, source: Any) -> list[object]:
        """A loop that fills one wrapper must not pile up its cells and its earlier places in the receiver."""
        items = self._held_for(source)
        if not (self.filled and self._has_receiver and self._is_filled(source)):
            return items
        return [root for each in owners_among(items) for root in (each.roots if each.kind == BORROWED else [each])]

    def borrow(self, source: Any) -> None:
        """The result may point into this argument."""
        self.sources += self._held_for(source)
        if isinstance(source, Pointer):
            self.wrappers.append(source)

    def keep(self, source: Any, *, by: Any = None, into: Any = None, at: Sequence[int] = ()) -> None:
        """C++ may store this argument: in the receiver, perhaps `at` these offsets, in a result, or in an argument."""
        self._effects += ((_abi.KEEP, source, by, into, tuple(at)),)

    def hold(self, source: Any, *, by: Any = None, into: Any = None, at: Sequence[int] = ()) -> None:
        if by is self.POINTEES:
            hold_by_pointees(owners_among(self.held)[0], self._slots[self._scratch is not None], at)
        else:
            self._effects += ((_abi.HOLD, source, by, into, tuple(at)),)

    def hold_back(self, source: Any, *, into: Any) -> None:
        self._effects += ((_abi.HOLD_BACK, source, None, into, ()),)

    def inherit(self, source: Any, *, by: Any = None, into: Any = None, at: Sequence[int] = ()) -> None:
        """C++ may copy this argument, and with it the pointers that it has stored."""
        self._effects += ((_abi.INHERIT, source, by, into, tuple(at)),)

    def move(self, source: Any, *, by: Any = None, into: Any = None, at: Sequence[int] = ()) -> None:
        self._effects += ((_abi.MOVE, source, by, into, tuple(at)),)

    def swap(self, source: Any, *, by: Any) -> None:
        self._effects += ((_abi.SWAP, source, by, None, ()),)

    def changes(self, trace: Any, survey: Any = None, *, at: int = 0, only_adds: bool = False) -> None:
        """The effects on the receiver concern a container, which keeps only what its present elements need."""
        self._contents = Contents(at, ctypes.cast(trace, ctypes.c_void_p).value or 0, survey, only_adds)

    def _overwrites(self, slots: bytes) -> None:
        """Take the effects that last only until their pointers are overwritten."""
        taken, others = [], []
        for effect in self._effects:
            kind, source, by, _, offsets = effect
            if by is self._lowered[0][0] and (self._contents or offsets):
                scratch = [self._scratch] if self._scratch and kind in (_abi.KEEP, _abi.HOLD) else []
                taken.append(Effect(kind, [*self._held_for(source), *scratch], _abi.RECEIVER, offsets))
            else:
                others.append(effect)
        if taken or self._contents:
            owner, base = owners_among(self.held)[0], self._slots[self._scratch is not None]
            self._effects, self._overwriting = tuple(others), Overwriting(owner, base, taken, self._contents, slots)

    def _apply_effects(self, results: list[Any] | None) -> None:
        effects = []
        for kind, source, by, into, offsets in self._effects:
            is_constructed = source is self.RESULT and not any(each is source for each, _, _ in self._lowered)
            if items := self._constructed(results) if is_constructed else self._kept_for(source):
                party = by if isinstance(by, str) else _abi.RECEIVER
                effects.append(
                    Effect(kind, items, owners_among(self._held_for(into)) if by is None else party, offsets)
                )
        first = owners_among(self.held)[:1]
        apply_effects(effects, self._handovers, first if self._has_receiver else [], results, first)
        if self._overwriting is not None:  # Last, since a result may need what this lets go of.
            self._overwriting.finish()

    def _constructed(self, results: list[Any] | None) -> list[object]:
        """An instance of a Python subclass is needed too, for its overrides."""
        return [results[0]._cxx_owner, *(results[:1] if self._is_subclassed else ())] if results else []

    # ---- Entering C++, and coming back ----

    def slots(self) -> bytes:
        """The argument of the thunk, which must be called next."""
        slots = pack(self._slots)
        if self._scratch is not None:
            self.sources.append(self._scratch)
        if self._has_receiver and (self._effects or self._contents):
            self._overwrites(slots)
        if self.gifts or self.freed:
            self._hand_over()
        if self._lends:
            self._outer_lenders = thread.lenders
            thread.lenders = self.sources[:1] or owners_among(self.held)
        if self._bypassed:
            thread.bypassed = self._bypassed
        self._stage = _IN_CXX
        return slots

    def _hand_over(self) -> None:
        try:
            for gift in self.gifts:
                self._handovers += (transfer(gift, self.sources),)
            for gift in {id(each.wrapper): each for each in self.freed}.values():  # One may be passed twice.
                self._handovers += (Handover(gift, freed=True),)
        except ValueError:
            self._undo_handovers()
            raise

    def _undo_handovers(self) -> None:
        for handover in self._handovers:
            handover.undo()

    def _leave_cxx(self) -> None:
        self._stage = _RETURNED
        if self._lends:
            thread.lenders = self._outer_lenders
        if self._bypassed:
            thread.bypassed = None

    def result(self, wire: Converter, raw: Any) -> Any:
        self._leave_cxx()
        if self.frees_on_success and raw:
            self._handovers[-1].undo()
            self._handovers = self._handovers[:-1]
        if self.filled and not wire.is_void:  # Such a wrapper is about to stand for something else.
            self.wrappers = [each for each in self.wrappers if not self._is_filled(each)]
        return self._finish(wire.lift, raw, wire.is_void)

    def construct(self, wrapper: Any, address: int, *, subclassed: bool = False, unowned: bool = False) -> None:
        """Make the wrapper that `__init__` was given the owner of a new object."""
        self._leave_cxx()
        self._is_subclassed = subclassed
        bound = wrapper._cxx
        destroy = bound.destroy_subclass if subclassed else None
        self._finish(lambda raw, frame: bound.adopt(wrapper, raw, frame, 0, destroy), address, False)
        if subclassed:
            bound.direct(wrapper)
        elif unowned:
            disarm(wrapper._cxx_owner)
            keep(UNOWNED, wrapper._cxx_owner)

    def construct_by_factory(self, wrapper: Any, wire: Converter, raw: Any) -> None:
        """Make the wrapper that `__init__` was given stand for a factory's result, which the `wire` may own."""
        from cxxmirror._call.repointing import repoint_as_own_class

        def lift(raw: Any, frame: Frame) -> Any:
            repoint_as_own_class(wrapper, wire.lift(raw, frame))
            if wrapper._cxx_flags & OWNING:
                keep_all(wrapper._cxx_owner, frame.sources)
                if "share" in wrapper._cxx.table:
                    wrapper._cxx.share(wrapper)
            return wrapper

        self._leave_cxx()
        self.wrappers = []
        self._finish(lift, raw, False)

    def _finish(self, lift: Callable[[Any, Frame], Any], raw: Any, is_void: bool) -> Any:
        try:
            value = lift(raw, self)
            for step in self.afterwards:
                step(self)
        except BaseException:
            self._apply_effects([])  # C++ has stored its arguments all the same.
            raise
        if self._effects or self._handovers or self._overwriting:
            outs = (each.value for each, _, _ in self._lowered if isinstance(each, Out))
            self._apply_effects([value, *outs, *self.filled])
        if not self._outs:
            return value
        results = [*([] if is_void else [value]), *(out.value for out in self._outs)]
        return results[0] if len(results) == 1 else tuple(results)
