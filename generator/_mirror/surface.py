"""What an API page says about a class, without its prose."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_FLAT = rf'{_STRING}|[^()"]'
# @Properties holds @Platform, and nothing nests deeper.
ANNOTATION = rf"@[\w.]++(?:\s*\((?:{_FLAT}|\((?:{_FLAT})*+\))*+\))?+"
_TOKEN = re.compile(rf"(\w+)\s*=|({_STRING})|([\w.]+)")
JAVA_OBJECT = frozenset({"clone", "finalize", "getClass", "notify", "notifyAll", "wait"})


@dataclass(frozen=True)
class Annotation:
    """Any Java annotation: a page may use some that no preset can."""

    name: str
    values: tuple[str | bool | int, ...] = ()
    options: tuple[tuple[str, str], ...] = ()

    @property
    def value(self) -> str | bool | int | None:
        return self.values[0] if self.values else None

    def __str__(self) -> str:
        values = ", ".join(json.dumps(value, ensure_ascii=False) for value in self.values)
        parts = [f"{{{values}}}" if len(self.values) > 1 else values, *map("=".join, self.options)]
        arguments = ", ".join(filter(None, parts))
        return f"@{self.name}({arguments})" if arguments else f"@{self.name}"


def read_annotations(text: str) -> tuple[Annotation, ...]:
    return tuple(map(_annotation, re.findall(ANNOTATION, text)))


def _annotation(text: str) -> Annotation:
    name, _, arguments = text[1:].partition("(")
    key = "value"
    values: list[str | bool | int] = []
    options = []
    for keyword, string, word in _TOKEN.findall(re.sub(" +", " ", arguments)):
        if keyword:
            key = keyword
        elif key != "value":
            # A source may qualify a class that its page does not.
            options.append((key, string or re.sub(r".*\.(?=\w+\.class$)", "", word)))
        elif string:
            values.append(re.sub(r"\\(.)", r"\1", string[1:-1]))
        else:
            values.append(int(word) if word.isdecimal() else {"true": True, "false": False}.get(word, word))
    return Annotation(name.strip().rpartition(".")[2], tuple(values), tuple(options))


def find(annotations: Iterable[Annotation], *names: str) -> Annotation | None:
    return next((each for each in annotations if each.name in names), None)


def simple_type(type: str) -> str:
    """A Java type without its package, outer class or type arguments."""
    return re.sub(r"\s|<.*>|\w+\.(?=\w)", "", type, flags=re.DOTALL)


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str
    annotations: tuple[Annotation, ...] = ()


@dataclass(frozen=True)
class Member:
    """A constructor has no `result`."""

    name: str
    result: str | None
    parameters: tuple[Parameter, ...]
    static: bool = False
    annotations: tuple[Annotation, ...] = ()

    @property
    def is_operator(self) -> bool:
        native = find(self.annotations, "Name")
        return native is not None and re.match(r"operator\b", str(native.value)) is not None

    @property
    def signature(self) -> str:
        head = " ".join(filter(None, ["static" * self.static, self.result, self.name]))
        return f"{head}({', '.join(each.type for each in self.parameters)})"


class Kind(Enum):
    """GLOBAL holds the free functions and constants. OTHER binds no C++, as a preset does not."""

    CLASS = auto()
    ENUM = auto()
    CALLBACK = auto()
    GLOBAL = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Page:
    """`inherited` and `constants` are attributes that the page gives by name alone.

    `scope` is the C++ scope that an outer type gives it, and None until that type is found.
    """

    name: str
    base: str | None
    annotations: tuple[Annotation, ...]
    members: tuple[Member, ...]
    inherited: tuple[str, ...]
    constants: tuple[str, ...]
    kind: Kind = Kind.CLASS
    scope: str | None = None
    package: str = field(default="", compare=False)
    nested: tuple[str, ...] = field(default=(), compare=False)
    is_source: bool = field(default=False, compare=False)

    @property
    def constructors(self) -> list[Member]:
        return [each for each in self.members if each.result is None]

    @property
    def in_global_package(self) -> bool:
        return self.package.endswith(".global")

    @property
    def lacks_scope(self) -> bool:
        return self.scope is None and "." in self.name and "::" not in self.cpp_name.partition("<")[0]

    @property
    def namespace(self) -> str:
        own = find(self.annotations, "Namespace")
        return "::".join(filter(None, [self.scope, str(own.value or "") if own else ""]))

    def namespace_of(self, member: Member) -> str:
        """The namespace of a member of the global class."""
        own = find(member.annotations, "Namespace")
        if own is None:
            return self.namespace
        return f"{self.namespace}::{own.value}".removeprefix("::") if own.value else ""

    @property
    def cpp_name(self) -> str:
        if self.kind is Kind.GLOBAL:
            return self.namespace
        native = find(self.annotations, "Name")
        name = str(native.value) if native else self.name.rpartition(".")[2]
        return f"{self.namespace}::{name}" if self.namespace else name
