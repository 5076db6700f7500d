"""What C++ turns an object into by itself, which the runtime uses for arguments, comparisons and `str`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from generator._model.declarations import Access, Function, Record
from generator._model.types import EnumType, ScalarKind, ScalarType, Type, referent
from generator._plan.calls import calls
from generator._plan.calls.calls import Call, formatted, written
from generator._plan.calls.reporting import plan_quietly
from generator._plan.members.members import Members
from generator._plan.members.methods import member_call
from generator._plan.names import hierarchy, operators, spelling
from generator._plan.names.value_kinds import STAYS_IN_CPP

_COMPARED_AS = ("container", "value", "bool")


@dataclass(frozen=True)
class Conversions:
    """As `LayoutPlan` has them."""

    calls: tuple[str, ...] = ()
    text: str | None = None
    compared_as: str | None = None


def plan_conversions(record: Record, functions: Sequence[Function], members: Members) -> Conversions:
    context = members.context
    implicit: list[str] = []
    text, kinds = None, set()
    for function in (each for each in functions if _is_conversion(each)):
        call = calls.giving_value(member_call(function, record, (), context))
        result = referent(function.result)
        is_text = result.spelling in (*spelling.STRINGS, "const char *")
        is_wanted = (is_text or not function.explicit) and not call.settings.table.skip
        if is_wanted and (plan := plan_quietly(call, context)):
            identifier = members.call(f"__as__.{len(members.calls)}", "method", [plan]).identifier
            text = text or (identifier if is_text else None)
            implicit += [identifier] * (not function.explicit)
            kinds |= set() if function.explicit else {_comparable_as(result)}
    for call in _as_containers(record, members):
        if plan := plan_quietly(call, context):
            implicit.append(members.call(f"__as__.{len(members.calls)}", "method", [plan]).identifier)
            kinds.add("container")
    return Conversions(tuple(implicit), text, next((each for each in _COMPARED_AS if each in kinds), None))


def _is_conversion(function: Function) -> bool:
    is_usable = function.access is Access.PUBLIC and not function.deleted and function.ref_qualifier != "&&"
    is_named_by_type = function.name.startswith("operator ") and not function.parameters
    return (
        is_usable
        and is_named_by_type
        and bool(operators.operator_of(function))
        and not operators.is_safe_bool(function)
    )


def _comparable_as(type: Type) -> str | None:
    if isinstance(type, ScalarType) and type.kind is ScalarKind.BOOL:
        return "bool"
    return "value" if isinstance(type, ScalarType | EnumType) or type.spelling in spelling.STRINGS else None


def _container_bases(record: Record, members: Members) -> Iterator[Type]:
    catalog = members.context.catalog
    for base in (base for each in hierarchy.lineage(record, members.context.model) for base in each.bases):
        if (
            base.access is Access.PUBLIC
            and catalog.shape(base.type) in STAYS_IN_CPP
            and not catalog.is_bound(base.type.spelling)
        ):
            yield base.type


def _as_containers(record: Record, members: Members) -> Iterator[Call]:
    for base in _container_bases(record, members):
        function = written("as_container", spelling.reference_to(base), place=record.place)
        expression = formatted(f"static_cast<{base.spelling}&>(self)")
        yield Call(function=function, expression=expression, owner=record.type, receiver="mutable")
