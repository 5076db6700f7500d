"""Hints that are one bare name from another part of a lazily loaded package.

Since Python 3.14, `typing.get_type_hints` looks for such a name only among the module's globals, and never asks its
`HintScope`. So the name is put there when the function's annotations are first read.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

_HOLDERS = ("__wrapped__", "fget", "fset")
_VALUE, _STRING = 1, 4  # of `annotationlib.Format`


def resolve_on_demand(definitions: Iterable[Any], names: dict[str, Any]) -> None:
    """`definitions` are the classes and functions of the module whose globals are `names`."""
    for definition in definitions:
        for member in vars(definition).values() if isinstance(definition, type) else (definition,):
            _prepare(member, names)


def _prepare(member: Any, names: dict[str, Any]) -> None:
    if type(member).__name__ != "function":
        for holder in _HOLDERS:
            if (held := getattr(member, holder, None)) is not None:
                _prepare(held, names)
    elif member.__globals__ is names and member.__annotate__:
        member.__annotate__ = _resolving(member.__annotate__, names)


def _resolving(annotate: Callable[[int], dict[str, str]], names: dict[str, Any]) -> Callable[[int], dict[str, str]]:
    def resolve(format: int, /) -> dict[str, str]:
        """Generated annotations are strings in every format. Showing them, as `help` does, loads nothing."""
        hints, scope = annotate(_VALUE), names["__builtins__"]
        for hint in hints.values() if format != _STRING else ():
            if hint.isidentifier() and hint not in names and hint not in scope:
                names[hint] = scope[hint]
        return hints

    return resolve
