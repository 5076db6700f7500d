"""The `mirror` command."""

from __future__ import annotations

import sys
from pathlib import Path

from generator._errors import BuildError
from generator._mirror.comparison import Status, compare
from generator._mirror.emission import preset_text
from generator._mirror.output import json_text, table_text
from generator._mirror.package import Package
from generator._mirror.pages import read_page


def run(pages: list[Path], package: str | None, *, as_json: bool, emit_preset: str | None) -> int:
    """`emit_preset` is a file, or "-" for standard output. The result is the exit status."""
    read = [read_page(path) for path in pages]
    built = Package(package) if package else None
    if emit_preset:
        _emit(preset_text(read), emit_preset)
    if built is None:
        return 0
    results = [(page, compare(page, built)) for page in read]
    # A preset on standard output must stay valid TOML.
    stream = sys.stderr if emit_preset == "-" else sys.stdout
    print(json_text(built.name, results) if as_json else table_text(results), file=stream)
    return int(any(each.status is Status.MISSING for _, findings in results for each in findings))


def _emit(text: str, destination: str) -> None:
    if destination == "-":
        sys.stdout.write(text)
        return
    try:
        with open(destination, "x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise BuildError(f"{destination} exists, and --emit-preset does not overwrite a file") from None
    except OSError as error:
        raise BuildError(f"cannot write {destination}: {error.strerror}") from None
    print(f"Wrote {destination}. Fill in its [library] table, then build it.", file=sys.stderr)
