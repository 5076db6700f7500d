"""The classes and enums that a declaration mentions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from generator._model.declarations import (
    Alias,
    Declaration,
    Function,
    Variable,
)
from generator._model.request import Request
from generator._model.types import ArrayType, EnumType, FunctionType, PointerType, RecordType, ReferenceType, Type
from generator._parse.closure.adapting import Adapting


def types_in(declaration: Declaration) -> Iterator[Type]:
    if isinstance(declaration, Function) and not declaration.deleted:
        yield declaration.result
        yield from (parameter.type for parameter in declaration.parameters)
    elif isinstance(declaration, Variable):
        yield declaration.type
    elif isinstance(declaration, Alias):
        yield declaration.target


def tags_in(
    type_: Type | str | None, request: Request, adapting: Adapting, outer: tuple[str, ...] = ()
) -> Iterator[RecordType | EnumType]:
    """An adapted class stands for the types that it crosses as. One that is still undecided stands for itself."""
    parts: Iterable[Type | str] = ()
    if isinstance(type_, PointerType | ReferenceType):
        parts = (type_.target,)
    elif isinstance(type_, ArrayType):
        parts = (type_.element,)
    elif isinstance(type_, FunctionType):
        parts = (type_.result, *type_.parameters)
    elif isinstance(type_, RecordType) and adapting.is_undecided(type_):
        yield type_
    elif isinstance(type_, RecordType) and type_.spelling in adapting.found:
        parts = () if type_.spelling in outer else [each.type for each in adapting.found[type_.spelling]]
        outer = (*outer, type_.spelling)
    elif isinstance(type_, RecordType) and type_.template in request.value_templates:
        parts = type_.arguments
    elif isinstance(type_, RecordType | EnumType):
        yield type_
    for part in parts:
        yield from tags_in(part, request, adapting, outer)
