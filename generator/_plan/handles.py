"""Knowing by its name a function that frees the handle that it is given, as C libraries name them alike."""

from __future__ import annotations

import re

from generator._model.declarations import Function, FunctionKind
from generator._model.types import PointerType, ScalarKind, ScalarType, VoidType
from generator._plan.context import Context
from generator._preset.annotations import Annotation

_FREEING = ("free", "destroy", "delete", "finalize")
# These may or may not free, so they only show that `close` is not the library's last word on a handle.
_ENDING = (*_FREEING, "release", "unref", "cleanup", "dispose", "deinit")
_OPENING = ("open", "reopen")
_MAKING = {"new", "create", "alloc", "make"}
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+\d*|\d+")


def implied(function: Function, context: Context) -> tuple[Annotation, ...]:
    """The @Frees that a function's only parameter deserves, if any."""
    handle = _handle_of(function)
    facts = context.catalog.types.get(handle or "")
    if handle is None or facts is None:
        return ()
    others = context.model.functions
    if _is_named(function, _FREEING):
        if not facts.complete:
            return (_frees("always"),)
        # Unless the library also allocates the struct, such a function frees only what is inside.
        makers = (each for each in others if each.result.spelling == f"{handle} *")
        is_allocated = function.extern_c and any(_MAKING.intersection(_words(each)) for each in makers)
        return (_frees("borrowed"),) if is_allocated else ()
    result = function.result
    has_status = isinstance(result, ScalarType) and result.kind is ScalarKind.INTEGER
    if facts.complete or not _is_named(function, ("close",)) or not (has_status or isinstance(result, VoidType)):
        return ()
    users = [each for each in others if each.parameters and each.parameters[0].type.spelling == f"{handle} *"]
    outlives = any(_is_named(each, _OPENING) or (_handle_of(each) and _is_named(each, _ENDING)) for each in users)
    return () if outlives else (_frees("on success"),)


def _frees(when: str) -> Annotation:
    return Annotation("Frees", (when,), (), "@Frees")


def _handle_of(function: Function) -> str | None:
    if function.kind is not FunctionKind.FREE or len(function.parameters) != 1:
        return None
    type = function.parameters[0].type
    return type.target.spelling if isinstance(type, PointerType) and not type.target.const else None


def _words(function: Function) -> list[str]:
    return [word.lower() for word in _WORDS.findall(function.name)]


def _is_named(function: Function, verbs: tuple[str, ...]) -> bool:
    """Only the handle's own name or a version may follow the verb: `list_delete_first` frees no list.

    With a result it may be a question, as `pool_bytes_free` is, so the same holds between the prefix and the verb.
    """
    words, parameter = _words(function), function.parameters[0]
    names = f"{parameter.type.spelling} {parameter.written}".lower()
    verb = next((at for at, word in enumerate(words) if word in verbs), None)
    if verb is None:
        return False
    start = verb if isinstance(function.result, VoidType) else min(verb, 1)
    return all(word in verbs or word in names or re.fullmatch(r"v?\d+", word) for word in words[start:])
