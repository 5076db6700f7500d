"""The command line. Exit status: 0 done, 1 failed, 2 wrong usage."""

from __future__ import annotations

import argparse
import io
import json
import os
import shlex
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from cxxmirror._store import cache_folder
from generator._errors import BuildError
from generator._preset import loading, schema
from generator._preset.preset import Preset
from generator._preset.schema import LibraryTable, Style
from generator._render.package import REPORT
from generator._render.report import report_text, summary_text
from generator._render.templates import template
from generator._toolchain.progress import with_progress

_DEFAULT_PRESET = "pytorch"
_DEFAULT_WHEEL_VERSION = "0.1.0"
# The flags that describe a library, by their key in a preset's [library] table.
_LIBRARY_FLAGS = {
    "headers": ("--header", "H", "a header's path or include name"),
    "include_paths": ("-I", "DIR", "a folder to search for headers"),
    "defines": ("-D", "X=Y", "a macro to define"),
    "link_paths": ("-L", "DIR", "a folder to search for libraries"),
    "link": ("-l", "LIB", "a library to link"),
    "pkg_config": ("--pkg-config", "PKG", "a package to take flags from"),
    "sources": ("--source", "FILE", "a C or C++ file to compile in"),
}
_PATH_KEYS = ("headers", "include_paths", "link_paths", "link", "sources")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    arguments = _parser().parse_args(words)
    arguments.command_line = shlex.join(["python", "-m", "generator", *words])
    if isinstance(sys.stdout, io.TextIOWrapper):  # A path may hold what the terminal's encoding cannot.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = int(arguments.run(arguments) or 0)
        sys.stdout.flush()
        return status
    except BuildError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would flush again on exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        print(f"error: {subject}{error.strerror or error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="cxxmirror", description="Generates Python bindings from C++ headers.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Any, help: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=help, description=help)
        sub.set_defaults(run=run, usage_error=sub.error)
        return sub

    _add_build_arguments(command("build", _build, "Generate and compile a package."))
    wheel = command("wheel", _wheel, "Build a package, and write it as a wheel that needs no cxxmirror.")
    _add_build_arguments(wheel)
    wheel.add_argument(
        "--version", default=_DEFAULT_WHEEL_VERSION, metavar="V", help="the wheel's version (default: %(default)s)"
    )
    wheel.add_argument("--manylinux", action="store_true", help="make it fit for PyPI, through auditwheel")
    init = command("init", _init, "Write a commented preset, NAME.toml, to start from.")
    _add_library_arguments(init)
    init.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="where to write it (default: here)")
    report = command("report", _report, "List what a package binds, what it leaves out, and why.")
    report.add_argument("package", type=Path, metavar="DIR/NAME")
    report.add_argument("--json", action="store_true", help="print it as JSON")
    freeze = command("freeze", _freeze, "Write a package's preset, with every template instance that has been used.")
    freeze.add_argument("package", type=Path, metavar="DIR/NAME", help="or the name of a package that was loaded here")
    freeze.add_argument("--to", type=Path, required=True, metavar="FILE", help="a preset to write or to add to")
    cache = command("cache", _cache, "Show the cache of instances and of loaded packages.")
    cache.add_argument("--clear", action="store_true", help="empty it")
    mirror = command("mirror", _mirror, "Check a package against JavaCPP's API pages or Java sources.")
    mirror.add_argument("pages", nargs="+", type=Path, metavar="PAGE", help="HTML, text, a .java file or a folder")
    mirror.add_argument("--package", help="an import name, such as generated.pytorch, or a folder")
    mirror.add_argument("--json", action="store_true", help="print the result as JSON")
    mirror.add_argument("--emit-preset", nargs="?", const="-", metavar="FILE", help="write rules from the pages")
    command("schema", _schema, "Print the JSON Schema of presets.")
    command("cmake-dir", _cmake_dir, "Print the folder of the CMake package, for cxxmirror_DIR.")
    return parser


def _add_build_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("preset", nargs="?", help=f"a bundled name or a TOML file (default: {_DEFAULT_PRESET})")
    parser.add_argument("--out", type=Path, default=Path("generated"), metavar="DIR", help="default: generated")
    parser.add_argument("-j", "--jobs", type=_positive, metavar="N", help="how many compilers run at once")
    _add_library_arguments(parser)


def _add_library_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("a library with no preset")
    group.add_argument("--name", help="the package's name")
    for key, (flag, metavar, help) in _LIBRARY_FLAGS.items():
        group.add_argument(flag, dest=key, action="append", default=[], metavar=metavar, help=help)
    group.add_argument("--namespace", action="append", default=[], metavar="NS", help="bind it at the top level")
    group.add_argument("--compile-commands", metavar="FILE", help="a compile_commands.json to take flags from")
    group.add_argument("--std", help="the C++ standard (default: c++20)")
    group.add_argument("--style", choices=get_args(Style), help="default: python, and plain for init")
    group.add_argument("--use", action="append", default=[], metavar="NAME", help="a bundled set of conversions")


def _positive(text: str) -> int:
    if not text.isdigit() or int(text) < 1:
        raise argparse.ArgumentTypeError("it must be a positive number")
    return int(text)


def _library_table(arguments: argparse.Namespace) -> LibraryTable:
    if not arguments.headers or not arguments.name:
        arguments.usage_error("--header and --name go together, and the other library flags need them")
    loading.check_package_name(arguments.name)
    return LibraryTable(**{key: getattr(arguments, key) for key in (*_LIBRARY_FLAGS, "compile_commands", "std")})


