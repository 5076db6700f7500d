"""The text by which a rule names a declaration."""

from __future__ import annotations

import re
from dataclasses import dataclass

_OPERATOR = re.compile(r"\boperator\b\s*(\(\s*\)|\[\s*\]|[^\w\s(]+)?")


def squeezed(text: str) -> str:
    """C++ text with a space only where two words meet."""
    return re.sub(r"\s+(?=\W)|(?<=\W)\s+", "", re.sub(r"\s+", " ", text.strip())).removeprefix("::")


def _masked(text: str) -> str:
    """The text with operator symbols and all that lies inside brackets blanked out."""
    plain = _OPERATOR.sub(lambda match: "o" * len(match[0]), text)
    depth = 0
    masked = []
    for character in plain:
        depth -= character in ")>]"
        masked.append(character if depth == 0 else "_")
        depth += character in "(<["
    return "".join(masked)


def split(text: str, separator: str) -> list[str]:
    """Split where the separator stands outside brackets."""
    masked = _masked(text)
    cuts = [match.span() for match in re.finditer(re.escape(separator), masked)]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    return [text[start:end].strip() for start, end in zip(starts, ends, strict=True)]


@dataclass(frozen=True)
class Signature:
    """`scope::name(parameters) const`. With no parameter list, it names every overload."""

    scope: str
    name: str
    parameters: tuple[str, ...] | None = None
    const: bool = False

    @property
    def qualified_name(self) -> str:
        return f"{self.scope}::{self.name}" if self.scope else self.name

    def __str__(self) -> str:
        if self.parameters is None:
            return self.qualified_name
        return f"{self.qualified_name}({', '.join(self.parameters)}){' const' if self.const else ''}"

    @staticmethod
    def parse(text: str) -> Signature:
        text = text.strip().removeprefix("::")
        masked = _masked(text)
        parameters, const = None, False
        if (opening := masked.find("(")) >= 0 and (closing := masked.rfind(")")) > opening:
            inside = text[opening + 1 : closing].strip()
            parameters = () if inside in ("", "void") else tuple(split(inside, ","))
            const = "const" in text[closing:]
            text = text[:opening].strip()
        # A conversion operator's type may be qualified too.
        operator = re.search(r"\boperator\b", text)
        *scope, name = split(text[: operator.start()] if operator else text, "::")
        return Signature("::".join(scope), text[operator.start() :] if operator else name, parameters, const)
