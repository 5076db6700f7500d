"""How a thunk receives one argument and returns one result."""

from __future__ import annotations

from dataclasses import dataclass, replace

from cxxmirror import _abi
from generator._model.declarations import Parameter
from generator._model.types import (
    ArrayType,
    EnumType,
    FunctionType,
    PointerType,
    RecordType,
    ReferenceType,
    ScalarType,
    Type,
    VoidType,
    referent,
)
from generator._plan.context import object_thunks
from generator._plan.context.annotated import Annotated
from generator._plan.context.context import Context
from generator._plan.context.request import vector_of
from generator._plan.convert import (
    adapted,
    adapters,
    also_taking,
    arrays,
    bulk,
    callables,
    containers,
    convert,
    is_object,
    memory,
    objects,
    pointer_to_pointer,
    scalars,
    shaped,
    value_shape,
)
from generator._plan.convert.base import IN, LISTED, OUT, Conversion, Direction, Trait, lent, unsupported
from generator._plan.convert.base import argument as template_argument
from generator._plan.ir.wires import Kind, Wire
from generator._plan.names.spelling import pointer_to, with_const

VOID = Conversion(cpp="", wire=Wire(Kind.VOID), hint="None")
RECEIVER = Conversion(cpp="", wire=Wire(Kind.RECEIVER), hint="_t.Self")


@dataclass(frozen=True, kw_only=True)
class Argument:
    """In `local`, `kept`, `use` and `after`, `@` stands for the local's name and `$` for the arguments of `load`.

    `temporary` says that C++ gets a reference to a value that the thunk builds.
    """

    conversion: Conversion
    local: str
    use: str = "@"
    after: str | None = None
    # Declared beside `local`, if the call may reach Python.
    guard: str | None = None
    temporary: bool = False
    # Whether the local is of another type, and only `use` is the parameter.
    wraps: bool = False
    # What replaces `local` for a temporary that outlives the call, where moving it into the scratch will not do.
    kept: str | None = None
    # For a value that C++ may change: what replaces `after` if it outlives the call.
    lasting: str | None = None
    # The value that an out-parameter gives, if C++ writes one.
    written: Conversion | None = None


def _value(value: Annotated, way: Direction, context: Context) -> Conversion:
    """The conversion of a value that is no object, as the annotations want it."""
    type = with_const(referent(value.type), False)
    if value.adapter:
        return adapted(type, value.adapter, way, context)
    if value.shape and isinstance(type, RecordType):
        conversion = shaped(type, value.shape, way, context)
        return also_taking(conversion, type, context) if way.inbound else conversion
    return convert(type, way, context)


def argument(value: Annotated, declared: Parameter, context: Context) -> Argument:
    type, extent = value.type, declared.extent
    target = referent(type)
    names = None if value.find("Cast") else declared.inner_names
    if (
        (vector := value.find("StdVector"))
        and vector.value
        and (adapter := context.rules.type(vector_of(str(vector.value))))
    ):
        return _built(also_taking(convert(adapter, IN, context), target, context), by_reference=False, use="@")
    if special := _matched(value, declared, context):
        return special
    if isinstance(type, PointerType) and isinstance(type.target, FunctionType) and _is_plain(value, context):
        return _plain(callables.function_pointer(type.target, IN, context, convert, names))
    if isinstance(type, PointerType):
        return _pointer(value, type, extent, context)
    if isinstance(type, ReferenceType) and type.rvalue and isinstance(target, PointerType):
        # What a forwarding template deduces for a pointer.
        pointer = _pointer(replace(value, type=target), target, extent, context)
        return replace(pointer, use=f"static_cast<{target.spelling}>({pointer.use})")
    if isinstance(target, ArrayType) and isinstance(target.element, ScalarType | EnumType):
        item = target.element
        conversion = memory.numbers(item, IN, item.const, context, reference=False, extent=target.length or 0)
        conversion = bulk.pointer(conversion, item, target.length or 0, context)
        return _plain(conversion, use=f"*reinterpret_cast<cxm::Is<{target.spelling}>*>(cxm::nonnull(@))")
    if isinstance(target, ArrayType) and (rows := bulk.rows(target.element, target.length, context, nullable=False)):
        return _plain(rows, use=f"*reinterpret_cast<cxm::Is<{target.spelling}>*>(@)")
    if isinstance(target, FunctionType):
        return _plain(convert(pointer_to(target), IN, context), use="*cxm::nonnull(@)")
    if is_object(target, context) and not value.shape and not value.adapter:
        conversion = objects.moved(target, True, context) if value.move else convert(type, IN, context)
        moves = conversion.wire.kind is Kind.MOVED and (target is type or getattr(type, "rvalue", False))
        return Argument(
            conversion=conversion, local=f"auto&& @ = {conversion.cpp}::load($);", use="std::move(@)" if moves else "@"
        )
    shape = value_shape(target, context)
    if shape in ("istream", "ostream") and target is not type:
        conversion = scalars.stream(type, target, shape)
        return Argument(conversion=conversion, local=f"std::{shape}& @ = cxm::Stream::load($);")
    if isinstance(type, ReferenceType) and not type.rvalue and not target.const:
        return _mutable_reference(value, type, context)
    is_peeked = shape == "unique" and target.const and target is not type
    if is_peeked and isinstance(target, RecordType) and is_object(template_argument(target, 0), context):
        return _plain(objects.peeked(target, IN, context), use="@.value")
    by_reference = isinstance(type, ReferenceType) and not type.rvalue
    if shape == "function" and isinstance(target, RecordType) and _is_plain(value, context):
        conversion = callables.function_object(target, IN, context, convert, names)
    else:
        conversion = _value(value, IN, context)
        conversion = arrays.with_access(conversion, _abi.READS) if by_reference else conversion
    if target is type and Trait.BUILT not in conversion.traits:
        return _plain(conversion, loader=scalars.cast_to(type, conversion))
    return _built(conversion, by_reference=by_reference)


