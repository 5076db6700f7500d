"""The PEP 517 build backend. A project names it with `build-backend = "generator.backend"`."""

import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from generator._errors import BuildError
from generator._packaging.metadata import RUNTIME_PYTHON, requirements_of
from generator._packaging.project import read_project
from generator._packaging.sdist import write_sdist
from generator._packaging.wheels import write_wheel
from generator._pipeline import Options, build
from generator._preset import loading
from generator._toolchain.child import in_child

__all__ = ["build_sdist", "build_wheel"]


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    """The setting `build-dir` names a folder that keeps the build from one run to the next."""
    with _errors_as_messages(), tempfile.TemporaryDirectory() as scratch:
        project = read_project(Path())
        preset = loading.load(project.preset)
        built = Path((config_settings or {}).get("build-dir", scratch))
        options = Options(out=built, command="pip install --force-reinstall .", progress=_say)
        in_child(lambda: build(preset, options))

        # A backend gives one wheel, so an inherited package goes into it unless the project depends on its wheel.
        stated = project.metadata
        required = {canonicalize_name(each.name) for each in stated.dependencies}
        elsewhere = [each for each in preset.lineage()[:-1] if canonicalize_name(each.name) in required]
        left_out = {ancestor.name for each in elsewhere for ancestor in each.lineage()}
        packed = [each for each in preset.lineage() if each.name not in left_out]
        metadata = replace(
            stated,
            name=stated.canonical_name,
            requires_python=(stated.requires_python or SpecifierSet()) & RUNTIME_PYTHON,
            dependencies=[*stated.dependencies, *requirements_of(packed)],
            dynamic_metadata=[],
        )
        wheel = write_wheel(packed, built, metadata, Path(wheel_directory), project)
        _say(wheel.summary())
        return wheel.path.name


def build_sdist(sdist_directory: str, config_settings: Mapping[str, str] | None = None) -> str:
    with _errors_as_messages():
        return write_sdist(read_project(Path()), Path(sdist_directory)).name


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def _errors_as_messages() -> Iterator[None]:
    try:
        yield
    except (BuildError, OSError) as error:
        raise SystemExit(f"error: {error}") from None
