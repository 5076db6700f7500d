"""Which packages a project's wheel holds, and which it depends on."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from pyproject_metadata import StandardMetadata

from generator._errors import BuildError
from generator._packaging.metadata import pins_of
from generator._preset.preset import Preset


def packed_presets(preset: Preset, stated: StandardMetadata) -> list[Preset]:
    """A backend gives one wheel, so an inherited package goes into it unless the project depends on its wheel."""
    required = {canonicalize_name(each.name) for each in stated.dependencies}
    elsewhere = [each for each in preset.lineage()[:-1] if canonicalize_name(each.name) in required]
    left_out = {ancestor.name for each in elsewhere for ancestor in each.lineage()}
    return [each for each in preset.lineage() if each.name not in left_out]


def with_pins(stated: StandardMetadata, packed: Sequence[Preset], warn: Callable[[str], None]) -> StandardMetadata:
    """Static dependencies are only checked: an installer may read them from pyproject.toml, and never see more."""
    pins = pins_of(packed)
    for pin in pins:
        _check(pin, stated, warn)
    if "dependencies" not in stated.dynamic:
        return stated
    return replace(
        stated, dependencies=[*stated.dependencies, *(pin for pin in pins if pin not in stated.dependencies)]
    )


def _check(pin: Requirement, stated: StandardMetadata, warn: Callable[[str], None]) -> None:
    (exact,) = pin.specifier
    required = _naming(pin, stated.dependencies)
    for each in required:
        if not each.specifier.contains(exact.version, prereleases=True):
            raise BuildError(
                f"pyproject.toml depends on {each}, but the binding would be compiled against {pin} and load with no "
                "other version. Make `dependencies` and the `requires` of [build-system] agree."
            )
    if "dependencies" in stated.dynamic:
        return
    named = required or [each for extra in stated.optional_dependencies.values() for each in _naming(pin, extra)]
    advice = f'Under [project], put "{pin}" in `dependencies`, or add `dynamic = ["dependencies"]`.'
    if not named:
        warn(f"the binding needs the Python package {pin.name}, which pyproject.toml omits. {advice}")
    elif not any(one.operator in ("==", "===") and "*" not in one.version for each in named for one in each.specifier):
        warn(f"the binding loads only with {pin}, but pyproject.toml allows other versions. {advice}")


def _naming(pin: Requirement, requirements: Sequence[Requirement]) -> list[Requirement]:
    """Those that name the same package, and apply on this machine."""
    same = (each for each in requirements if canonicalize_name(each.name) == canonicalize_name(pin.name))
    return [each for each in same if not each.marker or each.marker.evaluate()]
