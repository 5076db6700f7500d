"""Wrappers that C++ points elsewhere, as in JavaCPP: through a `T**`, a `T*&` or a smart pointer's reference."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable
from typing import Any

from cxxmirror._abi import LATE
from cxxmirror._call.coercion import Coercion
from cxxmirror._call.converter import Converter
from cxxmirror._call.frame import Filled, Frame
from cxxmirror._call.repointing import lenders, repoint, repoint_as_own_class
from cxxmirror._call.wire.changed import Changed
from cxxmirror._call.wire.memory import Pointers, hold_pointer
from cxxmirror._call.wire.objects import Owned, Reference, Shared
from cxxmirror._core.closing import live_owner
from cxxmirror._core.state import SUBCLASSED
from cxxmirror._pointer.casts import has_null_address
from cxxmirror._pointer.pointer import Pointer


class FillingPointers(Pointers):
    """It also takes a wrapper of what the inner pointer points at, and stores the last address in it."""

    lends = True

    def stand_ins(self, value: Any, coercion: Coercion) -> Iterable[Any]:
        is_wrapper = isinstance(value, Pointer) and not hasattr(value, "_cxx_halves")
        return [Filled(value)] if is_wrapper and not getattr(value, "_cxx_is_reference", False) else ()

    def rank(self, value: Any) -> int | None:
        if not isinstance(value, Filled):
            return super().rank(value)
        rank = self.element.rank_filled(value.wrapper)
        return None if rank is None else LATE + rank

    def lower(self, value: Any, frame: Frame) -> int:
        if not isinstance(value, Filled):
            return super().lower(value, frame)
        wrapper = value.wrapper
        first = hold_pointer(wrapper, frame, writable=False)
        if wrapper._cxx_flags & SUBCLASSED:
            raise TypeError(f"this {type(wrapper).__qualname__} has overrides, so it cannot stand for another object")
        cell = ctypes.c_uint64(first)
        frame.held.append(cell)
        frame.filled += (wrapper,)
        frame.afterwards.append(lambda frame: _fill(wrapper, first, cell, self.result.as_pointer(), frame))
        return ctypes.addressof(cell)


def _fill(wrapper: Pointer, first: int, cell: ctypes.c_uint64, result: Converter, frame: Frame) -> None:
    """The same address is another object if the first was freed."""
    address = cell.value
    if address != first or live_owner(wrapper) is None:
        sources = lenders(frame, address, cell, is_object=isinstance(result, Reference | Owned))
        repoint(wrapper, result.lift_address(address, sources), address)


class FillingChanged(Changed):
    """A reference to a smart pointer also fills a null wrapper of its class."""

    def stand_ins(self, value: Any, coercion: Coercion) -> Iterable[Any]:
        is_null = isinstance(value, Pointer) and has_null_address(value)
        if is_null and isinstance(self.first, Shared | Owned) and value._cxx is self.first.target:
            return [Filled(value)]
        return super().stand_ins(value, coercion)

    def rank(self, value: Any) -> int | None:
        return self.first.rank(value.wrapper) if isinstance(value, Filled) else super().rank(value)

    def lower(self, value: Any, frame: Frame) -> int:
        if not isinstance(value, Filled):
            return super().lower(value, frame)
        written: list[Any] = []
        frame.filled += (value.wrapper,)
        frame.afterwards.append(lambda frame: repoint_as_own_class(value.wrapper, self.last.lift(written[0], frame)))
        return frame.record(False, 0, id(written))
