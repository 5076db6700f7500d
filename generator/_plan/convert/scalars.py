"""Numbers, enums, text and other values with no parts."""

from __future__ import annotations

from dataclasses import replace

from generator._model.types import EnumType, RecordType, ScalarKind, ScalarType, Type
from generator._plan.context.context import Context
from generator._plan.convert.base import Conversion, Direction, Trait, argument, unsupported
from generator._plan.ir.wires import Kind, Wire

_INTEGER_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}
_FLOATING_CODES = {"float": "f", "double": "d", "long double": "g"}


def storage_code(type: ScalarType) -> str:
    if type.kind is ScalarKind.BOOL:
        return "?"
    code = _FLOATING_CODES.get(type.spelling) if type.kind is ScalarKind.FLOATING else _INTEGER_CODES.get(type.size)
    if code is None:
        raise unsupported(type)
    # Whether plain char is signed differs by platform, and its pointer is a BytePointer on all.
    return code if type.signed or type.kind is ScalarKind.FLOATING or type.spelling == "char" else code.upper()


def number(type: ScalarType, way: Direction) -> Conversion:
    code = storage_code(type)
    plain = Conversion(
        cpp=f"cxm::Number<{type.spelling}>", wire=Wire(Kind.INT, code), hint="int", scalar="cxm::Slot({})", storage=code
    )
    if type.kind is ScalarKind.BOOL:
        return replace(plain, wire=Wire(Kind.BOOL), hint="bool")
    if type.kind is ScalarKind.CHARACTER:
        return replace(plain, wire=Wire(Kind.CHAR, type.size), hint="str | int" if way.inbound else "str", storage=None)
    if type.kind is ScalarKind.FLOATING:
        storage = None if code == "g" else code
        return replace(
            plain, wire=Wire(Kind.FLOAT, code), hint="float", scalar="double({})", returns="double", storage=storage
        )
    return plain


def cast_to(type: Type, conversion: Conversion) -> str | None:
    """The cast that reads an integral argument from its slot. It compiles more quickly than a call of `load`."""
    is_integral = isinstance(type, ScalarType) and type.kind is not ScalarKind.FLOATING
    is_cast = is_integral and conversion.cpp == f"cxm::Number<{type.spelling}>"
    return f"static_cast<{type.spelling}>" if is_cast else None


def enumeration(type: EnumType, way: Direction, context: Context) -> Conversion:
    """One that has no name, or is not bound, is a plain integer."""
    code = storage_code(type.underlying).replace("?", "B")
    plain = Conversion(
        cpp=f"cxm::Enum<{type.spelling}>", wire=Wire(Kind.INT, code), hint="int", scalar="cxm::Slot({})", storage=code
    )
    facts = context.catalog.types.get(type.spelling)
    if facts is None:
        return plain
    hint = f"`{facts.key}` | int" if way.inbound and not facts.scoped else f"`{facts.key}`"
    return replace(plain, wire=Wire(Kind.ENUM, facts.key, code), hint=hint, storage=None)


def is_character(type: Type) -> bool:
    return isinstance(type, ScalarType) and type.kind is ScalarKind.CHARACTER


def _text_hint(width: int, way: Direction) -> str:
    return "str | bytes" if way.inbound and width == 1 else "str"


def text(type: RecordType, way: Direction, is_view: bool) -> Conversion:
    first = type.arguments[0] if type.arguments else None
    character, width = (first.spelling, first.size) if isinstance(first, ScalarType) else ("char", 1)
    return Conversion(
        cpp=f"cxm::Text<{type.spelling}{'' if character == 'char' else f', {character}'}>",
        wire=Wire(Kind.TEXT, width, int(is_view)),
        hint=_text_hint(width, way),
        traits=Trait.BUILT | (Trait.POINTS_AT_TEXT if is_view else Trait.NONE),
    )


def c_string(character: ScalarType, way: Direction) -> Conversion:
    return Conversion(
        cpp=f"cxm::CString<{character.spelling}>",
        wire=Wire(Kind.CSTRING, character.size),
        hint=f"{_text_hint(character.size, way)} | None",
        traits=Trait.POINTS_AT_TEXT,
    )


def nothing(type: Type, kind: Kind) -> Conversion:
    hint = "cxxmirror.PointerPointer | None" if kind is Kind.NULLPTR else "None"
    return Conversion(cpp=f"cxm::Nothing<{type.spelling}>", wire=Wire(kind), hint=hint)


def stream(type: Type, target: Type, shape: str) -> Conversion:
    """A reference to a standard stream takes a Python file object."""
    if not isinstance(target, RecordType) or argument(target, 0).spelling != "char":
        raise unsupported(type)
    return Conversion(
        cpp="cxm::Stream",
        wire=Wire(Kind.STREAM, "read" if shape == "istream" else "write"),
        hint="_t.IO[_t.Any]",
        traits=Trait.SCRATCH | Trait.POINTS_AT_TEXT,
        includes=('"cxxmirror/streams.hpp"',),
    )
