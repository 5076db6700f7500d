"""The `mirror` command."""

from __future__ import annotations

import sys
from pathlib import Path

from generator._errors import BuildError
from generator._mirror.comparison import Status, compare
from generator._mirror.emission import preset_text
from generator._mirror.inputs import read_inputs
from generator._mirror.output import folder_totals, json_text, table_text
from generator._mirror.package import Package


def run(paths: list[Path], package: str | None, *, as_json: bool, emit_preset: str | None) -> int:
    """`emit_preset` is a file, or "-" for standard output. The result is the exit status."""
    inputs = read_inputs(paths)
    built = Package(package) if package else None
    if emit_preset:
        _emit(preset_text(inputs.pages), emit_preset)
    if built is None:
        if inputs.skipped is not None:
            print(f"Total: {folder_totals(len(inputs.pages), inputs.skipped)}", file=sys.stderr)
        return 0
    results = [(page, compare(page, built)) for page in inputs.pages]
    # A preset on standard output must stay valid TOML.
    stream = sys.stderr if emit_preset == "-" else sys.stdout
    text = json_text(built.name, results, inputs.skipped) if as_json else table_text(results, inputs.skipped)
    print(text, file=stream)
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
