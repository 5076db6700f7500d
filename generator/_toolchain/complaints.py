"""Reads the errors that gcc and clang print."""

import re

from generator._errors import BuildError
from generator._model.diagnostics import LAYOUT_DIFFERS, Complaint

_LOCATED = re.compile(r"(?P<file>.+?):(?P<line>\d+):(?:\d+:)? (?P<text>.*)")
_ERROR = re.compile(r"(?:fatal error|internal compiler error|error|sorry, unimplemented): (.*)")
_INCLUDED_FROM = re.compile(r"In file included from |\s+from ")
_INLINED_FROM = re.compile(r"\s+inlined from .* at (?P<file>.+?):(?P<line>\d+)(?::\d+)?[:,]$")
_NEW_SCOPE = re.compile(r"(?:.*?: )?(?:In |At global scope|At top level).*[:,]$")
_PLACE_OF_UNNAMED_TYPE = re.compile(r"(\((?:lambda|unnamed|anonymous)[\w ]*?) at .*?:\d+:\d+\)")
_FALSE_LAYOUT = re.compile(rf'error: static.assert.* failed.*{LAYOUT_DIFFERS}([^"\n]*)')
_TYPES_SHOWN = 5


class LayoutError(BuildError):
    pass


def read_complaints(output: str, source: str) -> tuple[Complaint, ...]:
    """Each error in a compiler's output, with the lines of `source` that led to it.

    clang explains an error in notes after it. gcc also prints a "required from" context before it, and prints
    that once for all the errors in one instantiation.
    """
    _refuse_false_layouts(output)
    errors: list[tuple[str, list[int]]] = []
    context: list[int] = []
    context_is_new = False
    for line in output.split("\n"):
        if _INCLUDED_FROM.match(line):
            continue
        located = _INLINED_FROM.match(line) or _LOCATED.match(line)
        if located is None:
            if _NEW_SCOPE.match(line):
                context, context_is_new = [], True
            continue
        here = [int(located["line"])] if located["file"].removeprefix("./") == source else []
        text = located.groupdict().get("text", " ")
        if text.startswith(" "):
            context = [*context, *here] if context_is_new else here
            context_is_new = True
            continue
        if error := _ERROR.match(text):
            errors.append((_PLACE_OF_UNNAMED_TYPE.sub(r"\1)", error[1]), [*here, *context]))
        elif errors and text.startswith("note:"):
            errors[-1][1].extend([*here, *context] if context_is_new else here)
        context_is_new = False
    return tuple(dict.fromkeys(Complaint(message, tuple(dict.fromkeys(lines))) for message, lines in errors))


def _refuse_false_layouts(output: str) -> None:
    """Leaving out a thunk would not mend this, since Python reads and allocates by libclang's figures."""
    if types := list(dict.fromkeys(_FALSE_LAYOUT.findall(output))):
        more = f" and {len(types) - _TYPES_SHOWN} more" if len(types) > _TYPES_SHOWN else ""
        raise LayoutError(
            f"the compiler and libclang disagree on the layout of {', '.join(types[:_TYPES_SHOWN])}{more}. "
            "Look for a compiler flag that changes layouts, or for a member that depends on a macro such as "
            "__clang__ or __GNUC__. Build with CXX=clang++, or skip the type in a preset."
        )
