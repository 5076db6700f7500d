"""The driver: preset, parse, plan, probe, compile, link, render, publish."""

from __future__ import annotations

import compileall
import ctypes
import gc
import hashlib
import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cxxmirror._abi import ABI, INDEX, MANIFEST_MARK, RECIPE, TYPES
from generator._data import RUNTIME, TEMPLATES
from generator._errors import BuildError
from generator._model.diagnostics import Complaint
from generator._model.library import Environment, Library
from generator._model.model import Model
from generator._model.questions import standard_includes
from generator._model.request import Deferral
from generator._parse import RESOURCE_FOLDER, Headers
from generator._plan.context.request import request_for
from generator._plan.ir.data import Plan, TypeFacts
from generator._plan.ir.omissions import Failure, Reason
from generator._plan.planner import Planner
from generator._preset.loading import merged
from generator._preset.preset import Preset
from generator._probing import blame, probed_plan
from generator._recipe import Recipe, sorted_files
from generator._render import package, shim, tables
from generator._render.shim import Shard
from generator._toolchain import ShimBuilder, Workspace, locate
from generator._toolchain.builder import SONAME_PREFIX
from generator._toolchain.c_headers import unguarded_includes
from generator._toolchain.environment import runtime_include_path
from generator._toolchain.python_package import package_folder
from generator._toolchain.staging import SHIM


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


def build(preset: Preset, options: Options) -> bool:
    """Bring `out/name` up to date, after the packages that it inherits. Returns whether there was work to do."""
    *ancestors, _ = preset.lineage()
    for ancestor in ancestors:
        _build_one(ancestor, replace(options, is_loaded=False, keep=lambda headers: None, kept_in=None))
    return _build_one(preset, options)


def _build_one(preset: Preset, options: Options) -> bool:
    library, environment = _locate(preset, options.out)
    parents = {each.name: _read(options.out / each.name / INDEX)["fingerprint"] for each in preset.parents}
    key = hashlib.sha256(repr((ABI, preset, environment, parents)).encode()).hexdigest()
    with Workspace(options.out, preset.name) as workspace:
        if workspace.is_current(key):
            return False
        run = _Run(preset, environment, workspace.scratch, options)
        plan, shards, builder = run.compile()
        options.progress(f"{preset.name}: writing the package")
        rendered = package.render(plan, preset, library, run.prelude, shards, parents)
        code = builder.code_digest()  # It depends on the machine, so no text file has it.
        recipe = _recipe(run, builder, library, f"{rendered.fingerprint} {code}")
        soname = f"{preset.name}-{rendered.fingerprint}"
        if options.is_loaded:
            builder.isolate(recipe.build)
            soname = recipe.build
        manifest = {
            "abi": ABI,
            "fingerprint": rendered.fingerprint,
            "code": code,
            "build": recipe.build,
            "version": environment.package_version,
            "rebuild": options.command,
        }
        binary = builder.finish(MANIFEST_MARK + json.dumps(manifest), soname)
        files: dict[str, str | bytes] = {
            **rendered.files,
            RECIPE: replace(recipe, soname=SONAME_PREFIX + soname).packed(),
        }
        workspace.publish(files, binary, key, [*preset.files, *run.headers, *builder.inputs, *_own_files()])
    # An editable install has no bytecode of its own, and a package's import time is mostly the runtime's.
    compileall.compile_dir(RUNTIME, quiet=2)
    return True


def _recipe(run: _Run, builder: ShimBuilder, library: Library, made: str) -> Recipe:
    """Its build is named after all that an instance depends on. `made` stands for the package itself."""
    preset, environment = run.preset, run.environment
    folders = [*environment.system_paths, *([package_folder(library.python_package)] if library.python_package else [])]
    installed_folders = [os.path.realpath(each) for each in folders]
    read = [*run.included, *builder.headers(), *(os.path.abspath(f) for each in preset.lineage() for f in each.files)]
    read += (str(each.path) for each in preset.lineage() if each.path)
    ours = (runtime_include_path(), RESOURCE_FOLDER)
    theirs = (each for each in read if not any(map(Path(each).is_relative_to, ours)))
    copied, installed, contents = sorted_files(theirs, installed_folders)
    recipe = Recipe(
        preset=str(preset.path) if preset.path else None,
        settings=preset.settings,
        environment=environment,
        prelude=run.prelude,
        libraries=[str(each) for each in builder.libraries() if each.name != SHIM],
        copied=copied,
        installed=installed,
        installed_folders=installed_folders,
        runtime_include=str(runtime_include_path()),
        is_loaded=run.options.is_loaded,
        internal_state=run.internal_state,
        contents=contents,
    )
    whole = [
        made.encode(),
        replace(recipe, contents={}).packed(),
        *(each.read_bytes() for each in sorted(_own_files())),
    ]
    return replace(recipe, build=f"{preset.name}-{hashlib.sha256(b''.join(whole)).hexdigest()[:16]}")