def _matched(value: Annotated, declared: Parameter, context: Context) -> Argument | None:
    """A class that an adapter matches may refer to something else, and then is not changed itself."""
    target = referent(value.type)
    found = None if value.adapter or value.shape else context.adaptation(target, inbound=True, aliases=declared.aliases)
    if found and isinstance(found.type, PointerType | ReferenceType):
        inner = argument(replace(value, type=found.type), declared, context)
        return replace(inner, use=f"{adapters.wrapper(target, found.adapter, context)}({inner.use})", wraps=True)
    if not found or arrays.memory_of(target, context, inbound=True) != "viewed":
        return None
    conversion = _value(value, IN, context)
    is_lvalue = isinstance(value.type, ReferenceType) and not value.type.rvalue
    built = _built(conversion, by_reference=is_lvalue and target.const, use="@" if is_lvalue else "std::move(@)")
    if conversion.wire.get("access") != _abi.WRITES:
        return built
    return replace(built, guard="const cxm::arrays::Lending @lending_($);")


def _is_plain(value: Annotated, context: Context) -> bool:
    """Whether the preset leaves its conversion alone."""
    return not (value.adapter or value.shape or referent(value.type).spelling in context.adapter_names)


def _plain(
    conversion: Conversion, use: str = "@", written: Conversion | None = None, loader: str | None = None
) -> Argument:
    loader = loader or f"{conversion.cpp}::load"
    return Argument(conversion=conversion, local=f"const auto @ = {loader}($);", use=use, written=written)


def _built(conversion: Conversion, *, by_reference: bool, use: str = "std::move(@)") -> Argument:
    if by_reference:
        return replace(_plain(conversion), temporary=True)
    return Argument(conversion=conversion, local=f"auto @ = {conversion.cpp}::load($);", use=use)


def referred_to(argument: Argument, type: Type) -> Argument:
    """A `T&&` need not be moved from. A view may point into it, as into a `const T&`."""
    is_built_rvalue = isinstance(type, ReferenceType) and type.rvalue and argument.local.startswith("auto @ = ")
    return replace(argument, temporary=True) if is_built_rvalue else argument


def _pointer(value: Annotated, type: PointerType, extent: int | None, context: Context) -> Argument:
    target = type.target
    if value.adapter:
        return _plain(_value(value, IN, context))
    if value.find("Disown"):
        return _plain(objects.owned(target, IN, None, context))
    if frees := value.find("Frees"):
        return _plain(objects.freed(target, str(frees.value or "always"), context))
    if isinstance(target, PointerType):
        last = _written_pointer(value, target, context)
        conversion = pointer_to_pointer(target, IN, context, reference=False, last=last)
        return _plain(conversion, written=last)
    if isinstance(target, ScalarType | EnumType) and not (scalars.is_character(target) and target.const):
        conversion = memory.numbers(target, IN, target.const, context, reference=False, extent=extent or 0)
        conversion = bulk.pointer(conversion, target, extent or 0, context)
        return _plain(conversion, written=convert(with_const(target, False), OUT, context))
    if isinstance(target, ArrayType) and (rows := bulk.rows(target, extent, context, nullable=True)):
        return _plain(rows)
    if (shape := value_shape(target, context)) in ("istream", "ostream"):
        stream = scalars.stream(type, target, shape)
        conversion = replace(stream, wire=Wire(Kind.NULLABLE, stream.wire), hint=f"{stream.hint} | None")
        return Argument(conversion=conversion, local=f"std::{shape}* @ = cxm::Stream::load_pointer($);")
    if extent and extent > 1 and target.spelling in context.model.adapted:
        return _several(target, extent, context)
    if isinstance(target, RecordType) and not target.const and (value.shape or not is_object(target, context)):
        return _changed(replace(value, type=target), "@.pointer()", context, extent)
    conversion = arrays.with_access(convert(type, IN, context), _abi.READS)
    takes_array = isinstance(target, RecordType) and conversion.wire.kind in (Kind.POINTER, Kind.NULLABLE)
    return _plain(bulk.pointer(conversion, target, extent or 0, context) if takes_array else conversion)


