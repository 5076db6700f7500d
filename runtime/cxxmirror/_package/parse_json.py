"""Reading JSON with the standard library's scanner. Importing `json` itself takes longer than a whole package."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Defaults:
    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def parse_json(text: str | bytes) -> Any:
    """What `json.loads` gives, for text or UTF-8."""
    if not isinstance(text, str):
        text = text.decode()
    try:
        from _json import make_scanner

        value, end = make_scanner(_Defaults)(text, 0)  # type: ignore[arg-type]
        if not text[end:].strip(" \t\r\n"):
            return value
    except (ImportError, StopIteration, SystemError):  # SystemError: the scanner's own error class is in `json`
        pass
    import json

    return json.loads(text)
