"""Sequences, sets, maps, tuples, optionals and variants, as their Python equivalents."""

from __future__ import annotations

import struct
from collections import abc
from contextlib import suppress
from typing import Any

from cxxmirror._abi import DUCK, EXACT, IMPLICIT, PROMOTED
from cxxmirror._arrays.scalars import POINTER_TYPES
from cxxmirror._call.coercion import Coercion
from cxxmirror._call.converter import Converter, first_refusal, worst
from cxxmirror._call.frame import Frame
from cxxmirror._call.wire.memory import hold_numbers, hold_object, is_writable, packed_address, view_of
from cxxmirror._call.wire.numbers import Character, Floating, Integer
from cxxmirror._call.wire.ranges import UNITS, Range, ranges_of
from cxxmirror._core.ownership import attach
from cxxmirror._core.state import READ_ONLY
from cxxmirror._core.values import Optional, frozen
from cxxmirror._pointer.buffers import element_code
from cxxmirror._pointer.pointer import Pointer

_STEP = 2  # leaves room for a container that C++ changes to rank just before one that it reads
# A pointer to bytes is first of all a narrow string, and any other is numbers before it is a wide one.
_RANGE_ORDER = 3
_NATURAL = (list, tuple, abc.Set)


def _is_sequence(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return True
    if isinstance(value, str | abc.Mapping) or (isinstance(value, memoryview) and value.ndim != 1):
        return False
    kind = type(value)
    if not (hasattr(kind, "__len__") and hasattr(kind, "__getitem__") and getattr(kind, "__iter__", None)):
        return False
    try:
        len(value)
    except TypeError:  # an array of no dimensions
        return False
    return True


def _has_elements(wrapper: Pointer) -> bool:
    return hasattr(wrapper._cxx, "table") and not hasattr(getattr(type(wrapper), "__iter__", None), "_cxx_unpacks")


def _is_other_iterable(value: Any) -> bool:
    """An array or a sequence has been judged already, and an aggregate iterates only to be unpacked."""
    is_judged = isinstance(value, str | memoryview) or _is_sequence(value) or hasattr(value, "__array__")
    is_collection = not isinstance(value, Pointer) or _has_elements(value)
    return isinstance(value, abc.Iterable) and not is_judged and is_collection and not hasattr(value, "__dlpack__")


def _pointer_codes(element: Converter) -> str:
    """The struct codes of the typed pointers that hold such elements."""
    if isinstance(element, Character):
        return UNITS[element.size]
    storage: str = getattr(element, "storage", "")
    return UNITS[1] if storage in ("b", "B") else storage


class Sequence(Converter):
    """A list, or a set when `shape` says so. `length` is that of a fixed array. `lone` takes one item for a list."""

    writable = False

    def __init__(
        self,
        element: Converter,
        shape: str,
        length: int | None = None,
        lone: bool = False,
        *,
        takes_pointers: bool = False,
    ) -> None:
        self._pointer_codes = _pointer_codes(element) if takes_pointers else ""
        self.lone = lone
        self.element = element
        self.shape = shape
        self.length = length
        self.direct = element.direct and shape != "set"
        self.lends = element.lends or shape == "span"

    def rank(self, value: Any) -> int | None:
        if isinstance(value, Range):
            order = _RANGE_ORDER + 2 * (self.shape == "set") - self.writable
            return value.rank(self._pointer_codes, order, self.length)
        if self.lone and not isinstance(value, list | tuple) and (rank := self.element.rank(value)) is not None:
            return IMPLICIT // 2 + rank
        natural = isinstance(value, _NATURAL)
        if not (natural or _is_sequence(value)) or self.length not in (None, len(value)):
            return None
        # Another sequence may be costly to walk, as an array's rows are, so its first item speaks for it.
        rank = self._rank_items(value if natural else [value[0]] if len(value) else [])
        if rank is None:
            return None
        suits = isinstance(value, abc.Set) == (self.shape == "set")
        return rank + _STEP + (EXACT if suits else PROMOTED) + (EXACT if natural else DUCK)

    def refusal(self, value: Any) -> str | None:
        return first_refusal((self.element, item) for item in value) if isinstance(value, _NATURAL) else None

    def stand_ins(self, value: Any, coercion: Coercion) -> abc.Iterable[Any]:
        if not isinstance(value, _NATURAL) and not _is_other_iterable(value):
            return ranges_of(value, is_text=False)
        return coercion.all_fitted((self.element, item) for item in coercion.items_of(value))

    def gist(self) -> object:
        return self.shape == "set", self.element.gist()

    def _rank_items(self, items: Any) -> int | None:
        kinds = set(map(type, items))
        if kinds == {int} and isinstance(self.element, Integer):
            return worst(map(self.element.rank, (min(items), max(items))))
        if kinds and kinds <= {int, float} and isinstance(self.element, Floating):
            return worst(self.element.rank(kind()) for kind in kinds)
        return worst(map(self.element.rank, items))

    def items(self, value: Any) -> list[Any]:
        is_lone = self.lone and not isinstance(value, list | tuple) and self.element.rank(value) is not None
        items = [value] if is_lone else list(value)
        if not isinstance(value, _NATURAL) and self._rank_items(items) is None:
            raise TypeError(f"an item of this {type(value).__qualname__} does not fit the C++ container")
        return items

    def lower(self, value: Any, frame: Frame) -> int:
        is_range = isinstance(value, Range)
        slots = value.slots() if is_range else [self.element.lower(item, frame) for item in self.items(value)]
        return frame.record(len(slots), frame.record(*slots))

    def lift(self, raw: list[Any], frame: Frame) -> Any:
        items = raw if self.element.direct else [self.element.lift(item, frame) for item in raw]
        if self.shape != "set":
            return items
        hashable = [frozen(item) for item in items]
        return set(hashable) if all(isinstance(item, abc.Hashable) for item in hashable) else items


class Packed(Sequence):
    """Numbers laid out as C++ does. A buffer of the right type is not converted; under a span, not even copied.

    A `writable` span takes only a buffer, and only a span takes one of several dimensions.
    """

    def __init__(
        self,
        element: Any,
        shape: str,
        length: int | None = None,
        writable: bool = False,
        lone: bool = False,
        *,
        takes_pointers: bool = False,
    ) -> None:
        super().__init__(element, shape, length, lone, takes_pointers=takes_pointers)
        self.storage: str = element.storage
        self.codes = "bB" if self.storage in "bB" else self.storage
        self.writable = writable
        self.direct = self.direct and not writable

    def view_of(self, value: Any) -> memoryview | None:
        view = view_of(value)
        if view is None or not view.ndim or (view.ndim > 1 and self.shape != "span"):
            return None
        return view if element_code(view) in self.codes else None

    def rank(self, value: Any) -> int | None:
        view = self.view_of(value)
        if view is not None:
            fits = self.length in (None, view.nbytes // view.itemsize) and (not self.writable or is_writable(view))
            return 10 + _STEP - self.writable if fits else None
        return None if self.writable and not isinstance(value, Range) else super().rank(value)

    def lower(self, value: Any, frame: Frame) -> int:
        if isinstance(value, Range):
            return frame.record(*value.hold(frame, writable=self.writable))
        view = self.view_of(value)
        if view is not None:
            return frame.record(view.nbytes // view.itemsize, hold_numbers(view, frame))
        items = self.items(value)
        try:
            data = struct.pack(f"={len(items)}{self.storage}", *items)
        except struct.error as error:
            for item in items:
                self.element.lower(item, frame)
            raise OverflowError(error) from None
        return frame.record(len(items), packed_address(data, frame))

    def lift(self, raw: Any, frame: Frame) -> Any:
        if not self.writable:
            return super().lift(raw, frame)
        address, count = raw
        kind: Any = POINTER_TYPES[self.storage]
        if not count:
            return memoryview(bytearray()).cast(self.storage)  # type: ignore[call-overload]
        return kind.asBuffer(attach(kind.__new__(kind), address, frame.place(address), 0, (0, count, count)))


class Map(Converter):
    def __init__(self, key: Converter, value: Converter) -> None:
        self.key = key
        self.value = value
        self.lends = key.lends or value.lends

    def rank(self, value: Any) -> int | None:
        if not isinstance(value, abc.Mapping):
            return None
        rank = worst((worst(map(self.key.rank, value)), worst(map(self.value.rank, value.values()))))
        return None if rank is None else rank + _STEP

    def refusal(self, value: Any) -> str | None:
        items = value.values() if isinstance(value, abc.Mapping) else ()
        return first_refusal((self.value, item) for item in items)

    def stand_ins(self, value: Any, coercion: Coercion) -> abc.Iterable[Any]:
        if isinstance(value, abc.Mapping):
            for keys in coercion.all_fitted((self.key, key) for key in value):
                for items in coercion.all_fitted((self.value, item) for item in value.values()):
                    with suppress(TypeError):  # A key that has been converted need not be hashable.
                        yield dict(zip(keys, items, strict=True))

    def lower(self, value: Any, frame: Frame) -> int:
        slots: list[int] = []
        for key, item in value.items():
            slots += (self.key.lower(key, frame), self.value.lower(item, frame))
        return frame.record(len(slots) // 2, frame.record(*slots))

    def lift(self, raw: list[tuple[Any, Any]], frame: Frame) -> Any:
        pairs = [(frozen(self.key.lift(key, frame)), self.value.lift(item, frame)) for key, item in raw]
        return dict(pairs) if all(isinstance(key, abc.Hashable) for key, _ in pairs) else pairs


class Tuple(Converter):
    def __init__(self, *members: Converter) -> None:
        self.members = members
        self.direct = all(member.direct for member in members)
        self.lends = any(member.lends for member in members)

    def rank(self, value: Any) -> int | None:
        if not isinstance(value, tuple | list) or len(value) != len(self.members):
            return None
        rank = worst(member.rank(item) for member, item in zip(self.members, value, strict=True))
        return None if rank is None else rank + (1 if isinstance(value, tuple) else PROMOTED)

    def refusal(self, value: Any) -> str | None:
        return first_refusal(zip(self.members, value, strict=False)) if isinstance(value, tuple | list) else None

    def stand_ins(self, value: Any, coercion: Coercion) -> abc.Iterable[Any]:
        is_alike = isinstance(value, tuple | list) and len(value) == len(self.members)
        return map(tuple, coercion.all_fitted(zip(self.members, value, strict=True))) if is_alike else ()

    def lower(self, value: Any, frame: Frame) -> int:
        return frame.record(*(member.lower(item, frame) for member, item in zip(self.members, value, strict=True)))

    def lift(self, raw: tuple[Any, ...], frame: Frame) -> Any:
        return tuple(member.lift(item, frame) for member, item in zip(self.members, raw, strict=True))


class Maybe(Converter):
    """An optional. `None` is the empty one, even where the element would take `None` as well.

    The result of a `bare` one, such as a pointer to a converted value, is the value or `None`.
    """

    def __init__(self, element: Converter, bare: bool) -> None:
        self.element = element
        self.bare = bare
        self.lends = element.lends

    @staticmethod
    def _unwrapped(value: Any) -> Any:
        if isinstance(value, Optional) or (isinstance(value, Pointer) and hasattr(value, "_cxx_optional")):
            optional: Any = value
            return optional.value() if optional.has_value() else None
        return value

    def rank(self, value: Any) -> int | None:
        value = self._unwrapped(value)
        rank = EXACT if value is None else self.element.rank(value)
        return None if rank is None else rank + _STEP

    def refusal(self, value: Any) -> str | None:
        return self.element.refusal(self._unwrapped(value))

    def stand_ins(self, value: Any, coercion: Coercion) -> abc.Iterable[Any]:
        return self.element.stand_ins(self._unwrapped(value), coercion)

    def lower(self, value: Any, frame: Frame) -> int:
        value = self._unwrapped(value)
        return 0 if value is None else frame.record(self.element.lower(value, frame))

    def lift(self, raw: tuple[Any, ...], frame: Frame) -> Any:
        items = [self.element.lift(item, frame) for item in raw]
        return next(iter(items), None) if self.bare else Optional(*items)

    def constant(self, value: Any) -> Any:
        return None if value is None else self.element.constant(value)


class Variant(Converter):
    def __init__(self, *alternatives: Converter) -> None:
        self.alternatives = alternatives
        self.lends = any(each.lends for each in alternatives)

    def best(self, value: Any) -> tuple[int, int] | None:
        ranks = ((each.rank(value), index) for index, each in enumerate(self.alternatives))
        return min(((rank, index) for rank, index in ranks if rank is not None), default=None)

    def rank(self, value: Any) -> int | None:
        best = self.best(value)
        return None if best is None else best[0] + _STEP

    def refusal(self, value: Any) -> str | None:
        return next(filter(None, (each.refusal(value) for each in self.alternatives)), None)

    def stand_ins(self, value: Any, coercion: Coercion) -> abc.Iterable[Any]:
        return (found for each in self.alternatives for found in each.stand_ins(value, coercion))

    def rank_target(self, value: Any) -> int | None:
        """Only the alternative that takes the value can fill it."""
        best = self.best(value)
        return None if best is None else self.alternatives[best[1]].rank_target(value)

    def target_refusal(self, value: Any) -> str | None:
        return next(filter(None, (each.target_refusal(value) for each in self.alternatives)), None)

    def lower(self, value: Any, frame: Frame) -> int:
        best = self.best(value)
        assert best is not None
        return frame.record(best[1], self.alternatives[best[1]].lower(value, frame))

    def lift(self, raw: tuple[int, Any], frame: Frame) -> Any:
        return self.alternatives[raw[0]].lift(raw[1], frame)


class InPlace(Converter):
    """A container that is already in C++ is passed by address. Any other value is for `converted`."""

    def __init__(self, spelling: str, writable: bool, converted: Converter) -> None:
        self._spelling = spelling
        self._writable = writable
        self._converted = converted
        self.lends = converted.lends

    def _is_native(self, value: Any) -> bool:
        return isinstance(value, Pointer) and value._cxx.name == self._spelling

    def rank(self, value: Any) -> int | None:
        if not self._is_native(value):
            return self._converted.rank(value)
        if not self._writable:
            return EXACT + 1
        return None if getattr(value, "_cxx_flags", 0) & READ_ONLY else EXACT

    def lower(self, value: Any, frame: Frame) -> int:
        if not self._is_native(value):
            return frame.record(0, self._converted.lower(value, frame))
        return frame.record(hold_object(value, frame, writable=self._writable), 0)

    def refusal(self, value: Any) -> str | None:
        return None if self._is_native(value) else self._converted.refusal(value)

    def stand_ins(self, value: Any, coercion: Coercion) -> abc.Iterable[Any]:
        return self._converted.stand_ins(value, coercion)

    def applied_to(self, value: Any) -> Converter:
        return self if self._is_native(value) else self._converted

    def constant(self, value: Any) -> Any:
        return self._converted.constant(value)
