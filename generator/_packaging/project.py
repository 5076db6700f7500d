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
    sdist_exclude: list[str] = Field(default=[], alias="sdist-exclude")


@dataclass(frozen=True)
class Project:
    folder: Path
    metadata: StandardMetadata
    preset: str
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
    # The name that `init` gives to a preset.
    preset = settings.preset or f"{metadata.name.replace('-', '_')}.toml"
    return Project(folder, metadata, preset, tuple(settings.sdist_exclude))