def _several(item: Type, extent: int, context: Context) -> Argument:
    """A parameter that is declared as an array of an adapted class."""
    if not item.const:
        raise unsupported(item, "is converted, so C++ cannot be given an array of them to change")
    elements = RecordType(spelling=f"cxm::Elements<{item.spelling}>", arguments=(item,))
    conversion = containers.span(elements, "span", IN, context, convert)
    return _plain(replace(conversion, wire=conversion.wire.having("length", extent)), use="@.data")


def _written_pointer(value: Annotated, target: PointerType, context: Context) -> Conversion | None:
    if value.find("Owned"):
        return _owned(value, target, context)
    return convert(target, OUT, context) if value.find("Out") else None


def _mutable_reference(value: Annotated, type: ReferenceType, context: Context) -> Argument:
    target = type.target
    if isinstance(target, PointerType):
        written = _written_pointer(value, target, context)
        conversion = pointer_to_pointer(target, IN, context, reference=True, last=written)
    elif isinstance(target, ScalarType | EnumType) and not value.adapter:
        conversion, written = convert(type, IN, context), convert(target, OUT, context)
    else:
        return _changed(value, "@.value", context)
    return Argument(conversion=conversion, local=f"auto& @ = {conversion.cpp}::load($);", written=written)


def _changed(value: Annotated, use: str, context: Context, extent: int | None = None) -> Argument:
    """A converted value that C++ may change goes in, and comes back out."""
    target = referent(value.type)
    if value_shape(target, context) == "atomic":
        raise unsupported(target, "cannot be shared with Python")
    first, last = _value(value, IN, context), _value(value, OUT if value.find("Out") else LISTED, context)
    first = arrays.with_access(first, _abi.UPDATES)
    in_place = first.wire.kind in (Kind.SEQUENCE, Kind.PACKED, Kind.MAP)
    hints = [
        f"_t.Out[{first.hint if first.wire.kind is Kind.TEXT else last.hint}]",
        *([last.hint] if in_place else []),
        *arrays.target_hint(first),
        *([] if use == "@.value" else ["None"]),
    ]
    conversion = Conversion(
        cpp=f"cxm::Changed<{target.spelling}, {first.cpp}, {last.cpp}>",
        wire=Wire(Kind.CHANGED, first.wire, last.wire, use == "@.value"),
        hint=" | ".join(hints),
        traits=(first.traits & ~Trait.WRITES) | (last.traits & (Trait.BORROWS | Trait.BORROWS_MEMORY)),
    )
    if _is_plain(value, context) and use == "@.value":
        conversion = bulk.mutable_array(conversion, target, context)
    elif _is_plain(value, context):
        conversion = bulk.pointer(conversion, target, extent or 0, context)
    lasting = "@.end();" if takes_elements(first.wire) else "@.end_with_copy();"
    local = f"{conversion.cpp} @($);"
    return Argument(conversion=conversion, local=local, use=use, after="@.end();", lasting=lasting, written=last)


def takes_elements(wire: Wire) -> bool:
    """Whether converting a container would take its elements away, so that there can be no copy to read."""
    return wire.kind in (Kind.OWNED, Kind.MOVED) or any(map(takes_elements, wire.parts))


def _owned(value: Annotated, pointer: PointerType, context: Context) -> Conversion:
    owned = value.find("Owned")
    release = str(owned.value) if owned and owned.value else None
    target = pointer.target
    if isinstance(target, RecordType):
        return objects.owned(target, OUT, release, context)
    symbol = object_thunks.release(target, release or "delete[] self", context)
    if scalars.is_character(target):
        hint, wire = "str | None", Wire(Kind.OWNED_TEXT, symbol)
        return Conversion(cpp=f"cxm::Pointer<{target.spelling}>", wire=wire, hint=hint, scalar="cxm::Slot({})")
    plain = convert(pointer, OUT, context)
    return replace(plain, wire=Wire(Kind.OWNED_MEMORY, plain.wire, symbol), traits=Trait.NONE)


def result(value: Annotated, way: Direction, context: Context) -> Conversion:
    """`way` is lent for a data member, whose value stays where it is."""
    type = value.type
    target = referent(type)
    if isinstance(type, VoidType):
        return VOID
    if isinstance(type, PointerType) and value.find("Owned"):
        return _owned(value, type, context)
    if value.find("StdVector") and isinstance(target, RecordType):
        return containers.native_array(target, context, convert)
    if value.move:
        return convert(with_const(target, False), OUT, context)
    if value.shape or value.adapter:
        return _value(value, lent(target.const) if isinstance(type, ReferenceType) else way, context)
    if value.find("ByRef") and (live := memory.live_number(type, context)):
        return live
    return convert(type, way, context)