def _locate(preset: Preset, out: Path) -> tuple[Library, Environment]:
    """A package compiles against its ancestors' libraries too, but binds only its own headers.

    An ancestor's sources are in its shim, which is loaded first and so found by its name alone.
    """
    *ancestors, _ = preset.lineage()
    inherited = merged(replace(each.library, sources=()) for each in ancestors)
    library = merged([inherited, preset.library])
    environment = locate(library)
    shims = (str(out.absolute() / each.name / SHIM) for each in ancestors if each.library.sources)
    own_headers = environment.headers[len(inherited.headers) :]
    return library, replace(environment, headers=own_headers, link_flags=(*environment.link_flags, *shims))


def _return_free_memory() -> None:
    """The compilers need the gigabyte that libclang has finished with, and glibc keeps it unless asked."""
    gc.collect()
    if malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        malloc_trim(ctypes.c_size_t(0))


def _own_files() -> list[Path]:
    return [*Path(__file__).parent.rglob("*.py"), *TEMPLATES.glob("*.j2"), RUNTIME / "_abi.py"]


def _read(path: Path) -> dict[str, str]:
    table: dict[str, str] = json.loads(path.read_text(encoding="utf-8"))
    return table


class _Run:
    """Plans again and again, each time without what the compiler or the linker rejected."""

    def __init__(self, preset: Preset, environment: Environment, scratch: Path, options: Options) -> None:
        self.preset = preset
        self.environment = environment
        self._scratch = scratch
        self.options = options
        self._failures: dict[str, Failure] = {}
        self.prelude = ""
        self.headers: tuple[Path, ...] = ()
        self.included: tuple[str, ...] = ()
        self.internal_state: tuple[str, ...] | None = None

    def _say(self, message: str) -> None:
        self.options.progress(f"{self.preset.name}: {message}")

    def compile(self, c_includes: Sequence[str] | None = None) -> tuple[Plan, list[Shard], ShimBuilder]:
        """The shards are as compiled. They still hold the thunks that the linker dropped."""
        includes = self.environment.includes
        self.prelude = shim.prelude(
            includes, self.environment.clashing_macros, c_includes or (), standard_includes(self.preset.frozen)
        )
        self._failures = {}
        model, planner, plan, count = self._parse_and_probe()
        _return_free_memory()
        builder = ShimBuilder(self.environment, self._scratch, self.options.jobs, self._say)
        while True:
            shards = shim.shards(plan, count)
            self._say(f"compiling {len(plan.thunks):,} thunks")
            rejected = builder.compile(self.prelude, {each.name: each.text for each in shards})
            if not rejected:
                break
            for shard in (each for each in shards if each.name in rejected):
                self._failures |= blame(shard, rejected[shard.name], lambda each: self._compiled(builder, each))
            plan = planner.plan(self._failures)
        self._say("linking")
        missing = builder.link([each.symbol for each in plan.thunks])
        if c_includes is None and (found := unguarded_includes(includes, model.functions, missing.values(), builder)):
            return self._compile_as_c(found)
        self._failures |= {
            thunk: Failure(Reason.DOES_NOT_LINK, f"{name} is not defined") for thunk, name in missing.items()
        }
        return planner.plan(self._failures) if missing else plan, shards, builder

    def _compile_as_c(self, includes: Sequence[str]) -> tuple[Plan, list[Shard], ShimBuilder]:
        self._say(f"starting again, with {', '.join(includes)} as C")
        try:
            return self.compile(includes)
        except BuildError as error:
            self._say(f'leaving the C functions out; put their header in `extern "C"` to bind them, since as C {error}')
            return self.compile(())

    def _compiled(self, builder: ShimBuilder, shard: Shard) -> tuple[Complaint, ...]:
        return builder.compile(self.prelude, {shard.name: shard.text}).get(shard.name, ())

    def _parse_and_probe(self) -> tuple[Model, Planner, Plan, int]:
        preset = self.preset
        inherited: dict[str, TypeFacts] = {}
        for ancestor in preset.lineage()[:-1]:
            inherited |= tables.inherited_types(ancestor.name, _read(self.options.out / ancestor.name / TYPES))
        self._say("parsing the headers")
        folder = self.options.kept_in or self._scratch
        headers = Headers(self.prelude, self.environment, folder, macros=preset.macros, foreign=preset.foreign_headers)
        self.headers, self.included, self.internal_state = headers.files, headers.included, headers.internal_state
        self._say("reading declarations")
        model = headers.read(
            request_for(preset, inherited, Deferral.INSTANCES if self.options.is_loaded else Deferral.NOTHING)
        )
        planner = Planner(model, preset, inherited)
        self._say("planning")
        plan = planner.plan(self._failures)
        count = shim.shard_count(plan, model.single_unit)
        plan = probed_plan(
            planner, plan, self._failures, headers.check, count=count, say=self._say, jobs=self.options.jobs
        )
        self.options.keep(headers)
        return model, planner, plan, count
