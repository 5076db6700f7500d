"""What a program is told when it asks for something that the build left out."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace

from generator._plan.context.catalog import Catalog
from generator._plan.ir.data import ClassPlan, Definition, Plan
from generator._plan.ir.omissions import Entry, Reason
from generator._plan.names.identifiers import python_name
from generator._plan.names.scopes import join

_NAMESPACE = re.compile(r"(\w+(::|$))*")


def with_absences(plan: Plan, catalog: Catalog) -> Plan:
    reasons: dict[str, dict[str, None]] = defaultdict(dict)
    for entry in plan.report:
        if entry.reason and not entry.on_demand and (key := _key_of(entry, catalog)):
            reasons[key][_explained(entry, entry.reason)] = None
    names: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for key in sorted(reasons):
        scope, _, name = key.rpartition(".")
        names[scope][name] = tuple(reasons[key])
    absent = dict(names)
    # A library's only namespace is also shown at the top level.
    inside = {each.key for each in plan.namespaces if names[each.key]}
    return replace(
        plan,
        absent=absent,
        definitions=tuple(_knowing(each, names) for each in plan.definitions),
        namespaces=tuple(
            replace(each, has_absences=each.key in inside or bool(inside and not each.key)) for each in plan.namespaces
        ),
    )


def _key_of(entry: Entry, catalog: Catalog) -> str | None:
    scope, _, name = entry.name.rpartition("::")
    if not name.isidentifier():
        return None
    if scope in catalog.records:
        return join(catalog.types[scope].key, "__init__" if entry.kind == "constructor" else python_name(name))
    is_namespace = entry.kind not in ("method", "constructor", "field") and _NAMESPACE.fullmatch(scope)
    if not is_namespace or scope in catalog.types:
        return None
    return join(catalog.scopes.module(tuple(filter(None, scope.split("::")))), python_name(name))


def _explained(entry: Entry, reason: Reason) -> str:
    cure = reason.value.format(entry.name)
    helps = "" if cure.startswith("none") else f" What would help: {cure}"
    return f"{entry.signature or entry.name}: {entry.detail}.{helps}"


def _knowing(definition: Definition, names: dict[str, dict[str, tuple[str, ...]]]) -> Definition:
    if not isinstance(definition, ClassPlan) or definition.layout is None or not names[definition.key]:
        return definition
    present = {"__init__", *(each.name for each in definition.methods), *(each.name for each in definition.attributes)}
    absent = tuple(name for name in names[definition.key] if name not in present)
    return replace(definition, layout=replace(definition.layout, absent=absent))
