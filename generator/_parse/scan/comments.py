"""The comment that documents a declaration."""

from __future__ import annotations

import re

from generator._parse.clang.cursors import Cursor

_BLANK_LINE = re.compile(rb"[ \t\r]*\n[ \t\r]*\n")
_TRAILING = re.compile(rb"[ \t]*[;,]?[ \t]*(//[/!]<[^\r\n]*|/\*[*!]<.*?\*/)", re.DOTALL)
_DOCUMENTATION = re.compile(rb"//[/!](?!/)|/\*[*!](?![*/])")


def comment_of(*declarations: Cursor) -> str:
    """The first comment on any declaration of one entity, markers included."""
    found = next(filter(None, (_attached(cursor) or _trailing(cursor) for cursor in declarations)), b"")
    return found.decode(errors="replace").replace("\r\n", "\n").rstrip("\r")


def _attached(cursor: Cursor) -> bytes:
    start, end = cursor.comment_extent
    contents = cursor.unit.contents(start.file)
    comment = contents[start.offset : end.offset]
    if not comment or _DOCUMENTATION.match(comment):
        return comment
    # Clang attaches a plain comment across blank lines, where it is a licence or the title of a section.
    follows_code = contents[contents.rfind(b"\n", 0, start.offset) + 1 : start.offset].strip(b" \t\xef\xbb\xbf")
    return comment if follows_code or not _BLANK_LINE.match(contents, end.offset) else b""


def _trailing(cursor: Cursor) -> bytes:
    """Clang attaches a trailing comment to some kinds of declaration only."""
    _, end = cursor.extent
    match = _TRAILING.match(cursor.unit.contents(end.file), end.offset)
    return match.group(1) if match else b""
