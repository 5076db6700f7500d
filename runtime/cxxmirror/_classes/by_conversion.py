"""`str` and comparisons for a class that C++ converts to text, a number or a container."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from numbers import Number
from typing import Any

from cxxmirror._call.coercion import conversions_of
from cxxmirror._pointer.pointer import Pointer


def add_by_conversion(cls: Any) -> None:
    """Whatever C++ declares for the class or for a base comes first."""
    bound = cls._cxx
    if "text" in bound.table and cls.__str__ is object.__str__:
        cls.__str__ = lambda self: _text(self, getattr(bound.part.calls, bound.table["text"]))
    kind = bound.table.get("compared as")
    if kind == "container" and cls.__eq__ is Pointer.__eq__:
        cls.__eq__, cls.__ne__, cls.__hash__ = _has_equal_elements, object.__ne__, None
    elif kind and cls.__eq__ is Pointer.__eq__:
        own_hash = cls.__hash__
        for name in ("eq", "ne", "lt", "le", "gt", "ge"):
            if getattr(cls, f"__{name}__") is getattr(Pointer, f"__{name}__"):
                setattr(cls, f"__{name}__", _comparison(name, is_truth=kind == "bool"))
        cls.__hash__ = own_hash if kind == "bool" else None


def _text(wrapper: Any, convert: Callable[[Any], str | None]) -> str:
    with suppress(RuntimeError, TypeError):
        return convert(wrapper) or ""
    return repr(wrapper)


def _has_equal_elements(wrapper: Any, other: Any) -> bool:
    mine, theirs = ([each, *conversions_of(each)][-1] for each in (wrapper, other))
    return wrapper is other or bool(mine == theirs)


def _values(operand: Any) -> Iterator[Any]:
    values = conversions_of(operand) if isinstance(operand, Pointer) else [operand]
    return (each for each in values if isinstance(each, Number | str))


def _comparison(name: str, *, is_truth: bool) -> Callable[[Any, Any], Any]:
    """Two objects that only have a truth are still told apart by their addresses."""

    def compare(self: Any, other: Any) -> Any:
        for right in () if is_truth and isinstance(other, Pointer) else _values(other):
            for left in _values(self):
                if isinstance(left, str) == isinstance(right, str):
                    return getattr(operator, name)(left, right)
        return getattr(Pointer, f"__{name}__")(self, other)

    return compare
