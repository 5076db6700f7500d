"""Reading preset files."""

from __future__ import annotations

import keyword
import os
import platform
import tomllib
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from cxxmirror._abi import QUESTIONS
from generator._data import CONVERSIONS, PRESETS
from generator._errors import BuildError
from generator._model.library import Library
from generator._model.questions import Question
from generator._preset import schema
from generator._preset.adapters import checked
from generator._preset.annotations import suggestion
from generator._preset.explaining import explained
from generator._preset.helpers import check_python_helpers
from generator._preset.preset import AdapterFiles, Preset, Rule
from generator._preset.rules import expand
from generator._preset.schema import LibraryTable, PlatformTable, PresetFile, RuleFile

MAX_PRESET_BYTES = 4_000_000
# A word may repeat in these, as the -include of two files does.
FLAG_LISTS = ("flags", "link_flags")
# As JavaCPP names them.
_SYSTEMS = ("android", "freebsd", "ios", "linux", "macosx", "windows")

File = TypeVar("File", bound=RuleFile)


def bundled_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def check_package_name(name: str) -> None:
    is_importable = name.isidentifier() and unicodedata.is_normalized("NFKC", name)
    if not is_importable or keyword.iskeyword(name) or name in ("cxxmirror", "generator"):
        raise BuildError(f"{name!r} cannot be a package's name: it must be a Python identifier that is not reserved")


def load(source: str, folder: Path = Path(), children: tuple[Path, ...] = ()) -> Preset:
    """`source` is a bundled name, or a file's path from `folder`."""
    bundled = source in bundled_names()
    path = PRESETS / f"{source}.toml" if bundled else folder / source
    if not path.is_file():
        known = bundled_names()
        raise BuildError(f"{path} is no file and no bundled preset ({', '.join(known)}){suggestion(source, known)}")
    if path.resolve() in children:
        raise BuildError(f"{path} inherits from itself")
    top = _read(path, PresetFile)
    try:
        check_package_name(top.name)
    except BuildError as error:
        raise BuildError(f"{path}: {error}") from None
    parents = tuple(load(parent, path.parent, (*children, path.resolve())) for parent in top.inherit)
    if any(each.name == top.name for parent in parents for each in parent.lineage()):
        raise BuildError(f"{path}: the name {top.name} is taken by a preset that it inherits")
    files = dict(_with_includes(path, top, ()))
    adapters = {name: each for parent in parents for name, each in parent.adapters.items()}
    adapters |= {name: each for file in files.values() for name, each in file.adapter.items()}
    adapter_files = {name: each for parent in parents for name, each in parent.adapter_files.items()}
    adapter_files |= _adapter_files(files)
    templates = {name: each for parent in parents for name, each in parent.templates.items()}
    templates |= {name: each for file in files.values() for name, each in file.templates.items()}
    cpp_helpers = tuple(_helper(at, name) for at, file in files.items() for name in file.helpers.cpp)
    python_helpers = tuple(_helper(at, name) for at, file in files.items() for name in file.helpers.python)
    library = merged(_library(at.parent, file) for at, file in files.items())
    annotations = [name for name, each in adapters.items() if not each.is_matching]
    rules = tuple(rule for at, file in files.items() for rule in _rules(at, file, annotations))
    exports = tuple(
        (key, name) for file in files.values() for key, names in file.helpers.exports.items() for name in names
    )
    check_python_helpers(python_helpers, rules, [name for _, name in exports])
    preset = Preset(
        name=top.name,
        source=source if bundled else path.name,
        description=top.description,
        style=top.style,
        library=replace(library, headers=(*library.headers, *cpp_helpers)),
        parents=parents,
        namespaces=tuple(name.strip(":") for name in top.namespaces),
        discover=top.discover,
        macros=top.macros,
        docstrings=top.docstrings,
        virtualize=top.virtualize,
        python_helpers=python_helpers,
        helper_exports=exports,
        templates=templates,
        adapters=adapters,
        adapter_files=adapter_files,
        foreign_headers=_foreign_headers(*parents, *files.values()),
        rules=rules,
        alias_instances=top.alias_instances,
        frozen=tuple(dict.fromkeys(_question(at, each) for at, file in files.items() for each in file.frozen)),
        path=path.resolve(),
        files=(*files, *python_helpers, *(path for each in adapter_files.values() for path in each.paths)),
    )
    try:
        return using(preset, [name for file in files.values() for name in file.use])
    except BuildError as error:
        raise BuildError(f"{path}: {error}") from None


