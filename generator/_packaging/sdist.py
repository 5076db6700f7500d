"""Writes a project's source distribution."""

import io
import os
import tarfile
from collections.abc import Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec
from pyproject_metadata import License

from generator._errors import BuildError
from generator._packaging.metadata import file_stem
from generator._packaging.project import Project

_ALWAYS_EXCLUDED = (".*", "__pycache__/", "/build/", "/dist/", "/generated/", "/PKG-INFO")


def write_sdist(project: Project, out: Path) -> Path:
    stem = file_stem(project.metadata.name, project.metadata.version)
    path = out / f"{stem}.tar.gz"
    sources = (file for file in _sources(project) if file.resolve() != path.resolve())
    files = dict.fromkeys([*sources, *_named_in_metadata(project)])
    out.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:gz", format=tarfile.PAX_FORMAT, dereference=True) as archive:
        for file in files:
            archive.add(file, f"{stem}/{file.relative_to(project.folder)}", filter=_anonymous)
        text = bytes(project.metadata.as_rfc822())
        entry = tarfile.TarInfo(f"{stem}/PKG-INFO")
        entry.size, entry.mtime = len(text), int((project.folder / "pyproject.toml").stat().st_mtime)
        archive.addfile(entry, io.BytesIO(text))
    return path


def _named_in_metadata(project: Project) -> Iterator[Path]:
    """No pattern excludes these: without them, the sdist's metadata would be false and no wheel could be built."""
    metadata = project.metadata
    files = [project.folder / name for name in ("pyproject.toml", *(metadata.license_files or ()))]
    texts = (metadata.readme, metadata.license if isinstance(metadata.license, License) else None)
    for file in (*files, *(each.file for each in texts if each and each.file)):
        inside = Path(os.path.relpath(file, project.folder))
        if inside.parts[0] == os.pardir:
            raise BuildError(f"pyproject.toml names {file}, which an sdist cannot hold: it is outside the project")
        yield project.folder / inside


def _sources(project: Project) -> Iterator[Path]:
    gitignore = project.folder / ".gitignore"
    ignored = os.fsdecode(gitignore.read_bytes()).splitlines() if gitignore.is_file() else []
    excluded = GitIgnoreSpec.from_lines([*_ALWAYS_EXCLUDED, *ignored, *project.sdist_exclude])
    for folder, folders, files in os.walk(project.folder, followlinks=True):
        here = Path(folder)
        inside = here.relative_to(project.folder)
        folders[:] = [
            name
            for name in sorted(folders)
            if not excluded.match_file(f"{inside / name}/")
            and not (here / name / "pyvenv.cfg").exists()
            and not here.resolve().is_relative_to((here / name).resolve())  # a link back up would never end
        ]
        yield from (here / name for name in sorted(files) if not excluded.match_file(inside / name))


def _anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry
