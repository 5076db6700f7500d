"""Small operations on C++ text."""

from __future__ import annotations

import re
from collections.abc import Iterator

LITERAL = r""""(?:\\.|[^"\\])*"|(?<![0-9A-Fa-f])'(?:\\.|[^'\\])+'"""
OPERATOR = r"\boperator\s*(?:\(\s*\)|\[\s*\]|<=>|<<=?|>>=?|->\*?|&&|\|\||\+\+|--|[-+*/%^&|<>=!]=?|[~,])"
_TOKEN = re.compile(rf"{LITERAL}|{OPERATOR}|->|::|\w+|\S")
_UNNAMED_AT_PATH = re.compile(r"\(((?:unnamed|anonymous|lambda)[\w ]*?) at .*?:\d+:\d+\)")
_QUOTED_FOLDER = re.compile(r"""(?<=['"])/[^'"]*/(?=[^'"/]+['":])""")


def outer_tokens(text: str) -> Iterator[re.Match[str]]:
    """The tokens outside all brackets, with the outermost brackets themselves."""
    opened: list[str] = []
    for token in _TOKEN.finditer(text):
        word = token.group()
        in_expression = bool(opened) and opened[-1] != "<"
        if opened and (word in (")", "]", "}") or (word == ">" and not in_expression)):
            opened.pop()
        if not opened:
            yield token
        if word in ("(", "[", "{") or (word == "<" and not in_expression):
            opened.append(word)


def split_list(text: str) -> list[str]:
    """Split at the commas outside brackets."""
    commas = [token.start() for token in outer_tokens(text) if token.group() == ","]
    items = [text[start + 1 : end].strip() for start, end in zip([-1, *commas], [*commas, len(text)], strict=True)]
    return items if text.strip() else []


def split_brackets(text: str, opening: str) -> tuple[str, str | None]:
    """Part the text from the bracketed group that ends it, if any: `f<int>` gives `f` and `int`."""
    tokens = list(outer_tokens(text))
    if len(tokens) < 2 or tokens[-2].group() != opening:
        return text.strip(), None
    return text[: tokens[-2].start()].strip(), text[tokens[-2].end() : tokens[-1].start()]


def after_equals(declaration: str) -> str | None:
    """The default in the text of a parameter."""
    sign = next((token for token in outer_tokens(declaration) if token.group() == "="), None)
    return declaration[sign.end() :].strip() if sign else None


def without_paths(message: str) -> str:
    return _QUOTED_FOLDER.sub("", _UNNAMED_AT_PATH.sub(r"(\1)", message))
