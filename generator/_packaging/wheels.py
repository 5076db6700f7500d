"""Writes built packages into a wheel."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.tags import Tag, platform_tags
from pyproject_metadata import StandardMetadata
from wheel.wheelfile import WheelFile  # type: ignore[import-untyped]

from generator._errors import BuildError
from generator._packaging.contents import copy_package
from generator._packaging.metadata import file_stem
from generator._packaging.project import Project
from generator._packaging.shared_libraries import SharedLibraries, bundle_libraries
from generator._preset.loading import merged
from generator._preset.preset import Preset
from generator._toolchain.python_package import package_folder


@dataclass(frozen=True)
class Wheel:
    path: Path
    libraries: SharedLibraries

    def summary(self) -> str:
        lines = [f"Wrote {self.path}."]
        if bundled := self.libraries.bundled:
            lines.append(f"It holds copies of: {', '.join(sorted(map(str, bundled)))}.")
        if expected := self.libraries.expected:
            lines.append(f"Whoever installs it needs these system libraries: {', '.join(sorted(expected))}.")
        return "\n".join(lines)


def write_wheel(
    presets: Sequence[Preset], built: Path, metadata: StandardMetadata, out: Path, project: Project | None = None
) -> Wheel:
    """Pack the presets' packages from the folder `built`, with the project's own packages and licence files."""
    stem, tag = file_stem(metadata.name, metadata.version), _tag()
    wheel = Wheel(out / f"{stem}-{tag}.whl", SharedLibraries())
    # Beside its final place, so that the wheel appears whole or not at all.
    with tempfile.TemporaryDirectory(dir=out, prefix=".wheel-") as scratch:
        root, draft = Path(scratch, "root"), Path(scratch, wheel.path.name)
        for preset in presets:
            copy_package(built / preset.name, root / preset.name, preset.lineage()[0].name)
            bundle_libraries(built / preset.name, root / preset.name, {*_provided_libraries(preset)}, wheel.libraries)
        for folder in project.packages if project else ():
            if (root / folder.name).exists():
                raise BuildError(f"{folder} has the name of a generated package. Name the preset _{folder.name}.")
            shutil.copytree(folder, root / folder.name, ignore=shutil.ignore_patterns("__pycache__"))
        _write_dist_info(root / f"{stem}.dist-info", metadata, tag, project.folder if project else Path())
        with WheelFile(draft, "w") as archive:
            archive.write_files(str(root))
        draft.replace(wheel.path)
    return wheel


def _tag() -> Tag:
    """A shim suits every Python. It makes no manylinux promise: only auditwheel can check one."""
    platform = next(each for each in platform_tags() if not each.startswith(("manylinux", "musllinux")))
    return Tag("py3", "none", platform)


def _provided_libraries(preset: Preset) -> Iterator[str]:
    library = merged(each.library for each in preset.lineage())
    if library.python_package:
        for folder in library.package_link_paths:
            yield from (file.name for file in (package_folder(library.python_package) / folder).iterdir())


def _write_dist_info(folder: Path, metadata: StandardMetadata, tag: Tag, project: Path) -> None:
    folder.mkdir()
    (folder / "METADATA").write_bytes(bytes(metadata.as_rfc822()))
    (folder / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: cxxmirror\nRoot-Is-Purelib: false\nTag: {tag}\n")
    if entry_points := _entry_points(metadata):
        (folder / "entry_points.txt").write_text(entry_points, encoding="utf-8")
    for name in metadata.license_files or ():
        target = folder / "licenses" / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(project / name, target)


def _entry_points(metadata: StandardMetadata) -> str:
    groups = {"console_scripts": metadata.scripts, "gui_scripts": metadata.gui_scripts, **metadata.entrypoints}
    return "".join(
        f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in entries.items())
        for group, entries in groups.items()
        if entries
    )
