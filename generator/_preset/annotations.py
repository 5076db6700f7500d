"""Annotations, spelled as JavaCPP spells them."""

from __future__ import annotations

import ast
import difflib
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import Flag, auto

Value = str | bool | int


class Target(Flag):
    CLASS = auto()
    FUNCTION = auto()
    RESULT = auto()
    PARAMETER = auto()
    VARIABLE = auto()
    ENUM = auto()


@dataclass(frozen=True)
class Form:
    """Where an annotation may stand, how many values of which type it takes, and its other keywords."""

    targets: Target
    least: int = 0
    most: int = 0
    value_type: type = str
    options: tuple[str, ...] = ()

    def takes(self) -> str:
        kind = {str: "string", bool: "boolean", int: "integer"}[self.value_type]
        if self.most == 1:
            return f"one {kind}" if self.least else f"at most one {kind}"
        return f"{self.least} to {self.most} {kind}s" if self.most else "no value"


_DECLARATION = Target.CLASS | Target.FUNCTION | Target.VARIABLE | Target.ENUM
_CALLS = Target.CLASS | Target.FUNCTION
_VALUE = Target.RESULT | Target.PARAMETER | Target.VARIABLE

FORMS = {
    "Name": Form(_DECLARATION, 1, 3),
    "Namespace": Form(_DECLARATION, 0, 1),
    "Properties": Form(Target.CLASS, options=("inherit",)),
    "NoOffset": Form(Target.CLASS | Target.VARIABLE),
    "Opaque": Form(Target.CLASS),
    "NoDeallocator": Form(_CALLS),
    "NoException": Form(_CALLS, 0, 1, bool),
    "CriticalRegion": Form(_CALLS),
    "Virtual": Form(_CALLS, 0, 1, bool),
    "Index": Form(Target.FUNCTION, 0, 1, int),
    "ByVal": Form(_VALUE),
    "ByRef": Form(_VALUE, 0, 1, bool),
    "ByPtr": Form(_VALUE),
    "ByPtrPtr": Form(_VALUE),
    "ByPtrRef": Form(_VALUE),
    "Cast": Form(_VALUE, 1, 3),
    "Const": Form(_VALUE, 0, 3, bool),
    "StdMove": Form(_VALUE, 0, 1),
    "StdVector": Form(_VALUE, 0, 1),
    "StdString": Form(_VALUE, 0, 1),
    "StdWString": Form(_VALUE, 0, 1),
    "StdU16String": Form(_VALUE),
    "StdU32String": Form(_VALUE),
    "StdBasicString": Form(_VALUE, 1, 1),
    "SharedPtr": Form(_VALUE | Target.CLASS, 0, 1),
    "UniquePtr": Form(_VALUE, 0, 1),
    "Optional": Form(_VALUE, 0, 1),
    "Adapter": Form(_VALUE, 1, 1),
    # The rest are cxxmirror's own.
    "Out": Form(Target.PARAMETER),
    "Invalidates": Form(Target.FUNCTION),
    "Owned": Form(Target.RESULT | Target.PARAMETER, 0, 1),
    "Disown": Form(Target.PARAMETER),
    "Frees": Form(Target.PARAMETER),
    "KeepAlive": Form(Target.PARAMETER, 0, 1),
    "NoKeep": Form(Target.PARAMETER | Target.VARIABLE),
    "Inherits": Form(Target.PARAMETER),
    "Detached": Form(Target.FUNCTION),
    "Lends": Form(Target.FUNCTION),
    "ReleaseGIL": Form(_CALLS),
    "Length": Form(Target.PARAMETER, 1, 1),
    "Precondition": Form(Target.FUNCTION, 1, 1, options=("error", "message")),
}

_INFERRED = "libclang infers it from the header"
_JVM = "it concerns the JVM only"
NOT_NEEDED = {
    "Allocator": f"{_INFERRED}, and callbacks have no limit",
    "ArrayAllocator": _INFERRED,
    "AsUtf16": f"{_INFERRED}: a char16_t string is UTF-16",
    "Convention": _INFERRED,
    "Function": _INFERRED,
    "MemberGetter": f"{_INFERRED}; `immutable = true` removes a setter",
    "MemberSetter": _INFERRED,
    "Platform": "a [platform.NAME] table holds the settings and rules of a platform",
    "Raw": _JVM,
    "ValueGetter": _INFERRED,
    "ValueSetter": _INFERRED,
}
# JavaCPP's options of the annotations that do exist here.
OPTIONS_NOT_NEEDED = {
    "nullValue": "C++ evaluates a default argument that is left out",
    "function": "put @Index on the method that indexes, such as `at`",
    "subclasses": "`virtualize` decides it class by class",
    "method": "an override has the method's Python name, which `name` sets",
    "argc": "an adapter converts one value, and @Length ties a count to its pointer",
}


