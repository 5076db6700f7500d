"""Gives every overload its one Python body: in its public function where that can be, or else in a private one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from generator._plan.calls.steps import Ending, Steps
from generator._plan.ir.bodies import SHIM, WIRES
from generator._plan.ir.data import (
    CallPlan,
    ClassPlan,
    Definition,
    EnumPlan,
    OverloadPlan,
    PyFunction,
    PyParameter,
    PySignature,
    Runs,
)
from generator._plan.names.identifiers import unused

_USE_OF_A_CALL = re.compile(r"\b_call\.(\w+)")
_PRIVATE = "_run_"


def with_bodies(definitions: Sequence[Definition]) -> tuple[Definition, ...]:
    taken: set[str] = set()
    return tuple(_with_bodies(each, taken) for each in definitions)


def _with_bodies(definition: Definition, taken: set[str]) -> Definition:
    if isinstance(definition, EnumPlan):
        return definition
    bodies = _Bodies(taken)
    public = list(definition.methods if isinstance(definition, ClassPlan) else definition.functions)
    hosts = _hosts(public, [each.value for each in definition.attributes] if isinstance(definition, ClassPlan) else [])
    calls = []
    for call in definition.calls:
        host = hosts.get(call.identifier)
        if host is not None and _fits_in(call, public[host]):
            call, public[host] = bodies.inlined(call, public[host])
        else:
            call = bodies.apart(call)
        calls.append(call)
    if isinstance(definition, ClassPlan):
        return replace(definition, methods=tuple(public), calls=tuple(calls), private=tuple(bodies.functions))
    return replace(definition, functions=tuple(public), calls=tuple(calls), private=tuple(bodies.functions))


def _hosts(functions: Sequence[PyFunction], expressions: Sequence[str]) -> dict[str, int]:
    """The calls whose only user does nothing but forward to them, each with that function's position."""
    lines = (line for each in functions if isinstance(each.body, tuple) for line in each.body)
    uses = Counter(name for text in (*lines, *expressions) for name in _USE_OF_A_CALL.findall(text))
    uses.update(each.runs.call for each in functions if each.runs)
    # A forwarder names its call twice: in its body, and as what it runs.
    return {
        each.runs.call: position
        for position, each in enumerate(functions)
        if each.runs and uses[each.runs.call] == 2 and _only_forwards(each, each.runs.call)
    }


def _only_forwards(function: PyFunction, call: str) -> bool:
    forwarding = f"_call.{call}({', '.join(each.name for each in function.signature.parameters)})"
    return function.runs == Runs(call) and function.body in ((forwarding,), (f"return {forwarding}",))


def _fits_in(call: CallPlan, function: PyFunction) -> bool:
    """Whether nothing has to be chosen or rearranged before the only overload runs."""
    if call.role not in ("function", "method") or len(call.overloads) != 1 or call.template:
        return False
    overload = call.overloads[0]
    if overload.deleted or overload.flags.exact or overload.flags.variadic:
        return False
    names = [each.name for each in overload.parameters]
    given = _inputs(overload, names, call.role == "method")
    return given == [each.name for each in function.signature.parameters] and not any(map(_hides_a_global, names))


def _inputs(overload: OverloadPlan, names: Sequence[str], takes_self: bool) -> list[str]:
    passed = [name for name, each in zip(names, overload.parameters, strict=True) if not each.out]
    return ["self", *passed] if takes_self else passed


def _hides_a_global(name: str) -> bool:
    return name in (SHIM, WIRES) or name.startswith(_PRIVATE)


class _Bodies:
    """`functions` are the private ones of one definition, and `taken` has the names of all in the package."""

    def __init__(self, taken: set[str]) -> None:
        self._taken = taken
        self._getters: dict[tuple[str, ...], OverloadPlan] = {}
        self.functions: list[PyFunction] = []

    def inlined(self, call: CallPlan, function: PyFunction) -> tuple[CallPlan, PyFunction]:
        overload = self._with_getters(call.overloads[0], call.identifier)
        returns = isinstance(function.body, tuple) and function.body[0].startswith("return ")
        names = [each.name for each in overload.parameters]
        body = Steps(overload, names, Ending.RETURN if returns else Ending.DISCARD).body()
        body = replace(body, checks=call.identifier, inputs=tuple(_inputs(overload, names, call.role == "method")))
        return replace(call, overloads=(overload,)), replace(function, body=body)

    def apart(self, call: CallPlan) -> CallPlan:
        def each_apart(overloads: Sequence[OverloadPlan], stem: str, ending: Ending) -> tuple[OverloadPlan, ...]:
            return tuple(
                self._apart(each, f"{stem}_{number}" if len(overloads) > 1 else stem, each.signature, ending)
                for number, each in enumerate(overloads, 1)
            )

        stem, ending = call.identifier, Ending.CONSTRUCT if call.role == "constructor" else Ending.RETURN
        return replace(
            call,
            overloads=each_apart(call.overloads, stem, ending),
            subclass_overloads=each_apart(call.subclass_overloads, f"{stem}_subclass", Ending.CONSTRUCT_SUBCLASS),
        )

    def _apart(self, overload: OverloadPlan, stem: str, doc: str, ending: Ending) -> OverloadPlan:
        if overload.deleted:
            return overload
        overload = self._with_getters(overload, stem)
        declared = [each.name for each in overload.parameters]
        names = [unused(f"given{each}", declared) if _hides_a_global(each) else each for each in declared]
        inputs = _inputs(overload, names, overload.this is not None or ending is not Ending.RETURN)
        name = unused(f"{_PRIVATE}{stem}", self._taken)
        self._taken.add(name)
        signature = PySignature(parameters=tuple(map(PyParameter, inputs)), hint="", doc=doc)
        self.functions.append(PyFunction(name=name, signature=signature, body=Steps(overload, names, ending).body()))
        return replace(overload, body=name)

    def _with_getters(self, overload: OverloadPlan, stem: str) -> OverloadPlan:
        """The same overload, with a body for each default that it fetches."""
        parameters = (
            replace(each, default=self._getter(each.default, stem, each.name)) if each.default else each
            for each in overload.parameters
        )
        return replace(overload, parameters=tuple(parameters))

    def _getter(self, getter: OverloadPlan, stem: str, parameter: str) -> OverloadPlan:
        symbols = tuple((getter.thunks or {}).values())
        if symbols not in self._getters:
            doc = f"The default of {parameter}."
            self._getters[symbols] = self._apart(getter, f"{stem}_default_{parameter}", doc, Ending.RETURN)
        return self._getters[symbols]
