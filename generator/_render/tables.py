"""The JSON that tells the runtime how to call each thunk. An entry takes one line, so that diffs stay small."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, astuple
from typing import Any

from generator._plan.ir.data import (
    CallPlan,
    ClassPlan,
    Definition,
    EnumPlan,
    Export,
    FunctionPlan,
    LayoutPlan,
    OverloadPlan,
    ParameterPlan,
    Plan,
    TemplatePlan,
    TypeFacts,
)
from generator._plan.ir.effects import Effect
from generator._plan.ir.wires import listed_cell
from generator._render.parts import Layout, Part
from generator._render.wire_names import WireNames


def dumped(value: Any, depth: int = 2, indent: str = "") -> str:
    """JSON that is spread over lines for `depth` levels."""
    if depth == 0 or not isinstance(value, dict | list) or not value:
        return json.dumps(value)
    inner = f"{indent} "
    if isinstance(value, dict):
        items = (f"{inner}{json.dumps(key)}: {dumped(each, depth - 1, inner)}" for key, each in value.items())
        return "{\n" + ",\n".join(items) + f"\n{indent}}}"
    return "[\n" + ",\n".join(inner + dumped(each, depth - 1, inner) for each in value) + f"\n{indent}]"


def present(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value}


def _parameter(plan: ParameterPlan, wire_name: WireNames) -> dict[str, Any]:
    return present(
        {
            "name": plan.name,
            "wire": wire_name(plan.wire),
            "optional": plan.optional,
            "constant": plan.constant,
            "default": plan.default and _overload(plan.default, wire_name),
            "out": plan.out,
            "counts": plan.counts,
        }
    )


def _effect(effect: Effect) -> list[Any]:
    return [effect.kind, effect.source, effect.target, *([list(effect.offsets)] if effect.offsets else [])]


def _overload(plan: OverloadPlan, wire_name: WireNames) -> dict[str, Any]:
    described = {
        "signature": plan.signature,
        "body": plan.body,
        "this": plan.this and wire_name(plan.this),
        "contents": plan.contents and list(astuple(plan.contents)),
        "parameters": [_parameter(each, wire_name) for each in plan.parameters],
    }
    return {
        **present(described),
        "result": wire_name(plan.result),
        "returns": plan.result.returns,
        "thunks": plan.thunks,
        **present({"effects": [*map(_effect, plan.effects)], **vars(plan.flags)}),
    }


def _call(plan: CallPlan, wire_name: WireNames) -> dict[str, Any]:
    return {
        "name": plan.name,
        "role": plan.role,
        "overloads": [_overload(each, wire_name) for each in plan.overloads],
        **present({"subclass_overloads": [_overload(each, wire_name) for each in plan.subclass_overloads]}),
        **present({"template": plan.template and _template(plan.template)}),
    }


def _template(plan: TemplatePlan) -> dict[str, Any]:
    optional = {name: getattr(plan, name) for name in ("name", "of", "counts", "converts", "first")}
    return {"kind": plan.kind, **present(optional)}


def _layout(plan: LayoutPlan, wire_name: WireNames) -> dict[str, Any]:
    subclass = plan.subclass and {
        "delete": plan.subclass.delete,
        "attach": plan.subclass.attach,
        "sealed": plan.subclass.sealed,
        "methods": [
            [each.index, each.names, each.pure, *map(wire_name, (each.result, *each.arguments))]
            for each in plan.subclass.methods
        ],
    }
    optional = {
        "trivially copyable": plan.trivially_copyable,
        "polymorphic": plan.polymorphic,
        "view": plan.view,
        "delete": plan.delete,
        "array": plan.array,
        "share": plan.share,
        "bases": plan.bases,
        "offsets": plan.offsets,
        "fields": plan.fields,
        "signature": plan.signature,
        "shown": plan.shown,
        "accepts": plan.accepts,
        "holds": plan.holds,
        "measure": plan.measure,
        "export": plan.export and [plan.export.call, *listed_cell(plan.export.cell)],
        "pool": plan.pool,
        "copies to move": plan.copies_to_move,
        "javacpp": plan.javacpp,
        "undefined": plan.undefined,
        "subclass": subclass,
        "converts": plan.converts,
        "templates": plan.templates,
        "unlisted": plan.unlisted,
        "absent": plan.absent,
        "aggregate": plan.aggregate,
        "pointers": plan.pointers,
        "copies": plan.copies,
        "unreachable": plan.unreachable,
        "protected": plan.protected,
        "conversions": plan.conversions,
        "text": plan.text,
        "compared as": plan.compared_as,
    }
    return {"name": plan.name, "size": plan.size, "constructor": plan.constructor, **present(optional)}


def part_table(part: Part, layout: Layout, wire_name: WireNames) -> dict[str, Any]:
    """An `_abi.PartTable`, but for its fingerprint."""
    callers = [each for each in part.definitions if not isinstance(each, EnumPlan)]
    enums = [each for each in part.definitions if isinstance(each, EnumPlan)]
    calls = {call.identifier: _call(call, wire_name) for each in callers for call in each.calls}
    classes = {
        each.key: _layout(each.layout, wire_name) for each in callers if isinstance(each, ClassPlan) and each.layout
    }
    return {
        "definitions": {each.key: layout.places[each.key][1] for each in part.definitions if _has_object(each)},
        **present(
            {
                "enums": {each.key: each.spelling for each in enums},
                "masks": {each.key: each.mask for each in enums if each.mask and (each.scoped or each.operators)},
                "operators": {each.key: dict(each.operators) for each in enums if each.operators},
            }
        ),
        "classes": classes,
        "wires": dict(sorted((name, wire.listed()) for wire, name in wire_name.names.items())),
        "calls": calls,
    }


def _has_object(definition: Definition) -> bool:
    """An instance of a function template is only a call."""
    return not isinstance(definition, FunctionPlan) or bool(definition.functions)


def _is_found_by_key(definition: Definition) -> bool:
    return _has_object(definition) or definition.key.startswith("_operator_")


def _export(export: Export) -> list[str]:
    if template := export.template:
        return [export.kind, template.kind, template.name, template.doc]
    return [export.kind, export.target, *filter(None, [export.member])]


def answers_table(plan: Plan, layout: Layout) -> dict[str, Any]:
    """An `_abi.AnswerTable` for each question's key."""
    calls = {each.key: each.calls[0].identifier for each in plan.definitions if isinstance(each, FunctionPlan)}
    return {
        key: present(asdict(each) | {"call": each.call and [layout.places[each.call][0], calls[each.call]]})
        for key, each in plan.answers.items()
    }


