"""Converters that a preset defines."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from generator._errors import BuildError
from generator._model.types import Type
from generator._plan.context.context import Context, symbol_for
from generator._plan.convert.base import Conversion, Convert, Direction, Trait, unsupported
from generator._plan.ir.data import Adapter
from generator._plan.ir.wires import Kind, Wire


def adapted(
    type: Type,
    name: str,
    way: Direction,
    context: Context,
    convert: Convert,
    by_value: Callable[[Type, Context], Conversion],
) -> Conversion:
    table = context.preset.adapters[name]
    expression = table.to_cpp if way.inbound else table.from_cpp
    if expression is None:
        raise unsupported(type, f"needs `{'to_cpp' if way.inbound else 'from_cpp'}` in the adapter {name}")
    seen = context.adapter_type(name, table.type)
    # What `from_cpp` gives ends with the conversion, so a container that has a class is still copied out.
    inner = convert(seen, way, context) if way.inbound else by_value(seen, context)
    symbol = symbol_for(f"{name} adapter", f"{type.spelling} {way.inbound} {inner.cpp} {expression}")
    if failure := context.failures.get(symbol):
        raise BuildError(f"{context.preset.source}: adapter {name} does not compile: {failure.detail}")
    keeps = way.inbound and re.search(r"\bkeep\(", expression) is not None
    context.adapters[symbol] = Adapter(
        symbol=symbol,
        type=type.spelling,
        inner_type=seen.spelling,
        inner=inner.cpp,
        to_cpp=expression if way.inbound else None,
        from_cpp=None if way.inbound else expression,
        keeps=keeps,
    )
    return replace(
        inner,
        cpp=symbol,
        wire=inner.wire if way.inbound else Wire(Kind.BOXED, inner.wire),
        traits=inner.traits | Trait.BUILT | (Trait.SCRATCH if keeps else Trait.NONE),
        scalar=None,
        returns="cxm::Slot",
        storage=None,
    )
