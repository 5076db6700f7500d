"""The containers that Python may get a wrapper of, rather than a converted copy."""

from __future__ import annotations

from dataclasses import replace

from generator._model.model import Model
from generator._model.types import ArrayType, FunctionType, PointerType, RecordType, ReferenceType, Type, referent
from generator._plan.context.catalog import Catalog
from generator._plan.names import value_kinds


def held_containers(model: Model, catalog: Catalog) -> frozenset[str]:
    """Their spellings. Classes for them are made as the plan meets them, so this looks ahead, and may find more."""
    found: set[str] = set()
    seen: set[tuple[str, bool, bool, bool]] = set()

    def visit(type: Type | str, *, outward: bool, stays: bool = False) -> None:
        """`outward` says that C++ hands the type to Python, and `stays` that the value remains where it is."""
        if isinstance(type, str) or (key := (type.spelling, type.const, outward, stays)) in seen:
            return
        seen.add(key)
        match type:
            case PointerType() | ReferenceType():
                visit(type.target, outward=outward, stays=outward)
            case ArrayType():
                visit(type.element, outward=outward, stays=stays)
            case FunctionType():
                for each in (type.result, *type.parameters):
                    visit(each, outward=True)
            case RecordType() if shape := catalog.shape(type):
                stays = stays and not type.const
                if shape in value_kinds.STAYS_IN_CPP and (stays or type.spelling in catalog.types):
                    found.add(type.spelling)
                refers = shape in value_kinds.SPANS or type.spelling in catalog.types
                for argument in type.arguments:
                    visit(argument, outward=outward or refers, stays=stays or refers)

    records = model.records.values()
    for variable in (*model.variables, *(each for record in records for each in record.variables)):
        visit(variable.type, outward=True, stays=True)
    for function in (*model.functions, *(each for record in records for each in record.functions)):
        visit(function.result, outward=True)
        for parameter in function.parameters:
            visit(parameter.type, outward=function.virtual)
    # Python may hold any container by the time that an instance is called.
    instances = [each.function for each in model.resolutions if each.function]
    instances += (each for record in records if model.is_addition and record.exposed for each in record.functions)
    for function in instances:
        for parameter in function.parameters:
            visit(replace(referent(parameter.type), const=False), outward=False, stays=True)
    for record in records:
        for type in filter(None, (record.type, record.element)):
            visit(type, outward=True)
    return frozenset(found)
