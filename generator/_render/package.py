"""All the text of a generated package."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cxxmirror._abi import ABI, ABSENT, ANSWERS, INDEX, TYPES
from generator._model.library import Library
from generator._plan.ir.data import Export, NamespacePlan, Plan
from generator._preset.preset import Preset
from generator._render import tables
from generator._render.parts import Layout, lay_out
from generator._render.report import report_table
from generator._render.shim import Shard
from generator._render.templates import literal, template
from generator._render.wire_names import WireNames
from generator._render.wrappers import PartText

REPORT = "_report.json"


@dataclass(frozen=True)
class Package:
    """`fingerprint` covers the shim and the tables, so it changes whenever one would not fit the other."""

    files: Mapping[str, str]
    fingerprint: str


def render(
    plan: Plan, preset: Preset, library: Library, prelude: str, shards: Sequence[Shard], parents: Mapping[str, str]
) -> Package:
    """`parents` has the fingerprint of each package that this one inherits."""
    layout = lay_out(plan)
    files = {"shim/prelude.hpp": prelude, **{f"shim/{each.name}": each.text for each in shards}, "py.typed": ""}
    wire_names = {part.name: WireNames() for part in layout.parts}
    part_tables = {
        part.name: tables.dumped(tables.part_table(part, layout, wire_names[part.name])) for part in layout.parts
    }
    fingerprint = hashlib.sha256("".join([*files.values(), *part_tables.values()]).encode()).hexdigest()[:16]
    exports = (each for namespace in plan.namespaces for each in namespace.exports.values())
    templates = {_template_type(each): each.template for each in exports if each.template}
    for part in layout.parts:
        for end, stub in (("py", False), ("pyi", True)):
            typed = templates if part is layout.parts[-1] else {}
            files[f"{part.name}.{end}"] = PartText(
                part, layout, wire_names[part.name], stub=stub, templates=typed
            ).render()
        files[f"{part.name}.json"] = (
            part_tables[part.name].replace("{", f'{{\n "fingerprint": "{fingerprint}",', 1) + "\n"
        )
    for namespace in plan.namespaces:
        files |= _namespace_files(namespace, preset, layout)
    helpers = (*preset.python_helpers, *plan.python_modules)
    files |= {f"_{path.name}": path.read_text(encoding="utf-8-sig") for path in helpers}
    index = {
        "name": preset.name,
        "abi": ABI,
        "fingerprint": fingerprint,
        "rebuild": f"python -m generator build {preset.source}",
        "parents": dict(parents),
        "package": _host_package(library),
        **({"helpers": [f"_{path.stem}" for path in plan.python_modules]} if plan.python_modules else {}),
        **tables.index_table(plan, layout),
    }
    files[INDEX] = tables.dumped(index) + "\n"
    files[TYPES] = tables.dumped(tables.types_table(plan), 1) + "\n"
    if plan.absent:
        files[ABSENT] = tables.dumped(dict(plan.absent), 1) + "\n"
    if plan.answers:
        files[ANSWERS] = tables.dumped(tables.answers_table(plan, layout), 1) + "\n"
    files[REPORT] = tables.dumped(report_table(preset.name, preset.style, plan.report)) + "\n"
    return Package(files, fingerprint)


@dataclass(frozen=True)
class Addition:
    """The instances of one question, as a module with its tables. `helpers` has the sources of further modules."""

    source: str
    table: Mapping[str, Any]
    index: Mapping[str, Any]
    helpers: Mapping[str, str]
    answers: Mapping[str, Any]
    absent: Mapping[str, Any]


def render_addition(plan: Plan) -> Addition:
    layout, wire_names = lay_out(plan, whole=True), WireNames()
    (part,) = layout.parts
    table = tables.part_table(part, layout, wire_names)
    return Addition(
        source=PartText(part, layout, wire_names, stub=False).render(),
        table=table,
        index=tables.index_table(plan, layout) | {"types": tables.types_table(plan)},
        helpers={f"_{path.stem}": path.read_text(encoding="utf-8-sig") for path in plan.python_modules},
        answers=tables.answers_table(plan, layout),
        absent=dict(plan.absent),
    )


def _template_type(export: Export) -> str:
    return f"_{export.target.replace('.', '_')}_template"


def _host_package(library: Library) -> dict[str, Any] | None:
    if library.python_package is None:
        return None
    return {"name": library.python_package, "folders": library.package_link_paths, "libraries": library.link}


def _namespace_files(namespace: NamespacePlan, preset: Preset, layout: Layout) -> dict[str, str]:
    path = namespace.key.split(".") if namespace.key else []
    values = {
        "doc": f"The C++ namespace {'::'.join(path)}." if path else preset.description or f"Bindings of {preset.name}.",
        "depth": len(path),
        "constants": [(name, literal(value), type(value).__name__) for name, value in namespace.constants.items()],
        "lines": list(dict.fromkeys(_stub_lines(namespace, layout, "." * (len(path) + 1)))),
        "names": sorted(
            {
                *(name for name, e in namespace.exports.items() if e.listed and e.kind != "instance"),
                *namespace.constants,
            }
        ),
    }
    return {
        "/".join([*path, f"__init__.{end}"]): template(f"namespace.{end}.j2").render(values) for end in ("py", "pyi")
    }


def _stub_lines(namespace: NamespacePlan, layout: Layout, root: str) -> Iterator[str]:
    for name, export in namespace.exports.items():
        parent, _, key = export.target.rpartition(":")
        if export.kind == "module":
            outer, _, module = export.target.rpartition(".")
            yield f"from {root}{outer} import {module} as {name}" if module else f"{name}: _b.object"
        elif export.kind == "instance":
            yield from ("import typing as _typing", f"{name}: _typing.Any")
        elif export.template:
            part = layout.parts[-1].name
            yield from (f"from {root} import {part}", f"{name}: {part}.{_template_type(export)}")
        elif export.kind == "helper":
            yield f"from {root}{export.target} import {name} as {name}"
        elif parent:
            yield from (f"import {parent} as _{parent}", f"{name} = _{parent}.{key}")
        elif export.member:
            part, identifier = layout.places[key]
            yield from (f"from {root} import {part}", f"{name}: {part}.{identifier}")
        else:
            part, identifier = layout.places[key]
            yield f"from {root}{part} import {identifier} as {name}"
