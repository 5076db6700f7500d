"""The classes and enums that a declaration mentions."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator

from generator._model.declarations import (
    Alias,
    Declaration,
    Function,
    Variable,
)
from generator._model.request import Request
from generator._model.types import ArrayType, EnumType, FunctionType, PointerType, RecordType, ReferenceType, Type
from generator._parse.closure.adapting import Adapting
from generator._parse.read.stand_ins import STAND_INS


def types_in(declaration: Declaration) -> Iterator[Type]:
    if isinstance(declaration, Function) and not declaration.deleted:
        yield declaration.result
        yield from (parameter.type for parameter in declaration.parameters)
    elif isinstance(declaration, Variable):
        yield declaration.type
    elif isinstance(declaration, Alias):
        yield declaration.target


def _parts(type_: Type | str | None, value_templates: Container[str | None]) -> Iterable[Type | str] | None:
    """None for a type that stands for itself."""
    if isinstance(type_, PointerType | ReferenceType):
        return (type_.target,)
    if isinstance(type_, ArrayType):
        return (type_.element,)
    if isinstance(type_, FunctionType):
        return (type_.result, *type_.parameters)
    is_value = isinstance(type_, RecordType) and (type_.template in value_templates or type_.template in STAND_INS)
    return type_.arguments if is_value and isinstance(type_, RecordType) else None


def named_in(type_: Type | str) -> Iterator[RecordType | EnumType]:
    """Every class and enum that it is spelled with."""
    if isinstance(type_, RecordType | EnumType):
        yield type_
    for part in type_.arguments if isinstance(type_, RecordType) else _parts(type_, ()) or ():
        yield from named_in(part)


def records_in(type_: Type | str, value_templates: Container[str | None]) -> Iterator[RecordType]:
    parts = _parts(type_, value_templates)
    if parts is None and isinstance(type_, RecordType):
        yield type_
    for part in parts or ():
        yield from records_in(part, value_templates)


def tags_in(
    type_: Type | str | None, request: Request, adapting: Adapting, outer: tuple[str, ...] = ()
) -> Iterator[RecordType | EnumType]:
    """An adapted class stands for the types that it crosses as. One that is still undecided stands for itself."""
    parts = _parts(type_, request.value_templates)
    if isinstance(type_, RecordType) and adapting.is_undecided(type_):
        parts = None
    elif isinstance(type_, RecordType) and type_.spelling in adapting.found:
        parts = () if type_.spelling in outer else [each.type for each in adapting.found[type_.spelling]]
        outer = (*outer, type_.spelling)
    if parts is None and isinstance(type_, RecordType | EnumType):
        yield type_
    for part in parts or ():
        yield from tags_in(part, request, adapting, outer)
