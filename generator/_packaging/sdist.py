"""Writes a project's source distribution."""

import io
import os
import re
import tarfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec
from pyproject_metadata import License

from cxxmirror._abi import RECIPE
from generator._data import PRESETS
from generator._errors import BuildError
from generator._packaging.metadata import file_stem
from generator._packaging.project import Project
from generator._preset.preset import Preset

_ALWAYS_EXCLUDED = (".*", "__pycache__/", "/build/", "/dist/", "/generated/", "/PKG-INFO")
# A virtual environment and a generated package, under whatever name.
_MARKS_OF_OUTPUT = ("pyvenv.cfg", RECIPE)


def write_sdist(project: Project, preset: Preset, out: Path, warn: Callable[[str], None]) -> Path:
    stem = file_stem(project.metadata.name, project.metadata.version)
    path = out / f"{stem}.tar.gz"
    sources = (file for file in _sources(project) if file.resolve() != path.resolve())
    files = dict.fromkeys([*sources, *_named_in_metadata(project), *_named_in_preset(project, preset, warn)])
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


def _named_in_preset(project: Project, preset: Preset, warn: Callable[[str], None]) -> Iterator[Path]:
    """Nor these, without which no wheel could be built either."""
    named = (file for each in preset.lineage() for file in (*each.files, *each.library.headers, *each.library.sources))
    for file in dict.fromkeys(each for each in named if isinstance(each, Path) and each.is_file()):
        inside = Path(os.path.relpath(file, project.folder))
        if inside.parts[0] != os.pardir:
            yield project.folder / inside
        elif not file.resolve().is_relative_to(PRESETS.resolve()):
            warn(f"the sdist lacks {file}, which the preset needs: it is outside the project.")


def _exclusions(project: Project) -> GitIgnoreSpec:
    excluded = GitIgnoreSpec.from_lines(_ALWAYS_EXCLUDED)
    gitignore = project.folder / ".gitignore"
    for line in os.fsdecode(gitignore.read_bytes()).splitlines() if gitignore.is_file() else ():
        with suppress(ValueError, re.error):  # Git, too, passes over a pattern that makes no sense.
            excluded += GitIgnoreSpec.from_lines([line])
    try:
        return excluded + GitIgnoreSpec.from_lines(project.sdist_exclude)
    except (ValueError, re.error) as error:
        raise BuildError(f"pyproject.toml: `tool.cxxmirror.sdist-exclude`: {error}") from None


def _sources(project: Project) -> Iterator[Path]:
    excluded = _exclusions(project)
    for folder, folders, files in os.walk(project.folder, followlinks=True):
        here = Path(folder)
        inside = here.relative_to(project.folder)
        folders[:] = [
            name
            for name in sorted(folders)
            if not excluded.match_file(f"{inside / name}/")
            and not any((here / name / mark).exists() for mark in _MARKS_OF_OUTPUT)
            and not here.resolve().is_relative_to((here / name).resolve())  # a link back up would never end
        ]
        kept = (here / name for name in sorted(files) if not excluded.match_file(inside / name))
        yield from filter(os.path.isfile, kept)  # A link may lead nowhere, such as one into build/.


def _anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry
