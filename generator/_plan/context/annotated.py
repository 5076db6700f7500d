"""What annotations make of one parameter or result. Each either changes it or is checked against the header."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from generator._model.types import EnumType, PointerType, RecordType, ReferenceType, ScalarType, Type, referent
from generator._plan.context.context import Context
from generator._plan.context.rulebook import Settings
from generator._plan.names.spelling import pointer_to, qualified, reference_to, with_const
from generator._preset.annotations import Annotation, find

# The shape that each annotation stands for, and the character type that it implies.
_SHAPES = {
    "StdString": ("string", "char"),
    "StdWString": ("string", "wchar_t"),
    "StdU16String": ("string", "char16_t"),
    "StdU32String": ("string", "char32_t"),
    "StdBasicString": ("string", None),
    "Optional": ("optional", None),
    "SharedPtr": ("shared", None),
    "UniquePtr": ("unique", None),
}


@dataclass(frozen=True, kw_only=True)
class Annotated:
    """`type` is what Python sees. `casts` go around the C++ value, innermost first."""

    type: Type
    annotations: tuple[Annotation, ...] = ()
    casts: tuple[str, ...] = ()
    shape: str | None = None
    adapter: str | None = None
    move: bool = False

    def find(self, *names: str) -> Annotation | None:
        return find(self.annotations, *names) if self.annotations else None

    def cast(self, value: str) -> str:
        for each in self.casts:
            value = f"(({each})({value}))"
        return value


class _Mismatch(Exception):
    pass


def annotate(
    declared: Type, annotations: Sequence[Annotation], settings: Settings, context: Context, *, inbound: bool
) -> Annotated:
    value = Annotated(type=declared, annotations=tuple(annotations))
    # The cast comes first, since the others describe the type that it gives.
    for each in sorted(annotations, key=lambda each: each.name != "Cast"):
        try:
            value = _apply(each, value, declared, context, inbound)
        except _Mismatch as mismatch:
            raise settings.error(each, f"does not fit {qualified(declared)}: {mismatch}") from None
    return value


def _require(condition: object, cause: str) -> None:
    if not condition:
        raise _Mismatch(cause)


def _resolved(text: object, context: Context) -> Type:
    type = context.rules.type(str(text))
    if type is None:
        raise _Mismatch(f"{text} is not a type")
    return type


def _apply(annotation: Annotation, value: Annotated, declared: Type, context: Context, inbound: bool) -> Annotated:
    type, name = value.type, annotation.name
    target = referent(type)
    if name == "Cast":
        return _cast(annotation, value, context, inbound)
    if name in _SHAPES:
        return _shaped(annotation, value, context)
    if name == "ByVal":
        _require(not isinstance(type, PointerType), "it is a pointer")
        _require(not inbound or target is type or target.const, "C++ may change it")
        return value if inbound or target is type else replace(value, type=with_const(target, False))
    if name == "ByRef":
        _require(isinstance(type, ReferenceType), "it is no reference")
        is_rvalue = isinstance(type, ReferenceType) and type.rvalue
        _require(is_rvalue == bool(annotation.value), f"it is an {'r' if is_rvalue else 'l'}value reference")
        return replace(value, move=is_rvalue)
    if name == "ByPtr":
        _require(isinstance(type, PointerType), "it is no pointer")
    elif name == "ByPtrPtr":
        _require(
            isinstance(type, PointerType) and isinstance(type.target, PointerType), "it is no pointer to a pointer"
        )
    elif name == "ByPtrRef":
        _require(target is not type and isinstance(target, PointerType), "it is no reference to a pointer")
    elif name == "Const":
        return _const(annotation, value, inbound)
    elif name == "StdMove":
        _require(isinstance(target, RecordType) and not target.const, "only an object that is not const can be moved")
        _require(not annotation.value or _resolved(annotation.value, context).spelling == target.spelling, "wrong type")
        return replace(value, move=True)
    elif name == "StdVector":
        if not isinstance(target, RecordType):
            raise _Mismatch("it is no class")
        _require(
            annotation.value or context.catalog.shape(target) == "sequence", "it is no vector, so name the element"
        )
    elif name == "Adapter":
        return replace(value, adapter=str(annotation.value))
    elif name in ("Disown", "Frees"):
        _require(isinstance(type, PointerType) and isinstance(type.target, RecordType), "it is no pointer to a class")
    elif name == "Owned":
        pointer = getattr(type, "target", None) if inbound else type
        _require(isinstance(pointer, PointerType), f"it is no pointer{' to a pointer' if inbound else ''}")
    elif name == "Out":
        _require(isinstance(type, PointerType | ReferenceType) and not type.target.const, "C++ cannot write to it")
    elif name == "Length":
        _require(isinstance(type, ScalarType), "it is no number")
    return value


def _cast(annotation: Annotation, value: Annotated, context: Context, inbound: bool) -> Annotated:
    """The first type is the one that Python sees; the others are casts between it and the header's, outer first."""
    first, *others = map(str, annotation.values)
    declared = value.type
    between = tuple(qualified(_resolved(text, context)) for text in reversed(others) if text)
    # Beside an adapter, JavaCPP's first type is that of the raw pointer which the adapter is made from.
    is_raw = bool(others) and value.find(*_SHAPES) is not None and isinstance(declared, PointerType)
    if not first or is_raw or value.find("StdVector"):
        return replace(value, casts=between)
    seen = _resolved(first, context)
    # As in JavaCPP, what goes by value or by reference is spelled as a pointer.
    if isinstance(seen, PointerType) and not isinstance(declared, PointerType) and value.find("ByVal", "ByRef"):
        seen = seen.target
        if isinstance(declared, ReferenceType):
            seen = reference_to(with_const(seen, seen.const or declared.target.const), declared.rvalue)
    if seen.spelling == declared.spelling:
        return replace(value, casts=between)
    plain = (ScalarType, EnumType, PointerType)
    _require(
        isinstance(referent(seen), plain) == isinstance(referent(declared), plain) or not isinstance(declared, plain),
        "a number or a pointer cannot be cast to a class",
    )
    return replace(value, type=seen, casts=(*between, qualified(declared if inbound else seen)))


def _const(annotation: Annotation, value: Annotated, inbound: bool) -> Annotated:
    type = value.type
    pointee_const = annotation.value is not False
    if not isinstance(type, PointerType | ReferenceType):
        return value if inbound else replace(value, type=with_const(type, pointee_const))
    if inbound or not pointee_const:
        _require(type.target.const == pointee_const, f"it is {'' if type.target.const else 'not '}const")
        return value
    target = with_const(type.target)
    return replace(value, type=pointer_to(target) if isinstance(type, PointerType) else reference_to(target))


def _shaped(annotation: Annotation, value: Annotated, context: Context) -> Annotated:
    """On the standard type this is a check. Another class with the same members is made to cross the same way."""
    shape, element = _SHAPES[annotation.name]
    target = value.type.target if isinstance(value.type, PointerType | ReferenceType) else value.type
    if not isinstance(target, RecordType):
        raise _Mismatch("it is no class")
    known = context.catalog.shape(target)
    _require(known == shape or (known is None and shape in ("string", "optional")), "it is another kind of type")
    wanted = str(annotation.value or element or "")
    if wanted and target.arguments and isinstance(actual := target.arguments[0], Type):
        resolved = context.rules.type(wanted)
        _require(actual.spelling == (resolved.spelling if resolved else wanted), f"it holds {actual.spelling}")
    return replace(value, shape=shape)
