"""`std::function`, function pointers, and the signature of any call into Python."""

from __future__ import annotations

from dataclasses import dataclass, replace

from generator._model.types import FunctionType, RecordType, ReferenceType, Type, VoidType
from generator._plan.context import Context
from generator._plan.convert import objects
from generator._plan.convert.base import IN, OUT, Conversion, Convert, Trait, Way, argument, unsupported
from generator._plan.data import Spec
from generator._plan.spelling import qualified, with_const


@dataclass(frozen=True)
class Upcall:
    cpp: str
    result: Spec
    arguments: tuple[Spec, ...]
    hint: str


def upcall(result: Type, parameters: tuple[Type, ...], context: Context, convert: Convert) -> Upcall:
    """Arguments travel as results do, and the result as an argument does."""
    arguments = [convert(each, OUT, context) for each in parameters]
    reply = Conversion(cpp="cxm::Void", spec=("void",), hint="object")
    if (
        isinstance(result, ReferenceType)
        and result.target.spelling not in context.catalog.types
        and result.target.const
    ):
        value = convert(with_const(result.target, False), IN, context)
        reply = replace(value, cpp=f"cxm::Stored<{result.target.spelling}, {value.cpp}>")
    elif not isinstance(result, VoidType):
        reply = convert(result, IN, context)
    if Trait.SCRATCH in reply.traits:
        raise unsupported(result, "would need storage that outlives the callback")
    return Upcall(
        f"cxm::Signature<{', '.join([qualified(result), reply.cpp, *(each.cpp for each in arguments)])}>",
        reply.spec,
        tuple(each.spec for each in arguments),
        f"_t.Callable[[{', '.join(each.hint for each in arguments)}], {reply.hint}]",
    )


def _inbound(converter: str, kind: str, type: Type, signature: Type, context: Context, convert: Convert) -> Conversion:
    if not isinstance(signature, FunctionType) or signature.variadic:
        raise unsupported(type)
    call = upcall(signature.result, signature.parameters, context, convert)
    types = [qualified(signature.result), *(each.spelling for each in signature.parameters)]
    return Conversion(
        cpp=f"cxm::{converter}<{', '.join([type.spelling, call.cpp, *types])}>",
        spec=(kind, type.spelling, call.result, *call.arguments),
        hint=f"{call.hint} | None",
    )


def function_object(type: RecordType, way: Way, context: Context, convert: Convert) -> Conversion:
    if way.inbound:
        return replace(_inbound("Function", "function", type, argument(type, 0), context, convert), traits=Trait.BUILT)
    key = context.companion(type).key
    owned = objects.owned(with_const(type, False), OUT, None, context)
    cpp = f"cxm::Callable<{type.spelling}>"
    return Conversion(cpp=cpp, spec=owned.spec, hint=f"`{key}` | None", scalar=f"cxm::Slot({cpp}::on_heap({{}}))")


def function_pointer(target: FunctionType, way: Way, context: Context, convert: Convert) -> Conversion:
    if way.inbound:
        inbound = _inbound("FunctionPointer", "function pointer", target, target, context, convert)
        return replace(inbound, hint=f"{inbound.hint} | cxxmirror.Pointer", traits=Trait.CLOSURE)
    context.companion(target)
    return objects.by_pointer(target, way, context)
