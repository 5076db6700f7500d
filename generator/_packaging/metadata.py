"""What a wheel says about itself and about what it needs."""

import re
from collections.abc import Sequence
from importlib import metadata

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import InvalidName, canonicalize_name
from packaging.version import Version
from pyproject_metadata import StandardMetadata

from generator._errors import BuildError
from generator._preset.preset import Preset

RUNTIME_PYTHON = SpecifierSet(">=3.11")
_RUNTIME_REQUIREMENT = "psutil>=5.9"


def metadata_of(preset: Preset, version: Version) -> StandardMetadata:
    """For a package that has a wheel to itself, as each of its parents has."""
    try:
        canonicalize_name(preset.name, validate=True)
    except InvalidName:
        raise BuildError(
            f"{preset.name!r} cannot be a wheel's name: it must be ASCII, and neither start nor end with `_`"
        ) from None
    parents = [Requirement(f"{parent.name}=={version}") for parent in preset.parents]
    return StandardMetadata(
        name=preset.name,
        version=version,
        description=" ".join(preset.description.split()) or f"Bindings of {preset.name}.",
        requires_python=RUNTIME_PYTHON,
        dependencies=[*requirements_of([preset]), *parents],
    )


def requirements_of(presets: Sequence[Preset]) -> list[Requirement]:
    """What the runtime needs, and the Python packages that hold the libraries, at the versions compiled against."""
    packages = {each.library.python_package for preset in presets for each in preset.lineage()}
    pins = [_pin(package.partition(".")[0]) for package in packages if package]
    return [*map(Requirement, [_RUNTIME_REQUIREMENT, *sorted(set(pins))])]


def file_stem(name: str, version: Version | None) -> str:
    return f"{re.sub(r'[-_.]+', '_', name)}-{version}"


def _pin(package: str) -> str:
    # Most distributions are named like their package, and asking all of them is slow.
    owner = next(iter(metadata.distributions(name=package)), None)
    if owner is None and (names := metadata.packages_distributions().get(package)):
        owner = metadata.distribution(names[0])
    if owner is None:
        raise BuildError(f"a wheel cannot depend on the Python package {package}: install it with pip first")
    return f"{owner.name}=={owner.version}"