@dataclass(frozen=True)
class Annotation:
    name: str
    values: tuple[Value, ...]
    options: tuple[tuple[str, str], ...]
    text: str

    @property
    def value(self) -> Value | None:
        return self.values[0] if self.values else None

    def option(self, name: str) -> str | None:
        return dict(self.options).get(name)


def find(annotations: Iterable[Annotation], *names: str) -> Annotation | None:
    """The last annotation with one of these names, since later rules win."""
    return next((each for each in reversed(list(annotations)) if each.name in names), None)


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, sorted(known), n=1, cutoff=0.6)
    return f"; did you mean {close[0]}?" if close else ""


_STRING = r'"(?:[^"\\]|\\.)*"'
_ONE = re.compile(rf"\s*@(\w+)\s*(?:\(((?:{_STRING}|[^()\"])*)\))?\s*", re.DOTALL)


def parse(text: str, adapters: Collection[str] = ()) -> list[Annotation]:
    """Read one annotation or several in a row. An adapter's name serves as an annotation too."""
    found: list[Annotation] = []
    position = 0
    while position < len(text) or not found:
        match = _ONE.match(text, position)
        if match is None or text.startswith("(", match.end()):
            raise ValueError(f'{text!r} is not an annotation such as @ByRef(true) or @Cast("size_t")')
        found.append(_annotation(match[1], match[2] or "", match[0].strip(), adapters))
        position = match.end()
    return found


def _annotation(name: str, arguments: str, text: str, adapters: Collection[str]) -> Annotation:
    if name in adapters and name not in FORMS:
        if arguments.strip():
            raise ValueError(f"{text}: @{name} takes no value")
        name, arguments = "Adapter", f'"{name}"'
    if name in NOT_NEEDED:
        raise ValueError(f"@{name} is not needed: {NOT_NEEDED[name]}")
    if name not in FORMS:
        known = (*FORMS, *adapters)
        raise ValueError(f"unknown annotation @{name}{suggestion('@' + name, (f'@{each}' for each in known))}")
    form = FORMS[name]
    given = _arguments(arguments, text)
    values = given.pop("value", ())
    if unknown := given.keys() - set(form.options):
        option = min(unknown)
        if option in OPTIONS_NOT_NEEDED:
            raise ValueError(f"{text}: the option {option} is not needed: {OPTIONS_NOT_NEEDED[option]}")
        raise ValueError(f"{text}: @{name} has no option {option}{suggestion(option, form.options)}")
    if not form.least <= len(values) <= form.most or any(type(each) is not form.value_type for each in values):
        takes = "one string, and at most two suffixes" if name == "Name" else form.takes()
        raise ValueError(f"{text}: @{name} takes {takes}")
    if name == "Adapter" and values[0] not in adapters:
        raise ValueError(f"{text}: there is no [adapter.{values[0]}]{suggestion(str(values[0]), adapters)}")
    return Annotation(name, values, tuple((key, ",".join(map(str, each))) for key, each in given.items()), text)


def _arguments(arguments: str, text: str) -> dict[str, tuple[Value, ...]]:
    # Java's syntax here is Python's, but for `X.class` and line breaks inside strings.
    source = re.sub(rf"({_STRING})|([\w.]+)\.class", lambda m: m[1] or repr(m[2]), arguments.replace("\n", " "))
    try:
        call = ast.parse(f"_({source})", mode="eval").body
        assert isinstance(call, ast.Call)
        given = {str(keyword.arg): _values(keyword.value) for keyword in call.keywords}
        if call.args:
            given["value"] = tuple(value for node in call.args for value in _values(node))
    except (SyntaxError, ValueError):
        raise ValueError(f"{text}: the values must be strings, integers, true or false") from None
    return given


def _values(node: ast.expr) -> tuple[Value, ...]:
    if isinstance(node, ast.Set):
        return tuple(value for item in node.elts for value in _values(item))
    if isinstance(node, ast.Name) and node.id in ("true", "false"):
        return (node.id == "true",)
    if isinstance(node, ast.Constant) and isinstance(node.value, str | int):
        return (node.value,)
    raise ValueError(node)
