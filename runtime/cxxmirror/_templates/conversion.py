"""Implicit conversions to a class by its constructor templates."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from cxxmirror._abi import BY_TEMPLATE, OUT_OF_RANGE
from cxxmirror._call.asking import asking
from cxxmirror._call.function import Function, Match
from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.build_errors import UnavailableError
from cxxmirror._templates.deduction import Deduction
from cxxmirror._templates.describing import Describer

if TYPE_CHECKING:
    from cxxmirror._call.protocols import ClassInfo
    from cxxmirror._templates.protocols import Package


class Conversion:
    """The compiler is asked only for a call that nothing else takes. What it finds then serves every call."""

    def __init__(self, package: Package, spelling: str) -> None:
        self._deduction = Deduction(package, {"kind": "conversion", "of": spelling}, False)
        self._learned: dict[str, tuple[Function, Any]] = {}

    def match(self, value: Any, bound: ClassInfo) -> Match | None:
        if not self._learned and asking.unavailable is None:
            return None
        kind = Describer(self._deduction.package).argument(value)
        if kind not in self._learned and asking.unavailable is not None:
            self._learn(kind, value, asking.unavailable)
        if kind not in self._learned:
            return None
        function, native = self._learned[kind]
        if IS_NATIVE:  # It tells more kinds of value apart, so it may not know this one.
            bound.native.learn(value, native)
        match = function.choose(None, [value], {})
        return match._replace(ranks=[BY_TEMPLATE]) if match and match.ranks[0] < OUT_OF_RANGE else match

    def _learn(self, kind: str, value: Any, unavailable: list[str]) -> None:
        try:
            outcome = self._deduction.outcome(None, [value], {})
        except UnavailableError as error:
            unavailable.append(str(error))
            return
        if outcome.part is not None:
            function = Function(self._deduction.table["of"], "function", outcome.part.overloads(outcome.call))
            self._learned[kind] = function, IS_NATIVE and self._deduction.native(outcome)
