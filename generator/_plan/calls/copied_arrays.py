"""Keeps a write from being lost where C++ goes on using its copy of an array after the call."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from generator._model.flows import RESULT, Evidence
from generator._plan.calls.calls import Call
from generator._plan.calls.passing import Argument
from generator._plan.convert import arrays
from generator._plan.convert.base import Conversion
from generator._plan.ir.wires import Kind


def _targets(call: Call, position: int) -> set[int]:
    """Where the body shows that the argument's address ends up."""
    flows = (each for each in call.function.flows or () if each.evidence is Evidence.SHOWN)
    return {each.target for each in flows if each.source == position and each.target != position and not each.copied}


def guarded(call: Call, position: int, argument: Argument, *, may_store: bool) -> Argument:
    conversion = argument.conversion
    if may_store and not argument.wraps:
        conversion = arrays.for_storing(conversion)
    if arrays.is_written_back(conversion.wire) and _targets(call, position) - {RESULT}:
        conversion = replace(conversion, wire=conversion.wire.having("lasts", True))
    return replace(argument, conversion=conversion)


def guarded_result(call: Call, result: Conversion, arguments: Sequence[Argument]) -> Conversion:
    """A view of such a copy is read-only."""
    copies = [at for at, each in enumerate(arguments) if arrays.is_written_back(each.conversion.wire)]
    flows = (each for each in call.function.flows or () if each.evidence is Evidence.SHOWN and each.target == RESULT)
    if result.wire.kind is Kind.NDARRAY and result.traits and any(each.source in copies for each in flows):
        return replace(result, wire=result.wire.having("const", True))
    return result
