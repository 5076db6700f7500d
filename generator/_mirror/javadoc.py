"""Reading a class page in Javadoc's HTML, from JDK 8 on.

The markup tells declarations from prose. The declarations are Java, so the Java parser reads them.
"""

from __future__ import annotations

import email
import email.policy
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import cast

from lxml import etree

from generator._errors import BuildError
from generator._mirror.errors import NoClassError
from generator._mirror.java import JavaSyntaxError, declared_types
from generator._mirror.pages import tidied
from generator._mirror.surface import ANNOTATION, JAVA_OBJECT, Kind, Page

Element = etree._Element


def _of_class(*names: str) -> str:
    return " or ".join(f"contains(concat(' ', @class, ' '), ' {name} ')" for name in names)


# Old pages have their declarations in <pre>, as prose has its examples. Prose is inside a block.
_PROSE = f"div[{_of_class('block')}]"
_HEADS = f"//div[{_of_class('type-signature')}] | //pre[not(ancestor::{_PROSE})]"
_DETAILS = (
    f"//div[{_of_class('member-signature', 'memberSignature')}]"
    f" | //h4[not(parent::{_PROSE})]/following-sibling::*[1][self::pre]"
    "[contains(., normalize-space(preceding-sibling::h4[1]))]"
)
_SUMMARY = f"//*[{_of_class('summary')}]"
_LINKS = f"{_SUMMARY}//*[{_of_class('memberNameLink', 'member-name-link', 'type-name-link')}]/descendant-or-self::a"
_LISTED = f"{_LINKS}[contains(@href, '#')]"
_NESTED = f"{_LINKS}[not(contains(@href, '#'))]"
_INHERITED = f"{_SUMMARY}//*[self::h2 or self::h3][following-sibling::*[1][self::code]]"
_LINEAGE = f"(//*[{_of_class('inheritance')}])[last()]"
_INTERFACES = f"//*[{_of_class('description', 'class-description')}]/descendant::dl[1]/dd[1]"
_HEAD = re.compile(
    rf"(?P<front>(?:{ANNOTATION}|[\w\s])*?\b(?P<keyword>class|enum)\s+)(?P<name>[\w.$]+)(?P<rest>[^{{;]*)"
)


def read_archive(path: Path, data: bytes) -> list[Page]:
    """A browser's "single file" is a MIME message that holds the page."""
    body = email.message_from_bytes(data, policy=email.policy.default).get_body(("html",))
    return read_html(path, cast(bytes, body.get_payload(decode=True)) if body else b"")


def read_html(path: Path, data: bytes) -> list[Page]:
    root = etree.fromstring(data or b" ", etree.HTMLParser(huge_tree=True))
    heads = [] if root is None else _select(root, _HEADS)
    head = _HEAD.fullmatch(_text(heads[0])) if heads else None
    if head is None:
        raise NoClassError(path, "this HTML is not Javadoc's page of a class")
    details = _select(root, _DETAILS)
    page = _declared(
        path, head, heads[0], details, any("InfoMapper" in _text(each) for each in _select(root, _INTERFACES))
    )
    # A member that is passed over would count as mirrored.
    is_empty = page.kind is Kind.CLASS and not details and not re.search(rb"(?i)</html>", data)
    if is_empty or len(details) < len(_select(root, _LISTED)):
        raise BuildError(f"{path} is not a whole JavaCPP API page: it lacks the details of its members")
    inherited = tuple(dict.fromkeys(_inherited(root))) if page.kind is Kind.CLASS else ()
    nested = (_text(each).rpartition(".")[2] for each in _select(root, _NESTED))
    return [replace(page, name=head["name"], inherited=inherited, nested=tuple(nested))]


def _declared(path: Path, head: re.Match[str], top: Element, details: list[Element], has_preset: bool) -> Page:
    """The page is written as a source, one declaration a line, so that a syntax error leads back to its element."""
    name = head["name"].rpartition(".")[2]
    qualified = "".join(map(_text, _select(top, _LINEAGE))).partition("<")[0]
    package = qualified.removesuffix(head["name"]).rstrip(".")
    opening = f"{name} {{ ;" if head["keyword"] == "enum" else f"{name} {head['rest']} {{"
    lines = [f"package {package};" * bool(package) + head["front"] + opening]
    for text in map(_text, details):
        is_callable = "(" in re.sub(ANNOTATION, "", text)
        lines.append(text.replace(f" {head['name']}(", f" {name}(") + (" {}" if is_callable else ";"))
    try:
        page = next(declared_types("\n".join(lines) + "}", is_javacpp=has_preset), None)
    except JavaSyntaxError as error:
        element = [top, *details][error.line - 1]
        raise BuildError(f"{path}:{element.sourceline}: cannot read the declaration {_text(element)!r}") from None
    if page is None:
        raise NoClassError(path, f"{name} is not public")
    return page


def _inherited(root: Element) -> Iterator[str]:
    for heading in _select(root, _INHERITED):
        # Newer pages name the ancestor without its package, except in the heading's id.
        if not re.search(r"[ -]java\.\w+\.", f"{_text(heading)} {heading.get('id')}"):
            names = _text(_select(heading, "following-sibling::code[1]")[0]).split(",")
            simple = (re.sub(r"<.*", "", name).strip().rpartition(".")[2] for name in names)
            yield from (name for name in simple if name.isidentifier() and name not in JAVA_OBJECT)


def _select(element: Element, path: str) -> list[Element]:
    return cast(list[Element], element.xpath(path))


def _text(element: Element) -> str:
    return " ".join(tidied(str(element.xpath("string()"))).split())
