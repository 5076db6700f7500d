"""The classes for which a virtual call, or a deletion, is known to be brief. A thunk looks for them at run time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice

from generator._model.declarations import Function, Record
from generator._model.types import Type
from generator._plan.context.context import Context
from generator._plan.names.spelling import string_literal

# Each costs a comparison and a few bytes in the thunk.
_MOST_CLASSES = 8


def with_brief_method(type: Type, name: str, arity: int, context: Context) -> list[str]:
    def is_brief(record: Record) -> bool:
        """Every version must be, since a using-declaration makes a base's look like the class's own."""
        versions: list[Function] = []
        for each in _with_all_bases(record, context):
            if each is None:
                return False
            named = [function for function in each.functions if function.name == name]
            if name in each.member_names and not named:
                return False
            versions += (function for function in named if function.virtual and len(function.parameters) == arity)
        return bool(versions) and all(each.brief for each in versions)

    return _names(type, is_brief, context)


def with_brief_destructor(type: Type, context: Context) -> list[str]:
    return _names(type, lambda record: bool(record.traits and record.traits.brief_destructor), context)


def is_one_of(names: list[str], address: str) -> str:
    return f"cxm::is_one_of<{', '.join(names)}>({address})"


def _names(type: Type, is_brief: Callable[[Record], bool], context: Context) -> list[str]:
    """The class itself comes first."""
    record = context.model.records.get(type.spelling)
    found = islice(
        filter(is_brief, [record, *context.descendants.get(type.spelling, ())] if record else []), _MOST_CLASSES
    )
    return [f"cxm::named({string_literal(each.type.spelling.removeprefix('struct '))})" for each in found]


def _with_all_bases(record: Record | None, context: Context) -> Iterator[Record | None]:
    """None stands for a class of which too little is known."""
    yield record if record and record.traits else None
    for base in record.bases if record else ():
        yield from _with_all_bases(context.model.records.get(base.type.spelling), context)
