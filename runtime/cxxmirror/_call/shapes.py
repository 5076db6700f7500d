"""Shapes: all that the choice among a function's overloads can depend on in an argument."""

from __future__ import annotations

import sys
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import IntEnum
from struct import calcsize
from types import BuiltinFunctionType, EllipsisType, FunctionType, MethodType, NoneType
from typing import TYPE_CHECKING, Any, NamedTuple

from cxxmirror._call.enums import Enum
from cxxmirror._call.wire import containers, memory, numbers, objects
from cxxmirror._call.wire.base import DUCK, FOREIGN, OUT_OF_RANGE, PROMOTED, Converter
from cxxmirror._core.ownership import is_alive
from cxxmirror._core.state import OWNING
from cxxmirror._core.values import Out
from cxxmirror._pointer.pointer import Pointer

if TYPE_CHECKING:
    from cxxmirror._call.function import Function

_LEAST, _MOST = -(2**63), 2**63 - 1
_MOST_ITEM_SHAPES = 8
_DEEPEST = 3
_TAKES_MORE = 0x04  # the flag of a code object with *args
_PLAIN_TYPES = (float, NoneType, EllipsisType, BuiltinFunctionType)
_VALUE_PROTOCOLS = ("__index__", "__float__", "__complex__", "__len__")


class Unshaped(Exception):
    """The rank of this value depends on more than a guard can test."""


class Shape(NamedTuple):
    """What a guard tests. From the rank `sure_below` on, values of one shape may rank differently."""

    kind: str
    type: type
    low: int = 0
    high: int = _MOST
    flags: int = 0
    items: tuple[Shape, ...] = ()
    sure_below: int = OUT_OF_RANGE

    def is_sure_of(self, rank: int) -> bool:
        return rank < self.sure_below and all(item.is_sure_of(rank) for item in self.items)


def is_usable(value: Any, depth: int = 0) -> bool:
    """Whether no wrapper in it is closed."""
    if type(value) in (list, tuple, dict):
        items = (*value, *value.values()) if type(value) is dict else value
        return depth == _DEEPEST or all(is_usable(item, depth + 1) for item in items)
    return not issubclass(type(value), Pointer) or (hasattr(value, "_cxx_owner") and is_alive(value._cxx_owner))


