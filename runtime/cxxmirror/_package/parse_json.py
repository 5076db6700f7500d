"""Reading JSON with the standard library's scanner. Importing `json` itself takes longer than a whole package."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Defaults:
    strict = True
    object_hook = object_pairs_hook = array_hook = None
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
    # AttributeError: a later scanner wants another option. SystemError: its own error class is in `json`.
    except (AttributeError, ImportError, StopIteration, SystemError):
        pass
    import json

    return json.loads(text)
