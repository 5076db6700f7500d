"""Comparing C++ types by their text, since a page is checked with no compiler at hand."""

from __future__ import annotations

import re
import struct
from typing import NamedTuple

from generator._preset.signatures import split, squeezed

_ALIASES = {
    **dict.fromkeys(("size_t", "uint64_t", "uintptr_t"), "unsigned long"),
    **dict.fromkeys(("ssize_t", "ptrdiff_t", "int64_t", "intptr_t"), "long"),
    "int32_t": "int",
    "uint32_t": "unsigned int",
    "int16_t": "short",
    "uint16_t": "unsigned short",
    "int8_t": "signed char",
    "uint8_t": "unsigned char",
    "nullptr_t": "decltype(nullptr)",
}
_ALIAS = re.compile(rf"(?<![\w:])(?:std::)?({'|'.join(_ALIASES)})\b")
# Libraries had their own copies of these before the standard did, and later made them aliases of the standard's.
_BACKPORT = re.compile(r"(?:\w+::)+(optional|variant|any|span|string_view)\b")
_INTEGER_SIZES = {"char": 1, "short": 2, "int": 4, "long": struct.calcsize("l"), "long long": 8}
_JAVA_INTEGERS = {1: "byte", 2: "short", 4: "int", 8: "long"}
_JAVA_OTHERS = {
    "bool": "boolean",
    "float": "float",
    "double": "double",
    "long double": "double",
    "char16_t": "char",
    "char32_t": "int",
    "wchar_t": "int",
}


class Integer(NamedTuple):
    unsigned: bool
    size: int


def canonical(type: str) -> str:
    text = _ALIAS.sub(lambda match: _ALIASES[match[1]], squeezed(type))
    text = re.sub(r"\bunsigned\b(?! (?:char|short|int|long)\b)", "unsigned int", text)
    return re.sub(r"\bstd::(string(?:_view)?)\b", r"std::basic_\1<char>", text)


def modernised(type: str) -> str:
    return canonical(_BACKPORT.sub(r"std::\1", type))


def core(type: str) -> str:
    """The type without its outer const, pointers and references."""
    return re.sub(r"^const\b ?|(?:[*&]| ?\bconst)+$", "", modernised(type))


def indirection(type: str) -> str:
    """The trailing `*` and `&` signs."""
    return re.sub(r"^.*[^*&]", "", re.sub(r"\bconst\b|\s", "", type))


def element(type: str) -> str:
    """What a pointer or a container holds."""
    inner = re.fullmatch(r"[\w:]+<(.*)>", core(type))
    return core(split(inner[1], ",")[0]) if inner else core(re.sub(r"\[\d*\]", "", type))


def integer(type: str) -> Integer | None:
    size = _INTEGER_SIZES.get(re.sub(r"^(?:un)?signed ", "", type))
    return None if size is None else Integer(type.startswith("unsigned"), size)


def java_primitive(type: str) -> str | None:
    """The primitive that JavaCPP gives a canonical C++ type."""
    number = integer(type)
    return _JAVA_INTEGERS[number.size] if number else _JAVA_OTHERS.get(type)
