"""What a wheel says about itself and about what it needs."""

import textwrap
from collections.abc import Iterable, Iterator
from importlib import metadata

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import InvalidName, canonicalize_name
from packaging.version import Version
from pyproject_metadata import Readme, StandardMetadata

from generator._errors import BuildError
from generator._preset.preset import Preset

OLDEST_MINOR = 11
RUNTIME_PYTHON = SpecifierSet(f">=3.{OLDEST_MINOR}")
_LONGEST_SUMMARY = 512  # that PyPI takes


def metadata_of(preset: Preset, version: Version) -> StandardMetadata:
    """For a package that has a wheel to itself, as each of its parents has."""
    try:
        canonicalize_name(preset.name, validate=True)
    except InvalidName:
        raise BuildError(
            f"{preset.name!r} cannot be a wheel's name: it must be ASCII, and neither start nor end with `_`"
        ) from None
    for ancestor in preset.lineage()[:-1]:
        if canonicalize_name(ancestor.name) == canonicalize_name(preset.name):
            raise BuildError(f"{preset.name} and {ancestor.name}, which it inherits, would get one name as wheels")
    description = preset.description.strip() or f"Bindings of {preset.name}."
    parents = [Requirement(f"{parent.name}=={version}") for parent in preset.parents]
    return StandardMetadata(
        name=preset.name,
        version=version,
        description=textwrap.shorten(description, _LONGEST_SUMMARY, placeholder="..."),
        readme=Readme(description, None, "text/plain"),
        requires_python=RUNTIME_PYTHON,
        dependencies=[*pins_of(preset.lineage()), *parents],
    )


def pins_of(presets: Iterable[Preset]) -> list[Requirement]:
    """The Python packages that hold the libraries, at the versions compiled against."""
    packages = {each.library.python_package for each in presets}
    pins = [_pin(package.partition(".")[0]) for package in packages if package]
    return [*map(Requirement, sorted(set(pins)))]


def file_stem(name: str, version: Version | None) -> str:
    return f"{canonicalize_name(name).replace('-', '_')}-{version}"


def unfit_for_pypi(described: StandardMetadata) -> Iterator[str]:
    """What PyPI refuses, though another index may take it."""
    if described.version and described.version.local:
        yield f"its version has the local part +{described.version.local}"
    for group in (described.dependencies, *described.optional_dependencies.values()):
        yield from (f"it depends on {each.name} by URL" for each in group if each.url)


def _pin(package: str) -> str:
    # Most distributions are named like their package, and asking all of them is slow.
    owner = next(iter(metadata.distributions(name=package)), None)
    if owner is None and (names := metadata.packages_distributions().get(package)):
        owner = metadata.distribution(names[0])
    if owner is None:
        raise BuildError(
            f"a wheel cannot depend on the Python package {package}: install it with pip first. "
            "If pip or uv builds the project, name it in the `requires` of [build-system]."
        )
    return f"{owner.name}=={owner.version}"
