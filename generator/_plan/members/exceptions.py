"""Python exceptions for the library's own exception classes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from generator._model.declarations import Record
from generator._plan.calls.docstrings import for_declaration
from generator._plan.context.catalog import NATIVE
from generator._plan.context.context import Context
from generator._plan.ir.data import ClassPlan, ExceptionPlan, PyAttribute
from generator._plan.ir.omissions import Unbindable
from generator._plan.names import hierarchy

_STANDARD = {"std::invalid_argument": "ValueError", "std::out_of_range": "IndexError", "std::bad_alloc": "MemoryError"}


def _builtin(record: Record, context: Context) -> str:
    chosen = (
        context.settings(each).table.exception or _STANDARD.get(each.type.spelling)
        for each in hierarchy.lineage(record, context.model)
    )
    return next(filter(None, chosen), "RuntimeError")


def error_class(record: Record, nested: Sequence[PyAttribute], context: Context) -> ClassPlan:
    """An exception cannot also be a wrapper, so the wrapper class sits inside it as `Native`."""
    catalog = context.catalog
    native = catalog.types[record.type.spelling].key
    bound = hierarchy.bound_bases(record, context.model, catalog.is_bound)
    parents = [context.model.records[each] for each in bound if catalog.is_exception(context.model.records[each])]
    bases = [f"`{catalog.types[each.type.spelling].key.removesuffix(f'.{NATIVE}')}`" for each in parents[:1]]
    if not parents or _builtin(record, context) not in ("RuntimeError", _builtin(parents[0], context)):
        bases = [*(bases or ["_cm.BoundError"]), _builtin(record, context)]
    is_system = [
        any(e.type.spelling == "std::system_error" for e in hierarchy.ancestors(one, context.model))
        for one in (record, *parents[:1])
    ]
    if is_system[0] and not any(is_system[1:]) and _builtin(record, context) == "RuntimeError":
        bases.insert(1, "OSError")
    return ClassPlan(
        key=catalog.scope_of[record.type.spelling],
        doc=for_declaration(record.type.spelling, record, context.settings(record), context),
        bases=tuple(bases),
        layout=None,
        attributes=(PyAttribute(NATIVE, f'_part.nested("{native}")', alias=f"`{native}`"), *nested),
    )


def plan_exceptions(context: Context) -> Iterator[ExceptionPlan]:
    """Derived classes come before their bases, since the first match counts."""
    catalog = context.catalog
    wanted = [
        record
        for spelling, record in context.model.records.items()
        if context.settings(record).table.exception or (spelling in catalog.records and catalog.is_exception(record))
    ]
    for record in sorted(wanted, key=lambda each: -len(hierarchy.lineage(each, context.model))):
        name = record.type.spelling
        has_class = name in catalog.records and catalog.is_exception(record)
        statements = [
            "try { std::rethrow_exception(*cxm::address<std::exception_ptr>(slots_[0])); }",
            f"catch (const {name}& error_) {{ return cxm::Slot(__builtin_addressof(error_)); }}",
            "catch (...) { return 0; }",
        ]
        with suppress(Unbindable):
            yield ExceptionPlan(
                match=context.thunk(f"{record.name} match", statements, comment=f"Finds a thrown {name}.", group=name),
                message=_message(record, context),
                key=catalog.scope_of[name] if has_class else None,
                builtin=None if has_class else _builtin(record, context),
            )


def _message(record: Record, context: Context) -> str | None:
    sources = (
        rule for each in hierarchy.lineage(record, context.model) for rule in reversed(context.settings(each).rules)
    )
    rule = next((each for each in sources if each.table.message), None)
    if rule is None:
        return None
    name = record.type.spelling
    statements = [
        f"auto& self = *cxm::address<const {name}>(slots_[0]);",
        f"return cxm::Slot(cxm::Text<std::string>::box({rule.table.message}));",
    ]
    try:
        return context.thunk(f"{record.name} message", statements, comment=f"The text of a {name}.", group=name)
    except Unbindable as why:
        raise rule.error(f"`message` does not compile: {why.detail}") from None
