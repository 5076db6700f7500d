"""Which classes are plain structs, and where the compiler puts their fields."""

from __future__ import annotations

from collections.abc import Iterator

from generator._model.cells import COMPLEX, Cell, PlainField, PlainStruct, number_cell, repeated
from generator._model.declarations import Access
from generator._model.types import ScalarType
from generator._parse.clang.cursors import ClangType
from generator._parse.clang.kinds import Kind, TypeKind
from generator._parse.scan.index import is_reserved, namespace_of
from generator._parse.scan.types import read_builtin

_BITS_PER_BYTE = 8


def plain_struct(record: ClangType) -> PlainStruct | None:
    """`record` must be trivially copyable, and so has nothing virtual."""
    key = ("plain struct", record.identity)
    if key not in record.unit.memo:
        found = list(_fields(record, 0))
        fields = sorted(filter(None, found), key=lambda each: each.offset)
        is_plain = found and len({each.name for each in fields}) == len(found)
        record.unit.memo[key] = PlainStruct(record.size, record.alignment, tuple(fields)) if is_plain else None
    known: PlainStruct | None = record.unit.memo[key]
    return known


def _fields(record: ClangType, start: int) -> Iterator[PlainField | None]:
    """None stands for a part that rules the class out. `start` is in bits."""
    declaration = record.declaration
    if declaration.kind == Kind.UNION:
        yield None
    for base in record.bases():
        inherited = list(_fields(base.type.canonical, start + declaration.bit_offset_of(base)))
        yield from [None] if inherited and base.access is not Access.PUBLIC else inherited
    for field in record.fields():
        type_, offset = field.type.canonical, start + field.bit_offset
        if field.access is not Access.PUBLIC or field.bit_width is not None:
            yield None
        elif type_.kind == TypeKind.RECORD and type_.declaration.is_anonymous_member():
            yield from _fields(type_, offset)
        else:
            cell = _cell(type_)
            yield PlainField(field.name, offset // _BITS_PER_BYTE, cell) if cell else None


def _cell(type_: ClangType) -> Cell | None:
    if type_.is_const() or type_.is_volatile():
        return None
    if type_.kind == TypeKind.ARRAY:
        element = type_.element.canonical
        return repeated(Cell("char") if element.spelling == "char" else _cell(element), type_.length or 0)
    if type_.kind == TypeKind.RECORD:
        return _record_cell(type_)
    number = read_builtin(type_.declaration.enum_type.canonical if type_.kind == TypeKind.ENUM else type_)
    return number_cell(number) if isinstance(number, ScalarType) else None


def _record_cell(record: ClangType) -> Cell | None:
    declaration = record.declaration
    if not is_reserved(namespace_of(declaration)):
        nested = plain_struct(record)
        return Cell(nested) if nested else None
    if declaration.name not in ("array", "complex"):
        return None
    element = record.template_arguments()[0].canonical
    if declaration.name == "complex":
        return Cell(COMPLEX[element.spelling]) if element.spelling in COMPLEX else None
    length = declaration.template_argument(1)
    return repeated(_cell(element), length if isinstance(length, int) else 0)
