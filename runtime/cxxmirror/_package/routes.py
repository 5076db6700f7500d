"""Plans the accelerator's routes. The reference chooses the overload, so both back ends choose alike.

Only converters and marks that are known here get a route. Anything else is left to the reference.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

from cxxmirror import _native
from cxxmirror._call.function import Function
from cxxmirror._call.shapes import Unshaped, is_usable
from cxxmirror._classes.constructor import Constructor
from cxxmirror._package.forwarders import passed_on
from cxxmirror._package.route_calls import Given, RoutePlan
from cxxmirror._package.route_lifts import constructed
from cxxmirror._package.route_steps import NotNative, guard_for


class Planner:
    """Plans for one function or constructor."""

    def __init__(self, callee: Callable[..., Any]) -> None:
        assert isinstance(callee, Constructor | Function)
        self._bound = callee.bound if isinstance(callee, Constructor) else None
        self._function = callee.plain if isinstance(callee, Constructor) else callee
        self._shapes = self._function.shapes

    def route(self, entered: object, values: Sequence[Any], keywords: Sequence[str]) -> _native.Route | None:
        """`entered` is the callable that got the values. None means that they are no guide to later calls."""
        # What a constructor gets first has no C++ object yet.
        fresh = self._bound is not None and len(values) > len(keywords)
        if not all(map(is_usable, values[fresh:])):
            return None
        plan = RoutePlan(self._shapes)
        try:
            parts = self._parts(plan, entered, values, keywords)
        except NotNative:
            parts = ()
        guards = [_native.Guard("type", type(values[0]))] if fresh else []
        for index in range(fresh, len(values)):
            try:
                guards.append(guard_for(self._shapes.of(values[index]), plan.bare.get(index, 0)))
            except Unshaped:
                guards.append(_native.Guard("type", type(values[index])))
                parts = ()
        return _native.Route(tuple(guards), *parts)

    def _parts(self, plan: RoutePlan, entered: object, values: Sequence[Any], keywords: Sequence[str]) -> Any:
        given = [Given(value, "argument", index) for index, value in enumerate(values)]
        positional = len(given) - len(keywords)
        args, kwargs = given[:positional], dict(zip(keywords, given[positional:], strict=True))
        if isinstance(entered, FunctionType):
            forwarded = passed_on(entered, args, kwargs, lambda default: Given(default, "constant", default))
            if forwarded is None:
                raise NotNative
            args, kwargs = forwarded
        bound = self._bound
        if bound is None and self._function.role == "function":
            return plan.call(self._function, None, args, kwargs)
        if not args or (args[0].origin, args[0].place) != ("argument", 0):
            raise NotNative
        if bound is None:
            return plan.call(self._function, args[0], args[1:], kwargs)
        python, lift = type(args[0].value), constructed(bound)
        is_subclass = python is not bound.python and "subclass" in bound.table
        if getattr(python, "_cxx", None) is not bound or is_subclass:
            raise NotNative
        return plan.call(self._function, args[0], args[1:], kwargs, lift)
