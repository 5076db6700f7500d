"""The steps that take a call's arguments to its slots."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any, NamedTuple

from cxxmirror._binding.convert import base, callables, containers, memory, numbers, objects, text
from cxxmirror._binding.convert.base import OUT_OF_RANGE, PROMOTED, Converter
from cxxmirror._binding.function import Function, Match
from cxxmirror._binding.host import thunk_address
from cxxmirror._binding.overload import OMITTED, Overload, Parameter
from cxxmirror._binding.route_lifts import lift_for, signature_for
from cxxmirror._binding.route_shapes import Shapes, Unshaped
from cxxmirror._binding.sharing import holder_of
from cxxmirror._native import MOST_SLOTS, NO_KEPT, NO_ROOTS, Lift, Route, Step
from cxxmirror._pointer import Pointer
from cxxmirror._state import OUTSIDE, READ_ONLY, SUBCLASSED

# What a tied argument must be free of for the tie to do nothing.
_BARE = {"borrow": 0, "copy": NO_KEPT, "move": NO_KEPT | NO_ROOTS}
_KNOWN_MARKS = {"signature", "this", "parameters", "result", "thunks", "subclass thunks"}
_KNOWN_MARKS |= {"detached", "implicit", "protected", "template", "variadic", "virtual"}
_BY_ADDRESS = (objects.This, objects.Reference, objects.Value, objects.Moved)
_INTEGERS = (numbers.Integer, numbers.Boolean, numbers.Character, numbers.Enumeration)
_TAKE_NULL = (
    base.Nothing,
    memory.NullPointer,
    memory.Untyped,
    memory.Numbers,
    text.CString,
    containers.Maybe,
    objects.Shared,
    objects.Owned,
    callables.FunctionObject,
    callables.FunctionPointer,
)


class NotNative(Exception):
    """The call is left to the reference."""


class Given(NamedTuple):
    """A value, and where a route finds it: `argument` or `rest` at an index, or the `constant` itself."""

    value: Any
    origin: str
    place: Any


class Use(NamedTuple):
    """How a value is passed. `indices` are the arguments that it comes from."""

    indices: Sequence[int]
    lends: bool = False
    bare: int = 0


def is_plain(overload: Overload) -> bool:
    """Whether a call needs nothing but its slots filled and its result lifted."""
    marks = {name for name, value in overload.table.items() if value}
    special = any(each.out or each.counts or not _BARE.keys() >= set(each.ties) for each in overload.parameters)
    return marks <= _KNOWN_MARKS and not special and len(overload.parameters) < MOST_SLOTS


class RoutePlan:
    """One route in the making. `bare` collects, by argument, what its objects must be free of."""

    def __init__(self, shapes: Shapes) -> None:
        self._shapes = shapes
        self.bare: dict[int, int] = {}

    def call(
        self,
        function: Function,
        receiver: Given | None,
        args: Sequence[Given],
        kwargs: Mapping[str, Given],
        lift: Lift | None = None,
        outer: Use | None = None,
    ) -> tuple[Any, ...]:
        """All of a route but its guards. `outer` is the use of the value that a converting constructor gets."""
        match = self._choose(function, receiver, args, kwargs)
        overload = match.overload
        inputs = [] if overload.this is None or receiver is None else [self._receiver(overload, receiver)]
        given = _sources(match, args, kwargs)
        for parameter, each in zip(overload.parameters[: overload.count_for(match.values)], given, strict=False):
            inputs.append(self._input(parameter, each, outer))
        has_receiver = overload.this is not None or (lift is not None and receiver is not None)
        thunk = overload.thunk(overload.count_for(match.values))
        return (
            thunk_address(thunk),
            tuple(inputs),
            overload.result.returns,
            lift or lift_for(overload.result),
            has_receiver,
        )

    def _choose(
        self, function: Function, receiver: Given | None, args: Sequence[Given], kwargs: Mapping[str, Given]
    ) -> Match:
        values, named = [each.value for each in args], {name: each.value for name, each in kwargs.items()}
        try:
            # First, since ranking a value of no known shape may run its code.
            elusive = [self._shapes.of(value).is_elusive() for value in (*values, *named.values())]
            match = function.choose(receiver and receiver.value, values, named)
        except (TypeError, Unshaped):
            raise NotNative from None
        if match is None or not is_plain(match.overload) or max(match.ranks, default=0) >= OUT_OF_RANGE:
            raise NotNative
        if any(doubt and rank >= PROMOTED for doubt, rank in zip(elusive, match.ranks, strict=False)):
            raise NotNative
        return match

    def _receiver(self, overload: Overload, receiver: Given) -> tuple[Step, str, Any]:
        is_subclassed = receiver.value._cxx_flags & SUBCLASSED
        if (overload.virtual and is_subclassed) or (overload.protected and not is_subclassed):
            raise NotNative
        return _object_step(overload.this, receiver.value, "object", not overload.detached), "argument", 0

    def _input(self, parameter: Parameter, given: Given | None, outer: Use | None) -> tuple[Step, str, Any]:
        bare = max((_BARE[tie] for tie in parameter.ties), default=0)
        lends = "borrow" in parameter.ties
        if given is None and not parameter.constant:
            return self._default(parameter, Use((), lends, bare)), "constant", None
        if given is None:
            given = Given(parameter.default(), "constant", parameter.default())
        count = {"argument": 1, "rest": len(given.value) if given.origin == "rest" else 0, "constant": 0}[given.origin]
        indices = range(given.place, given.place + count) if count else ()
        use = Use(outer.indices if outer and count else indices, lends, bare)
        for index in use.indices:
            self.bare[index] = self.bare.get(index, 0) | bare
        is_candidate = lends and given.origin == "argument" and isinstance(given.value, Pointer)
        return (
            self._step(parameter.converter, given.value, use),
            "candidate" if is_candidate else given.origin,
            given.place,
        )

    def _default(self, parameter: Parameter, use: Use) -> Step:
        """C++ computes it anew for each call, so the step goes by types alone."""
        getter, converter = parameter._getter, parameter.converter
        if getter is None or not is_plain(getter):
            raise NotNative
        result = getter.result
        if (
            type(result) is objects.Value
            and type(converter) in _BY_ADDRESS
            and isinstance(converter, objects.Reference)
        ):
            if (
                result.target is not converter.target
                or (use.bare and result.target.view)
                or (result.flags and converter.writable)
            ):
                raise NotNative
            step = Step("object", source=use.lends)
        elif result is converter and type(result) in (numbers.Integer, numbers.Boolean, numbers.Enumeration):
            step = Step("integer")
        elif result is converter and type(result) in (numbers.Floating, text.Text):
            step = self._step(converter, "" if type(result) is text.Text else 0.0, use)
        elif result.direct and type(result) is containers.Packed and result is converter:
            step = self._step(converter, [], use)
        else:
            raise NotNative
        route = Route((), thunk_address(getter.thunk(0)), (), result.returns, lift_for(result))
        return Step("default", (step,), helper=route)

    def _step(self, converter: Any, value: Any, use: Use) -> Step:
        kind, rank = type(converter), converter.rank(value)
        if rank is None or rank >= OUT_OF_RANGE:
            raise NotNative
        if value is None and (kind in _TAKE_NULL or (kind is objects.Reference and converter.nullable)):
            return Step("zero")
        if kind in _BY_ADDRESS:
            return self._by_address(converter, value, use)
        if kind in _INTEGERS and isinstance(value, int):
            limits = getattr(converter, "number", converter)
            if not getattr(limits, "low", 0) <= value <= getattr(limits, "high", 1) or value >= 2**63:
                raise NotNative
            return Step("integer")
        if kind is numbers.Character and type(value) is str and value.isascii():
            return Step("character")
        if kind is numbers.Floating and isinstance(value, int | float):
            return Step("float" if converter.code == "f" else "double")
        if kind in (text.Text, text.CString) and converter.width == 1 and type(value) in (str, bytes):
            return (
                Step("text", source=use.lends)
                if kind is text.Text
                else Step("cstring", (), converter.binary, source=use.lends)
            )
        if kind is objects.Shared and not use.bare:
            return _object_step(converter, value, "shared", use.lends)
        if kind is memory.Untyped and isinstance(value, Pointer) and not value._cxx_flags & READ_ONLY:
            return Step("object", nullable=True, source=use.lends)
        if kind is containers.Maybe:
            return Step("optional", (self._step(converter.element, value, use),))
        if kind is containers.Variant:
            index = converter._best(value)[1]
            return Step("variant", (self._step(converter.alternatives[index], value, use),), index)
        if kind in (containers.Sequence, containers.Packed):
            return self._items(converter, value, use)
        if kind is callables.FunctionObject and type(value) in (FunctionType, MethodType, BuiltinFunctionType):
            if converter.signature.result.lends:
                raise NotNative
            return Step("callback", helper=signature_for(converter.signature))
        raise NotNative

    def _by_address(self, converter: Any, value: Any, use: Use) -> Step:
        bound = converter.target
        if bound.steps_from(type(value)) is not None:
            return _object_step(converter, value, "object", use.lends)
        if not converter.converts or bound.foreign_conversion(type(value)) or (use.bare and bound.view):
            raise NotNative
        # The reference has ranked this conversion, which rules out a second one inside it.
        if (match := bound._implicit_match(value)) is None:
            raise NotNative
        only = Function(bound.name, "function", [match.overload])
        parts = self.call(
            only, None, [Given(value, "argument", 0)], {}, lift_for(objects.Value(lambda: bound, False)), use
        )
        return Step("converted", (Step("object", source=use.lends),), helper=Route((), *parts))

    def _items(self, converter: Any, value: Any, use: Use) -> Step:
        if type(value) not in (list, tuple):
            if not converter.lone or converter.element.rank(value) is None or type(value) is bytes:
                raise NotNative
            return Step("lone", (self._items(converter, [value], use),))
        try:
            samples = self._shapes.samples(value)
        except Unshaped:
            raise NotNative from None
        steps = tuple(self._step(converter.element, item, use) for item in samples.values())
        if type(converter) is containers.Sequence:
            return Step("sequence", steps, guards=tuple(shape.guard() for shape in samples))
        if converter.storage not in "bBhHiIqQfd" or any(type(item) is str for item in samples.values()):
            raise NotNative
        return Step("packed", number=ord(converter.storage), source=use.lends)


def _sources(match: Match, args: Sequence[Given], kwargs: Mapping[str, Given]) -> list[Given | None]:
    """Where each parameter's value comes from, or None if it is omitted."""
    names = [parameter.name for parameter in match.overload.inputs]
    given = [*args, *(kwargs.get(name) for name in names[len(args) :])]
    last = len(names) - 1
    gathered = match.overload.variadic and type(match.values[last]) is list
    if gathered and not ((final := given[last]) and final.value is match.values[last]):
        if kwargs or len(args) <= last or any(each.origin != "argument" for each in args[last:]):
            raise NotNative
        given[last:] = [Given(match.values[last], "rest", args[last].place)]
    return [None if each is None or each.value is OMITTED else each for each in given]


def _object_step(converter: Converter | None, wrapper: Any, kind: str, lends: bool) -> Step:
    assert isinstance(converter, objects.This | objects.Reference | objects.Shared)
    target = converter.target
    if target.steps_from(type(wrapper)) is None or wrapper._cxx_flags & OUTSIDE or not wrapper._cxx_address:
        raise NotNative
    target.address_in(wrapper._cxx, wrapper._cxx_address)
    # A virtual base has no fixed place.
    if (displacement := target.displacements.get(wrapper._cxx.python)) is None:
        raise NotNative
    return Step(kind, number=displacement, nullable=converter.nullable, source=lends, helper=holder_of)
