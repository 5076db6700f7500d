"""One C++ signature: matching arguments to it, calling its thunk, and keeping alive what the call connects."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cxxmirror._call import subclassing, upcalls
from cxxmirror._call.effects import tie_after_call
from cxxmirror._call.frame import Frame, keep_all, owners_among
from cxxmirror._call.shim import Thunk
from cxxmirror._call.slots import pack
from cxxmirror._call.transfer import Handover
from cxxmirror._call.wire.base import IMPLICIT, OUT_OF_RANGE, Converter
from cxxmirror._call.wire.memory import available_bytes
from cxxmirror._call.wire.text import CString
from cxxmirror._core.ownership import checked_owner
from cxxmirror._core.state import HELD, READ_ONLY, SUBCLASSED, Owner
from cxxmirror._core.values import Out
from cxxmirror._pointer.pointer import Pointer

if TYPE_CHECKING:
    from cxxmirror._package.library import Library

Table = Mapping[str, Any]
OMITTED: Any = ...
# The keys of an overload's table that every quicker way to call it can honour.
PLAIN_MARKS = {"signature", "this", "parameters", "result", "thunks", "subclass thunks"}
PLAIN_MARKS |= {"exact", "implicit", "template", "virtual"}


class Parameter:
    """`ties` says what outlives the call:

    - `keep`: the receiver keeps the argument, or else the owned result does, or else the first object argument.
    - `borrow`: a reference or a view in the result may point into it.
    - `copy`: the keeper keeps what the argument keeps; `move` adds what it views; `swap` goes both ways.
    - `into N`: argument N is a view that C++ fills in, and keeps this one.
    - `filled`: it is such a view, and keeps the receiver.
    """

    def __init__(self, table: Table, library: Library) -> None:
        self._library = library
        self.name: str = table["name"]
        self.converter = library.converters.make(table["type"])
        self.ties: Sequence[str] = table.get("ties", ())
        self.optional = table.get("optional", False)
        self.out = table.get("out", False)
        # The parameter whose elements this one counts, and their size.
        self.counts: tuple[int, int] | None = table.get("counts")
        self.constant: Sequence[Any] = table.get("constant", ())
        self._default: Table | None = table.get("default")

    @cached_property
    def getter(self) -> Overload | None:
        return None if self._default is None else Overload(self._default, self._library)

    def default(self) -> Any:
        if self.constant:
            return None if self.constant[0] is None else self.converter.constant(self.constant[0])
        if self.getter is None:
            raise TypeError(f"the default of '{self.name}' is private to C++: pass it, or omit all that follow it")
        return self.getter.invoke(None, [])


class Overload:
    """`thunks` has one for all the parameters, and one for each shorter list whose defaults only C++ can give."""

    def __init__(self, table: Table, library: Library, thunks: str = "thunks") -> None:
        self._library = library
        self.table = table
        self.signature: str = table.get("signature", "")
        self.this: Converter | None = library.converters.make(table["this"]) if "this" in table else None
        self.parameters = [Parameter(each, library) for each in table.get("parameters", ())]
        self.inputs = [parameter for parameter in self.parameters if not parameter.out]
        self.result = library.converters.make(table["result"])
        self.symbols: dict[int, str] = {int(count): symbol for count, symbol in table[thunks].items()}
        self._thunks: dict[int, Thunk] = {}
        # A deleted overload takes part in the choice, so that what C++ rejects is not converted to another.
        self.deleted = not self.symbols
        self.variadic: bool = table.get("variadic", False)
        self.scratch: str | None = table.get("scratch")
        self.lends: bool = table.get("lends", False)
        self.virtual: str | None = table.get("virtual")
        self.protected: bool = table.get("protected", False)
        self.exact: bool = table.get("exact", False)
        self.detached: bool = table.get("detached", False)

    def bind(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> list[Any] | None:
        """The arguments in the order of `inputs`, or None if their number or names do not fit."""
        if len(args) > len(self.inputs):
            return None
        values = list(args)
        named = 0
        for parameter in self.inputs[len(args) :]:
            named += parameter.name in kwargs
            values.append(kwargs.get(parameter.name, OMITTED))
        if named != len(kwargs):
            return None
        complete = all(value is not OMITTED or each.optional for each, value in zip(self.inputs, values, strict=True))
        return values if complete else None

    def rank(self, values: Sequence[Any]) -> list[int] | None:
        ranks = []
        for parameter, value in zip(self.inputs, values, strict=True):
            rank = 0 if value is OMITTED else parameter.converter.rank(value)
            if rank is None or (self.exact and IMPLICIT <= rank < OUT_OF_RANGE):
                return None
            ranks.append(rank)
        return ranks

    def thunk(self, count: int) -> Thunk:
        if count not in self._thunks:
            self._thunks[count] = self._library.shim.thunk(self.symbols[count], self.result.returns)
        return self._thunks[count]

    def count_for(self, values: Sequence[Any]) -> int:
        """How many arguments the shortest thunk that takes all the given ones has."""
        given = len(values)
        while given and values[given - 1] is OMITTED:
            given -= 1
        return given if given in self.symbols else min(count for count in self.symbols if count >= given)

    def invoke(self, receiver: Any, values: list[Any], result: Converter | None = None) -> Any:
        """Call C++ with arguments that have a rank. `result` replaces the converter of the result."""
        outs: list[Out[Any]] = []
        if len(self.inputs) != len(self.parameters):
            given = iter(values)
            values = [Out() if parameter.out else next(given) for parameter in self.parameters]
            outs = [value for parameter, value in zip(self.parameters, values, strict=True) if parameter.out]
        frame = Frame()
        slots = [] if self.this is None else [self._lower_receiver(self.this, receiver, frame)]
        keeper = owners_among(frame.held[:1]) if slots else []
        count = self.count_for(values)
        ties = self._lower_arguments(values, count, frame, slots)
        handovers: list[Handover] = []
        try:
            for gift in frame.gifts:
                handovers.append(Handover(gift))
        except ValueError:
            for handover in handovers:
                handover.undo()
            raise
        for wrapper in frame.freed:
            handovers.append(Handover(wrapper, freed=True))
        try:
            raw = self._call(self.thunk(count), pack(slots), receiver, frame)
        except BaseException as error:
            if vars(error).pop("_cxx_refused", False):
                for handover in handovers:
                    handover.undo()
            else:
                tie_after_call(keeper, None, ties, handovers)
            raise
        if frame.frees_on_success and raw:
            handovers.pop().undo()
        try:
            value = (result or self.result).lift(raw, frame)
            for step in frame.afterwards:
                step()
        finally:
            frame.afterwards.clear()  # they refer to the frame, and a cycle would put off destructors
        if outs:
            results = [out.value for out in outs] if not self.result.returns else [value, *(o.value for o in outs)]
            value = results[0] if len(results) == 1 else tuple(results)
        if ties or handovers:
            written = [each.value for each in values if isinstance(each, Out)]
            tie_after_call(keeper, [value, *written], ties, handovers, owners_among(frame.held)[:1])
        return value

    def _lower_receiver(self, this: Converter, receiver: Any, frame: Frame) -> int:
        address = this.lower(receiver, frame)
        if self.protected and not receiver._cxx_flags & SUBCLASSED:
            raise TypeError(f"{self.signature} is protected: only a Python subclass may call it")
        frame.read_only = bool(receiver._cxx_flags & READ_ONLY)
        frame.wrappers.append(receiver)
        if not self.detached:
            frame.sources.append(frame.held[0])
        return address

    def _lower_arguments(
        self, values: list[Any], count: int, frame: Frame, slots: list[int]
    ) -> list[tuple[str, list[object]]]:
        ties = []
        for index in range(count):
            parameter, value, start = self.parameters[index], values[index], len(frame.held)
            slots.append(parameter.converter.lower(parameter.default() if value is OMITTED else value, frame))
            if parameter.counts and value is not OMITTED:
                self._check_count(parameter, int(value), values)
            for tie in parameter.ties:
                if tie == "borrow":
                    frame.sources += frame.held[start:]
                    if isinstance(value, Pointer):
                        frame.wrappers.append(value)
                elif tie == "filled":
                    if isinstance(value, Pointer):
                        keep_all(checked_owner(value), frame.held[:1])
                elif tie.startswith("into "):
                    if isinstance(filled := values[int(tie.removeprefix("into "))], Pointer):
                        keep_all(checked_owner(filled), frame.held[start:])
                elif len(frame.held) > start:
                    ties.append((tie, frame.held[start:]))
        if self.scratch:
            scratch = self._library.new_scratch()
            slots.insert(0, scratch)
            owner = Owner(scratch, self._library.shim.release, 0, HELD)
            frame.sources.append(owner)
            frame.records.append(owner)
            if self.scratch == "keep":
                ties.append(("keep", [owner]))
        return ties

    def _check_count(self, parameter: Parameter, count: int, values: list[Any]) -> None:
        assert parameter.counts is not None
        index, element_size = parameter.counts
        data = values[index]
        size = len(data) * element_size if isinstance(data, list | tuple) else available_bytes(data)
        if count < 0 and not isinstance(self.parameters[index].converter, CString):  # C may read it as "up to the NUL"
            raise IndexError(f"'{parameter.name}' is a count, and cannot be {count}")
        if size is not None and count * element_size > size:
            name = self.parameters[index].name
            raise IndexError(f"'{parameter.name}' is {count}, but '{name}' has {size // element_size} element(s)")

    def _call(self, thunk: Thunk, slots: bytes, receiver: Any, frame: Frame) -> Any:
        bypass = self.virtual and receiver._cxx_flags & SUBCLASSED
        if not (bypass or self.lends):
            return thunk(slots)
        lenders = upcalls.thread.lenders
        if self.lends:
            upcalls.thread.lenders = frame.sources[:1] or owners_among(frame.held)
        if bypass and self.virtual:
            subclassing.thread.bypassed = (receiver, self.virtual)
        try:
            return thunk(slots)
        finally:
            upcalls.thread.lenders = lenders
            subclassing.thread.bypassed = None
