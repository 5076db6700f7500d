"""The parsed headers, and the two things to do with them: describe them, and check code against them."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from generator._errors import BuildError
from generator._model.diagnostics import Complaint
from generator._model.library import Dialect, Environment
from generator._model.model import Model
from generator._model.request import Deferral, Request
from generator._parse.ask.probes import HELPER_DEFINITIONS, Prober
from generator._parse.checking import Precompiled
from generator._parse.clang.dialect import PLAIN_C_LIBRARY, dialect_flags
from generator._parse.clang.units import CompileError, Unit
from generator._parse.read.declarations import DeclarationReader
from generator._parse.reading import Memory, Reading
from generator._parse.resolve.callables import STAND_INS
from generator._parse.scan.index import Index
from generator._parse.scan.internal_state import changing
from generator._parse.scan.sources import Sources, search_flags

_FLAGS = (
    "-w",
    "-ferror-limit=0",
    "-ftemplate-backtrace-limit=0",
    "-fmacro-backtrace-limit=0",
    "-fconstexpr-backtrace-limit=0",
    "-fparse-all-comments",
    "-fretain-comments-from-system-headers",
)
# Clang rejects a faulty template body that nothing instantiates, which g++ accepts. This puts off reading bodies.
_LENIENT = "-fdelayed-template-parsing"
_ERRORS_SHOWN = 5
# A recursive template may have a chain of 1,024 bases, and each costs a few frames to look through.
_RECURSION_LIMIT = 8_000


class Headers:
    """`prelude` is a header that includes the library's. It is parsed once, and precompiled into `scratch`.

    Without `macros`, parsing is faster and no request can see any macro.
    """

    def __init__(
        self, prelude: str, environment: Environment, scratch: Path, *, macros: bool = True, foreign: Sequence[str] = ()
    ) -> None:
        self._scratch = scratch.absolute()
        self._scratch.mkdir(parents=True, exist_ok=True)
        standard = [each for each in environment.preprocessor_flags if each.startswith("-std=")]
        dialect = dialect_flags(environment.dialect or Dialect(), standard)
        self._flags = [*dialect, *environment.preprocessor_flags, *search_flags(environment), *_FLAGS]
        header = self._scratch / "libclang-prelude.hpp"
        text = PLAIN_C_LIBRARY + _free_of_macros(HELPER_DEFINITIONS + STAND_INS) + prelude
        header.write_text(text, "utf-8", "surrogateescape")
        unit = Unit(header, ["-x", "c++-header", *self._flags], macros=macros)
        if errors := list(unit.errors()):
            self._flags.append(_LENIENT)
            unit = Unit(header, ["-x", "c++-header", *self._flags], macros=macros)
            if any(unit.errors()):
                raise BuildError(_failure(errors, unit.path))
        self.precompiled = Precompiled(self._scratch / "libclang-prelude.pch", tuple(self._flags))
        unit.save(self.precompiled.file)
        self._unit = unit
        self._sources = Sources(unit, environment, foreign)
        self._index = Index(unit, self._sources)
        self._memory: Memory | None = None
        self._further_flags: list[str] = []
        self.files: tuple[Path, ...] = self._sources.files
        self.included: tuple[str, ...] = self._sources.included
        state = changing(self._index.internal_state, unit)
        self.internal_state = state if state or self._index.has_strong_definitions else None

    def also_include(self, names: Sequence[str]) -> None:
        """Let what follows see these standard headers too, in place of any that were named before."""
        missing = (name for name in names if name not in self._include_names)
        self._further_flags = [word for name in missing for word in ("-include", name)]

    @cached_property
    def _include_names(self) -> frozenset[str]:
        return frozenset(map(self._sources.include_name, self.included))

    def read(self, request: Request) -> Model:
        usual_limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(usual_limit, _RECURSION_LIMIT))
        try:
            model = Reading(self._memory_for(request), self._prober_with, request).model()
            if further := tuple(request.follow_ups(model)):
                request = replace(request, queries=(*request.queries, *further))
                model = Reading(self._memory_for(request), self._prober_with, request).model()
            return model
        finally:
            sys.setrecursionlimit(usual_limit)

    def _memory_for(self, request: Request) -> Memory:
        """Additions to a package share one. Any other request may change the records that it reads."""
        if request.defers is not Deferral.EVERYTHING:
            return Memory(DeclarationReader(self._sources, self._index, self._prober_with(())))
        self._memory = self._memory or Memory(DeclarationReader(self._sources, self._index, self._prober_with(())))
        return self._memory

    def check(self, source: str) -> tuple[Complaint, ...]:
        return self.precompiled.check(source, self._further_flags)

    def _prober_with(self, includes: Sequence[Path]) -> Prober:
        flags = [word for each in includes for word in ("-include", str(each))]
        return Prober(lambda source: self.precompiled.compile(source, [*self._further_flags, *flags], self._unit))


def _free_of_macros(text: str) -> str:
    """A flag such as -DN=4 must not reach it."""
    words = sorted(set(re.findall(r"\b[A-Za-z]\w*", text)))
    before = "".join(f'#pragma push_macro("{each}")\n#undef {each}\n' for each in words)
    return before + text + "".join(f'#pragma pop_macro("{each}")\n' for each in words)


def _failure(errors: list[CompileError], prelude: str) -> str:
    lines = ["the headers do not parse:"]
    for error in errors[:_ERRORS_SHOWN]:
        file, line, _ = error.positions[0]
        lines.append(f"  {error.message}" if file in ("", prelude) else f"  {file}:{line}: {error.message}")
    if len(errors) > _ERRORS_SHOWN:
        lines.append(f"  and {len(errors) - _ERRORS_SHOWN} more")
    return "\n".join(lines)
