"""Writes a wheel's dist-info folder."""

import shutil
from pathlib import Path

from pyproject_metadata import StandardMetadata

from generator._packaging.metadata import file_stem


def write_dist_info(parent: Path, metadata: StandardMetadata, project: Path) -> Path:
    """All that is known before the build, which leaves out WHEEL and RECORD. Licence files come from `project`."""
    folder = parent / f"{file_stem(metadata.name, metadata.version)}.dist-info"
    folder.mkdir(parents=True, exist_ok=True)
    message = metadata.as_rfc822()
    (folder / "METADATA").write_bytes(bytes(message))
    if entry_points := _entry_points(metadata):
        (folder / "entry_points.txt").write_text(entry_points, encoding="utf-8")
    for name in message.get_all("License-File", ()):
        target = folder / "licenses" / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(project / name, target)
    return folder


def _entry_points(metadata: StandardMetadata) -> str:
    groups = {"console_scripts": metadata.scripts, "gui_scripts": metadata.gui_scripts, **metadata.entrypoints}
    return "".join(
        f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in entries.items())
        for group, entries in groups.items()
        if entries
    )
