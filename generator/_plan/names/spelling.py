"""The types that the plan writes by itself, and C++ text for types and declarations."""

from __future__ import annotations

import re
from dataclasses import replace

from generator._model.declarations import Function, FunctionKind
from generator._model.types import (
    ArrayType,
    EnumType,
    PointerType,
    RecordType,
    ReferenceType,
    ScalarKind,
    ScalarType,
    Type,
    VoidType,
    referent,
)

VOID = VoidType(spelling="void")
BOOL = ScalarType(spelling="bool", kind=ScalarKind.BOOL, size=1, signed=False)
SIZE = ScalarType(spelling="unsigned long", kind=ScalarKind.INTEGER, size=8, signed=False)
INDEX = ScalarType(spelling="long", kind=ScalarKind.INTEGER, size=8, signed=True)
CHAR = ScalarType(spelling="char", kind=ScalarKind.CHARACTER, size=1, signed=True)
STRING = RecordType(spelling="std::basic_string<char>", template="std::basic_string", arguments=(CHAR,))
STRINGS = (STRING.spelling, "std::basic_string_view<char>")


def simple(spelling: str) -> str:
    """A spelling that can stand before a name, which that of a function pointer or an array cannot."""
    return f"cxm::Is<{spelling}>" if spelling.endswith((")", "]", "noexcept")) else spelling


def qualified(type: Type) -> str:
    """The spelling with its top-level const."""
    if not type.const or isinstance(type, ReferenceType | ArrayType):
        return type.spelling
    return f"{simple(type.spelling)} const" if isinstance(type, PointerType) else f"const {simple(type.spelling)}"


def with_const(type: Type, const: bool = True) -> Type:
    return type if type.const == const else replace(type, const=const)


def reference_to(type: Type, rvalue: bool = False) -> ReferenceType:
    return ReferenceType(spelling=f"{simple(qualified(type))} {'&&' if rvalue else '&'}", target=type, rvalue=rvalue)


def pointer_to(type: Type) -> PointerType:
    return PointerType(spelling=f"{simple(qualified(type))} *", target=type)


def vector_holding(item: Type) -> RecordType:
    return RecordType(spelling=f"std::vector<{item.spelling}>", template="std::vector", arguments=(item,))


def is_integer(type: Type) -> bool:
    return isinstance(type, ScalarType) and type.kind is ScalarKind.INTEGER


def as_value(type: Type) -> Type:
    """A number or a pointer itself, for a reference to one."""
    target = referent(type)
    return with_const(target, False) if isinstance(target, ScalarType | EnumType | PointerType) else type


def declared(type: str, name: str) -> str:
    """A type and a name as a person would write them, for docstrings and the report."""
    if inner := re.search(r"\([*&](?: ?const ?)?(?=\))", type):
        return f"{type[: inner.end()]}{name}{type[inner.end() :]}"
    return f"{re.sub(r' +([*&]+)$', lambda match: match[1], type)} {name}".strip()


def signature(function: Function, name: str | None = None) -> str:
    parameters = [
        declared(each.written, each.name) + (f" = {each.default.text}" if each.default else "")
        for each in function.parameters
    ]
    listed = ", ".join([*parameters, *(["..."] if function.variadic else [])])
    text = f"{name or function.name}{function.template_arguments}({listed})"
    if function.kind is not FunctionKind.CONSTRUCTOR and not re.match(r"operator \w", function.name):
        text = declared(function.written_result or qualified(function.result), text)
    words = [
        "static" if function.kind is FunctionKind.STATIC else "virtual" if function.virtual else "",
        text,
        "const" if function.const else "",
        function.ref_qualifier,
        "noexcept" if function.noexcept else "",
    ]
    return " ".join(" ".join(words).split())


def string_literal(text: str) -> str:
    """Any text as a C++ literal. Octal escapes cannot run on into the next character."""
    return '"' + "".join(chr(b) if 32 <= b < 127 and b not in b'"\\?' else f"\\{b:03o}" for b in text.encode()) + '"'
