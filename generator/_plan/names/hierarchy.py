"""Questions about a class's bases and members that the model answers only indirectly."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from generator._model.declarations import Access, Function, FunctionKind, Record, Template, Variable
from generator._model.model import Model
from generator._model.types import ReferenceType, referent


def ancestors(record: Record, model: Model) -> Iterator[Record]:
    """Public bases at any depth, nearest first along each line."""
    for base in record.bases:
        if base.access is Access.PUBLIC and (found := model.records.get(base.type.spelling)):
            yield found
            yield from ancestors(found, model)


def lineage(record: Record, model: Model) -> list[Record]:
    """The class itself, then its ancestors."""
    return [record, *ancestors(record, model)]


def copy_kind(function: Function, record: Record) -> str | None:
    """`copy` or `move`, for a constructor or an assignment from the class itself."""
    if function.kind is not FunctionKind.CONSTRUCTOR and function.name != "operator=":
        return None
    if not function.parameters or any(each.default is None for each in function.parameters[1:]):
        return None
    type = function.parameters[0].type
    if referent(type).spelling != record.type.spelling:
        return None
    return "move" if isinstance(type, ReferenceType) and type.rvalue else "copy"


def has_special(record: Record, kind: str, *, constructor: bool) -> bool:
    return any(
        copy_kind(each, record) == kind and not each.deleted and each.access is Access.PUBLIC
        for each in record.functions
        if (each.kind is FunctionKind.CONSTRUCTOR) == constructor
    )


def visible_members(record: Record, model: Model, is_bound: Callable[[str], bool]) -> list[Function | Variable]:
    """The class's own members, and those that it shows of the bases that have no class of their own."""
    members: list[Function | Variable] = [*record.functions, *record.variables]
    seen = {id(member) for member in members}
    for base in record.bases:
        flattened = model.records.get(base.type.spelling)
        if base.access is not Access.PUBLIC or flattened is None or is_bound(base.type.spelling):
            continue
        for member in visible_members(flattened, model, is_bound):
            if id(member) not in seen and _is_inherited(member, record):
                seen.add(id(member))
                members.append(member)
    return members


def visible_templates(record: Record, model: Model, is_bound: Callable[[str], bool]) -> Iterator[Template]:
    """As `visible_members`."""
    yield from record.templates
    for base in record.bases:
        flattened = model.records.get(base.type.spelling)
        if base.access is Access.PUBLIC and flattened is not None and not is_bound(base.type.spelling):
            for each in visible_templates(flattened, model, is_bound):
                is_special = each.function_kind is FunctionKind.CONSTRUCTOR or each.name == "operator="
                if each.operand is not None or not (is_special or each.name in record.member_names):
                    yield each


def _is_inherited(member: Function | Variable, record: Record) -> bool:
    if isinstance(member, Function) and member.kind is FunctionKind.FRIEND:
        return True
    if isinstance(member, Function) and (member.kind is FunctionKind.CONSTRUCTOR or member.name == "operator="):
        return False
    return member.name not in record.member_names


def bound_bases(record: Record, model: Model, is_bound: Callable[[str], bool]) -> dict[str, bool]:
    """The nearest public bases that have a class, and whether the way to each crosses a virtual base."""
    found: dict[str, bool] = {}
    for base in record.bases:
        spelling = base.type.spelling
        if base.access is not Access.PUBLIC:
            continue
        if is_bound(spelling):
            found.setdefault(spelling, base.virtual)
        elif spelling in model.records:
            for further, virtual in bound_bases(model.records[spelling], model, is_bound).items():
                found.setdefault(further, virtual or base.virtual)
    return found