def described(settings: Mapping[str, Any], written: Preset | None = None) -> Preset:
    """The preset that flags or keywords describe, alone or on top of a `written` one.

    `settings` has keys of a preset's file, and the `folder` that its paths count from.
    """
    if written is not None and not settings:
        return written
    given = {"format": schema.FORMAT, **({"name": written.name} if written else {}), **settings}
    folder = Path(given.pop("folder"))
    try:
        file = PresetFile.model_validate(given)
    except ValidationError as error:
        raise BuildError(explained(error, PresetFile, given)) from None
    check_package_name(file.name)
    library = _library_from(file.library, folder)
    base = written or Preset(name=file.name, source=f"--header HEADER --name {file.name}", library=library)
    preset = replace(
        base,
        name=file.name,
        style=settings.get("style", base.style),
        library=merged([written.library, library]) if written else library,
        namespaces=(*base.namespaces, *(name.strip(":") for name in file.namespaces)),
        settings=settings,
    )
    return using(preset, file.use)


def _question(path: Path, table: schema.FrozenTable) -> Question:
    given = table.model_dump(exclude_unset=True)
    keys = QUESTIONS.get(table.kind)
    if keys is None:
        raise BuildError(f"{path}: a frozen instance has the kind {table.kind!r}, not one of: {', '.join(QUESTIONS)}")
    needed, allowed = {each for each in keys.split() if each.isidentifier()}, {"kind", *keys.replace("?", "").split()}
    if not needed <= given.keys() <= allowed or len(table.keywords) > len(table.arguments):
        raise BuildError(f"{path}: a frozen {table.kind} has the keys {keys} (? marks an optional one), unlike {given}")
    return Question.from_table(given)


def check_conversions(names: Iterable[str]) -> None:
    known = sorted(path.stem for path in CONVERSIONS.glob("*.toml"))
    for name in names:
        if name not in known:
            raise BuildError(f"there are no conversions named {name}, only {', '.join(known)}{suggestion(name, known)}")


def using(preset: Preset, names: Collection[str]) -> Preset:
    """With these bundled sets of conversions, and those that its style turns on. Its own adapters overrule them."""
    check_conversions(names)
    paths = sorted(CONVERSIONS.glob("*.toml"))
    sets = {path: _read(path, RuleFile) for path in paths if path.stem in names or preset.style == "plain"}
    sets = {path: file for path, file in sets.items() if path.stem in names or file.automatic}
    adapter_files = _adapter_files(sets)
    adapters = {name: each for file in sets.values() for name, each in file.adapter.items()}
    return replace(
        preset,
        adapters={**adapters, **preset.adapters},
        adapter_files={**adapter_files, **preset.adapter_files},
        foreign_headers=_foreign_headers(preset, *sets.values()),
        files=(*preset.files, *sets, *(path for each in adapter_files.values() for path in each.paths)),
    )


def _foreign_headers(*sources: Preset | RuleFile) -> tuple[str, ...]:
    return tuple(dict.fromkeys(glob for each in sources for glob in each.foreign_headers))


def _adapter_files(files: Mapping[Path, RuleFile]) -> dict[str, AdapterFiles]:
    return {name: checked(name, each, at) for at, file in files.items() for name, each in file.adapter.items()}