def index_table(plan: Plan, layout: Layout) -> dict[str, Any]:
    unlisted = {one.key: [name for name, each in one.exports.items() if not each.listed] for one in plan.namespaces}
    return {
        "lazy": layout.lazy,
        "namespaces": {
            namespace.key: {name: _export(each) for name, each in namespace.exports.items()}
            for namespace in plan.namespaces
        },
        "definitions": {each.key: layout.places[each.key] for each in plan.definitions if _is_found_by_key(each)},
        "derived": dict(plan.derived),
        "exceptions": [
            present({"match": each.match, "message": each.message, "class": each.key, "builtin": each.builtin})
            for each in plan.exceptions
        ],
        **({"absent": [each.key for each in plan.namespaces if each.has_absences]} if plan.absent else {}),
        **present(
            {
                "javacpp": plan.javacpp,
                "unlisted": present(unlisted),
                "deferred": {key: present(asdict(each)) for key, each in plan.deferred.items()},
            }
        ),
    }


def types_table(plan: Plan) -> dict[str, Any]:
    return {spelling: asdict(facts) for spelling, facts in plan.types.items()}


def inherited_types(parent: str, table: Mapping[str, Any]) -> dict[str, TypeFacts]:
    """A parent's `types_table`, with its keys as its children see them."""

    def seen_from_child(hint: str) -> str:
        return f"`{parent}:{hint[1:]}" if hint.startswith("`") and ":" not in hint else hint

    return {
        spelling: TypeFacts(
            **facts
            | {
                "key": f"{parent}:{facts['key']}",
                "also_takes": tuple(map(seen_from_child, facts["also_takes"])),
                "ancestors": tuple(facts["ancestors"]),
            }
        )
        for spelling, facts in table.items()
    }
