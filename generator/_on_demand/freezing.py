"""`freeze`: the preset of a package, with every instance that programs have used of it."""

from __future__ import annotations

import codecs
import copy
import glob
import os
from collections.abc import Iterator, Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from cxxmirror import _store
from cxxmirror._abi import INDEX, TENTATIVE
from generator._errors import BuildError
from generator._model.questions import Question
from generator._on_demand.loading import SOURCE
from generator._preset import schema
from generator._preset.loading import FLAG_LISTS
from generator._preset.paths import rebase
from generator._recipe import Recipe


def freeze(package: Path, target: Path, cache: Path) -> int:
    """Returns how many instances it has added to the file."""
    recipe = _recipe_of(package, cache)
    folder = target.absolute().parent
    own, beside = _preset_of(recipe, folder, target.stem)
    before = target.read_bytes() if target.exists() else None
    document = own if before is None else _parsed(before, target)
    if document.get("name", own["name"]) != own["name"]:
        raise BuildError(f"{target} is the preset of {document['name']}, not of {own['name']}. Name another file.")
    if document is not own:
        _fill_in(document, {key: value for key, value in own.unwrap().items() if key != "frozen"})
    if recipe.is_loaded:
        document.setdefault("alias_instances", False)
    known = {Question.from_table(each) for each in document.unwrap().get("frozen", ())}
    wanted = [*map(Question.from_table, own.unwrap().get("frozen", ())), *_used(cache / _store.BUILDS / recipe.build)]
    added = [each for each in dict.fromkeys(wanted) if each not in known]
    for each in added:
        _append(document, each)
    folder.mkdir(parents=True, exist_ok=True)
    for file, contents in beside.items():
        if file.exists() and file.read_bytes() != contents:
            raise BuildError(f"{file} is needed beside the preset, but a different file is there. Move it away.")
        file.write_bytes(contents)
    draft = target.resolve().with_name(f".{target.name}.draft")
    encoding = "utf-8-sig" if (before or b"").startswith(codecs.BOM_UTF8) else "utf-8"
    newline = "\r\n" if b"\r\n" in (before or b"") else "\n"
    draft.write_text(tomlkit.dumps(document).replace("\r\n", "\n"), encoding=encoding, newline=newline)
    draft.replace(target.resolve())
    return len(added)


def _recipe_of(package: Path, cache: Path) -> Recipe:
    """A name that is no package's folder stands for the package that was last loaded in the present folder."""
    if (package / INDEX).exists() or len(package.parts) != 1:
        return Recipe.read(package)
    folders = (cache / _store.BUILDS).glob(
        f"{glob.escape(package.name)}-*/{_store.PACKAGE}/{glob.escape(package.name)}"
    )
    for folder in sorted(folders, key=lambda each: -each.parents[1].stat().st_mtime):
        if (recipe := Recipe.read(folder)).settings.get("folder") == os.getcwd():
            return recipe
    raise BuildError(f"{package} is neither a package's folder, nor the name of one that was loaded in this folder")


def _parsed(contents: bytes, file: Path | str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(contents.decode("utf-8-sig"))
    except (TOMLKitError, UnicodeDecodeError) as error:
        raise BuildError(f"{file} is not valid TOML, so it is left as it is: {error}") from None


def _preset_of(recipe: Recipe, folder: Path, stem: str) -> tuple[tomlkit.TOMLDocument, dict[Path, bytes]]:
    """As it would be written in this folder, with the files that must then be beside it."""
    document, beside = tomlkit.document(), {}
    if recipe.preset:
        home = Path(recipe.preset).parent
        document = _parsed(recipe.contents[recipe.copied[recipe.preset]], recipe.preset)
        rebase(document, home, folder)
        classes = (each["python"] for each in document.get("adapter", {}).values() if "python" in each)
        modules = (f"{each.rpartition('.')[0]}.py" for each in classes)
        beside = {folder / each: (home / each).read_bytes() for each in modules}
    settings = copy.deepcopy({key: value for key, value in recipe.settings.items() if key != "folder"})
    rebase(settings, Path(recipe.settings.get("folder", folder)), folder)
    library = settings.get("library", {})
    headers = library.get("headers", [])
    if recipe.is_loaded and headers and _is_given_source(headers[-1]):
        source = next(file for file in recipe.copied if os.path.realpath(file) == os.path.realpath(headers[-1]))
        headers[-1] = f"{stem}.hpp"
        beside[folder / headers[-1]] = recipe.contents[recipe.copied[source]]
    document.setdefault("format", schema.FORMAT)
    document.update({key: settings.pop(key) for key in ("name", "style") if key in settings})
    _fill_in(document, settings, overrules=True)
    # A platform's key replaces that of [library], and would hide what was just added there.
    for platform in document.get("platform", {}).values():
        _fill_in(platform, {key: value for key, value in library.items() if key in platform}, overrules=True)
    return document, beside


def _is_given_source(header: str) -> bool:
    """Whether it is the file in the cache that holds the `source` of a `load`."""
    return header.endswith(SOURCE) and Path(header).parent.parent.name == _store.LOADS


def _fill_in(table: MutableMapping[str, Any], values: Mapping[str, Any], *, overrules: bool = False) -> None:
    """Add the keys that the table lacks. If it `overrules`, the others are joined as `loading.merged` joins them."""
    for key, value in sorted(values.items(), key=lambda each: isinstance(each[1], dict)):
        if isinstance(value, dict) and value:
            _fill_in(table.setdefault(key, tomlkit.table()), value, overrules=overrules)
        elif key not in table and value not in ([], {}, None):
            table[key] = value
        elif overrules and isinstance(value, list) and key in table:
            table[key].extend([each for each in value if key in FLAG_LISTS or each not in table[key]])
        elif overrules and value:
            table[key] = value


def _used(build: Path) -> Iterator[Question]:
    """A class that another question names needs no line of its own, and one that was refused needs none at all."""
    entries = filter(None, map(_store.read_entry, (build / _store.ANSWERS).glob("*")))
    answers = {Question.from_table(each["question"]): each for each in entries if "question" in each}
    refused = {each.name for each, answer in answers.items() if each.kind == "class" and "key" not in answer}
    named = {answer.get("type") for each, answer in answers.items() if each.kind != "class"}
    for each, answer in sorted(answers.items(), key=lambda pair: str(pair[0]) + pair[0].key):
        is_refused = "refusal" in answer or answer.get("type") in refused
        if (each.kind in TENTATIVE or not is_refused) and not (each.kind == "class" and each.name in named):
            yield each


def _append(document: tomlkit.TOMLDocument, question: Question) -> None:
    if "frozen" not in document:
        document["frozen"] = tomlkit.array()
    listed: Any = document["frozen"]
    fields = question.table()
    if not isinstance(listed, tomlkit.items.Array):
        listed.append(fields)
        return
    line = tomlkit.inline_table()
    line.update(fields)
    listed.multiline(True).append(line)
