"""Compiles and links the shim of an instance, as an addition to a package that exists."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from cxxmirror._abi import ATTACH_INSTANCE
from generator._errors import BuildError
from generator._model.diagnostics import Complaint
from generator._model.library import Environment
from generator._toolchain import statics
from generator._toolchain.commands import Commands
from generator._toolchain.complaints import read_complaints
from generator._toolchain.environment import runtime_include_path
from generator._toolchain.linker import Linker
from generator._toolchain.record import Record, stamp_of
from generator._toolchain.references import ReferenceGraph
from generator._toolchain.staging import SHIM
from generator._toolchain.tools import excerpt, output_of, run

_SUPPORT, _OBJECT, _UNOPTIMIZED = "support.o", "instance.o", "unoptimized.o"
_NOT_THE_CODES_FAULT = re.compile(r"No space left|Disk quota|error writing|out of memory|Killed signal|File too large")
_WRITABLE = re.compile(r"\.t?(?:bss|data)(?:\.rel)?(?:\.local)?\.(?!rel\.ro)(.+)")


@dataclass(frozen=True)
class Host:
    """The package. `shims` has its own and its ancestors' by soname. With `isolated_as`, its statics were renamed."""

    shims: Mapping[str, Path]
    libraries: Sequence[str]
    isolated_as: str | None


class AdditionBuilder:
    """`tools` has the prelude, and keeps what is compiled once for all processes. `scratch` is this one's own."""

    def __init__(self, environment: Environment, host: Host, tools: Path, scratch: Path) -> None:
        # As an auxiliary filter, the package's shim comes before this one when a symbol is looked up.
        first = [*map(str, host.shims.values()), *(f"-Wl,--auxiliary={soname}" for soname in host.shims)]
        others = (each for each in environment.link_flags if os.path.basename(each) != SHIM)
        self._environment = replace(environment, link_flags=(*first, *others))
        # So clang must not inline a function that the package has too, as g++ does not.
        flags = ("-fsemantic-interposition", "-pipe", *environment.compile_flags)
        # A launcher can neither cache nor send what the compiler reads from a pipe.
        self._commands = Commands(replace(environment, compile_flags=flags, launcher=()))
        self._host = host
        self._tools = tools
        self._scratch = scratch
        self._preparing: list[Future[None]] = []
        self._hidden: set[str] = set()
        self._ahead: tuple[str, Future[tuple[Complaint, ...]]] | None = None

    def start_preparing(self) -> None:
        """In the background, while libclang reads the same headers."""
        if not self._preparing:
            support = self._commands.support(runtime_include_path() / "cxxmirror" / "support.cpp")
            steps = {
                self._commands.precompiled_prelude: self._commands.prelude(),
                _SUPPORT: (*support, f"-Dcxxmirror_attach={ATTACH_INSTANCE}"),
            }
            pool = ThreadPoolExecutor()
            self._preparing = [pool.submit(self._prepare, *each) for each in steps.items()]
            pool.shutdown(wait=False)

    def is_prepared(self) -> bool:
        return all(self._has(each) for each in (self._commands.precompiled_prelude, _SUPPORT))

    def _has(self, output: str) -> bool:
        record = Record.load(self._tools / f"{output}.json")
        return record is not None and record.still_holds(self._tools)

    def _prepare(self, output: str, command: Sequence[str]) -> None:
        with FileLock(self._tools / f"{output}.lock"):
            if not self._has(output):
                (self._tools / output).unlink(missing_ok=True)
                draft = self._tools / f"draft-{output}"
                try:
                    # libclang works meanwhile, and has more to wait for.
                    output_of(["nice", *command, "-o", str(draft)], "cannot compile the headers", folder=self._tools)
                    draft.replace(self._tools / output)
                finally:
                    draft.unlink(missing_ok=True)
                Record(None, {}, {output: stamp_of(self._tools / output)}).save(self._tools / f"{output}.json")

    def prepare(self) -> None:
        while not self.is_prepared():
            self.start_preparing()
            preparing, self._preparing = self._preparing, []
            for each in preparing:
                each.result()

    def start_compiling(self, text: str) -> None:
        """In the background, in the hope that `compile` is next given the same text."""
        self._outcome_ahead("")
        pool = ThreadPoolExecutor()
        self._ahead = text, pool.submit(self._compile, text, _OBJECT, precompiled=True)
        pool.shutdown(wait=False)

    def _outcome_ahead(self, text: str) -> tuple[Complaint, ...] | None:
        """It waits for any other text too, since all write the same file."""
        ahead, self._ahead = self._ahead, None
        if ahead is None:
            return None
        wait([ahead[1]])
        return ahead[1].result() if ahead[0] == text else None

    def compile(self, text: str) -> tuple[Complaint, ...]:
        """Returns the errors."""
        complaints = self._outcome_ahead(text)
        return self._compile(text, _OBJECT, precompiled=True) if complaints is None else complaints

    def _compile(self, text: str, output: str, *flags: str, precompiled: bool) -> tuple[Complaint, ...]:
        self.prepare()
        command = [*self._commands.shim("-", precompiled=precompiled), *flags, "-o", str(self._scratch / output)]
        result = run(command, folder=self._tools, stdin=text)
        complaints = read_complaints(result.stderr, "<stdin>") if result.returncode else ()
        if result.returncode and (not complaints or _NOT_THE_CODES_FAULT.search(result.stderr)):
            raise BuildError(f"the compiler failed:\n{excerpt(result.stderr)}")
        return complaints

    def users_of_copies(self, text: str, thunks: Collection[str], internal: Collection[str]) -> dict[str, str]:
        """The thunks that would use their own copy of one of the header's variables, each with that variable.

        A variable is copied if it is among the `internal` ones, or if sharing it would construct it twice.
        """
        # An optimizer takes an internal variable that nothing here assigns for a constant.
        self._compile(text, _UNOPTIMIZED, "-O0", precompiled=False)
        graph = ReferenceGraph(self._scratch, [_UNOPTIMIZED])
        found: dict[str, str] = {}
        self._hidden = set()
        for section in graph.section_names():
            if (writable := _WRITABLE.fullmatch(section)) is None:
                continue
            symbol = writable[1]
            users = graph.sections_reaching(section, through=thunks)
            named = (each for each in internal if symbol == each or f"{len(each)}{each}" in symbol)
            name = None if graph.is_global(symbol) else next(named, None)
            if graph.strong_definer(symbol):
                name = _readable(symbol) if ".init_array" in users else None
                self._hidden |= {symbol} if name else set()
            found |= {thunk: name for thunk in thunks if name and f".text.{thunk}" in users}
        return found

    def link(self, thunks: Collection[str]) -> tuple[dict[str, str], bytes]:
        """The thunks that cannot link, each with a symbol that it lacks, or else the shim."""
        objects = [_OBJECT]
        if self._host.isolated_as:
            objects = statics.isolated(self._scratch, objects, self._host.isolated_as, self._exported)
        linker = Linker(self._environment, self._scratch, [*objects, str(self._tools / _SUPPORT)], (), self._hidden)
        missing = linker.discard_unlinkable(thunks)
        return missing, b"" if missing else statics.with_unique_statics(linker.trial().read_bytes())

    @cached_property
    def _exported(self) -> frozenset[str]:
        return statics.exported_by(
            [*map(str, self._host.shims.values()), *filter(os.path.exists, self._host.libraries)]
        )


def _readable(symbol: str) -> str:
    return output_of(["c++filt", symbol], "cannot demangle").strip().partition("[abi:")[0]
