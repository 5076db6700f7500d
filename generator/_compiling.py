"""From headers to a linked shim: parse, plan, probe, compile and link, repeating only what an edit has outdated."""

from __future__ import annotations

import ctypes
import gc
import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from generator._data import RUNTIME, TEMPLATES
from generator._errors import BuildError
from generator._model.diagnostics import Complaint
from generator._model.library import Environment
from generator._model.model import Model
from generator._model.questions import standard_includes
from generator._model.request import Deferral
from generator._parse import RESOURCE_FOLDER, Headers, Precompiled, Transcript, read, refitted
from generator._plan.context.request import request_for
from generator._plan.ir.data import Plan, Trampoline, TypeFacts
from generator._plan.ir.omissions import Failure, Reason
from generator._plan.planner import Planner
from generator._preset.preset import Preset
from generator._probing import blame, probed_plan
from generator._remembering import Note
from generator._render import shim
from generator._render.shim import Shard
from generator._toolchain import ShimBuilder, Workspace
from generator._toolchain.c_headers import unguarded_includes
from generator._toolchain.complaints import LayoutError
from generator._toolchain.dialect import with_other_layout
from generator._toolchain.shadows import shadowing_paths

# Reading leaves cycles that hold whole translation units, so it needs Python's usual threshold.
_OBJECTS_BETWEEN_COLLECTIONS_IN_READING = 700


@dataclass(frozen=True, kw_only=True)
class Options:
    """`command` is what the loader tells a user to run when the package no longer fits.

    A package that `is_loaded` leaves every instance until it is used, and shares no static variable with another.
    `keep` is given the parsed headers for use after the build, and `kept_in` is the folder that they need.
    """

    out: Path
    command: str
    jobs: int | None = None
    progress: Callable[[str], None] = lambda message: None
    is_loaded: bool = False
    keep: Callable[[Headers], None] = lambda headers: None
    kept_in: Path | None = None


@dataclass(frozen=True)
class Parsed:
    """What the headers gave. The other fields are those of `Headers`."""

    transcript: Transcript
    precompiled: Precompiled
    files: tuple[Path, ...]
    included: tuple[str, ...]
    internal_state: tuple[str, ...] | None


@dataclass(frozen=True)
class _Compiled:
    """The verdicts on thunks, which hold whatever the preset says, since a symbol is a hash of its thunk's text.

    `shards` are those of the last build that compiled them all.
    """

    failures: Mapping[str, Failure] = field(default_factory=dict)
    sound: frozenset[str | Trampoline] = frozenset()
    shards: tuple[Shard, ...] = ()


@dataclass(frozen=True)
class _Linked:
    """The thunks that do not link, and all the symbols that were `discarded` with them."""

    failures: Mapping[str, Failure] = field(default_factory=dict)
    discarded: frozenset[str] = frozenset()


@contextmanager
def collecting(threshold: int) -> Iterator[None]:
    """With this many new objects between two runs of the garbage collector."""
    usual = gc.get_threshold()
    gc.set_threshold(threshold)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def own_files() -> list[Path]:
    return [*Path(__file__).parent.rglob("*.py"), *TEMPLATES.glob("*.j2"), RUNTIME / "_abi.py"]


