"""A project whose pyproject.toml names cxxmirror as its build backend."""

import tomllib
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pyproject_metadata import ConfigurationError, StandardMetadata

from generator._errors import BuildError
from generator._packaging.metadata import RUNTIME_PYTHON

_DYNAMIC_KEYS = ("dependencies", "requires-python")


class _Settings(BaseModel):
    """The table [tool.cxxmirror]."""

    model_config = ConfigDict(extra="forbid", strict=True)

    preset: str | None = None
    packages: list[str] | None = None
    sdist_exclude: list[str] = Field(default=[], alias="sdist-exclude")


@dataclass(frozen=True)
class Project:
    folder: Path
    metadata: StandardMetadata
    preset: str
    packages: tuple[Path, ...]
    sdist_exclude: tuple[str, ...]


def read_project(folder: Path, warn: Callable[[str], None]) -> Project:
    file = folder / "pyproject.toml"
    try:
        tables = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        with warnings.catch_warnings(record=True, action="always") as doubts:
            stated = StandardMetadata.from_pyproject(tables, folder)
            metadata = _completed(_with_normal_licence(stated, warn))
        settings = _Settings.model_validate(tables.get("tool", {}).get("cxxmirror", {}))
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, ("tool.cxxmirror", *problem["loc"])))
        raise BuildError(f"{file}: `{key}`: {problem['msg']}") from None
    except (ValueError, ConfigurationError) as error:
        raise BuildError(f"{file}: {error}") from None
    for doubt in dict.fromkeys(str(each.message) for each in doubts):
        warn(f"{file}: {doubt}")
    for group, table in ("console_scripts", "scripts"), ("gui_scripts", "gui-scripts"):
        if group in metadata.entrypoints:
            raise BuildError(f"{file}: write [project.{table}] in place of [project.entry-points.{group}].")
    if key := next((each for each in metadata.dynamic if each not in _DYNAMIC_KEYS), ""):
        raise BuildError(
            f"{file}: cxxmirror cannot work out a dynamic {key}. State `{key}` under [project], and take it out of "
            f"`dynamic`, which may hold only {' and '.join(_DYNAMIC_KEYS)}."
        )
    names = [name.replace("-", "_") for name in (metadata.name, metadata.canonical_name)]
    # The name that `init` gives to a preset.
    presets = [f"{name}.toml" for name in names]
    preset = settings.preset or next((each for each in presets if (folder / each).is_file()), presets[0])
    usual = dict.fromkeys(parent / name for parent in (folder, folder / "src") for name in names)
    packages = [each for each in usual if (each / "__init__.py").is_file()]
    if settings.packages is not None:
        packages = [folder / each for each in settings.packages]
    for each in packages:
        if not each.is_dir():
            raise BuildError(f"{file}: `tool.cxxmirror.packages`: {each} is no folder")
    return Project(folder, metadata, preset, tuple(packages), tuple(settings.sdist_exclude))


def _with_normal_licence(stated: StandardMetadata, warn: Callable[[str], None]) -> StandardMetadata:
    if not isinstance(stated.license, str):
        return stated
    try:
        return replace(stated, license=canonicalize_license_expression(stated.license))
    except InvalidLicenseExpression as error:
        warn(f"PyPI will refuse `license`: it takes an SPDX expression, such as MIT or LicenseRef-Mine. {error}")
        return stated


def _completed(stated: StandardMetadata) -> StandardMetadata:
    """What the sdist and the wheel both say. A backend may fill in only the keys that are listed as `dynamic`."""
    metadata = replace(
        stated,
        requires_python=RUNTIME_PYTHON if "requires-python" in stated.dynamic else stated.requires_python,
        dynamic_metadata=["Requires-Dist"] if "dependencies" in stated.dynamic else [],
    )
    # An sdist needs 2.2, from which on installers trust what it says.
    return replace(metadata, metadata_version="2.2") if metadata.auto_metadata_version == "2.1" else metadata
