"""Whether a type on a page describes a bound parameter or result."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from generator._mirror import cpp_types
from generator._mirror.package import Value
from generator._mirror.surface import Annotation, find

PRIMITIVES = ("boolean", "byte", "char", "short", "int", "long", "float", "double")
_ELEMENTS = {
    **{f"{name.title()}{kind}": name for name in PRIMITIVES for kind in ("Pointer", "Buffer")},
    **{f"{name}{kind}": name for name in PRIMITIVES for kind in ("[]", "...")},
    "BoolPointer": "boolean",
    "CLongPointer": "long",
    "SizeTPointer": "long",
}


def describes(java: str, annotations: Sequence[Annotation], value: Value, enums: Collection[str]) -> bool:
    hints = value.python.split(" | ")
    if java == "void":
        return hints == ["None"]
    if java in PRIMITIVES:
        return _is_primitive(java, annotations, value, enums)
    if java in ("String", "BytePointer") and "str" in hints and "`" not in hints[0]:
        return not cpp_types.java_primitive(cpp_types.canonical(value.cpp))
    if java in _ELEMENTS:
        holds_numbers = (
            re.search(r"Pointer|Reference|Buffer|_t\.Any\w*Array|Sequence|list|Out", value.python) is not None
        )
        return holds_numbers and cpp_types.java_primitive(cpp_types.element(_seen(value))) == _ELEMENTS[java]
    if java == "Pointer":
        return cpp_types.core(_seen(value)) == "void" and cpp_types.indirection(_seen(value)) != ""
    if java == "PointerPointer":
        return "cxxmirror.PointerPointer" in hints or cpp_types.indirection(value.cpp) == "**"
    if hints[0].startswith("_t.Callable"):
        return java != "String"  # JavaCPP makes up a class for each kind of callback
    # Later names are classes that merely convert to the first.
    named = re.search(r"(\w+)`", value.python)
    return named is not None and named[1] == java.removesuffix("[]").removesuffix("...")


def _seen(value: Value) -> str:
    """The C++ type whose Python form the value has."""
    cast = find(value.stated, "Cast")
    return str(cast.value) if cast and cast.value and not find(value.stated, "StdVector") else value.cpp


def _is_primitive(java: str, annotations: Sequence[Annotation], value: Value, enums: Collection[str]) -> bool:
    seen = cpp_types.core(_seen(value))
    if seen in enums:
        return java in ("byte", "short", "int", "long")
    if value.python.split(" | ")[0] not in ("bool", "int", "float", "str") or "*" in _seen(value):
        return False
    cast = find(annotations, "Cast")
    if cast and widens(str(cast.value), seen):
        seen = cpp_types.core(str(cast.value))
    # A preset's cast may name a typedef of the library's, which only the compiler can resolve.
    return java == (cpp_types.java_primitive(seen) or cpp_types.java_primitive(cpp_types.core(value.cpp)))


def widens(cast: str, type: str) -> bool:
    """Whether the cast names a wider integer of the same signedness, and so covers every value of the header's."""
    wide, narrow = cpp_types.integer(cpp_types.canonical(cast)), cpp_types.integer(cpp_types.canonical(type))
    return wide is not None and narrow is not None and wide.unsigned == narrow.unsigned and wide.size > narrow.size