def _preset(arguments: argparse.Namespace) -> Preset:
    described = (*_LIBRARY_FLAGS, "name", "namespace", "compile_commands", "std", "style", "use")
    if all(getattr(arguments, key) in (None, []) for key in described):
        return loading.load(arguments.preset or _DEFAULT_PRESET)
    if arguments.preset:
        arguments.usage_error("give either a preset or the flags that describe a library")
    settings = {
        "folder": os.getcwd(),
        "name": arguments.name,
        "style": arguments.style or "python",
        "namespaces": arguments.namespace,
        "use": arguments.use,
        "library": _library_table(arguments).model_dump(exclude_defaults=True),
    }
    return loading.described(settings)


def _build(arguments: argparse.Namespace) -> None:
    _bring_up_to_date(_preset(arguments), arguments)


def _wheel(arguments: argparse.Namespace) -> None:
    from packaging.version import InvalidVersion, Version

    from generator._packaging.metadata import metadata_of
    from generator._packaging.wheels import write_wheel

    try:
        version = Version(arguments.version)
    except InvalidVersion:
        arguments.usage_error(f"--version takes a version such as 1.2.0, not {arguments.version!r}")
    preset = _preset(arguments)
    described = [(each, metadata_of(each, version)) for each in preset.lineage()]
    out = arguments.out
    if arguments.manylinux and not (out / preset.name / REPORT).exists():
        arguments.out = out / ".build"  # `twine upload DIR/*` must find only wheels.
    _bring_up_to_date(preset, arguments)
    for each, metadata in described:
        print(write_wheel([each], arguments.out, metadata, out, manylinux=arguments.manylinux).summary())


def _bring_up_to_date(preset: Preset, arguments: argparse.Namespace) -> None:
    from generator._pipeline import Options, build

    folder, start = arguments.out / preset.name, time.monotonic()
    options = Options(out=arguments.out, command=arguments.command_line, jobs=arguments.jobs)
    if with_progress(lambda say: build(preset, replace(options, progress=say))):
        report = _read_report(folder)
        print(f"Built {folder} in {time.monotonic() - start:.1f} s.", summary_text(report), *_pruned(report), sep="\n")
        print(f"Details: python -m generator report {shlex.quote(str(folder))}")
    else:
        print(f"{folder} is up to date.")


def _pruned(report: Any) -> Iterator[str]:
    """A line for each limit that was reached."""
    names = defaultdict(list)
    for row in report["declarations"]:
        if row.get("reason") == "over_limit":
            names[row["detail"]].append(row["name"])
    for limit, (first, *others) in names.items():
        yield f"Pruned {first}{f' and {len(others):,} more' if others else ''}: {limit}."


def _init(arguments: argparse.Namespace) -> None:
    table = _library_table(arguments)
    loading.check_conversions(arguments.use)
    path = arguments.out / f"{arguments.name}.toml"

    def from_preset(name: str) -> str:
        return os.path.relpath(name, arguments.out) if os.path.exists(name) and not os.path.isabs(name) else name

    library: dict[str, Any] = {key: getattr(table, key) for key in _LIBRARY_FLAGS}
    library |= {key: [*map(from_preset, library[key])] for key in _PATH_KEYS}
    library |= {"std": table.std or "", "compile_commands": from_preset(table.compile_commands or "")}
    values = {"name": arguments.name, "style": arguments.style or "plain", "namespaces": arguments.namespace}
    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(template("preset.toml.j2").render(library=library, use=arguments.use, **values))
    except OSError as error:
        raise BuildError(f"cannot write {path}: {error.strerror}") from None
    print(f"Wrote {path}. Build it with: python -m generator build {shlex.quote(str(path))}")


def _read_report(folder: Path) -> Any:
    try:
        return json.loads((folder / REPORT).read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise BuildError(f"{folder} is not a generated package: cannot read its {REPORT} ({error})") from None


def _report(arguments: argparse.Namespace) -> None:
    report = _read_report(arguments.package)
    print(json.dumps(report, indent=1) if arguments.json else report_text(report))


def _freeze(arguments: argparse.Namespace) -> None:
    from generator._on_demand.freezing import freeze

    added = freeze(arguments.package, arguments.to, Path(cache_folder()))
    print(f"Wrote {arguments.to}, with {added:,} new instance{'s' * (added != 1)}.")
    print(f"Build a wheel with: python -m generator wheel {shlex.quote(str(arguments.to))}")


def _cache(arguments: argparse.Namespace) -> None:
    from generator._on_demand import cache

    folder = Path(cache_folder())
    for name in cache.clear(folder) if arguments.clear else ():
        print(f"A running program uses {name}, so only its instances were removed.")
    print(*cache.listing(folder), sep="\n")


def _mirror(arguments: argparse.Namespace) -> int:
    from generator._mirror import run

    if not arguments.package and not arguments.emit_preset:
        arguments.usage_error("give --package, --emit-preset or both")
    return run(arguments.pages, arguments.package, as_json=arguments.json, emit_preset=arguments.emit_preset)


def _cmake_dir(arguments: argparse.Namespace) -> None:
    from generator._cmake import FOLDER

    print(FOLDER)


def _schema(arguments: argparse.Namespace) -> None:
    print(json.dumps(schema.json_schema(), indent=2))
