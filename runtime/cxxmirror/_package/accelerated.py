"""Putting the accelerator's entries in the place of a part's functions."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from cxxmirror import _native
from cxxmirror._classes.errors import Translator
from cxxmirror._classes.members import Hybrid, Object, StaticProperty
from cxxmirror._package.forwarders import called_by

if TYPE_CHECKING:
    from cxxmirror._package.routes import Planner


def raiser(translator: Translator) -> Callable[..., object]:
    return _native.Raiser(translator, translator._types, vars(builtins))


class Accelerated:
    """The native back end of one part. Nothing is planned, nor the planner imported, before a call is made."""

    def __init__(self, prepare: Callable[[str], Callable[..., Any]]) -> None:
        self._prepare = prepare
        self._planners: dict[str, Planner] = {}
        self._plan = self._route

    def _route(
        self, name: str, entered: object, values: tuple[Any, ...], keywords: tuple[str, ...] | None
    ) -> _native.Route | None:
        if name not in self._planners:
            from cxxmirror._package.routes import Planner

            self._planners[name] = Planner(self._prepare(name))
        return self._planners[name].route(entered, values, keywords or ())

    def call(self, name: str) -> Callable[..., Any]:
        from cxxmirror._package.fast import quickest

        return _native.Entry(quickest(self._prepare(name)), name, self._plan)

    def adopt(self, definition: Any) -> Any:
        """What to use for a definition of the part, which may be the same object, changed."""
        if not isinstance(definition, type):
            return self._member(definition)
        if issubclass(definition, Object):
            for name, member in list(vars(definition).items()):
                if (quicker := self._member(member)) is not member:
                    type.__setattr__(definition, name, quicker)
            _native.speed_up_class(definition)
        return definition

    def _member(self, member: Any) -> Any:
        kind = type(member)
        if kind is property:
            return _native.Field(self._entry(member.fget), self._entry(member.fset, is_setter=True))
        if kind is staticmethod:
            return staticmethod(self._entry(member.__func__))
        if kind is StaticProperty or kind is Hybrid:
            member.replace_functions(self._entry)
            return member
        return self._entry(member)

    def _entry(self, function: Any, *, is_setter: bool = False) -> Any:
        name = called_by(function, is_setter=is_setter)
        return function if name is None else _native.Entry(function, name, self._plan)
