"""Reading the text of a JavaCPP API page.

A saved page has lost its headings, runs prose into declarations, and may list a member in its summary tables, in its
details, or in both. So declarations are recognised by their own shape, wherever they stand.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from generator._errors import BuildError
from generator._mirror.errors import NoClassError, unreadable
from generator._mirror.roles import with_role
from generator._mirror.surface import ANNOTATION, JAVA_OBJECT, Member, Page, Parameter, read_annotations, simple_type

_ANNOTATIONS = rf"(?:{ANNOTATION}\s*)*+"
_MODIFIERS = r"(?:(?:static|final|abstract|native|synchronized|protected)\s+)*+"
_TYPE = r"\w++(?:\.\w++)*+(?:<[^()|]*?>)?(?:\s*\[\])*+(?:\s*\.\.\.)?+"
_PARAMETER = rf"({_ANNOTATIONS})(?:final\s+)?({_TYPE})\s*(\w+)"
_PARAMETERS = rf"\s*\(\s*(?P<parameters>(?:{_PARAMETER}\s*(?:,\s*|(?=\))))*+)\)"
# After a word and a space, "public" is part of a sentence.
_HEAD = rf"(?<![\w,] )(?P<annotations>{_ANNOTATIONS})(?:public|protected)\s+(?P<modifiers>{_MODIFIERS})"

_CLASS = re.compile(
    rf"(?P<annotations>{_ANNOTATIONS})public\s+{_MODIFIERS}(?:class|(?P<enum>enum))\s+(?P<name>[\w.]+)"
    rf"\s+extends\s+(?P<base>{_TYPE})"
)
_DETAIL = re.compile(
    rf"{_HEAD}(?:<[^()|]*?>\s*)?(?P<later>{_ANNOTATIONS})(?:(?P<result>{_TYPE})\s+)?(?P<name>\w+){_PARAMETERS}"
)
_METHOD_ROW = re.compile(
    rf"^\|? ?(?P<modifiers>{_MODIFIERS})(?P<result>{_TYPE}) ?[|\t]\s*(?P<name>\w+){_PARAMETERS}", re.MULTILINE
)
_CONSTRUCTOR_ROW = re.compile(rf"^\|? ?(?P<name>\w+){_PARAMETERS}(?P<closed> ?\|)?", re.MULTILINE)
_CONSTANT = re.compile(rf"public\s+static\s+final\s+{_TYPE}\s+(\w++)(?!\s*\()")
_LIST = re.compile(r"^(?:[^,\n|()]++,\s*+)+[^,\n|()]++$(?!\s*\|)", re.MULTILINE)
_DECLARATION_START = re.compile(rf"^{_ANNOTATIONS}public\s+{_MODIFIERS}(?:{_TYPE} )?\w+ ?\(", re.MULTILINE)


def read_page(path: Path) -> Page:
    return read_text(path, contents(path))


def contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BuildError(f"cannot read {path}: {error.strerror}") from None


def read_text(path: Path, data: bytes) -> Page:
    try:
        text = tidied(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise unreadable(path, data, "it is not UTF-8; save the page as UTF-8 text") from None
    classes = list(_CLASS.finditer(text))
    if not classes:
        raise NoClassError(path, "it has no `public class NAME extends BASE`")
    if len(classes) > 1:
        raise BuildError(f"{path} declares {len(classes)} classes; give each page a file of its own")
    head = classes[0]
    details = list(_DETAIL.finditer(text, head.end()))
    _refuse_unread(path, text, details)
    summary = slice(head.end(), details[0].start() if details else len(text))
    members = _members(head["name"].rpartition(".")[2], text, summary, details)
    if not members and not head["enum"]:
        raise BuildError(f"{path} is not a whole JavaCPP API page: it lists no constructor or method")
    page = Page(
        name=head["name"],
        base=simple_type(head["base"]),
        annotations=read_annotations(head["annotations"]),
        members=members,
        inherited=tuple(dict.fromkeys(name for name in _listed_names(text[summary]) if name not in JAVA_OBJECT)),
        constants=tuple(_CONSTANT.findall(text)),
    )
    is_mapper = re.match(r"\s+implements\s[\w\s.,]*?\bInfoMapper\b", text[head.end() :]) is not None
    # Text cannot show that a class is plain Java, so it is taken for JavaCPP's.
    return with_role(page, is_enum=bool(head["enum"]), is_javacpp=True, is_mapper=is_mapper)


def tidied(text: str) -> str:
    """Plain spaces and quotes, and none of the invisible characters that browsers and editors leave."""
    plain = unicodedata.normalize("NFKC", text).translate({0x201C: '"', 0x201D: '"'})
    visible = "".join(character for character in plain if unicodedata.category(character) != "Cf")
    return "\n".join(re.sub(" +", " ", line.strip()) for line in visible.splitlines())


def _listed_names(text: str) -> Iterator[str]:
    """A list is told from a sentence by its items, nearly all names. One damaged item must not hide the rest."""
    for found in _LIST.findall(text):
        items = [item.strip().rpartition(".")[2] for item in found.split(",")]
        if sum(item.isidentifier() for item in items) >= 0.8 * len(items):
            yield from filter(None, items)


def _refuse_unread(path: Path, text: str, details: list[re.Match[str]]) -> None:
    """A declaration that is passed over would count as mirrored."""
    for start in _DECLARATION_START.finditer(text):
        if not any(each.start() < start.end() <= each.end() for each in details):
            line = text.count("\n", 0, start.end())
            raise BuildError(f"{path}:{line + 1}: cannot read the declaration {text.splitlines()[line]!r}")


def _members(name: str, text: str, summary: slice, details: list[re.Match[str]]) -> tuple[Member, ...]:
    """Details come first, since only they have annotations. A summary row that disagrees is a member of its own."""
    detailed = dict.fromkeys(_member(each) for each in details if each["result"] or each["name"] == name)
    known = {member.signature for member in detailed}
    rows = {row.signature: row for row in map(_member, _rows(name, text, summary)) if row.signature not in known}
    return (*detailed, *rows.values())


def _rows(name: str, text: str, summary: slice) -> Iterator[re.Match[str]]:
    for row in _CONSTRUCTOR_ROW.finditer(text, summary.start):
        if row["name"] == name and (row["closed"] or row.start() < summary.stop):
            yield row
    yield from (row for row in _METHOD_ROW.finditer(text, summary.start) if row["name"] != name)


def _member(match: re.Match[str]) -> Member:
    found = match.groupdict(default="")
    parameters = re.findall(_PARAMETER, found["parameters"])
    return Member(
        name=found["name"],
        result=simple_type(found.get("result", "")) or None,
        parameters=tuple(Parameter(simple_type(type), name, read_annotations(own)) for own, type, name in parameters),
        static="static" in found.get("modifiers", ""),
        annotations=read_annotations(found.get("annotations", "") + found.get("later", "")),
    )
