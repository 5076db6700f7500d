"""What the package assumes of each type's layout. libclang measured it, and the compiler has to agree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from generator._model.declarations import Record
from generator._model.types import ReferenceType
from generator._plan.context.context import Context
from generator._plan.ir.data import ClassPlan, Definition, EnumPlan, LayoutCheck


def layout_checks(definitions: Sequence[Definition], context: Context) -> tuple[LayoutCheck, ...]:
    """A check that does not compile is left out like a thunk. One that is false stops the build."""
    enums = {each.type.spelling: each.type.underlying.size for each in context.model.enumerations}
    checks = []
    for each in definitions:
        if isinstance(each, EnumPlan) and each.spelling in enums:
            checks.append(LayoutCheck(each.spelling, (f"sizeof({each.spelling}) == {enums[each.spelling]}",), None))
        elif isinstance(each, ClassPlan) and each.layout and each.layout.size:
            name = each.layout.name
            record = context.model.records.get(name)
            conditions = (f"sizeof({name}) == {each.layout.size}", *(_inner_conditions(record) if record else ()))
            shares_thunks = record and record.traits and record.traits.as_bytes
            checks.append(LayoutCheck(name, conditions, None if shares_thunks else name))
    return tuple(each for each in checks if each.symbol not in context.failures)


def _inner_conditions(record: Record) -> Iterator[str]:
    name = record.type.spelling
    if record.traits and (aligned := record.traits.plain or record.traits.as_bytes):
        yield f"__alignof__({name}) == {aligned.alignment}"  # Without AVX, GCC's alignof understates a vector's.
    for field in record.variables:
        if field.offset and not (field.static or field.suffix or field.bits or isinstance(field.type, ReferenceType)):
            yield f"__builtin_offsetof({name}, {field.name}) == {field.offset}"
