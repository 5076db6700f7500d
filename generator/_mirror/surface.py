"""What an API page says about a class, without its prose."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

_STRING = r'"(?:[^"\\\n]|\\.)*"'
ANNOTATION = rf'@[\w.]++(?:\s*\((?:{_STRING}|[^()"])*+\))?+'
_TOKEN = re.compile(rf"(\w+)\s*=|({_STRING})|([\w.]+)")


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
    for keyword, string, word in _TOKEN.findall(arguments):
        if keyword:
            key = keyword
        elif key != "value":
            options.append((key, string or word))
        elif string:
            values.append(re.sub(r"\\(.)", r"\1", string[1:-1]))
        else:
            values.append(int(word) if word.isdecimal() else {"true": True, "false": False}.get(word, word))
    return Annotation(name.strip().rpartition(".")[2], tuple(values), tuple(options))


def find(annotations: Iterable[Annotation], *names: str) -> Annotation | None:
    return next((each for each in annotations if each.name in names), None)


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
    def signature(self) -> str:
        head = " ".join(filter(None, ["static" * self.static, self.result, self.name]))
        return f"{head}({', '.join(each.type for each in self.parameters)})"


@dataclass(frozen=True)
class Page:
    """`inherited` and `constants` are attributes that the page gives by name alone."""

    name: str
    base: str | None
    annotations: tuple[Annotation, ...]
    members: tuple[Member, ...]
    inherited: tuple[str, ...]
    constants: tuple[str, ...]

    @property
    def cpp_name(self) -> str:
        native, namespace = find(self.annotations, "Name"), find(self.annotations, "Namespace")
        name = str(native.value) if native else self.name.rpartition(".")[2]
        return f"{namespace.value}::{name}" if namespace and namespace.value else name
