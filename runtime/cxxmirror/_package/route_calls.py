"""One call as a route: the overload that the reference chooses, and where each of its slots comes from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from cxxmirror._call.function import Function, Match
from cxxmirror._call.overload import OMITTED, PLAIN_MARKS, Overload, Parameter
from cxxmirror._call.shapes import Shapes, Unshaped
from cxxmirror._call.shim import thunk_address
from cxxmirror._call.wire import objects
from cxxmirror._call.wire.base import OUT_OF_RANGE
from cxxmirror._core.state import SUBCLASSED
from cxxmirror._core.values import Out
from cxxmirror._native import MOST_SLOTS, NO_KEPT, NO_ROOTS, SOURCE, TIED, Lift, Route, Step
from cxxmirror._package.route_lifts import lift_for
from cxxmirror._package.route_steps import NotNative, Steps, Use, object_step
from cxxmirror._pointer.pointer import Pointer

if TYPE_CHECKING:
    from cxxmirror._classes.bound_class import BoundClass

# What a tied argument must be free of for the tie to do nothing.
_BARE = {"borrow": 0, "keep": 0, "copy": NO_KEPT, "move": NO_KEPT | NO_ROOTS}
_KNOWN_MARKS = PLAIN_MARKS | {"detached", "protected", "variadic"}
_ROLES = {"borrow": SOURCE, "keep": TIED}


class Given(NamedTuple):
    """A value, and where a route finds it: `argument` or `rest` at an index, or the `constant` itself."""

    value: Any
    origin: str
    place: Any


def is_plain(overload: Overload) -> bool:
    """Whether a route can do all that the call needs."""
    marks = {name for name, value in overload.table.items() if value}
    special = any(each.out or each.counts or not _BARE.keys() >= set(each.ties) for each in overload.parameters)
    return marks <= _KNOWN_MARKS and not special and len(overload.parameters) < MOST_SLOTS


class RoutePlan:
    """One route in the making. `bare` collects, by argument, what its objects must be free of."""

    def __init__(self, shapes: Shapes) -> None:
        self._shapes = shapes
        self._steps = Steps(shapes, self._converting)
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
        keeps = any("keep" in each.ties for each in overload.parameters)
        if keeps and not has_receiver:
            raise NotNative
        thunk = overload.thunk(overload.count_for(match.values))
        return (
            thunk_address(thunk),
            tuple(inputs),
            overload.result.returns,
            lift or lift_for(overload.result),
            has_receiver,
            keeps or any(type(value) is Out for value in match.values),
        )

    def _choose(
        self, function: Function, receiver: Given | None, args: Sequence[Given], kwargs: Mapping[str, Given]
    ) -> Match:
        values, named = [each.value for each in args], {name: each.value for name, each in kwargs.items()}
        try:
            # First, since ranking a value of no known shape may run its code.
            shapes = [self._shapes.of(value) for value in (*values, *named.values())]
            match = function.choose(receiver and receiver.value, values, named)
        except (TypeError, Unshaped):
            raise NotNative from None
        if match is None or not is_plain(match.overload) or max(match.ranks, default=0) >= OUT_OF_RANGE:
            raise NotNative
        if not all(shape.is_sure_of(rank) for shape, rank in zip(shapes, match.ranks, strict=False)):
            raise NotNative
        return match

    def _receiver(self, overload: Overload, receiver: Given) -> tuple[Step, str, Any]:
        is_subclassed = receiver.value._cxx_flags & SUBCLASSED
        if (overload.virtual and is_subclassed) or (overload.protected and not is_subclassed):
            raise NotNative
        return object_step(overload.this, receiver.value, 0 if overload.detached else SOURCE), "argument", 0

    def _input(self, parameter: Parameter, given: Given | None, outer: Use | None) -> tuple[Step, str, Any]:
        bare = max((_BARE[tie] for tie in parameter.ties), default=0)
        role = sum(_ROLES.get(tie, 0) for tie in parameter.ties)
        if given is None and not parameter.constant:
            if parameter.getter is None or not is_plain(parameter.getter):
                raise NotNative
            return (
                self._steps.for_default(parameter.converter, parameter.getter, Use((), role, bare)),
                "constant",
                None,
            )
        if given is None:
            given = Given(parameter.default(), "constant", parameter.default())
        count = {"argument": 1, "rest": len(given.value) if given.origin == "rest" else 0, "constant": 0}[given.origin]
        indices = range(given.place, given.place + count) if count else ()
        use = Use(outer.indices if outer and count else indices, role, bare)
        for index in use.indices:
            self.bare[index] = self.bare.get(index, 0) | bare
        is_candidate = role & SOURCE and given.origin == "argument" and isinstance(given.value, Pointer)
        return (
            self._steps.for_value(parameter.converter, given.value, use),
            "candidate" if is_candidate else given.origin,
            given.place,
        )

    def _converting(self, bound: BoundClass, value: Any, use: Use) -> Route:
        # The reference has ranked this conversion, which rules out a second one inside it.
        if (match := bound.implicit_match(value)) is None:
            raise NotNative
        only, lift = Function(bound.name, "function", [match.overload]), lift_for(objects.Value(lambda: bound, False))
        return Route((), *self.call(only, None, [Given(value, "argument", 0)], {}, lift, use))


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
