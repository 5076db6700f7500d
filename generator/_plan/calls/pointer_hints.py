"""The wrappers that a parameter also takes in JavaCPP's style, for its type hint."""

from __future__ import annotations

from generator._plan.convert.base import union
from generator._plan.convert.memory import POINTER_CLASSES
from generator._plan.ir.wires import Kind, Wire

_UNITS = {1: "BytePointer", 2: "CharPointer", 4: "IntPointer"}


def with_pointers(hint: str, wire: Wire) -> str:
    taken = _taken(wire)
    if taken is None or taken in hint.split(" | "):
        return hint
    return union(hint.removesuffix(" | None"), taken, *(["None"] if hint.endswith(" | None") else []))


def _taken(wire: Wire) -> str | None:
    match wire.kind:
        case Kind.IN_PLACE | Kind.NULLABLE | Kind.OPTIONAL:
            return _taken(wire.parts[0])
        case Kind.CHANGED if wire.parts[0].kind in (Kind.TEXT, Kind.PACKED, Kind.SEQUENCE) and not wire.get("lasts"):
            return _taken(wire.parts[0])
        case Kind.CHANGED if wire.parts[0].kind in (Kind.SHARED, Kind.OWNED):
            return f"`{wire.parts[0].get('key')}`"
        case Kind.TEXT | Kind.CSTRING:
            return f"cxxmirror.{_UNITS[int(str(wire.get('width')))]}"
        case Kind.PACKED | Kind.SEQUENCE:
            return _of_elements(wire.parts[0])
        case Kind.POINTERS:
            return _filled(wire.parts[0])
    return None


def _of_elements(element: Wire) -> str | None:
    match element.kind:
        case Kind.INT | Kind.FLOAT | Kind.ENUM:
            return f"cxxmirror.{POINTER_CLASSES[str(element.get('code'))]}"
        case Kind.BOOL:
            return "cxxmirror.BoolPointer"
        case Kind.CHAR:
            return f"cxxmirror.{_UNITS[int(str(element.get('size')))]}"
    return None


def _filled(pointer: Wire) -> str | None:
    match pointer.kind:
        case Kind.POINTER:
            return f"`{pointer.get('key')}`"
        case Kind.UNTYPED:
            return "cxxmirror.Pointer"
        case Kind.NUMBERS:
            return f"cxxmirror.{POINTER_CLASSES[str(pointer.get('code'))]}"
        case Kind.CSTRING:
            return _taken(pointer)
    return None
