"""Knowing by its name a function that frees the handle that it is given, as C libraries name them alike."""

from __future__ import annotations

import re
from itertools import takewhile

from generator._model.declarations import Function, FunctionKind
from generator._model.types import PointerType, ScalarKind, ScalarType, VoidType
from generator._plan.context.context import Context
from generator._preset.annotations import Annotation

_FREEING = ("free", "destroy", "delete", "finalize")
# These may or may not free, so they only show that `close` is not the library's last word on a handle.
_ENDING = (*_FREEING, "release", "unref", "cleanup", "dispose", "deinit")
_OPENING = ("open", "reopen")
_ALLOCATING = {"new", "create", "alloc", "make", "load", "open", "parse", "read"}
# After one of these, the verb is a state, as in `is_free` and `block_mark_free`.
_STATING = {"is", "has", "can", "should", "get", "mark"}
# What follows one of these in a maker's name is an argument, as in `pool_create_with_slots`.
_JOINING = {"with", "from", "for", "of", "by", "in"}
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+\d*|\d+")


def implied(function: Function, context: Context) -> tuple[Annotation, ...]:
    """The @Frees that a function's only parameter deserves, if any."""
    handle = _handle_of(function)
    facts = context.catalog.types.get(handle or "")
    if handle is None or facts is None or {*_FREEING, "close"}.isdisjoint(_words(function)):
        return ()
    others = context.model.functions
    makers = [_words(each) for each in others if _makes(each, handle)]
    making = {word for words in makers for word in takewhile(lambda word: word not in _JOINING, words)}
    users = [each for each in others if each.parameters and each.parameters[0].type.spelling == f"{handle} *"]
    if _is_named(function, _FREEING, making):
        if not facts.complete:
            return (_frees("always"),)
        # Where the caller supplies the struct to `x_init`, such a function frees only what is inside.
        is_supplied = any("init" in _words(each) for each in users) and all(map(_ALLOCATING.isdisjoint, makers))
        return (_frees("borrowed"),) if _is_c(function, handle, context) and not is_supplied else ()
    result = function.result
    has_status = isinstance(result, ScalarType) and result.kind is ScalarKind.INTEGER
    if facts.complete or not _is_named(function, ("close",), making):
        return ()
    twins = [[verb if word == "close" else word for word in _words(function)] for verb in _OPENING]
    outlives = any(_words(each) in twins or (_handle_of(each) and _is_named(each, _ENDING, making)) for each in users)
    return (_frees("on success"),) if not outlives and (has_status or isinstance(result, VoidType)) else ()


def _is_c(function: Function, handle: str, context: Context) -> bool:
    """The `static inline` functions of a C header have no linkage to tell by."""
    record = context.model.records.get(handle)
    is_plain = bool(record and record.traits and record.traits.trivially_copyable)
    return function.extern_c or (is_plain and not function.namespace and function.place.header.endswith(".h"))


def _makes(function: Function, handle: str) -> bool:
    taken = [each.type.spelling for each in function.parameters]
    return f"{handle} **" in taken or (function.result.spelling == f"{handle} *" and f"{handle} *" not in taken)


def _frees(when: str) -> Annotation:
    return Annotation("Frees", (when,), (), "@Frees")


def _handle_of(function: Function) -> str | None:
    if function.kind is not FunctionKind.FREE or len(function.parameters) != 1:
        return None
    type = function.parameters[0].type
    return type.target.spelling if isinstance(type, PointerType) and not type.target.const else None


def _words(function: Function) -> list[str]:
    return [word.lower() for word in _WORDS.findall(function.name)]


def _is_named(function: Function, verbs: tuple[str, ...], making: set[str]) -> bool:
    """Only the handle's own name or a version may follow the verb: `list_delete_first` frees no list.

    With a result it may be a question, as `pool_bytes_free` is, so only those or the words in `making`,
    which are from the names of the handle's makers, may stand between the prefix and the verb.
    """
    words, parameter = _words(function), function.parameters[0]
    names = f"{parameter.type.spelling} {parameter.written}".lower()
    verb = next((at for at, word in enumerate(words) if word in verbs), None)
    if verb is None or _STATING.intersection(words[:verb][-1:]):
        return False
    before = [] if isinstance(function.result, VoidType) else [word for word in words[1:verb] if word not in making]
    return all(word in verbs or word in names or re.fullmatch(r"v?\d+", word) for word in (*before, *words[verb:]))
