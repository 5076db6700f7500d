"""Reading Java: the public types of a source, with the members that Javadoc would show."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from generator._mirror.errors import NoClassError, unreadable
from generator._mirror.roles import with_role
from generator._mirror.surface import Annotation, Kind, Member, Page, Parameter, read_annotations, simple_type

_JAVA = Language(tree_sitter_java.language())
_TYPES = ("class_declaration", "enum_declaration")
_CALLABLES = ("constructor_declaration", "method_declaration")
_ANNOTATIONS = ("annotation", "marker_annotation")
_UNDOCUMENTED = ("Override", "SuppressWarnings")


class JavaSyntaxError(ValueError):
    def __init__(self, line: int) -> None:
        self.line = line


def read_source(path: Path, data: bytes) -> list[Page]:
    # Only comments hold more than ASCII, and they keep the encoding of the C++ headers.
    text = re.sub(r"\r\n?", "\n", data.decode("utf-8-sig", errors="replace"))
    try:
        pages = list(declared_types(text))
    except JavaSyntaxError as error:
        line = text.split("\n")[error.line - 1].strip()
        cause = (
            "it holds NUL bytes; save the source as UTF-8" if "\0" in text else f"cannot read the Java {line[:80]!r}"
        )
        raise unreadable(path, data, cause, error.line) from None
    if not pages:
        raise NoClassError(path, "it declares no public class")
    return [replace(page, is_source=True) for page in pages]


def declared_types(text: str, *, is_javacpp: bool = False) -> Iterator[Page]:
    """Each outer type comes before those inside it. `is_javacpp` stands in for `native`, which pages leave out."""
    root = Parser(_JAVA).parse(text.encode()).root_node
    if root.has_error:
        raise JavaSyntaxError(_first_error(root).start_point[0] + 1)
    names = (name for each in _children(root, "package_declaration") for name in _children(each, "scoped_identifier"))
    package = _code(next(names, None))
    for node in _children(root, *_TYPES):
        yield from _types(node, package, "", is_javacpp)


def _first_error(node: Node) -> Node:
    return next((_first_error(each) for each in node.children if each.has_error), node)


def _types(node: Node, package: str, outer: str, is_javacpp: bool) -> Iterator[Page]:
    if not _is_shown(node):
        return
    own = _field(node, "name")
    body = _body(node)
    is_enum = node.type == "enum_declaration"
    fields = [(name, _modifiers(each)) for each in body if each.type == "field_declaration" for name in _names(each)]
    enumerators = [_field(each, "name") for each in body if each.type == "enum_constant"]
    inner = [each for each in body if each.type in _TYPES]
    bases = [each for clause in _children(node, "superclass") for each in clause.named_children if not each.is_extra]
    page = Page(
        name=outer + own,
        base=simple_type(_code(bases[0])) if bases else None,
        annotations=_annotations(node),
        members=_members(body),
        inherited=(),
        constants=(*enumerators, *(name for name, marks in fields if marks >= {"public", "static", "final"})),
        package=package,
        nested=tuple(_field(each, "name") for each in inner if _is_shown(each)),
    )
    if is_enum:
        is_marked = any(name == "value" and "public" in marks for name, marks in fields)
    else:
        is_marked = is_javacpp or any("native" in _modifiers(each) for each in body)
    page = with_role(page, is_enum=is_enum, is_javacpp=is_marked, is_mapper="InfoMapper" in _field(node, "interfaces"))
    if page.kind is Kind.CLASS and not any(each.type == "constructor_declaration" for each in body):
        page = replace(page, members=(Member(own, None, ()), *page.members))  # Java adds it, and pages list it
    yield page
    for each in inner:
        yield from _types(each, package, f"{page.name}.", is_javacpp)


def _body(node: Node) -> list[Node]:
    parts = [each for body in _children(node, "class_body", "enum_body") for each in body.named_children]
    return parts + [each for part in parts if part.type == "enum_body_declarations" for each in part.named_children]


def _members(body: list[Node]) -> tuple[Member, ...]:
    """The private `allocate` behind a constructor has annotations of its own. No page shows them, so none counts."""
    return tuple(_member(each) for kind in _CALLABLES for each in body if each.type == kind and _is_shown(each))


def _member(node: Node) -> Member:
    lists = _children(node, "formal_parameters")
    parameters = (each for found in lists for each in _children(found, "formal_parameter", "spread_parameter"))
    return Member(
        name=_field(node, "name"),
        result=simple_type(_field(node, "type") + _field(node, "dimensions")) or None,
        parameters=tuple(map(_parameter, parameters)),
        static="static" in _modifiers(node),
        annotations=_annotations(node),
    )


def _parameter(node: Node) -> Parameter:
    if node.type == "formal_parameter":
        type, name = _field(node, "type") + _field(node, "dimensions"), _field(node, "name")
    else:
        element = next(each for each in node.named_children if each.type != "modifiers" and not each.is_extra)
        type, name = f"{_code(element)}...", _names(node)[0]
    return Parameter(simple_type(type), name, _annotations(node))


def _annotations(node: Node) -> tuple[Annotation, ...]:
    """Those of a generic method may also follow its type parameters."""
    written = (each for holder in (*_children(node, "modifiers"), node) for each in _children(holder, *_ANNOTATIONS))
    return tuple(each for each in read_annotations(" ".join(map(_code, written))) if each.name not in _UNDOCUMENTED)


def _is_shown(node: Node) -> bool:
    return bool(_modifiers(node) & {"public", "protected"})


def _modifiers(node: Node) -> set[str]:
    return {word.type for each in _children(node, "modifiers") for word in each.children}


def _names(node: Node) -> list[str]:
    return [_field(each, "name") for each in _children(node, "variable_declarator")]


def _children(node: Node, *types: str) -> list[Node]:
    return [each for each in node.children if each.type in types]


def _field(node: Node, name: str) -> str:
    return _code(node.child_by_field_name(name))


def _code(node: Node | None) -> str:
    """The tokens without spaces or comments, and with a sum of strings as the one string that a page shows."""
    if node is None or node.is_extra:
        return ""
    if node.type == "string_literal" or not node.children:
        return (node.text or b"").decode()
    if node.type == "binary_expression":
        left, right = _field(node, "left"), _field(node, "right")
        if left.endswith('"') and right.startswith('"'):
            return left[:-1] + right[1:]
    return "".join(map(_code, node.children))
