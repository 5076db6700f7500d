"""Gives the model a declaration for each member that a rule makes with @Name's suffixes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from generator._model.declarations import Access, Function, FunctionKind, Suffix, Variable
from generator._model.model import Model
from generator._model.types import (
    ArrayType,
    PointerType,
    RecordType,
    ReferenceType,
    ScalarKind,
    ScalarType,
    Type,
    referent,
)
from generator._plan.context.name_forms import arrays_in, members_of, suffix_query
from generator._plan.context.rulebook import Rulebook
from generator._plan.names.spelling import as_value, qualified, with_const
from generator._preset.annotations import find
from generator._preset.preset import Preset, Rule

M = TypeVar("M", bound=Function | Variable)


def with_suffixed(model: Model, preset: Preset) -> Model:
    """One that keeps its C++ name replaces the declaration. Any other joins it."""
    rules = {_for_original(rule): rule for rule in preset.rules if rule.suffix}
    if not rules:
        return model
    book = Rulebook(replace(preset, rules=tuple(rules)), model)
    made: dict[int, list[Function | Variable]] = defaultdict(list)
    for member, record in members_of(model):
        for rule in (rules[each] for each in book.settings(member, record).rules if _is_usable(member)):
            made[id(member)] += filter(None, [_suffixed(member, rule, model)])

    records = {
        spelling: replace(each, functions=_extended(each.functions, made), variables=_extended(each.variables, made))
        for spelling, each in model.records.items()
    }
    return replace(
        model, records=records, functions=_extended(model.functions, made), variables=_extended(model.variables, made)
    )


def _extended(members: Sequence[M], made: Mapping[int, Sequence[Any]]) -> tuple[M, ...]:
    by_name = ({each.name: each for each in (member, *made.get(id(member), ()))} for member in members)
    return tuple(each for named in by_name for each in named.values())


def _for_original(rule: Rule) -> Rule:
    assert rule.suffix is not None
    return replace(rule, annotations=(), signature=rule.signature and replace(rule.signature, name=rule.suffix.name))


def _is_usable(member: Function | Variable) -> bool:
    if isinstance(member, Variable):
        return True
    return member.access is Access.PUBLIC and not member.deleted and member.kind is not FunctionKind.CONSTRUCTOR


def _suffixed(member: Function | Variable, rule: Rule, model: Model) -> Function | Variable | None:
    assert rule.suffix is not None
    text, name = rule.suffix.text, rule.signature.name if rule.signature else member.name
    type = model.types.get(suffix_query(member, text))
    if type is None:
        if rule.table.optional:
            return None
        given = member.result if isinstance(member, Function) else member.type
        raise rule.error(f"the suffix {text} of @Name does not compile for {member.name}, which gives {given.spelling}")
    if isinstance(member, Function):
        return _function(member, name, text, type, rule)
    return _variable(member, name, text, type)


def _function(function: Function, name: str, text: str, type: Type, rule: Rule) -> Function:
    """What is taken from an object that ends with the call is copied."""
    if function.virtual and name == function.name:
        raise rule.error(f"{name} is virtual, so its form with a suffix needs another `name`")
    is_temporary = isinstance(function.result, RecordType)
    result = with_const(referent(type), False) if is_temporary else as_value(type)
    if is_temporary and _points(result) and not find(rule.annotations, "Owned"):
        raise rule.error(f"the suffix {text} of @Name may point into a result that ends with the call")
    value = "std::move(whole_.keep({}))" if is_temporary else "{}"
    if isinstance(referent(function.result), PointerType) and text.lstrip().startswith(("->", "[")):
        value = "cxm::followed({})"
    expression = f"({value}{text})"
    if isinstance(type, ReferenceType) and not isinstance(result, ReferenceType):
        expression = f"cxm::Is<{result.spelling}>{expression}"
    # The suffix may run code of its own, of which nothing is known.
    return replace(
        function,
        name=name,
        result=result,
        written_result="",
        suffix=Suffix(member=function.name, text=expression, is_temporary=is_temporary),
        virtual=False,
        pure=False,
        final=False,
        noexcept=False,
        may_block=True,
        brief=False,
        dispatches=(),
        blocks_only_in=(),
    )


def _points(type: Type) -> bool:
    """A C string does not count, since it is copied before the thunk ends."""
    target = type.target if isinstance(type, PointerType) else None
    is_text = isinstance(target, ScalarType) and target.kind is ScalarKind.CHARACTER and target.const
    return isinstance(type, PointerType | ArrayType) and not is_text


def _variable(variable: Variable, name: str, text: str, type: Type) -> Variable:
    arrays = arrays_in(variable.type)
    is_temporary = not isinstance(type, ReferenceType)
    whole = with_const(referent(type), is_temporary or referent(type).const)
    for array in reversed(arrays):
        whole = replace(array, spelling=f"cxm::Is<{qualified(whole)}>[{array.length}]", element=whole)
    return replace(
        variable,
        name=name,
        type=whole,
        written=qualified(referent(type)) + "".join(f"[{each.length}]" for each in arrays),
        suffix=Suffix(member=variable.name, text=text, indices=len(arrays), is_temporary=is_temporary),
        bits=None,
        offset=None,
        pointer_offsets=None,
        constant=None,
    )
