"""What a package keeps so that instances can be compiled for it later, from the headers as they were."""

from __future__ import annotations

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from cxxmirror._abi import RECIPE
from generator._errors import BuildError
from generator._model.library import Dialect, Environment
from generator._toolchain.dialect import dialect_of
from generator._toolchain.environment import runtime_include_path

_FORMAT = 2
_TABLE = "recipe.json"
_PATH_LISTS = ("headers", "include_paths", "system_paths", "sources")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Files go by the paths that the build knew them by, each with a hash of its contents.

    The `copied` ones are in `contents`, under that hash. Those that are `installed` are too many to copy and
    seldom change, so they are only checked. They lie in the `installed_folders`.

    `preset` and `settings` are as in a `Preset`. `internal_state` is None unless the headers define what only one
    translation unit may. It then names the mutable variables that they keep to themselves.
    """

    preset: str | None
    settings: Mapping[str, Any]
    environment: Environment
    prelude: str
    libraries: Sequence[str]
    copied: Mapping[str, str]
    installed: Mapping[str, str]
    installed_folders: Sequence[str]
    runtime_include: str
    is_loaded: bool
    internal_state: Sequence[str] | None
    contents: Mapping[str, bytes]
    build: str = ""
    soname: str = ""

    def packed(self) -> bytes:
        """The same recipe always gives the same bytes."""
        table = {"format": _FORMAT, **asdict(replace(self, contents={}))}
        entries = {_TABLE: json.dumps(table, default=os.fspath, sort_keys=True).encode(), **self.contents}
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, data in sorted(entries.items()):
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
        return packed.getvalue()

    @staticmethod
    def read(package: Path) -> Recipe:
        try:
            with zipfile.ZipFile(package / RECIPE) as archive:
                contents = {name: archive.read(name) for name in archive.namelist()}
            table = json.loads(contents.pop(_TABLE))
        except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
            raise BuildError(
                f"{package} has no {RECIPE} that can be read ({error}). Build the package again."
            ) from None
        if table.pop("format") > _FORMAT:
            raise BuildError(f"{package} was built by a newer cxxmirror")
        fields: dict[str, Any] = {
            name: tuple(each) if isinstance(each, list) else each for name, each in table["environment"].items()
        }
        fields |= {name: tuple(map(Path, fields[name])) for name in _PATH_LISTS}
        if dialect := fields.get("dialect"):
            fields["dialect"] = Dialect(**{name: tuple(each) for name, each in dialect.items()})
        return Recipe(**table | {"environment": Environment(**fields), "contents": contents})

    def changed_file(self) -> str | None:
        return next((file for file, digest in self.installed.items() if _digest_of(file) != digest), None)

    def unpack(self, folder: Path) -> None:
        """Each copy goes to its own path inside the folder. Two names for one file stay that, for `#pragma once`."""
        first: dict[str, Path] = {}
        for file, name in self.copied.items():
            target = Path(f"{folder}{file}")
            os.makedirs(target.parent, exist_ok=True)
            if name not in first:
                target.write_bytes(self.contents[name])
            elif not target.exists():
                target.hardlink_to(first[name])
            first.setdefault(name, target)

    def path_in(self, folder: Path, path: str | Path) -> str:
        """Where a file or a folder of the build is, once the recipe is unpacked."""
        if str(path) == self.runtime_include:
            return str(runtime_include_path())
        return str(path) if not os.path.isabs(path) or _is_under(path, self.installed_folders) else f"{folder}{path}"

    def environment_in(self, folder: Path) -> Environment:
        environment = self.environment
        flags = (
            f"-I{self.path_in(folder, word[2:])}" if word.startswith("-I") else self.path_in(folder, word)
            for word in environment.preprocessor_flags
        )
        return replace(
            environment,
            preprocessor_flags=(*flags, f"-fmacro-prefix-map={folder}="),
            headers=tuple(Path(self.path_in(folder, each)) for each in environment.headers),
            include_paths=tuple(Path(self.path_in(folder, each)) for each in environment.include_paths),
            sources=(),
            dialect=environment.dialect
            or dialect_of(environment.compiler, environment.preprocessor_flags[0], environment.compile_flags),
        )


def sorted_files(
    files: Iterable[str], installed_folders: Sequence[str]
) -> tuple[dict[str, str], dict[str, str], dict[str, bytes]]:
    """A recipe's `copied`, `installed` and `contents`."""
    copied, installed, contents = {}, {}, {}
    for file in sorted(set(files)):
        if _is_under(file, installed_folders):
            installed[os.path.realpath(file)] = _digest_of(file) or ""
        elif os.path.isfile(file):
            data = Path(file).read_bytes()
            # Two files with the same contents are still two files.
            copied[file] = hashlib.sha256(os.fsencode(os.path.realpath(file)) + data).hexdigest()[:24]
            contents[copied[file]] = data
    return copied, installed, contents


def _is_under(path: str | Path, folders: Sequence[str]) -> bool:
    spellings = (os.path.join(each, "") for each in (os.path.normpath(path), os.path.realpath(path)))
    return any(each.startswith(tuple(os.path.join(folder, "") for folder in folders)) for each in spellings)


def _digest_of(file: str) -> str | None:
    try:
        return hashlib.sha256(Path(file).read_bytes()).hexdigest()[:16]
    except OSError:
        return None
