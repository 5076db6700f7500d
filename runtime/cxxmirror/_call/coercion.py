"""The last resort for arguments that fit no overload: a path for text, a tuple for an aggregate, and the like.

It runs only after all else has failed, so it changes the overload of no other call.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, Protocol

UNFIT: Any = object()


class Converter(Protocol):
    def rank(self, value: Any) -> int | None: ...
    def stand_ins(self, value: Any, coercion: Coercion) -> Iterable[Any]: ...


class Coercion:
    """One for each call, so that an iterator is read once however many overloads look at it."""

    def __init__(self) -> None:
        self._read: dict[int, tuple[object, list[Any]]] = {}

    def fitted(self, converter: Converter, value: Any) -> Any:
        """The value, or one that stands for it, or else UNFIT."""
        candidates = chain([value], converter.stand_ins(value, self), conversions_of(value))
        return next((each for each in candidates if converter.rank(each) is not None), UNFIT)

    def all_fitted(self, pairs: Iterable[tuple[Converter, Any]]) -> Iterator[list[Any]]:
        """Yields the members of a collection once, if all of them can be made to fit."""
        members = []
        for converter, value in pairs:
            members.append(self.fitted(converter, value))
            if members[-1] is UNFIT:
                return
        yield members

    def items_of(self, iterable: Iterable[Any]) -> list[Any]:
        if id(iterable) not in self._read:
            self._read[id(iterable)] = iterable, list(iterable)
        return self._read[id(iterable)][1]


def conversions_of(value: Any) -> Iterator[Any]:
    """What C++ turns an object into by itself: by a conversion operator, or as the container that it derives from."""
    for bound in (vars(each).get("_cxx") for each in type(value).__mro__):
        for call in getattr(bound, "table", {}).get("conversions", ()):
            # A class with several, as a setting of any type has, throws from those that do not apply.
            with suppress(RuntimeError, TypeError):
                yield getattr(bound.part.calls, call)(value)  # type: ignore[union-attr]
