"""The lines of a function that runs an overload."""

from __future__ import annotations

import json
from collections.abc import Iterator

from cxxmirror._abi import RETURNS
from generator._plan.ir.bodies import SHIM, WIRES, Body, Name, Operand, Step, ThunkCall
from generator._plan.ir.effects import Party
from generator._plan.ir.wires import Wire
from generator._render.templates import literal
from generator._render.wire_names import WireNames


def body_lines(body: Body, wire_name: WireNames) -> Iterator[str]:
    call = body.local

    def shown(operand: Operand) -> str:
        match operand:
            case Name():
                return operand.name
            case Wire():
                return f"{WIRES}.{wire_name(operand)}"
            case Party():
                return f"{call}.{operand.name}"
            case ThunkCall():
                return f"{SHIM}.{RETURNS[operand.returns]}.{operand.symbol}({call}.slots())"
            case tuple():
                return str(list(operand))
            case str() if operand.isprintable():
                return json.dumps(operand, ensure_ascii=False)
        return "None" if operand is None else literal(operand)

    def line(step: Step) -> str:
        arguments = [*map(shown, step.operands), *(f"{name}={shown(value)}" for name, value in step.options)]
        start = "return " if step.returns else f"{step.assigns} = " if step.assigns else ""
        return f"{start}{call}.{step.action}({', '.join(arguments)})"

    checked = ["_part", shown(body.checks), *body.inputs] if body.checks else []
    yield f"with _cm.Call({', '.join(checked)}) as {call}:"
    for statement in body.statements:
        if isinstance(statement, Step):
            yield f"    {line(statement)}"
        else:
            yield f"    if {' and '.join(f'{name} is ...' for name in statement.names)}:"
            yield from (f"        {line(each)}" for each in statement.steps)
