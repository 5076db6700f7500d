"""A preset with its included files, platform and parents resolved."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from generator._errors import BuildError
from generator._model.library import Library
from generator._model.questions import Question
from generator._preset.annotations import Annotation
from generator._preset.schema import AdapterTable, RuleTable, Shape, Style
from generator._preset.signatures import Signature


@dataclass(frozen=True)
class NameSuffix:
    """The C++ member that @Name gives, and the text that follows its indices or its call."""

    name: str
    text: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Rule:
    """One thing to match and what to do with it. `table` holds the keys that need no further reading."""

    origin: str
    table: RuleTable
    signature: Signature | None = None
    pattern: re.Pattern[str] | None = None
    header: str | None = None
    # The text of a function template instance, which this rule asks for and matches.
    instance: str | None = None
    annotations: tuple[Annotation, ...] = ()
    parameters: Mapping[str, tuple[Annotation, ...]] = field(default_factory=dict)
    # With a suffix, the signature has the Python name: that of the member that this rule makes.
    suffix: NameSuffix | None = None
    # What the constructors that it matches call in place of `new`.
    factory: str | None = None

    def matches_broadly(self, qualified_name: str, header: str) -> bool:
        """Whether its pattern and header glob fit. It needs at least one of them."""
        if self.pattern is None and self.header is None:
            return False
        return (self.pattern is None or self.pattern.fullmatch(qualified_name) is not None) and (
            self.header is None or fnmatchcase(header, self.header) or fnmatchcase(header, f"*/{self.header}")
        )

    def error(self, cause: str) -> BuildError:
        return BuildError(f"{self.origin}: {cause}")


@dataclass(frozen=True, kw_only=True)
class AdapterFiles:
    """`origin` is the preset file that has the adapter. `python` is a module's file and a class in it."""

    origin: Path
    include: Path | None
    python: tuple[Path, str] | None

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(filter(None, (self.include, self.python and self.python[0])))


@dataclass(frozen=True, kw_only=True)
class Preset:
    """`source` is what `build` takes to find it again, and `files` are all that it was read from."""

    name: str
    source: str
    description: str = ""
    style: Style = "python"
    library: Library
    parents: tuple[Preset, ...] = ()
    namespaces: tuple[str, ...] = ()
    discover: bool = True
    macros: bool = True
    docstrings: bool = True
    virtualize: bool = True
    python_helpers: tuple[Path, ...] = ()
    # The key of a module of the package, and a helper's `module.name` to show there.
    helper_exports: tuple[tuple[str, str], ...] = ()
    templates: Mapping[str, Shape] = field(default_factory=dict)
    adapters: Mapping[str, AdapterTable] = field(default_factory=dict)
    adapter_files: Mapping[str, AdapterFiles] = field(default_factory=dict)
    foreign_headers: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
    files: tuple[Path, ...] = ()
    alias_instances: bool = True
    frozen: tuple[Question, ...] = ()
    # Where it came from: its own file, and what flags or keywords said. Neither changes the package.
    path: Path | None = field(default=None, repr=False)
    settings: Mapping[str, Any] = field(default_factory=dict, repr=False)

    def lineage(self) -> tuple[Preset, ...]:
        """Its ancestors, each once and before its children, then itself."""
        ancestors = {each.name: each for parent in self.parents for each in parent.lineage()}
        return (*ancestors.values(), self)
