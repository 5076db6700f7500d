"""The build backend, after PEP 517 and PEP 660. A project names it with `build-backend = "generator.backend"`."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from generator._errors import BuildError
from generator._packaging.config_settings import GivenSettings, read_settings
from generator._packaging.dependencies import packed_presets, with_pins
from generator._packaging.dist_info import write_dist_info
from generator._packaging.project import Project, read_project
from generator._packaging.sdist import write_sdist
from generator._packaging.wheels import write_wheel
from generator._pipeline import Options, build
from generator._preset import loading
from generator._preset.preset import Preset
from generator._toolchain.progress import with_progress

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]


def build_wheel(
    wheel_directory: str, config_settings: GivenSettings = None, metadata_directory: str | None = None
) -> str:
    return _wheel(Path(wheel_directory), config_settings, editable=False)


def build_editable(
    wheel_directory: str, config_settings: GivenSettings = None, metadata_directory: str | None = None
) -> str:
    """The generated packages are installed as from any wheel, since cxxmirror may be gone once the build ends."""
    return _wheel(Path(wheel_directory), config_settings, editable=True)


def build_sdist(sdist_directory: str, config_settings: GivenSettings = None) -> str:
    with _errors_as_messages():
        project = read_project(Path(), _warn)
        return write_sdist(project, loading.load(project.preset), Path(sdist_directory), _warn).name


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: GivenSettings = None) -> str:
    """Lets an installer resolve dependencies without compiling."""
    with _errors_as_messages():
        project, _ = _pinned_project()
        return write_dist_info(Path(metadata_directory), project.metadata, project.folder).name


prepare_metadata_for_build_editable = prepare_metadata_for_build_wheel


def _wheel(out: Path, given: GivenSettings, *, editable: bool) -> str:
    with _errors_as_messages(), tempfile.TemporaryDirectory() as scratch:
        settings = read_settings(given, _warn)
        project, packed = _pinned_project()
        built = settings.build_dir or Path(scratch)
        command = "pip install --editable ." if editable else "pip install --force-reinstall ."
        with_progress(lambda say: build(packed[-1], Options(out=built, command=command, progress=say)))
        manylinux = settings.manylinux and not editable
        wheel = write_wheel(packed, built, project.metadata, out, project, manylinux=manylinux, editable=editable)
        _say(wheel.summary())
        return wheel.path.name


def _pinned_project() -> tuple[Project, list[Preset]]:
    """The project with the metadata of its wheel, and the presets that the wheel holds. The last is its own."""
    project = read_project(Path(), _warn)
    packed = packed_presets(loading.load(project.preset), project.metadata)
    return replace(project, metadata=with_pins(project.metadata, packed, _warn)), packed


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _warn(message: str) -> None:
    _say(f"warning: {message}")


@contextmanager
def _errors_as_messages() -> Iterator[None]:
    try:
        yield
    except (BuildError, OSError) as error:
        raise SystemExit(f"error: {error}") from None
