"""Compiling text on top of headers that were precompiled, by this process or by an earlier one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from generator._model.diagnostics import Complaint
from generator._parse.clang.text import without_paths
from generator._parse.clang.units import Unit


@dataclass(frozen=True)
class Precompiled:
    """`flags` are those that the `file` was made with."""

    file: Path
    flags: tuple[str, ...]

    def compile(self, source: str, further: Sequence[str] = (), prelude: Unit | None = None) -> Unit:
        # Whoever has this object knows that the headers are as they were. Checking each of them again is only slow.
        precompiled = ["-include-pch", str(self.file), "-Xclang", "-fno-validate-pch"]
        arguments = ["-x", "c++", *self.flags, *precompiled, *further]
        return Unit(self.file.with_name("libclang-probe.cpp"), arguments, text=source, prelude=prelude)

    def check(self, source: str, further: Sequence[str] = ()) -> tuple[Complaint, ...]:
        """Compile text that follows the prelude. Clang reports each failed instantiation only at its first use."""
        unit = self.compile(source.replace('#include "prelude.hpp"', "", 1), further)
        return tuple(Complaint(without_paths(error.message), error.lines_in(unit.path)) for error in unit.errors())
