"""The types that a preset's adapters match, and what the compiler says of each."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from generator._model.types import Type


@dataclass(frozen=True, kw_only=True)
class Matcher:
    """An adapter's question about a class whose spelling or template fits a glob, or which is among `types`.

    `when`, `type` and `constants` are C++ that may name `Target` and its object `value`. `origin` starts an error.
    """

    adapter: str
    origin: str
    globs: tuple[str, ...]
    types: tuple[str, ...]
    include: Path | None
    when: str
    type: str
    constants: tuple[str, ...]
    optional: bool


@dataclass(frozen=True, kw_only=True)
class Adaptation:
    """The answer for one class: the matcher's `type`, and the values of its `constants`."""

    adapter: str
    type: Type
    constants: tuple[int, ...]
