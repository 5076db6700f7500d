"""Object-like macros that are expressions, or other names for functions."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from generator._model.declarations import Function, Unread, UnreadKind, Variable
from generator._model.types import FunctionType, OtherType
from generator._parse.ask.probes import Job, Probe, ask
from generator._parse.clang.cursors import Cursor
from generator._parse.clang.text import LITERAL
from generator._parse.read.declarations import DeclarationReader, Scope, as_unread
from generator._parse.scan.constants import constant_of

_LITERAL_OR_COMMENT = re.compile(rf"{LITERAL}|/\*.*?\*/|//[^\n]*|\\\r?\n", re.DOTALL)
_NAME = re.compile(r"\w+(::\w+)*")
# These would act on the probes that follow, or give a value that depends on the place of use.
_NOT_CONSTANT = {"_Pragma", "__COUNTER__", "__DATE__", "__FILE__", "__LINE__", "__TIME__", "__TIMESTAMP__"}


def read_macro(reader: DeclarationReader, macro: Cursor) -> Job[Variable | Function | Unread | None]:
    """None for an empty macro, such as an include guard."""
    heading = reader.heading(Scope(()), macro)
    unread = Unread(**heading, kind=UnreadKind.MACRO, detail="not an expression")
    if macro.source.startswith(b"(", len(macro.name.encode())):
        return as_unread(unread, UnreadKind.MACRO, "function-like")
    if not _body(macro):
        return None
    if not _is_safe_to_expand(macro.name, reader.index.macros):
        return unread
    answer = yield from ask(Probe(f"auto&& cxxmirror_answer = {macro.name};"))
    initializer = answer.cursor and answer.cursor.initializer
    if answer.cursor is None or initializer is None:
        return unread
    declared = answer.cursor.type.without_reference
    type_ = reader.types.read(declared)
    if isinstance(type_, FunctionType) and _NAME.fullmatch(_body(macro)) and (function := answer.function):
        return replace(reader.function(Scope(()), function), name=macro.name, place=heading["place"])
    if isinstance(type_, FunctionType | OtherType) or _body(macro).startswith("{"):
        return unread
    written = reader.types.spell(declared)
    return Variable(**heading, type=type_, written=written, constant=constant_of(initializer, type_), macro=True)


def _body(macro: Cursor) -> str:
    """The replacement text, with each literal reduced to `0` and no comments."""
    text = macro.source.decode(errors="replace")[len(macro.name) :]
    return _LITERAL_OR_COMMENT.sub(lambda match: " 0 " if match.group()[0] in "\"'" else " ", text).strip()


def _is_safe_to_expand(name: str, macros: Mapping[str, Cursor]) -> bool:
    """Whether the macro and all that it mentions stay within one declaration."""
    seen, pending = {name}, [name]
    while pending:
        body = _body(macros[pending.pop()])
        words = set(re.findall(r"[A-Za-z_]\w*", body))
        is_balanced = all(body.count(left) == body.count(right) for left, right in ("()", "[]", "{}"))
        if ";" in body or not is_balanced or words & _NOT_CONSTANT:
            return False
        mentioned = {word for word in words - seen if word in macros}
        seen |= mentioned
        pending += mentioned
    return True
