"""Gathers the Python members of one class while its parts are planned."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from generator._plan.context.context import Context
from generator._plan.ir.data import CallPlan, OverloadPlan, PyAttribute, PyFunction, TemplatePlan
from generator._plan.members import wrappers
from generator._plan.names.scopes import join

_OPPOSITES = {"__eq__": "__ne__", "__ne__": "__eq__"}


class Members:
    """`overloads` are ordinary methods by Python name. Everything else is added as a finished function."""

    def __init__(self, key: str, context: Context) -> None:
        self.key = key
        self.context = context
        self.overloads: dict[str, list[OverloadPlan]] = defaultdict(list)
        self.functions: list[PyFunction] = []
        self.attributes: list[PyAttribute] = []
        self.calls: list[CallPlan] = []
        self.shown: list[str] = []
        self.search: str | None = None
        # What makes each name's call open, and whether its templates are static.
        self.opened: dict[str, TemplatePlan] = {}
        self.open_as_static: dict[str, set[bool]] = {}

    def python(self, name: str) -> str:
        return join(self.key, name)

    def names(self) -> set[str]:
        return {*self.overloads, *(each.name for each in self.functions), *(each.name for each in self.attributes)}

    def call(self, name: str, role: str, overloads: Sequence[OverloadPlan], *, gives: str = "") -> CallPlan:
        template = self.opened.get(_OPPOSITES[name] if gives == "not" else name)
        self.calls.append(wrappers.plan_call(self.python(name), role, overloads, self.context, template))
        return self.calls[-1]

    def forward(
        self, name: str, overloads: Sequence[OverloadPlan | None], *, role: str = "method", gives: str = ""
    ) -> bool:
        """Add a method over these overloads, unless none of them can be called."""
        planned = [each for each in overloads if each is not None]
        if all(each.deleted for each in planned):
            return False
        self.functions.append(wrappers.forwarder(name, self.call(name, role, planned, gives=gives), gives=gives))
        return True

    def has(self, name: str) -> bool:
        return any(each.name == name for each in self.functions)

    def methods(self) -> list[PyFunction]:
        """Wrap `overloads`, and return them before the finished functions."""
        methods = []
        for name, overloads in self.overloads.items():
            static = {each.this is None for each in overloads if not each.deleted} | self.open_as_static.get(
                name, set()
            )
            if static:
                role = "function" if static == {True} else "method"
                decorator = "staticmethod" if static == {True} else "_cm.Hybrid" if True in static else ""
                kept = [each for each in overloads if role == "method" or each.this is None]
                methods.append(wrappers.forwarder(name, self.call(name, role, kept), decorator=decorator))
        return [*methods, *self.functions]
