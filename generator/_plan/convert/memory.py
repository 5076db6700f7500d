"""Pointers and references to numbers, `void*`, and pointers to pointers."""

from __future__ import annotations

from generator._model.types import EnumType, PointerType, ReferenceType, ScalarType, Type
from generator._plan.context.context import Context
from generator._plan.convert import scalars
from generator._plan.convert.base import IN, OUT, Constness, Conversion, Direction, Trait
from generator._plan.convert.objects import ADDRESS_OF
from generator._plan.ir.wires import Kind, Wire
from generator._plan.names.spelling import qualified

POINTER_CLASSES = {
    "?": "BoolPointer",
    "b": "BytePointer",
    "B": "UBytePointer",
    "h": "ShortPointer",
    "H": "UShortPointer",
    "i": "IntPointer",
    "I": "UIntPointer",
    "q": "LongPointer",
    "Q": "ULongPointer",
    "f": "FloatPointer",
    "d": "DoublePointer",
    "g": "LongDoublePointer",
}


def _traits(way: Direction, writes: bool) -> Trait:
    if not way.inbound:
        return Trait.BORROWS | Trait.BORROWS_MEMORY
    return Trait.POINTS | Trait.WRITES if writes else Trait.POINTS


def untyped(target: Type, way: Direction) -> Conversion:
    return Conversion(
        cpp=f"cxm::Pointer<{qualified(target)}>",
        wire=Wire(Kind.UNTYPED, target.const),
        hint="cxxmirror.Pointer | _t.Buffer | None" if way.inbound else "cxxmirror.Pointer | None",
        traits=_traits(way, not target.const),
        scalar="cxm::Slot({})",
    )


def numbers(
    target: ScalarType | EnumType,
    way: Direction,
    const: Constness,
    context: Context,
    *,
    reference: bool,
    extent: int = 0,
) -> Conversion:
    if isinstance(target, EnumType):
        element, code = scalars.enumeration(target, OUT, context), scalars.storage_code(target.underlying)
    else:
        element, code = scalars.number(target, OUT), scalars.storage_code(target)
    hints = [f"cxxmirror.{POINTER_CLASSES[code]}"]
    if way.inbound:
        hints += ["_t.Buffer", f"_t.Sequence[{element.hint}]" if const else f"_t.Out[{element.hint}]"]
    elif reference:
        hints = [f"_t.references.{POINTER_CLASSES[code].replace('Pointer', 'Reference')}"]
    return Conversion(
        cpp=f"cxm::{'Borrowed' if reference else 'Pointer'}<{qualified(target)}>",
        wire=Wire(Kind.NUMBERS, element.wire, code, const, reference, extent),
        hint=" | ".join(hints if reference else [*hints, "None"]),
        traits=_traits(way, not const and not reference),
        scalar=ADDRESS_OF if reference else "cxm::Slot({})",
    )


def live_number(type: Type, context: Context) -> Conversion | None:
    """A mutable reference to a number as a typed pointer that Python can write through, in any style."""
    if not isinstance(type, ReferenceType) or type.rvalue or type.target.const:
        return None
    target = type.target
    return numbers(target, OUT, False, context, reference=True) if isinstance(target, ScalarType | EnumType) else None


def pointers(
    target: PointerType, way: Direction, first: Conversion, last: Conversion, *, reference: bool
) -> Conversion:
    """`first` takes the pointer that C++ reads, and `last` gives the one that it writes."""
    hints = ["cxxmirror.PointerPointer"]
    if way == IN:
        hints += [f"_t.Out[{last.hint}]", *([] if reference else [f"_t.Sequence[{first.hint}]"])]
    return Conversion(
        cpp=f"cxm::{'Borrowed' if reference else 'Pointer'}<{qualified(target)}>",
        wire=Wire(Kind.POINTERS, first.wire, last.wire, reference),
        hint=" | ".join(hints if reference else [*hints, "None"]),
        # What it receives is a result, and borrows as one does.
        traits=_traits(way, False) | (last.traits & Trait.BORROWS if way.inbound else Trait.NONE),
        scalar=ADDRESS_OF if reference else "cxm::Slot({})",
    )
