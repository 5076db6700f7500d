"""Docstrings: the C++ signature, the preset's annotations, and the header's comment without its markup."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Mapping
from functools import cache

from generator._model.declarations import Declaration
from generator._plan.calls.calls import Call
from generator._plan.context.context import Context
from generator._plan.context.rulebook import Settings
from generator._plan.convert import arrays
from generator._plan.ir.wires import Wire

_OPENING = re.compile(r"^\s*(?:/\*+[!<]*|//[/!]*<?)")
_DROPPED = re.compile(
    r"^\s*[\\@](?:[{}]|(?:name|file|ingroup|addtogroup|defgroup|class|struct|fn|enum|internal)\b.*)\s*$"
)
_VERBATIM = re.compile(r"^\s*[\\@](end)?(?:code|verbatim|rst)\b(?:\{.*\})?")
_LABELS = {
    "return": "Returns",
    "returns": "Returns",
    "result": "Returns",
    "retval": "Returns",
    "throw": "Raises",
    "throws": "Raises",
    "exception": "Raises",
    "see": "See also",
    "sa": "See also",
    "note": "Note",
    "remark": "Note",
    "remarks": "Note",
    "warning": "Warning",
    "attention": "Warning",
    "deprecated": "Deprecated",
    "since": "Since",
    "pre": "Requires",
    "post": "Ensures",
    "todo": "To do",
}
_COMMAND = r"(?<![\w\\/:])[\\@]"


@cache  # every pass of the planner asks again
def cleaned(comment: str) -> str:
    lines = []
    verbatim = False
    for line in _without_markers(comment):
        if fence := _VERBATIM.match(line):
            verbatim = not fence[1]
            lines.append("")
        elif verbatim:
            lines.append(f"    {line}")
        elif not _DROPPED.match(line):
            lines.append(_without_markup(line))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines)).strip()


def _without_markers(comment: str) -> list[str]:
    lines = []
    in_block = False
    for line in comment.expandtabs(4).splitlines():
        if in_block:
            line = re.sub(r"^\s*\*+(?!/)", "", line)
        else:
            in_block = line.lstrip().startswith("/*") and line.strip() != "/**/"
            line = "" if line.strip() == "/**/" else _OPENING.sub("", line)
        if in_block and line.rstrip().endswith("*/"):
            line, in_block = re.sub(r"\*+/\s*$", "", line), False
        lines.append("" if re.fullmatch(r"\s*[-=*/~]{4,}\s*", line) else line)
    first, *rest = lines or [""]
    return [first.strip(), *textwrap.dedent("\n".join(rest)).splitlines()]


def _without_markup(line: str) -> str:
    line = re.sub(rf"{_COMMAND}(?:brief|short|details|par)\b\s*", "", line)
    line = re.sub(rf"{_COMMAND}t?param\b(?:\s*\[[a-z, ]+\])?\s+(\w+):?\s*", r"\1: ", line)
    line = re.sub(rf"{_COMMAND}({'|'.join(_LABELS)})\b:?\s*", lambda match: f"{_LABELS[match[1]]}: ", line)
    line = re.sub(rf"{_COMMAND}[cp] +([\w:()]+)", r"`\1`", line)
    line = re.sub(rf"{_COMMAND}(?:a|b|e|em|ref) +(?=\w)", "", line)
    line = re.sub(rf"{_COMMAND}(?:li|arg)\b", "-", line)
    return re.sub(r"</?(?:b|i|em|p|br|ul|ol|li|pre|blockquote)/?>", "", re.sub(r"</?(?:code|tt)>", "`", line))


def for_declaration(heading: str, declaration: Declaration, settings: Settings, context: Context) -> str:
    heading = " ".join([*dict.fromkeys(each.text for each in settings.annotations), heading])
    return with_comment(heading, declaration.comment, context)


def with_comment(heading: str, comment: str, context: Context) -> str:
    text = cleaned(comment) if comment and context.preset.docstrings else ""
    return f"{heading}\n\n{text}".strip()


def for_call(call: Call, signature: str, context: Context) -> str:
    own = " ".join(dict.fromkeys(each.text for each in call.settings.annotations))
    lines = [signature, f"    {own}"] if own else [signature]
    for position, parameter in enumerate(call.function.parameters) if call.settings.rules else ():
        if annotations := call.settings.parameter(parameter.name, position):
            lines.append(f"    {parameter.name or position}: {' '.join(each.text for each in annotations)}")
    return with_comment("\n".join(lines), call.function.comment, context)


def with_arrays(doc: str, wires: Mapping[str, Wire]) -> str:
    """Says, under the signature, which dtype and shape each array has."""
    heading, gap, comment = doc.partition("\n\n")
    lines = (f"\n    {name}: {words}" for name, wire in wires.items() if (words := arrays.in_words(wire)))
    return "".join((heading, *lines, gap, comment))