class Run:
    """Plans again and again, each time without what the compiler or the linker rejected."""

    parsed: Parsed

    def __init__(
        self,
        preset: Preset,
        environment: Environment,
        inherited: Mapping[str, TypeFacts],
        workspace: Workspace,
        options: Options,
    ) -> None:
        self.preset = preset
        self.environment = environment
        self.options = options
        self.prelude = ""
        self.shadows: list[Path] = []  # where a new file would take the place of one that was read
        self._inherited = inherited
        self._workspace = workspace
        self._failures: dict[str, Failure] = {}
        self._leaves_notes = options.kept_in is None  # A loaded package is built in a new folder each time.

    def _say(self, message: str) -> None:
        self.options.progress(f"{self.preset.name}: {message}")

    def _note(self, name: str) -> Note[Any]:
        preset, workspace = self.preset, self._workspace
        facts = (self.prelude, self.environment, preset.macros, preset.foreign_headers, str(RESOURCE_FOLDER))
        file = workspace.scratch / f"{name}.pickle" if self._leaves_notes else None
        return Note(file, hashlib.sha256(repr(facts).encode()).hexdigest(), workspace.started_ns)

    def _header_files(self) -> list[Path]:
        of_adapters = filter(None, (each.include for each in self.preset.adapter_files.values()))
        return [*self.parsed.files, *of_adapters, *own_files()]

    def compile(self) -> tuple[Plan, list[Shard], ShimBuilder]:
        """The shards are the plan's. The objects may also hold thunks that an earlier build needed."""
        try:
            return self._attempt()
        except LayoutError as error:
            self._say("starting again, with libclang's other rule for layouts")
            self.environment = with_other_layout(self.environment)
            try:
                return self._attempt()
            except LayoutError:
                raise error from None

    def _attempt(self, c_includes: Sequence[str] | None = None) -> tuple[Plan, list[Shard], ShimBuilder]:
        includes = self.environment.includes
        self.prelude = shim.prelude(
            includes, self.environment.clashing_macros, c_includes or (), standard_includes(self.preset.frozen)
        )
        compiled: _Compiled = self._note("compiled").recall() or _Compiled()
        linked: _Linked = self._note("linked").recall() or _Linked()
        self._failures = {**compiled.failures, **linked.failures}
        sound = set(compiled.sound)
        model, planner, plan = self._parse_and_probe(sound)
        _return_free_memory()
        builder = ShimBuilder(self.environment, self._workspace.scratch, self.options.jobs, self._say)
        plan, shards = self._compile(planner, plan, builder, compiled.shards, model.single_unit)
        self._say("linking")
        symbols = [each.symbol for each in plan.thunks]
        is_as_before = shards == compiled.shards and bool(linked.discarded) and linked.discarded.isdisjoint(symbols)
        missing = {} if is_as_before and builder.links_without(linked.discarded) else builder.link(symbols)
        if c_includes is None and (found := unguarded_includes(includes, model.functions, missing.values(), builder)):
            return self._compile_as_c(found)
        self._failures |= {
            thunk: Failure(Reason.DOES_NOT_LINK, f"{name} is not defined") for thunk, name in missing.items()
        }
        self.shadows = shadowing_paths([*self.parsed.included, *builder.inputs], self.environment)
        if c_includes is None and self._leaves_notes:
            self._leave_notes(builder, sound, shards)
        plan = planner.plan(self._failures) if missing else plan
        wanted = shim.shards(plan, shim.shard_count(plan, model.single_unit))
        # An equal one has its text already.
        return plan, [next((old for old in shards if old == each), each) for each in wanted], builder

    def _compile(
        self, planner: Planner, plan: Plan, builder: ShimBuilder, earlier: tuple[Shard, ...], single_unit: bool
    ) -> tuple[Plan, tuple[Shard, ...]]:
        """Returns the shards that were compiled whole, by this build or by the `earlier` one."""
        while True:
            added = None if single_unit else shim.on_top_of(earlier, plan)
            whole = earlier if added else tuple(shim.shards(plan, self._shard_count(plan, single_unit)))
            shards = (*whole, added) if added and (added.thunks or added.layout_checks) else whole
            self._say(f"compiling {len((added or plan).thunks):,} thunks")
            rejected = builder.compile(self.prelude, {each.name: each.text for each in shards}, len(whole))
            if not rejected:
                return plan, whole
            for shard in (each for each in shards if each.name in rejected):
                self._failures |= blame(shard, rejected[shard.name], lambda each: self._complaints(builder, each))
                earlier = earlier if shard is added else ()
            plan = planner.plan(self._failures)

    def _shard_count(self, plan: Plan, single_unit: bool) -> int:
        """A second shard reads the headers again, which pays only with a second job."""
        count = shim.shard_count(plan, single_unit)
        return 1 if count == 2 and self.options.jobs == 1 and len(plan.thunks) < shim.THUNKS_PER_SHARD else count

    def _leave_notes(self, builder: ShimBuilder, sound: set[str | Trampoline], shards: tuple[Shard, ...]) -> None:
        unlinked = {symbol: each for symbol, each in self._failures.items() if each.reason is Reason.DOES_NOT_LINK}
        failures = {symbol: each for symbol, each in self._failures.items() if each.lasts and symbol not in unlinked}
        headers = [*self._header_files(), *map(Path, builder.headers()), *self.shadows]
        self._note("compiled").write(_Compiled(failures, frozenset(sound), shards), headers)
        self._note("linked").write(_Linked(unlinked, builder.discarded()), [*headers, *builder.inputs])

    def _compile_as_c(self, includes: Sequence[str]) -> tuple[Plan, list[Shard], ShimBuilder]:
        self._say(f"starting again, with {', '.join(includes)} as C")
        try:
            return self._attempt(includes)
        except LayoutError:
            raise
        except BuildError as error:
            self._say(f'leaving the C functions out; put their header in `extern "C"` to bind them, since as C {error}')
            return self._attempt(())

    def _complaints(self, builder: ShimBuilder, shard: Shard) -> tuple[Complaint, ...]:
        return builder.compile(self.prelude, {shard.name: shard.text}).get(shard.name, ())

    def _parse_and_probe(self, sound: set[str | Trampoline]) -> tuple[Model, Planner, Plan]:
        model = self._model()
        planner = Planner(model, self.preset, self._inherited)
        self._say("planning")
        plan = planner.plan(self._failures)
        count, jobs = self._shard_count(plan, model.single_unit), self.options.jobs
        check = self.parsed.precompiled.check
        plan = probed_plan(planner, plan, self._failures, check, count=count, say=self._say, jobs=jobs, sound=sound)
        return model, planner, plan

    def _model(self) -> Model:
        preset, note = self.preset, self._note("parsed")
        request = request_for(
            preset, self._inherited, Deferral.INSTANCES if self.options.is_loaded else Deferral.NOTHING
        )

        @cache
        def headers() -> Headers:
            self._say("parsing the headers")
            folder = self.options.kept_in or self._workspace.scratch
            return Headers(self.prelude, self.environment, folder, macros=preset.macros, foreign=preset.foreign_headers)

        earlier: Parsed | None = note.recall()
        if earlier is None or not earlier.precompiled.file.exists():
            note.forget()  # Parsing replaces the precompiled header that it refers to.
        elif model := refitted(earlier.transcript, request, headers):
            self.parsed = earlier
            return model
        parsed = headers()
        self._say("reading declarations")
        with collecting(_OBJECTS_BETWEEN_COLLECTIONS_IN_READING):
            transcript = read(parsed, request)
        self.parsed = Parsed(transcript, parsed.precompiled, parsed.files, parsed.included, parsed.internal_state)
        if self._leaves_notes:
            note.write(self.parsed, [*self._header_files(), *shadowing_paths(parsed.included, self.environment)])
        self.options.keep(parsed)
        return transcript.model


def _return_free_memory() -> None:
    """The compilers need the gigabyte that libclang has finished with, and glibc keeps it unless asked."""
    gc.collect()
    if malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        malloc_trim(ctypes.c_size_t(0))
