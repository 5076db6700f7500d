"""The operators that C++ declares for an enum."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from generator._model.declarations import Function
from generator._model.types import EnumType, ReferenceType, referent
from generator._plan.calls import calls
from generator._plan.calls.calls import Call
from generator._plan.calls.reporting import plan_declared
from generator._plan.context.context import Context, symbol_for
from generator._plan.ir.data import CallPlan, EnumPlan, FunctionPlan, OverloadPlan
from generator._plan.names import operators


class EnumOperators:
    """Each is a function with no name in the package, whose first parameter is the enum. `taken` has their ids."""

    def __init__(self, functions: Sequence[Function], context: Context) -> None:
        self._overloads: dict[tuple[str, str], list[OverloadPlan]] = defaultdict(list)
        self.taken: set[int] = set()
        for function in functions:
            if found := _use_of(function, context):
                key, name, call = found
                self.taken.add(id(function))
                self._overloads[key, name] += filter(None, [plan_declared(call, function, f"{key}.{name}", context)])

    def added_to(self, enum: EnumPlan) -> EnumPlan:
        own = (
            (name, _holder(key, name)) for (key, name), found in self._overloads.items() if key == enum.key and found
        )
        return replace(enum, operators=tuple(own))

    def definitions(self) -> list[FunctionPlan]:
        return [
            FunctionPlan(
                key=_holder(*use),
                functions=(),
                calls=(
                    CallPlan(identifier=_holder(*use)[1:], name=".".join(use), role="function", overloads=tuple(found)),
                ),
            )
            for use, found in self._overloads.items()
            if found
        ]


def _holder(key: str, name: str) -> str:
    return f"_operator_{symbol_for('', f'{key} {name}').rpartition('_')[2]}"


def _use_of(function: Function, context: Context) -> tuple[str, str, Call] | None:
    """An operator that changes an enum has no use in Python. Equality stays that of the hash."""
    types, operator = [each.type for each in function.parameters], operators.operator_of(function)
    enums = [
        isinstance(referent(each), EnumType) and referent(each).spelling in context.catalog.enums for each in types
    ]
    is_changing = any(isinstance(each, ReferenceType) and not each.target.const for each in types)
    if operator is None or not any(enums) or is_changing or operators.symbol_of(function) in ("==", "!="):
        return None
    name = operator.unary if len(types) == 1 else operator.binary if enums[0] else operator.reflected
    if name is None or not hasattr(int, name):
        return None
    free = calls.free_expression(function)
    call = Call(function=function, expression=free, settings=context.settings(function))
    if not enums[0]:
        turned = replace(function, parameters=function.parameters[::-1], flows=None, blocks_only_in=(), dispatches=())
        call = replace(call, function=turned, expression=lambda arguments: free(arguments[::-1]))
    return context.catalog.scope_of[referent(types[enums.index(True)]).spelling], name, call
