"""The build step of `cxxmirror_add_package`. Its arguments are private to the CMake files beside it."""

import argparse
import json
import os
import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from generator._cmake.consumer import Consumer, read_consumer
from generator._cmake.depfile import write_depfile
from generator._cmake.standalone import write_standalone
from generator._errors import BuildError
from generator._model.library import Library
from generator._packaging.shared_libraries import SharedLibraries
from generator._pipeline import Options, build
from generator._preset import loading
from generator._preset.preset import Preset
from generator._render.package import REPORT
from generator._render.report import summary_text
from generator._toolchain import Workspace
from generator._toolchain.progress import with_progress

# CMake read those that it honours when it was configured. What they hold now did not build the library.
_DECIDED_BY_CMAKE = ("CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CMAKE_CXX_COMPILER_LAUNCHER")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("name", "preset", "style", "default-standard", "launcher", "headers", "namespaces", "use", "parent"):
        parser.add_argument(f"--{name}", default="")
    for name in ("consumer", "source-folder", "binary-folder", "build-tree", "work", "out"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    arguments = parser.parse_args()
    try:
        _run(arguments)
    except (BuildError, OSError) as error:
        _say(f"error: cxxmirror_add_package({arguments.name}): {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _run(arguments: argparse.Namespace) -> None:
    consumer = read_consumer(arguments.consumer, arguments.default_standard)
    _adopt_toolchain(consumer, _items(arguments.launcher))
    target = Library(std=consumer.standard, flags=consumer.flags, link_flags=consumer.link_flags)
    preset = _with_target(_preset(arguments), target)
    built, stamp = arguments.work / "built", arguments.work / "stamp"
    level = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "")
    options = Options(
        out=built,
        command=f"cmake --build . --target {preset.name}_package",
        jobs=int(level) if level.isdecimal() else None,
    )
    # The stamp keeps the time of the start, so that an edit made during the build causes another.
    started = stamp.with_suffix(".started")
    arguments.work.mkdir(parents=True, exist_ok=True)
    started.touch()
    with_progress(lambda say: build(preset, replace(options, progress=say)))
    libraries = write_standalone(preset, built, arguments.out, arguments.parent, consumer.library_folders())
    read = (Path(name) for each in preset.lineage() for name in Workspace(built, each.name).inputs())
    # An ancestor's shim is an input too, but this step wrote it.
    inputs = [*(each for each in read if not each.is_relative_to(built)), *libraries.bundled]
    write_depfile(stamp.with_suffix(".d"), stamp, inputs, arguments.build_tree)
    started.replace(stamp)
    _summarize(arguments.out / preset.name, libraries)


def _summarize(package: Path, libraries: SharedLibraries) -> None:
    _say(f"Built {package}.")
    _say(summary_text(json.loads((package / REPORT).read_bytes())))
    for text, names in ("It holds copies of", libraries.bundled), ("It needs the system's", libraries.expected):
        if names:
            _say(f"{text} {', '.join(sorted(map(str, names)))}.")
    _say(f"Details: python -m generator report {shlex.quote(str(package))}")


def _adopt_toolchain(consumer: Consumer, launcher: list[str]) -> None:
    os.chdir(consumer.folder)
    for name in _DECIDED_BY_CMAKE:
        os.environ.pop(name, None)
    os.environ["CXX"] = shlex.join(consumer.compiler)
    if launcher:
        os.environ["CXXMIRROR_LAUNCHER"] = shlex.join(launcher)


def _preset(arguments: argparse.Namespace) -> Preset:
    def located(header: str) -> str:
        files = (folder / header for folder in (arguments.source_folder, arguments.binary_folder))
        return next((str(file) for file in files if file.is_file()), header)

    written = loading.load(arguments.preset, arguments.source_folder) if arguments.preset else None
    settings: dict[str, Any] = {
        "folder": str(arguments.source_folder),
        "name": arguments.name,
        "style": arguments.style or (written.style if written else "plain"),
        "namespaces": _items(arguments.namespaces),
        "use": _items(arguments.use),
        "library": {"headers": [*map(located, _items(arguments.headers))]},
    }
    preset = loading.described(settings, written)
    if not preset.library.headers and not preset.parents:
        raise BuildError("there is no header to bind. Name one under HEADERS, or under `headers` in the preset.")
    return preset


def _with_target(preset: Preset, target: Library) -> Preset:
    """Only the eldest presets get the target's flags, since the others inherit them."""
    if preset.parents:
        return replace(preset, parents=tuple(_with_target(each, target) for each in preset.parents))
    return replace(preset, library=loading.merged([target, preset.library]))


def _items(cmake_list: str) -> list[str]:
    return [item for item in cmake_list.split(";") if item]


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
