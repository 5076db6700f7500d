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
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+\d*|\d+")


def implied(function: Function, context: Context) -> tuple[Annotation, ...]:
    """The @Frees that a function's only parameter deserves, if any."""
    handle = _handle_of(function)
    facts = context.catalog.types.get(handle or "")
    if handle is None or facts is None:
        return ()
    if _is_named(function, _FREEING):
        # On a struct that Python can allocate, such a function frees only what is inside.
        return (_frees("always"),) if not facts.complete else (_frees("borrowed"),) if function.extern_c else ()
    result = function.result
    has_status = isinstance(result, ScalarType) and result.kind is ScalarKind.INTEGER
    if facts.complete or not _is_named(function, ("close",)) or not (has_status or isinstance(result, VoidType)):
        return ()
    ends_otherwise = any(_handle_of(each) == handle and _is_named(each, _ENDING) for each in context.model.functions)
    return () if ends_otherwise else (_frees("on success"),)


def _frees(when: str) -> Annotation:
    return Annotation("Frees", (when,), (), "@Frees")


def _handle_of(function: Function) -> str | None:
    if function.kind is not FunctionKind.FREE or len(function.parameters) != 1:
        return None
    type = function.parameters[0].type
    return type.target.spelling if isinstance(type, PointerType) and not type.target.const else None


def _is_named(function: Function, verbs: tuple[str, ...]) -> bool:
    """Only the handle's own name or a version may follow the verb: `list_delete_first` frees no list."""
    words = [word.lower() for word in _WORDS.findall(function.name)]
    parameter = function.parameters[0]
    names = f"{parameter.type.spelling} {parameter.written}".lower()
    return any(
        word in verbs and all(each in names or re.fullmatch(r"v?\d+", each) for each in words[at + 1 :])
        for at, word in enumerate(words)
    )
