"""Shapes: all that the choice among a function's overloads can depend on in an argument."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum
from types import BuiltinFunctionType, EllipsisType, FunctionType, MethodType, NoneType
from typing import Any, NamedTuple

from cxxmirror import _native
from cxxmirror._binding.convert import containers, numbers, objects
from cxxmirror._binding.convert.base import Converter
from cxxmirror._binding.function import Function
from cxxmirror._ownership import is_alive
from cxxmirror._pointer import Pointer
from cxxmirror._state import OWNING

_LEAST, _MOST = -(2**63), 2**63 - 1
_MOST_ITEM_SHAPES = 8
_TAKES_MORE = 0x04  # the flag of a code object with *args
_PLAIN_TYPES = (float, NoneType, EllipsisType, BuiltinFunctionType)
_VALUE_PROTOCOLS = ("__index__", "__float__", "__complex__", "__len__")


class Unshaped(Exception):
    """The rank of this value depends on more than a guard can test."""


class Shape(NamedTuple):
    """The fields of a guard."""

    kind: str
    type: type
    low: int = 0
    high: int = _MOST
    flags: int = 0
    items: tuple[Shape, ...] = ()

    def guard(self, bare: int = 0) -> _native.Guard:
        items = tuple(item.guard(bare) for item in self.items)
        return _native.Guard(self.kind, self.type, self.low, self.high, self.flags, bare, items)

    def is_elusive(self) -> bool:
        """Whether it is, or holds, a wrapper that may pass for a number or a sequence, depending on its contents."""
        if self.kind == "object":
            return any(hasattr(self.type, name) for name in _VALUE_PROTOCOLS)
        return any(item.is_elusive() for item in self.items)


def is_usable(value: Any) -> bool:
    if type(value) in (list, tuple):
        return all(_is_usable_object(item) for item in value)
    return _is_usable_object(value)


def _is_usable_object(value: Any) -> bool:
    return not issubclass(type(value), Pointer) or (hasattr(value, "_cxx_owner") and is_alive(value._cxx_owner))


class Shapes:
    """Tells values apart no more finely than the parameters of one function do."""

    def __init__(self, function: Function) -> None:
        converters = _reachable(function)
        ranged = [each for each in converters if isinstance(each, numbers.Integer | numbers.Character)]
        cuts = {_LEAST, _MOST + 1, *(each.low for each in ranged), *(each.high + 1 for each in ranged)}
        if any(isinstance(each, numbers.Boolean) for each in converters):
            cuts |= {0, 2}
        self._cuts = sorted(cuts)
        sequences = [each for each in converters if isinstance(each, containers.Sequence)]
        self._has_sequences = bool(sequences)
        self._has_characters = any(isinstance(each, numbers.Character) for each in converters)
        self._has_tuples = any(isinstance(each, containers.Tuple) for each in converters)
        self._counts_items = self._has_tuples or any(each.length is not None for each in sequences)

    def of(self, value: Any, depth: int = 0) -> Shape:
        kind = type(value)
        if kind in _PLAIN_TYPES or (kind is bytes and not (self._has_sequences or self._has_characters)):
            return Shape("type", kind)
        if kind is int or kind is bool or issubclass(kind, IntEnum):
            if not _LEAST <= value <= _MOST:
                return Shape("huge", kind)
            above = bisect_right(self._cuts, value)
            return Shape("integer", kind, self._cuts[above - 1], self._cuts[above] - 1)
        if kind is str:
            return Shape("type" if not self._has_characters else "character" if len(value) == 1 else "string", kind)
        if issubclass(kind, Pointer) and not hasattr(kind, "_cxx_optional") and hasattr(value, "_cxx_flags"):
            return Shape("object", kind, flags=value._cxx_flags & ~OWNING)
        if (kind is list or kind is tuple) and depth < 3:
            return self._of_items(value, depth)
        if kind is FunctionType or (kind is MethodType and type(value.__func__) is FunctionType):
            most = value.__code__.co_argcount - (kind is MethodType)
            takes_more = bool(value.__code__.co_flags & _TAKES_MORE)
            return Shape("function", kind, most - len(value.__defaults__ or ()), most, takes_more)
        raise Unshaped

    def samples(self, items: Any, depth: int = 0) -> dict[Shape, Any]:
        """One item of each shape."""
        found: dict[Shape, Any] = {}
        for item in items:
            found.setdefault(self.of(item, depth + 1), item)
            # A tuple ranks each member by its place, which a set of shapes does not record.
            if len(found) > (1 if self._has_tuples else _MOST_ITEM_SHAPES):
                raise Unshaped
        return found

    def _of_items(self, value: Any, depth: int) -> Shape:
        low, high = (len(value), len(value)) if self._counts_items else (0, _MOST)
        return Shape("items", type(value), low, high, items=tuple(sorted(self.samples(value, depth), key=hash)))


def _reachable(function: Function) -> set[Converter]:
    found: set[Converter] = set()
    pending = [parameter.converter for overload in function.overloads for parameter in overload.inputs]
    while pending:
        converter = pending.pop()
        if converter not in found:
            found.add(converter)
            pending += _parts_of(converter)
    return found


def _parts_of(converter: Converter) -> Iterator[Converter]:
    if isinstance(converter, objects.Reference) and converter.converts:
        yield from (each.converter for overload in converter.target.implicit.overloads for each in overload.inputs[:1])
    for field in vars(converter).copy().values():  # another thread may be filling a cached property
        yield from (each for each in (field if isinstance(field, tuple) else (field,)) if isinstance(each, Converter))
