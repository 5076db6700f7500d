"""Every rule that draws a conclusion about memory from a name.

They are frozen. Released programs rely on them, but names carry no such contract, and each further word would be wrong
somewhere else. The report lists where one decided something.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import takewhile

from generator._model.declarations import Function, FunctionKind
from generator._model.types import PointerType, ReferenceType, VoidType
from generator._plan.context.context import Context
from generator._plan.names.spelling import is_integer
from generator._preset.annotations import Annotation

_REGISTERS = re.compile(r"(?i:add|attach|connect|register|set|subscribe)(?![a-z])")

_RAW_TEXT = re.compile(r"data|buf|buffer|bytes|chunk|ptr")
_PLAIN_TEXT = ("s", "str", "string", "text", "")
_LABEL = re.compile(r"\w*(path|name|file|url|uri|key|label|id)_?")
_AMOUNT = re.compile(r"(?!total|max|min|remaining|file|font)\w*(len|length|size|bytes)_?|sz")
_COUNT = ("n", "count")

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


# ---- Methods that store ----


def is_registration(function: Function, owner: str | None) -> bool:
    is_chained = isinstance(function.result, ReferenceType) and function.result.target.spelling == owner
    return isinstance(function.result, VoidType) or is_chained or _REGISTERS.match(function.name) is not None


def is_swap(function: Function) -> bool:
    return function.name == "swap"


# ---- Text that need not end in a NUL ----


def is_sized_text(function: Function, siblings: Iterable[Function]) -> bool:
    """`data()` beside `size()`."""
    if function.name != "data" or function.parameters or function.result.spelling != "const char *":
        return False
    return any(each.name == "size" and each.const and not each.parameters for each in siblings)


def is_length_of_text(text: str, number: str) -> bool:
    """By the names of two parameters of a callback, in lower case."""
    if re.fullmatch(rf"({re.escape(text)}_?)?(len|length)|{re.escape(text or '-')}_?size", number):
        return True
    return bool(_RAW_TEXT.fullmatch(text) and (_AMOUNT.fullmatch(number) or number in _COUNT))


def may_be_length_of_text(text: str, number: str, is_size: bool) -> bool:
    return bool(
        (_AMOUNT.fullmatch(number) and not _LABEL.fullmatch(text))
        or (number in _COUNT and text in _PLAIN_TEXT)
        or (number in ("", "n") and is_size)
    )


# ---- Functions that free a handle, as C libraries name them alike ----


def implied_frees(function: Function, context: Context) -> tuple[Annotation, ...]:
    """The @Frees that a function's only parameter deserves, if any. The plain style does without."""
    handle = _handle_of(function)
    facts = context.catalog.types.get(handle or "")
    if context.plain or handle is None or facts is None or {*_FREEING, "close"}.isdisjoint(_words(function)):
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
    has_status = is_integer(result)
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
