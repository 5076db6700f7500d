"""The Jinja environment, and the filters through which outside text stays text."""

from __future__ import annotations

import json
import math
import re
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from generator._data import TEMPLATES
from generator._model.declarations import Constant

_UNUSUAL = re.compile(r"[^\n -~]")


def docstring(text: str) -> str:
    # A quote needs escaping only where it could join others to close the string.
    escaped = re.sub(r'"(?=""|"?\Z)', r'\\"', text.replace("\\", "\\\\"))
    escaped = _UNUSUAL.sub(lambda found: found[0] if found[0].isprintable() else ascii(found[0])[1:-1], escaped)
    return f'"""{escaped}\n"""' if "\n" in escaped else f'"""{escaped}"""'


def literal(value: Constant) -> str:
    """A Python expression that needs no name, since a library's names may hide the built-in ones."""
    if isinstance(value, float) and not math.isfinite(value):
        return "1e999 - 1e999" if math.isnan(value) else "1e999" if value > 0 else "-1e999"
    return repr(value)


@cache
def template(name: str) -> Template:
    return _environment().get_template(name)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        autoescape=False,
    )
    environment.filters["docstring"] = docstring
    environment.filters["toml"] = lambda value: json.dumps(value, ensure_ascii=False)
    return environment
