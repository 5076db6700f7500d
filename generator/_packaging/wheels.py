"""Writes built packages into a wheel."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.tags import Tag, platform_tags
from pyproject_metadata import StandardMetadata
from wheel.wheelfile import WheelFile  # type: ignore[import-untyped]

from generator._errors import BuildError
from generator._packaging.contents import copy_package
from generator._packaging.dist_info import write_dist_info
from generator._packaging.manylinux import repair
from generator._packaging.metadata import OLDEST_MINOR, file_stem, unfit_for_pypi
from generator._packaging.project import Project
from generator._packaging.shared_libraries import SharedLibraries, bundle_libraries
from generator._preset.preset import Preset


@dataclass(frozen=True)
class Wheel:
    path: Path
    libraries: SharedLibraries
    unfit_for_pypi: Sequence[str]

    def summary(self) -> str:
        lines = [f"Wrote {self.path}."]
        if bundled := self.libraries.bundled:
            lines.append(f"It holds copies of: {', '.join(sorted(map(str, bundled)))}.")
        if expected := self.libraries.expected:
            lines.append(f"Whoever installs it needs these system libraries: {', '.join(sorted(expected))}.")
        lines += (f"PyPI will refuse it: {cause}." for cause in self.unfit_for_pypi)
        return "\n".join(lines)


def write_wheel(
    presets: Sequence[Preset],
    built: Path,
    metadata: StandardMetadata,
    out: Path,
    project: Project | None = None,
    *,
    manylinux: bool = False,
    editable: bool = False,
) -> Wheel:
    """Pack the presets' packages from the folder `built`, with the project's own packages and licence files.

    An `editable` wheel only points to the project's own packages.
    """
    stem, tag = file_stem(metadata.name, metadata.version), _tag(metadata)
    libraries = SharedLibraries()
    out.mkdir(parents=True, exist_ok=True)
    # Beside its final place, so that the wheel appears whole or not at all.
    with tempfile.TemporaryDirectory(dir=out, prefix=".wheel-") as scratch:
        root, draft = Path(scratch, "root"), Path(scratch, f"{stem}-{tag}.whl")
        for preset in presets:
            copy_package(built / preset.name, root / preset.name, preset.lineage()[0].name)
            bundle_libraries(preset, built / preset.name, root / preset.name, libraries)
        if project:
            _add_own_packages(project.packages, root, root / f"{stem}.pth" if editable else None)
        info = write_dist_info(root, metadata, project.folder if project else Path())
        (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: cxxmirror\nRoot-Is-Purelib: false\nTag: {tag}\n")
        with WheelFile(draft, "w") as archive:
            archive.write_files(str(root))
        if manylinux:
            draft = repair(draft, Path(scratch, "repaired"), libraries)
        return Wheel(draft.replace(out / draft.name), libraries, [*unfit_for_pypi(metadata)] if manylinux else [])


def _add_own_packages(folders: Sequence[Path], root: Path, path_file: Path | None) -> None:
    """Copies them or, with a `path_file`, lists their places in it. Unlike an import hook, type checkers read that."""
    for folder in folders:
        if (root / folder.name).exists():
            raise BuildError(f"{folder} has the name of a generated package. Name the preset _{folder.name}.")
        if not path_file:
            shutil.copytree(folder, root / folder.name, ignore=_unwanted)
    if path_file and folders:
        parents = dict.fromkeys(os.path.abspath(folder.parent) for folder in folders)
        path_file.write_bytes(os.fsencode("".join(f"{parent}\n" for parent in parents)))


def _unwanted(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if name == "__pycache__" or not os.path.exists(os.path.join(folder, name))]


def _tag(metadata: StandardMetadata) -> Tag:
    """A shim suits every Python that the runtime does. It makes no manylinux promise: only auditwheel can check one.

    Where the metadata lets an older Python in, the tag keeps it out: `py311` means 3.11 and later.
    """
    allowed = metadata.requires_python or SpecifierSet()
    is_open = any(f"3.{minor}.{micro}" in allowed for minor in range(OLDEST_MINOR) for micro in (0, 99))
    platform = next(each for each in platform_tags() if not each.startswith(("manylinux", "musllinux")))
    return Tag(f"py3{OLDEST_MINOR}" if is_open else "py3", "none", platform)
