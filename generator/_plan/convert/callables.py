"""`std::function`, function pointers, and the signature of any call into Python."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from generator._model.types import (
    FunctionType,
    PointerType,
    RecordType,
    ReferenceType,
    ScalarKind,
    ScalarType,
    Type,
    VoidType,
)
from generator._plan.context import name_rules
from generator._plan.context.context import Context
from generator._plan.convert import memory, objects
from generator._plan.convert.base import IN, OUT, Conversion, Convert, Direction, Trait, argument, unsupported
from generator._plan.ir.wires import Kind, Wire
from generator._plan.names.spelling import SIZE, STRING, qualified, with_const


@dataclass(frozen=True)
class Upcall:
    cpp: str
    result: Wire
    arguments: tuple[Wire, ...]
    hint: str


def upcall(
    result: Type, parameters: tuple[Type, ...], names: Sequence[str] | None, context: Context, convert: Convert
) -> Upcall:
    """Arguments travel as results do, and the result as an argument does. `names` may be empty.

    If they are None, no argument limits the text before it.
    """
    arguments = [
        _lent_text(each) or memory.live_number(each, context) or convert(each, OUT, context) for each in parameters
    ]
    for position, length in enumerate(parameters[1:] if names is not None else ()):
        own, following = names[position : position + 2] if names and len(names) == len(parameters) else ("", "")
        arguments[position] = _counted(arguments[position], own.lower(), length, following.lower())
    reply = Conversion(cpp="cxm::Void", wire=Wire(Kind.VOID), hint="object")
    if (
        isinstance(result, ReferenceType)
        and result.target.spelling not in context.catalog.types
        and result.target.const
    ):
        value = convert(with_const(result.target, False), IN, context)
        reply = replace(value, cpp=f"cxm::Stored<{result.target.spelling}, {value.cpp}>")
    elif not isinstance(result, VoidType):
        reply = convert(result, IN, context)
        # A view of text points into what Python keeps. Storing it makes two views of equal text the same.
        if Trait.SCRATCH in reply.traits or (reply.wire.kind is Kind.TEXT and Trait.POINTS_AT_TEXT in reply.traits):
            if isinstance(result, PointerType | ReferenceType) and not result.target.const:
                raise unsupported(result, "would let C++ change a copy of what the callback returns")
            reply = replace(reply, cpp=f"cxm::Stored<{result.spelling}, {reply.cpp}>")
    return Upcall(
        f"cxm::Signature<{', '.join([qualified(result), reply.cpp, *(each.cpp for each in arguments)])}>",
        reply.wire,
        tuple(each.wire for each in arguments),
        f"_t.Callable[[{', '.join(each.hint for each in arguments)}], {reply.hint}]",
    )


def _lent_text(type: Type) -> Conversion | None:
    if not isinstance(type, PointerType | ReferenceType) or getattr(type, "rvalue", False):
        return None
    if type.target.const or type.target.spelling != STRING.spelling:
        return None
    hint = "_t.LentText | None" if isinstance(type, PointerType) else "_t.LentText"
    return Conversion(cpp="cxm::LentText", wire=Wire(Kind.LENT_TEXT), hint=hint)


def _counted(text: Conversion, name: str, following: Type, its_name: str) -> Conversion:
    """Text that comes with its length need not end in a NUL. A number that may be its length is only a limit.

    The `size` after a `path` is a file's, and the `count` after a `word` is how often it occurs.
    """
    if (
        text.wire.kind is not Kind.CSTRING
        or not isinstance(following, ScalarType)
        or following.kind is not ScalarKind.INTEGER
    ):
        return text
    if name_rules.is_length_of_text(name, its_name):
        return replace(text, cpp="cxm::Counted<true>")
    may_be_length = name_rules.may_be_length_of_text(name, its_name, following.spelling == SIZE.spelling)
    return replace(text, cpp="cxm::Counted<false>") if may_be_length else text


def _inbound(
    converter: str,
    kind: Kind,
    type: Type,
    signature: Type,
    names: Sequence[str] | None,
    context: Context,
    convert: Convert,
) -> Conversion:
    if not isinstance(signature, FunctionType) or signature.variadic:
        raise unsupported(type)
    call = upcall(signature.result, signature.parameters, names, context, convert)
    types = [qualified(signature.result), *(each.spelling for each in signature.parameters)]
    return Conversion(
        cpp=f"cxm::{converter}<{', '.join([type.spelling, call.cpp, *types])}>",
        wire=Wire(kind, type.spelling, call.result, *call.arguments),
        hint=f"{call.hint} | None",
    )


def function_object(
    type: RecordType, way: Direction, context: Context, convert: Convert, names: Sequence[str] | None = ()
) -> Conversion:
    if way.inbound:
        inbound = _inbound("Function", Kind.FUNCTION, type, argument(type, 0), names, context, convert)
        return replace(inbound, traits=Trait.BUILT)
    key = context.companion(type).key
    owned = objects.owned(with_const(type, False), OUT, None, context)
    cpp = f"cxm::Callable<{type.spelling}>"
    return Conversion(cpp=cpp, wire=owned.wire, hint=f"`{key}` | None", scalar=f"cxm::Slot({cpp}::on_heap({{}}))")


def function_pointer(
    target: FunctionType, way: Direction, context: Context, convert: Convert, names: Sequence[str] | None = ()
) -> Conversion:
    if way.inbound:
        inbound = _inbound("FunctionPointer", Kind.FUNCTION_POINTER, target, target, names, context, convert)
        return replace(inbound, hint=f"{inbound.hint} | cxxmirror.Pointer", traits=Trait.CLOSURE)
    context.companion(target)
    return objects.by_pointer(target, way, context)
