"""The JSON that tells the runtime how to call each thunk. An entry takes one line, so that diffs stay small."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from generator._plan.ir.data import ClassPlan, EnumPlan, LayoutPlan, OverloadPlan, ParameterPlan, Plan, TypeFacts
from generator._plan.ir.effects import Effect, EffectKind, Party
from generator._plan.ir.wires import Kind, Wire
from generator._render.parts import Layout, Part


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


def _wire(wire: Wire) -> list[Any]:
    if wire.kind is not Kind.CODEC:
        return [wire.kind.value, *(_wire(each) if isinstance(each, Wire) else each for each in wire.arguments)]
    _, _, name, *rest = wire.listed()
    names = {"path": ["path"], "complex_number": ["complex", rest[-1]], "duration": ["duration", *rest]}
    return names.get(name, ["datetime", ["duration", *rest]])


def _tie(effect: Effect) -> str:
    if isinstance(effect.target, int):
        return "filled" if effect.source is Party.RECEIVER else f"into {effect.target}"
    if effect.kind is EffectKind.KEEP and effect.target is Party.RESULT:
        return "result"
    return "copy" if effect.kind is EffectKind.INHERIT else effect.kind


def _parameter(plan: ParameterPlan, position: int, effects: Sequence[Effect]) -> dict[str, Any]:
    return present(
        {
            "name": plan.name,
            "type": _wire(plan.wire),
            "ties": [
                _tie(each)
                for each in effects
                if position == (each.target if each.source is Party.RECEIVER else each.source)
            ],
            "optional": plan.optional,
            "constant": plan.constant,
            "default": plan.default and _overload(plan.default),
            "out": plan.out,
            "counts": plan.counts,
        }
    )


def _overload(plan: OverloadPlan) -> dict[str, Any]:
    thunks = {"thunks": plan.thunks, "subclass thunks": plan.subclass_thunks}
    parameters = [_parameter(each, position, plan.effects) for position, each in enumerate(plan.parameters)]
    described = {"signature": plan.signature, "this": plan.this and _wire(plan.this), "parameters": parameters}
    scratch = "keep" if any(each.source is Party.SCRATCH for each in plan.effects) else "borrow"
    return {
        **present(described),
        "result": _wire(plan.result),
        **{name: symbols for name, symbols in thunks.items() if symbols is not None},
        **present(vars(plan.flags) | {"scratch": plan.flags.scratch and scratch}),
    }


def _layout(plan: LayoutPlan) -> dict[str, Any]:
    subclass = plan.subclass and {
        "delete": plan.subclass.delete,
        "attach": plan.subclass.attach,
        "sealed": plan.subclass.sealed,
        "methods": [
            [each.index, each.names, each.pure, *map(_wire, (each.result, *each.arguments))]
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
        "javacpp": plan.javacpp,
        "subclass": subclass,
        "constructors": [*map(_overload, plan.constructors)],
    }
    return {"name": plan.name, "size": plan.size, **present(optional)}


def part_table(part: Part, layout: Layout) -> dict[str, Any]:
    calls = [call for each in part.definitions if not isinstance(each, EnumPlan) for call in each.calls]
    return {
        "definitions": {each.key: layout.places[each.key][1] for each in part.definitions},
        "classes": {
            each.key: _layout(each.layout) for each in part.definitions if isinstance(each, ClassPlan) and each.layout
        },
        "calls": {
            call.identifier: {"name": call.name, "role": call.role, "overloads": [*map(_overload, call.overloads)]}
            for call in calls
        },
    }


def index_table(plan: Plan, layout: Layout) -> dict[str, Any]:
    return {
        "lazy": layout.lazy,
        "namespaces": {
            namespace.key: {
                name: [each.kind, each.target, *filter(None, [each.member])] for name, each in namespace.exports.items()
            }
            for namespace in plan.namespaces
        },
        "definitions": dict(layout.places),
        "derived": dict(plan.derived),
        "exceptions": [
            present({"match": each.match, "message": each.message, "class": each.key, "builtin": each.builtin})
            for each in plan.exceptions
        ],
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
