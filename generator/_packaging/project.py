"""A project whose pyproject.toml names cxxmirror as its build backend."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pyproject_metadata import ConfigurationError, StandardMetadata

from generator._errors import BuildError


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


def read_project(folder: Path) -> Project:
    file = folder / "pyproject.toml"
    try:
        tables = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        metadata = StandardMetadata.from_pyproject(tables, folder, dynamic_metadata=["Requires-Dist"])
        settings = _Settings.model_validate(tables.get("tool", {}).get("cxxmirror", {}))
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, ("tool.cxxmirror", *problem["loc"])))
        raise BuildError(f"{file}: `{key}`: {problem['msg']}") from None
    except (ValueError, ConfigurationError) as error:
        raise BuildError(f"{file}: {error}") from None
    if "version" in metadata.dynamic:
        raise BuildError(f"{file}: cxxmirror cannot work out a dynamic version. State `version` under [project].")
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