def numpy_kind(value: Any) -> str | None:
    """The dtype's kind, for one of NumPy's own scalars."""
    is_scalar = getattr(type(value), "__module__", "") == "numpy" and isinstance(value, sys.modules["numpy"].generic)
    return str(value.dtype.kind) if is_scalar else None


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
        self._byte_cuts = sorted({0, _MOST + 1, *(cut for each in converters for cut in _byte_cuts(each))})
        self._alike = {*_PLAIN_TYPES, *([] if self._has_characters else [str])}
        self._classes = {each.target for each in converters if isinstance(each, objects.Reference)}

    def of(self, value: Any, depth: int = 0) -> Shape:
        kind = type(value)
        is_mere_text = kind is bytes and not self._has_sequences and len(self._byte_cuts) == 2
        if kind in _PLAIN_TYPES or is_mere_text or numpy_kind(value) == "f":
            return Shape("type", kind)
        if kind is int or kind is bool or issubclass(kind, IntEnum):
            if _LEAST <= value <= _MOST:
                return self._of_integer("integer", value)
            return Shape("huge", kind, flags=0 <= value < 2**64)
        if numpy_kind(value) in ("i", "u") and int(value) <= _MOST:
            return self._of_integer("index", value)
        if kind is str:
            return Shape("type" if not self._has_characters else "character" if len(value) == 1 else "string", kind)
        if issubclass(kind, Pointer) and not hasattr(kind, "_cxx_optional") and hasattr(value, "_cxx_flags"):
            # It may pass for a number or a sequence, depending on its contents.
            sure_below = PROMOTED if any(hasattr(kind, name) for name in _VALUE_PROTOCOLS) else OUT_OF_RANGE
            return Shape("object", kind, flags=value._cxx_flags & ~OWNING, sure_below=sure_below)
        if kind in (list, tuple, dict, Out) and depth < _DEEPEST:
            return self._of_parts(value, depth)
        if kind is FunctionType or (kind is MethodType and type(value.__func__) is FunctionType):
            most = value.__code__.co_argcount - (kind is MethodType)
            takes_more = bool(value.__code__.co_flags & _TAKES_MORE)
            return Shape("function", kind, most - len(value.__defaults__ or ()), most, takes_more)
        if (view := memory.view_of(value)) is not None:
            return self._of_buffer(kind, view)
        if not issubclass(kind, Pointer) and any(each.foreign_conversion(kind) for each in self._classes):
            return Shape("type", kind, sure_below=DUCK)
        raise Unshaped

    def key_of(self, values: Sequence[Any]) -> tuple[object, ...] | None:
        """A quick stand-in for the shapes of the commonest values. It holds no class that was written in Python."""
        key: list[object] = []
        for value in values:
            kind = type(value)
            if kind in self._alike:
                key.append(kind)
            elif kind is int or kind is bool or isinstance(value, Enum):
                key += (kind, bisect_right(self._cuts, value))
            elif getattr(getattr(kind, "_cxx", None), "python", None) is kind and not hasattr(kind, "_cxx_optional"):
                key += (kind, getattr(value, "_cxx_flags", None))
            else:
                return None
        return tuple(key)

    def samples(self, items: Any, depth: int = 0) -> dict[Shape, Any]:
        """One item of each shape."""
        found: dict[Shape, Any] = {}
        for item in items:
            found.setdefault(self.of(item, depth + 1), item)
            # A tuple ranks each member by its place, which a set of shapes does not record.
            if len(found) > (1 if self._has_tuples else _MOST_ITEM_SHAPES):
                raise Unshaped
        return found

    def _of_integer(self, kind: str, value: Any) -> Shape:
        return Shape(kind, type(value), *_range_around(int(value), self._cuts))

    def _of_buffer(self, kind: type, view: memoryview) -> Shape:
        """As a mere sequence it would rank by its items."""
        if not view.ndim or len(view.format) > 2:
            raise Unshaped
        low, high = _range_around(view.nbytes, self._byte_cuts)
        return Shape("buffer", kind, low, high, _buffer_flags(view), sure_below=FOREIGN)

    def _of_parts(self, value: Any, depth: int) -> Shape:
        if type(value) is Out:
            return Shape("out", Out, items=(self.of(getattr(value, "value", ...), depth + 1),))
        if type(value) is dict:
            return Shape(
                "entries", dict, items=tuple(self._of_items([*side], depth) for side in (value, value.values()))
            )
        if type(value) is tuple and self._has_tuples and len(value) <= _MOST_ITEM_SHAPES:
            return Shape("members", tuple, items=tuple(self.of(item, depth + 1) for item in value))
        return self._of_items(value, depth)

    def _of_items(self, value: Any, depth: int) -> Shape:
        low, high = (len(value), len(value)) if self._counts_items else (0, _MOST)
        return Shape("items", type(value), low, high, items=tuple(sorted(self.samples(value, depth), key=hash)))


def _range_around(number: int, cuts: Sequence[int]) -> tuple[int, int]:
    above = bisect_right(cuts, number)
    return cuts[above - 1], cuts[above] - 1


def _byte_cuts(converter: Converter) -> Sequence[int]:
    """The sizes from which on a converter treats a buffer differently."""
    if isinstance(converter, numbers.Character):
        return 1, 2
    if isinstance(converter, memory.Numbers):
        return (converter.extent * converter.size,)
    if isinstance(converter, containers.Packed) and converter.length is not None:
        size = converter.length * calcsize(converter.storage)
        return size, size + 1
    return ()


def _buffer_flags(view: memoryview) -> int:
    return view.readonly | (view.ndim > 1) << 1 | int.from_bytes(view.format.encode(), "little") << 8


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
