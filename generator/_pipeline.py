"""The driver: find the library, compile its shim, and render and publish the package."""

from __future__ import annotations

import compileall
import hashlib
import json
import os
from dataclasses import replace
from pathlib import Path

from cxxmirror._abi import ABI, INDEX, MANIFEST_MARK, RECIPE, TYPES
from generator._compiling import Options, Run, collecting, own_files
from generator._data import RUNTIME
from generator._model.library import Environment, Library
from generator._parse import RESOURCE_FOLDER
from generator._plan.ir.data import TypeFacts
from generator._preset.loading import merged
from generator._preset.preset import Preset
from generator._recipe import Recipe, sorted_files
from generator._render import package, tables
from generator._toolchain import ShimBuilder, Workspace, locate
from generator._toolchain.builder import SONAME_PREFIX
from generator._toolchain.environment import runtime_include_path
from generator._toolchain.python_package import package_folder
from generator._toolchain.staging import SHIM

__all__ = ["Options", "build"]

_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # Most of what a build makes stays, so the usual 700 only costs time.


def build(preset: Preset, options: Options) -> bool:
    """Bring `out/name` up to date, after the packages that it inherits. Returns whether there was work to do."""
    *ancestors, _ = preset.lineage()
    for ancestor in ancestors:
        _build_one(ancestor, replace(options, is_loaded=False, keep=lambda headers: None, kept_in=None))
    return _build_one(preset, options)


@collecting(_OBJECTS_BETWEEN_COLLECTIONS)
def _build_one(preset: Preset, options: Options) -> bool:
    library, environment = _locate(preset, options.out)
    parents = {each.name: _read(options.out / each.name / INDEX)["fingerprint"] for each in preset.parents}
    key = hashlib.sha256(repr((ABI, preset, environment, parents)).encode()).hexdigest()
    with Workspace(options.out, preset.name) as workspace:
        if workspace.is_current(key):
            return False
        run = Run(preset, environment, _inherited(preset, options.out), workspace, options)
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
        inputs = [*preset.files, *run.parsed.files, *builder.inputs, *run.shadows, *own_files()]
        workspace.publish(files, binary, key, inputs)
    # An editable install has no bytecode of its own, and a package's import time is mostly the runtime's.
    compileall.compile_dir(RUNTIME, quiet=2)
    return True


def _recipe(run: Run, builder: ShimBuilder, library: Library, made: str) -> Recipe:
    """Its build is named after all that an instance depends on. `made` stands for the package itself."""
    preset, environment = run.preset, run.environment
    folders = [*environment.system_paths, *([package_folder(library.python_package)] if library.python_package else [])]
    installed_folders = [os.path.realpath(each) for each in folders]
    read = [
        *run.parsed.included,
        *builder.headers(),
        *(os.path.abspath(f) for each in preset.lineage() for f in each.files),
    ]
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
        internal_state=run.parsed.internal_state,
        contents=contents,
    )
    whole = [
        made.encode(),
        replace(recipe, contents={}).packed(),
        *(each.read_bytes() for each in sorted(own_files())),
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


def _inherited(preset: Preset, out: Path) -> dict[str, TypeFacts]:
    inherited: dict[str, TypeFacts] = {}
    for ancestor in preset.lineage()[:-1]:
        inherited |= tables.inherited_types(ancestor.name, _read(out / ancestor.name / TYPES))
    return inherited


def _read(path: Path) -> dict[str, str]:
    table: dict[str, str] = json.loads(path.read_text(encoding="utf-8"))
    return table
