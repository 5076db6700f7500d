"""What @Name's suffixes and factories refer to, and the questions that tell which types they give."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from generator._model.declarations import Function, FunctionKind, Record, Variable
from generator._model.model import Model
from generator._model.types import ArrayType, Type
from generator._plan.names.spelling import qualified
from generator._preset.preset import Rule
from generator._preset.signatures import Signature, split


def members_of(model: Model) -> Iterator[tuple[Function | Variable, Record | None]]:
    yield from ((each, None) for each in model.functions)
    yield from ((each, None) for each in model.variables)
    for record in model.records.values():
        yield from ((each, record) for each in record.functions)
        yield from ((each, record) for each in record.variables)


def arrays_in(type: Type) -> list[ArrayType]:
    """One for each index that it takes, outermost first."""
    return [type, *arrays_in(type.element)] if isinstance(type, ArrayType) and type.length else []


def suffix_query(member: Function | Variable, text: str) -> str:
    if isinstance(member, Function):
        return f"decltype((std::declval<{qualified(member.result)}>(){text}))"
    place = member.qualified_name if member.static else f"std::declval<{member.parent}&>().{member.name}"
    return f"decltype(({member.name if member.macro else place}{'[0]' * len(arrays_in(member.type))}{text}))"


def factory_names(factory: str, scope: str) -> list[str]:
    """The qualified names that it may stand for, from the class's own scope outwards."""
    if factory.startswith("::") or "<" in Signature.parse(factory).name:
        return [factory.removeprefix("::")]
    scopes = split(scope, "::")
    return ["::".join((*scopes[:depth], factory)) for depth in range(len(scopes), -1, -1)]


def declared_factories(factory: str, record: Record, model: Model) -> list[Function]:
    """Its overloads, unless it is a template or the headers' own declarations do not have it."""
    statics = (each for one in model.records.values() for each in one.functions if each.kind is FunctionKind.STATIC)
    functions = [each for each in (*model.functions, *statics) if not each.deleted and not each.instance]
    named = (
        [f for f in functions if f.qualified_name == name] for name in factory_names(factory, record.type.spelling)
    )
    return next(filter(None, named), [])


def factory_callee(factory: str, record: Record, model: Model) -> str:
    declared = declared_factories(factory, record, model)
    return f"(::{declared[0].qualified_name})" if declared else factory


def factory_query(callee: str, constructor: Function) -> str:
    arguments = (f"std::declval<{qualified(each.type)}>()" for each in constructor.parameters)
    return f"decltype({callee}({', '.join(arguments)}))"


def _is_constructor_of(rule: Rule, function: Function) -> bool:
    return function.kind is FunctionKind.CONSTRUCTOR and bool(rule.signature and rule.signature.name == function.name)


def follow_ups(rules: Sequence[Rule], model: Model) -> Iterator[str]:
    """These go by the bare name, so a few concern members that the rule turns out not to match."""
    for rule in (each for each in rules if each.suffix or each.factory):
        for member, record in members_of(model):
            if rule.suffix and member.name == rule.suffix.name:
                yield suffix_query(member, rule.suffix.text)
            elif rule.factory and record and isinstance(member, Function) and _is_constructor_of(rule, member):
                yield factory_query(factory_callee(rule.factory, record, model), member)
