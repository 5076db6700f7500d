"""Whether an annotation on a page holds: the preset states it, or the header's facts imply it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from generator._mirror import cpp_types
from generator._mirror.java_types import widens
from generator._mirror.package import BoundClass, Overload, Value, stated
from generator._mirror.surface import Annotation, find
from generator._preset.annotations import NOT_NEEDED
from generator._preset.signatures import Signature, squeezed

# These say nothing about C++ that the member's name and types do not.
IMMATERIAL = frozenset({*NOT_NEEDED, "Deprecated", "Override", "SafeVarargs", "SuppressWarnings"})
_TEMPLATES = {
    "StdVector": r"std::vector<",
    "StdString": r"std::basic_string<",
    "StdBasicString": r"std::basic_string<",
    "StdWString": r"std::basic_string<wchar_t",
    "StdU16String": r"std::basic_string<char16_t",
    "StdU32String": r"std::basic_string<char32_t",
    "SharedPtr": r"\w+::shared_ptr<",
    "UniquePtr": r"\w+::unique_ptr<",
    "Optional": r"std::optional<",
}
_SIGNS = {"ByPtr": "*", "ByPtrPtr": "**", "ByPtrRef": "*&"}


def holds_for_class(annotation: Annotation, bound: BoundClass) -> bool:
    """@Name and @Namespace are judged together, as the C++ name."""
    own = stated(bound.row)
    if annotation.name in ("Name", "Namespace", "NoException", *IMMATERIAL) or _is_stated(annotation, own):
        return True
    if annotation.name == "Properties":
        return find(own, "Properties") is None  # the package stands for the page's preset, unless it names another
    return annotation.name == "NoOffset" and not any(row["kind"] == "field" for row in bound.rows)


def holds_for_member(annotation: Annotation, others: Sequence[Annotation], overload: Overload) -> bool:
    declared = Signature.parse(overload.row["name"])
    match annotation.name:
        case "Name":
            named = Signature.parse(str(annotation.value)).name
            return _untemplated(named) == _untemplated(declared.name) or _is_stated(annotation, overload.result.stated)
        case "Namespace":
            return not annotation.value or squeezed(str(annotation.value)) == squeezed(declared.scope)
        case "NoException":
            # With no value it only spares a try block, and a binding that has one is none the worse.
            return overload.has("noexcept") or not annotation.value
        case "Virtual":
            return overload.has("virtual")
        case "Const" if len(annotation.values) == 3 and annotation.values[2] != overload.has("const"):
            return False
        case "StdMove" if not cpp_types.indirection(overload.result.cpp):
            return True
    return holds_for_value(annotation, others, overload.result)


def holds_for_value(annotation: Annotation, others: Sequence[Annotation], value: Value) -> bool:
    if annotation.name in IMMATERIAL or _is_stated(annotation, value.stated):
        return True
    signs = cpp_types.indirection(value.cpp)
    if annotation.name in _SIGNS:
        return signs == _SIGNS[annotation.name]
    if annotation.name in _TEMPLATES:
        holds_it = not annotation.value or cpp_types.core(str(annotation.value)) == cpp_types.element(value.cpp)
        return holds_it and re.match(_TEMPLATES[annotation.name], cpp_types.core(value.cpp)) is not None
    match annotation.name:
        case "ByVal":
            return not signs
        case "ByRef":
            return signs == "&&" if annotation.value else signs == "&" or (value.is_field and not signs)
        case "StdMove":
            return signs == "&&" or (not signs and cpp_types.core(value.cpp).startswith("std::unique_ptr<"))
        case "Const":
            is_copy = not signs and not value.is_field
            return is_copy or value.cpp.startswith("const ") == (annotation.value is not False)
        case "Cast":
            return _is_same_type(annotation, others, value)
    return False


def _is_stated(annotation: Annotation, own: Sequence[Annotation]) -> bool:
    def meaning(each: Annotation) -> object:
        values = [cpp_types.modernised(value) if isinstance(value, str) else value for value in each.values]
        # An annotation's `nullValue` repeats a default argument, which C++ evaluates here.
        return each.name, values, [option for option in each.options if option[0] != "nullValue"]

    return meaning(annotation) in map(meaning, own)


def _is_same_type(cast: Annotation, others: Sequence[Annotation], value: Value) -> bool:
    """The second type, where there is one, is the one that C++ receives."""
    named = next((str(each) for each in reversed(cast.values[:2]) if each), "")
    if not named or widens(named, value.cpp):
        return True
    if cpp_types.core(named) == cpp_types.core(value.cpp):
        extra = cpp_types.indirection(named).count("*") - cpp_types.indirection(value.cpp).count("*")
        return extra == 0 or (extra == 1 and find(others, "ByVal", "ByRef") is not None)
    if find(others, *_TEMPLATES) and cpp_types.core(named) == cpp_types.element(value.cpp):
        return True
    # A typedef of the library's is known only by the header's own spelling.
    written = re.match(r"(?:(?:const|static|virtual|typename)\s+)*(?:\w+::)*(\w+)(?![\w<])", value.written)
    is_typedef = cpp_types.java_primitive(cpp_types.core(named)) is None
    return is_typedef and written is not None and written[1] == cpp_types.core(named).rpartition("::")[2]


def _untemplated(name: str) -> str:
    return cpp_types.canonical(name) if name.startswith("operator") else name.partition("<")[0].strip()
