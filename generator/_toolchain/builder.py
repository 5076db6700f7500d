"""Compiles and links a shim: `compile` until it is clean, then `link`, then `finish`."""

import hashlib
import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from generator._errors import BuildError
from generator._model.diagnostics import Complaint
from generator._model.library import Environment
from generator._toolchain.commands import PRELUDE, Commands
from generator._toolchain.complaints import read_complaints
from generator._toolchain.environment import runtime_include_path
from generator._toolchain.flags import absolute
from generator._toolchain.linker import Linker
from generator._toolchain.ninja_build import Step, files_read, run_steps
from generator._toolchain.tools import excerpt, output_of

# For this many shards, writing a precompiled header takes longer than it saves.
_MOST_SHARDS_WITHOUT_PRECOMPILING = 2
SONAME_PREFIX = "cxxmirror-shim-"
_COMPILER_STAMP = "compiler.txt"
_SUPPORT_OBJECT = "cxxmirror-support.o"
_OCTAL_ESCAPES = [f"\\{byte:03o}" for byte in range(256)]


def guarded_prelude(prelude: str) -> str:
    """clang reads it again after its precompiled form."""
    return f"#ifndef CXXMIRROR_PRELUDE_READ\n#define CXXMIRROR_PRELUDE_READ\n{prelude}\n#endif\n"


class ShimBuilder:
    """Builds in `folder`, which keeps the objects from one build to the next."""

    def __init__(
        self,
        environment: Environment,
        folder: Path,
        jobs: int | None,
        progress: Callable[[str], None],
        *,
        support: Path | None = None,
    ) -> None:
        self._environment = environment
        self._folder = absolute(folder)
        self._jobs = jobs or len(os.sched_getaffinity(0))
        self._progress = progress
        self._support = absolute(support or runtime_include_path() / "cxxmirror" / "support.cpp")
        self._commands = Commands(environment)
        # Named by the whole path, since two sources may share a file name.
        self._library_sources = {
            f"source-{hashlib.sha256(bytes(source)).hexdigest()[:12]}.o": source for source in environment.sources
        }
        self._outputs: list[str] = []
        self._linker = Linker(environment, self._folder, (), ())

    def compile(self, prelude: str, sources: Mapping[str, str], count: int = 0) -> dict[str, tuple[Complaint, ...]]:
        """Compile the shards, given by file name, and return the errors of those that fail.

        `count` is how many shards a clean build has, if that may be another number.
        """
        self._folder.mkdir(parents=True, exist_ok=True)
        self._write(_COMPILER_STAMP, self._environment.compiler_version)
        self._write(PRELUDE, guarded_prelude(prelude))
        for name, text in sources.items():
            self._write(name, text)

        shards = {f"{name}.o": name for name in sources}
        steps = self._steps(shards, count or len(shards))
        failures = run_steps(self._folder, steps, self._jobs, self._progress, self._environment)
        self._outputs = [step.output for step in steps]
        self._linker = Linker(self._environment, self._folder, [*shards, _SUPPORT_OBJECT], list(self._library_sources))

        subjects = {**shards, **self._library_sources, _SUPPORT_OBJECT: self._support}
        complaints = {}
        for output, log in failures.items():
            found = read_complaints(log, shards[output]) if output in shards else ()
            if not found:
                launcher = "".join(f"\nThe compiler ran through {each}." for each in self._environment.launcher[:1])
                raise BuildError(f"cannot compile {subjects.get(output, 'the headers')}:\n{excerpt(log)}{launcher}")
            complaints[shards[output]] = found
        return complaints

    def link(self, thunks: Collection[str]) -> dict[str, str]:
        """Leave out the thunks that cannot link, and return each with a missing symbol that it needs."""
        return self._linker.discard_unlinkable(thunks)

    def links_without(self, symbols: Collection[str]) -> bool:
        """In place of `link`, if it holds: whether leaving out what an earlier build `discarded` is enough."""
        return self._linker.links_without(symbols)

    def discarded(self) -> frozenset[str]:
        """After `link`."""
        return self._linker.discarded

    def defined_in_c(self, names: Collection[str]) -> set[str]:
        return self._linker.defined_in_c(names)

    def code_digest(self) -> str:
        """After `link`: a hash of all that goes into the shim. Unlike the thunks' text, it covers inline bodies."""
        return self._linker.digest()

    def headers(self) -> list[str]:
        """After `compile`: the files outside the folder that the thunks include."""
        thunks = (each for each in self._outputs if each != _SUPPORT_OBJECT and each not in self._library_sources)
        return sorted(filter(os.path.isabs, files_read(self._folder, thunks)))

    def libraries(self) -> tuple[Path, ...]:
        """After `link`."""
        return self._linker.libraries

    def isolate(self, build: str) -> None:
        self._linker.isolate(build)

    def finish(self, manifest: str, name: str = "") -> Path:
        """Link the shared object, with the manifest exported as `cxxmirror_manifest` and `name` in its soname."""
        literal = "".join(_OCTAL_ESCAPES[byte] for byte in manifest.encode())
        self._write("cxxmirror-manifest.cpp", f'extern "C" const char cxxmirror_manifest[] = "{literal}";\n')
        environment = self._environment
        command = [*environment.compiler, *environment.compile_flags, "-w", "-fPIC", "-fvisibility=default"]
        output_of([*command, "-c", "cxxmirror-manifest.cpp"], "cannot compile the manifest", folder=self._folder)
        self._linker.link("cxxmirror-manifest.o", "shim.so", SONAME_PREFIX + name)
        return self._folder / "shim.so"

    @property
    def inputs(self) -> tuple[Path, ...]:
        """After `link`: every file outside the folder that the compiler or the linker read."""
        compiled = sorted(filter(os.path.isabs, files_read(self._folder, self._outputs)))
        return tuple(dict.fromkeys([*map(Path, compiled), *self._linker.libraries]))

    def _steps(self, shards: Mapping[str, str], count: int) -> list[Step]:
        commands = self._commands
        always = (_COMPILER_STAMP,)
        precompiled = count > _MOST_SHARDS_WITHOUT_PRECOMPILING and commands.gains_by_precompiling
        steps = []
        if precompiled:
            steps.append(Step(commands.precompiled_prelude, commands.prelude(), always))
        else:
            (self._folder / commands.precompiled_prelude).unlink(missing_ok=True)  # gcc would use it, however stale
        for output, source in self._library_sources.items():
            steps.append(Step(output, commands.library_source(source), always))
        steps.append(Step(_SUPPORT_OBJECT, commands.support(self._support), always))
        prelude = commands.precompiled_prelude if precompiled else PRELUDE
        for output, name in shards.items():
            steps.append(Step(output, commands.shim(name, precompiled=precompiled), (*always, name, PRELUDE, prelude)))
        return steps

    def _write(self, name: str, text: str) -> None:
        """Leave an unchanged file alone, so that nothing is compiled again for it."""
        file, content = self._folder / name, text.encode(errors="surrogateescape")
        if not file.exists() or file.read_bytes() != content:
            file.write_bytes(content)
