"""`in` as one search in C++, where that gives the answer of Python's own loop."""

from __future__ import annotations

from dataclasses import replace

from generator._model.declarations import Access, Record
from generator._model.types import EnumType, ScalarKind, ScalarType, Type, referent
from generator._plan.calls.calls import Call, formatted, written
from generator._plan.calls.reporting import plan_quietly
from generator._plan.context.context import Context
from generator._plan.convert import is_object
from generator._plan.members.members import Members
from generator._plan.names import hierarchy, spelling

_DOUBLE = ScalarType(spelling="double", kind=ScalarKind.FLOATING, size=8, signed=True)


def compared_as(item: Type, context: Context) -> Type | None:
    """The type whose `==` says in C++ what Python's would of the elements, if there is one."""
    if item.spelling in context.adapter_names:
        return None
    if isinstance(item, ScalarType):
        return {ScalarKind.FLOATING: _DOUBLE, ScalarKind.INTEGER: item, ScalarKind.BOOL: item}.get(item.kind)
    if isinstance(item, EnumType) or getattr(item, "template", None) == "std::basic_string":
        return item
    record = context.catalog.records.get(item.spelling) if is_object(item, context) else None
    if record is None or context.settings(record).table.base or not context.facts(item).copyable:
        return None
    comparisons = [each for each in record.functions if each.name == "operator=="]
    is_plain = all(
        each.access is Access.PUBLIC
        and not (each.may_block or each.deleted or context.settings(each, record).table.skip)
        and all(referent(parameter.type).spelling == item.spelling for parameter in each.parameters)
        for each in comparisons
    )
    return item if comparisons and is_plain else None


def add_search(members: Members, record: Record) -> None:
    """For a class with `begin` and `end`, unless it or a base may answer `in` in another way."""
    context = members.context
    lineage = hierarchy.lineage(record, context.model)
    is_answered = (
        members.has("__contains__")
        or any(each.name == "__contains__" for each in members.attributes)
        or any("operator[]" in base.member_names for base in lineage[1:])
        or any((table := context.settings(each).table).base or table.iterate for each in lineage)
    )
    if is_answered or not (members.has("__iter__") and record.iteration.standard and record.const_element):
        return
    item = replace(referent(record.const_element), const=False)
    if record.element and referent(record.element).spelling != item.spelling:
        return
    if compared := compared_as(item, context):
        blocks = record.iteration.start_may_block
        function = written("__contains__", spelling.BOOL, ("value", compared), place=record.place, may_block=blocks)
        expression = formatted(f"cxm::holds<{compared.spelling}>(self, $0)")
        call = Call(function=function, expression=expression, owner=record.type, receiver="const")
        if plan := plan_quietly(call, context):
            members.search = members.call("__contains__", "method", [plan]).identifier
