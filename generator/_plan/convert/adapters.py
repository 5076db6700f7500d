"""Converters that a preset defines by way of another type."""

from __future__ import annotations

import re
from dataclasses import replace

from generator._errors import BuildError
from generator._model.types import Type
from generator._plan.context.context import Context, symbol_for
from generator._plan.convert.base import Conversion, Direction, Trait, unsupported
from generator._plan.ir.data import Adapter, ArrayAdapter
from generator._plan.ir.omissions import Unbindable
from generator._plan.ir.wires import Kind, Wire


def expression_of(type: Type, name: str, way: Direction, context: Context) -> str:
    table = context.preset.adapters[name]
    expression = table.to_cpp if way.inbound else table.from_cpp
    if expression is None:
        raise unsupported(type, f"needs `{'to_cpp' if way.inbound else 'from_cpp'}` in the adapter {name}")
    return expression


def adapted(type: Type, name: str, seen: Type, inner: Conversion, way: Direction, context: Context) -> Conversion:
    """`inner` converts the type that it is `seen` as."""
    expression = expression_of(type, name, way, context)
    keeps = way.inbound and re.search(r"\bkeep\(", expression) is not None
    adapter = Adapter(
        symbol="",
        type=type.spelling,
        inner_type=seen.spelling,
        inner=inner.cpp,
        to_cpp=expression if way.inbound else None,
        from_cpp=None if way.inbound else expression,
        keeps=keeps,
        forwards=not way.inbound and context.preset.adapters[name].is_matching,
        support=support_of(name, context),
    )
    conversion = replace(
        inner,
        cpp=registered(adapter, name, context),
        wire=inner.wire if way.inbound else Wire(Kind.BOXED, inner.wire),
        traits=inner.traits | Trait.BUILT | (Trait.SCRATCH if keeps else Trait.NONE),
        scalar=None,
        returns="cxm::Slot",
        storage=None,
    )
    return _through_python(conversion, name, context)


def wrapper(type: Type, name: str, context: Context) -> str:
    """The function that makes a `type` refer to a value which the thunk holds."""
    adapter = Adapter(
        symbol="",
        type=type.spelling,
        inner_type="an argument that the thunk holds",
        inner="",
        to_cpp=context.preset.adapters[name].to_cpp,
        from_cpp=None,
        wraps=True,
        support=support_of(name, context),
    )
    return f"{registered(adapter, name, context)}::wrap"


def _through_python(conversion: Conversion, name: str, context: Context) -> Conversion:
    files = context.preset.adapter_files.get(name)
    if files is None or files.python is None:
        return conversion
    path, python_class = files.python
    context.python_classes[files.python] = None
    hint = "_t.Any" if python_class.startswith("_") else f"`._{path.stem}:{python_class}`"
    return replace(conversion, wire=Wire(Kind.ADAPTED, f"_{path.stem}", python_class, conversion.wire), hint=hint)


def registered(adapter: Adapter | ArrayAdapter, name: str, context: Context) -> str:
    """Add it to the plan and return its symbol, unless it is known not to compile."""
    symbol = symbol_for(f"{name} adapter", repr(adapter))
    if failure := context.failures.get(symbol):
        if context.preset.adapters[name].optional:
            raise Unbindable(failure.reason, failure.detail)
        raise BuildError(f"{context.preset.source}: adapter {name} does not compile: {failure.detail}")
    context.adapters[symbol] = replace(adapter, symbol=symbol)
    return symbol


def support_of(name: str, context: Context) -> str:
    files = context.preset.adapter_files.get(name)
    return files.include.read_text(encoding="utf-8-sig") if files and files.include else ""
