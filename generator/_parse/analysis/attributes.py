"""What a header says of lifetimes in attributes. libclang names none of them, so they are read as it prints them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from generator._model.flows import RECEIVER, STATIC, Evidence
from generator._parse.analysis.holding import is_standard_view
from generator._parse.analysis.regions import NOWHERE, RETURNED, Part, Region, Summary, joined
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import INDIRECTIONS, Kind

_CAPTURE = re.compile(r"lifetime_capture_by\(([^)]*)\)")
_BOUND = re.compile(r"\blifetimebound\b")
_MENTION = re.compile(rb"lifetime_?bound", re.IGNORECASE)
_DECLARATOR_END = re.compile(rb"[;{]")


def is_declared_view(record: ClangType) -> bool:
    declaration = record.declaration
    return declaration.has_attributes() and "gsl::Pointer" in declaration.printed().partition("{")[0]


def as_declared(summary: Summary, function: Cursor) -> Summary:
    """The summary with what the attributes add to it and take from it."""
    stores = dict(summary.stores)
    is_changed = False
    for source, target in _declared(function):
        is_changed = True
        if target is not None:
            stores[target] = joined(stores.get(target, NOWHERE), {source: Evidence.SHOWN})
        else:
            stores = {at: {each: held[each] for each in held if each != source} for at, held in stores.items()}
    return replace(summary, stores=stores, assigns={}) if is_changed else summary


def _is_bound_to_receiver(function: Cursor) -> bool:
    """libclang shows nothing of this attribute, so it is read from the text after the parameters.

    It may be behind a macro, which either says so in its name or is defined in the same file.
    """
    position, memo = function.position, function.unit.memo
    text = function.unit.contents(position.file)
    if (key := ("mentions lifetimebound", position.file)) not in memo:
        memo[key] = _MENTION.search(text) is not None
    if not memo[key]:
        return False
    start = max([position.offset, *(each.extent[1].offset for each in function.parameters())])
    end = _DECLARATOR_END.search(text, start)
    after = text[start : end.start() if end else start].partition(b")")[2]
    macros = (rb"#\s*define\s+%b\b.*lifetimebound" % name for name in re.findall(rb"\w+", after))
    return _MENTION.search(after) is not None or any(re.search(each, text) for each in macros)


def _declared(function: Cursor) -> Iterator[tuple[Region, Region | None]]:
    """Each source with its target, or with None if it is stored nowhere."""
    made = Region(RECEIVER, Part.OBJECT) if function.kind == Kind.CONSTRUCTOR else RETURNED
    has_receiver = function.kind != Kind.FUNCTION and not function.is_static()
    if has_receiver and _is_bound_to_receiver(function):
        yield Region(RECEIVER, Part.OBJECT), RETURNED
    for position, parameter in enumerate(function.parameters()):
        if not parameter.has_attributes():
            continue
        text, type_ = parameter.printed(), parameter.type.canonical
        source = Region(position, Part.OBJECT if type_.kind in INDIRECTIONS else Part.CONTENTS)
        sources = [source, *([Region(position, Part.CONTENTS)] if is_standard_view(type_.without_reference) else [])]
        if re.search(r"\bnoescape\b", text):
            yield from ((Region(position, part), None) for part in (source.part, Part.ADOPTED))
        if _BOUND.search(text):
            yield from ((each, made) for each in sources)
        for listed in _CAPTURE.findall(text):
            for index in map(int, re.findall(r"-?\d+", listed)):
                # Clang counts the receiver as a parameter, and gives `global` and `unknown` negative numbers.
                party = STATIC if index < 0 else index - has_receiver
                yield from ((each, Region(party, Part.OBJECT)) for each in sources)
