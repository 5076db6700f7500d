"""What a running program asks of templates, and what the compiler makes of it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from cxxmirror import _abi

# The standard headers that a question may need although the library does not include them.
_DECLARED_IN = {
    **{name: name for name in "any array bitset chrono complex deque filesystem list map optional set span".split()},
    **{name: name for name in "string_view tuple unordered_map unordered_set valarray variant".split()},
    **dict.fromkeys(("function", "less", "greater", "plus"), "functional"),
    "basic_string_view": "string_view",
    "multimap": "map",
    "multiset": "set",
}


@dataclass(frozen=True)
class Text:
    """C++ that a program put in brackets. Unlike a spelling, it is looked up in the template's namespace."""

    text: str


@dataclass(frozen=True, kw_only=True)
class Question:
    """An `_abi.QuestionTable`."""

    kind: str
    name: str = ""
    of: str = ""
    brackets: tuple[str | Text, ...] | None = None
    arguments: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()

    @staticmethod
    def from_table(table: Mapping[str, Any]) -> Question:
        fields: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list | tuple) else value for name, value in table.items()
        }
        if "brackets" in fields:
            fields["brackets"] = tuple(each if isinstance(each, str) else Text(**each) for each in fields["brackets"])
        return Question(**fields)

    def table(self) -> dict[str, Any]:
        fields = ((name, value) for name, value in asdict(self).items() if value or (name, value) == ("brackets", ()))
        return {name: list(value) if isinstance(value, tuple) else value for name, value in fields}

    @property
    def key(self) -> str:
        return _abi.question_key(self.table())

    def __str__(self) -> str:
        return _abi.question_text(self.table())


def standard_includes(questions: Iterable[Question]) -> tuple[str, ...]:
    text = " ".join(each.key for each in questions)
    names = {*re.findall(r"\bstd::(\w+)", text), *(["function"] if _abi.CALLABLE in text else [])}
    return tuple(sorted({_DECLARED_IN[name] for name in names if name in _DECLARED_IN}))