def merged(libraries: Iterable[Library]) -> Library:
    """Lists are joined in order, and only flags may repeat. For any other setting the last one given wins."""
    settings: dict[str, Any] = {}
    for library in libraries:
        for name in (each.name for each in fields(Library)):
            value = getattr(library, name)
            if name in FLAG_LISTS:
                settings[name] = (*settings.get(name, ()), *value)
            elif isinstance(value, tuple):
                settings[name] = tuple(dict.fromkeys((*settings.get(name, ()), *value)))
            elif value is not None:
                settings[name] = value
    return Library(**settings)


def _read(path: Path, model: type[File]) -> File:
    try:
        if path.stat().st_size > MAX_PRESET_BYTES:
            raise BuildError(f"{path} is larger than the limit for a preset, {MAX_PRESET_BYTES:,} bytes")
        data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise BuildError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise BuildError(f"{path} is not UTF-8, which TOML requires: {error}") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BuildError(f"{path} is not valid TOML: {error}") from None
    if data.get("format") != schema.FORMAT:
        found = f"it has format {data['format']!r}" if "format" in data else "it has none"
        raise BuildError(f"{path} needs `format = {schema.FORMAT}`, the version that this cxxmirror reads; {found}")
    try:
        file = model.model_validate(data)
    except ValidationError as error:
        raise BuildError(f"{path}: {explained(error, model, data)}") from None
    for name in file.platform:
        if name.lower().partition("-")[0] not in _SYSTEMS:
            raise BuildError(f"{path}: unknown platform {name}; a name starts with one of {', '.join(_SYSTEMS)}")
    return file


def _with_includes(path: Path, file: RuleFile, outer: tuple[Path, ...]) -> Iterator[tuple[Path, RuleFile]]:
    if path.resolve() in outer:
        raise BuildError(f"{path} includes itself")
    for name in file.include:
        # One spelling for a file that is reached twice, so that its rules apply once.
        included = Path(os.path.normpath(path.parent / name))
        if not included.is_file():
            raise BuildError(f"{path}: the included file {name} does not exist")
        yield from _with_includes(included, _read(included, RuleFile), (*outer, path.resolve()))
    yield path, file


def _helper(preset: Path, name: str) -> Path:
    path = preset.parent / name
    if not path.is_file():
        raise BuildError(f"{preset}: the helper {name} does not exist")
    return path.resolve()


def _platforms(file: RuleFile) -> dict[str, PlatformTable]:
    here = f"{platform.system()}-{platform.machine()}".lower().replace("darwin", "macosx")
    return {name: table for name, table in file.platform.items() if here.startswith(name.lower())}


def _library(folder: Path, file: RuleFile) -> Library:
    table = file.library
    for override in _platforms(file).values():
        table = table.model_copy(update=override.model_dump(exclude_unset=True, exclude={"rule"}))
    return _library_from(table, folder)


def _library_from(table: LibraryTable, folder: Path) -> Library:
    def paths(names: list[str]) -> tuple[Path, ...]:
        return tuple((folder / name).resolve() for name in names)

    def file_or_name(name: str) -> Path | str:
        return (folder / name).resolve() if (folder / name).is_file() else name

    return Library(
        headers=tuple(map(file_or_name, table.headers)),
        include_paths=paths(table.include_paths),
        defines=tuple(table.defines),
        link=tuple(str(file_or_name(name)) if "." in name else name for name in table.link),
        link_paths=paths(table.link_paths),
        pkg_config=tuple(table.pkg_config),
        compile_commands=(folder / table.compile_commands).resolve() if table.compile_commands else None,
        sources=paths(table.sources),
        std=table.std,
        flags=tuple(table.flags),
        link_flags=tuple(table.link_flags),
        python_package=table.python_package,
        package_include_paths=tuple(table.package_include_paths),
        package_link_paths=tuple(table.package_link_paths),
    )


def _rules(path: Path, file: RuleFile, adapters: Iterable[str]) -> Iterator[Rule]:
    groups = {"": file.rule} | {f"platform.{name}.": table.rule for name, table in _platforms(file).items()}
    for prefix, tables in groups.items():
        for number, table in enumerate(tables, 1):
            yield from expand(table, f"{path}: {prefix}rule {number}", set(adapters))
