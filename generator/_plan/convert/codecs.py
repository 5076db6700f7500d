"""The one converter of all the types in `value_types`."""

from __future__ import annotations

from generator._model.types import RecordType, ScalarType, Type
from generator._model.value_types import TEXT, Form
from generator._plan.context.context import Context, symbol_for
from generator._plan.convert import containers, scalars
from generator._plan.convert.base import Conversion, Direction, Trait, unsupported
from generator._plan.ir.data import Adapter
from generator._plan.ir.omissions import Unbindable
from generator._plan.ir.wires import Kind, Wire


def coded(type: Type, name: str, form: Form | None, way: Direction, context: Context) -> Conversion:
    if form is None:
        raise unsupported(type)
    inner = _inner(form.inner, way, context)
    symbol = symbol_for(f"{name} codec", f"{type.spelling} {inner.cpp} {form.to_cpp} {form.from_cpp}")
    if failure := context.failures.get(symbol):
        raise Unbindable(failure.reason, failure.detail)
    context.adapters[symbol] = Adapter(
        symbol=symbol,
        type=type.spelling,
        inner_type=form.inner.spelling,
        inner=inner.cpp,
        to_cpp=form.to_cpp,
        from_cpp=form.from_cpp,
        coded=True,
        includes=(*form.includes, *(["<tuple>"] if inner.wire.kind is Kind.TUPLE else [])),
    )
    module, function = form.codec.split(".")
    return Conversion(
        cpp=symbol,
        wire=Wire(Kind.CODEC, module, function, inner.wire, *form.arguments),
        hint=(way.inbound and form.takes) or form.hint,
        traits=Trait.BUILT,
        scalar=inner.scalar and inner.scalar.replace("{}", f"{symbol}::inner({{}})"),
        returns=inner.returns,
    )


def _inner(type: Type, way: Direction, context: Context) -> Conversion:
    """A codec counts on its wire, so what a preset says of these types does not apply."""
    if isinstance(type, ScalarType):
        return scalars.number(type, way)
    assert isinstance(type, RecordType)
    return scalars.text(type, way, False) if type == TEXT else containers.members(type, "tuple", way, context, _inner)
