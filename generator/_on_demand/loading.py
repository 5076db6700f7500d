"""The build behind `cxxmirror.load`."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from filelock import FileLock

from cxxmirror import _store
from generator._errors import BuildError
from generator._on_demand.parsed import LastParsed
from generator._pipeline import Options, build
from generator._preset import loading
from generator._preset.preset import Preset
from generator._recipe import Recipe
from generator._toolchain import Workspace
from generator._toolchain.environment import flag_files
from generator._toolchain.record import Record, stamp_of

SOURCE = "source.hpp"


def load(
    keywords: Mapping[str, Any], call: Path, cache: Path, scratch: Path, say: Callable[[str], None], parsed: LastParsed
) -> Any:
    """Returns the record of the `call`, which is also in that folder."""
    _store.make_folder(call)
    with FileLock(call / "lock"):
        record = _store.read_entry(call / _store.RECORD)
        if record is not None and _store.are_unchanged(record["stamps"]):
            return record  # Another process has just made it.
        preset = _preset(keywords, call)
        options = Options(
            out=scratch,
            command="cxxmirror.load",
            progress=lambda stage: say(stage.partition(": ")[2]),
            is_loaded=True,
            keep=parsed.keep,
            kept_in=parsed.emptied_folder(),
        )
        try:
            record = _build(preset, cache, options)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
        parsed.confirm(record)
        _store.write_entry(call / _store.RECORD, record)
        return record


def _preset(keywords: Mapping[str, Any], call: Path) -> Preset:
    library = {
        key: value for key, value in keywords.items() if key not in ("source", "name", "namespace", "style", "use")
    }
    headers, written = library.get("headers", []), None
    if len(headers) == 1 and (
        headers[0].endswith(".toml") or (headers[0] in loading.bundled_names() and not os.path.isfile(headers[0]))
    ):
        written = loading.load(library.pop("headers")[0])
    if "source" in keywords:
        _write_source(call / SOURCE, keywords["source"])
        library["headers"] = [*library.get("headers", []), str(call / SOURCE)]
        if re.search(r'#\s*include\s*"', keywords["source"]):
            library["include_paths"] = [*library.get("include_paths", []), "."]
    settings = {"folder": os.getcwd(), "library": library, "namespaces": keywords.get("namespace", [])}
    settings |= {key: keywords[key] for key in ("name", "style", "use") if key in keywords}
    if written is None:
        settings = {"name": _name_for([*settings["namespaces"], *headers]), "style": "plain"} | settings
    return loading.described(settings, written)


def _write_source(file: Path, source: str) -> None:
    text = source.encode(errors="surrogateescape")
    if not file.exists() or file.read_bytes() != text:
        file.write_bytes(text)


def _name_for(names: list[str]) -> str:
    """After the first namespace, or else the first header."""
    name = re.sub(r"\W+", "_", Path(names[0]).stem, flags=re.ASCII) if names else "source"
    try:
        loading.check_package_name(name)
    except BuildError:
        return f"lib_{name}"
    return name


def _build(preset: Preset, cache: Path, options: Options) -> dict[str, Any]:
    scratch = options.out
    # A later call does not look for the library again, so it has to notice when the flags change.
    described = {str(file): stamp_of(file) for each in preset.lineage() for file in flag_files(each.library)}
    build(preset, options)
    stamps = {
        file: stamp for each in preset.lineage() for file, stamp in Workspace(scratch, each.name).inputs().items()
    }
    stamps = {file: stamp for file, stamp in stamps.items() if not Path(file).is_relative_to(scratch)} | described
    name = Recipe.read(scratch / preset.name).build
    shutil.rmtree(scratch / ".cxxmirror")
    return {"build": name, "name": preset.name, "stamps": stamps | _install(scratch, cache / _store.BUILDS / name)}


def _install(packages: Path, build: Path) -> dict[str, Any]:
    """Move them into the cache, unless it has them already. Returns the stamps of their files."""
    target, draft = build / _store.PACKAGE, build / "package.draft"
    _store.make_folder(build)
    with FileLock(build / "package.lock"):
        record = Record.load(build / "package.json")
        if record is None or not record.still_holds(target):
            shutil.rmtree(draft, ignore_errors=True)
            shutil.copytree(packages, draft)
            shutil.rmtree(target, ignore_errors=True)
            draft.rename(target)
            record = Record(None, {str(each): stamp_of(each) for each in target.rglob("*") if each.is_file()}, {})
            record.save(build / "package.json")
    return record.inputs
