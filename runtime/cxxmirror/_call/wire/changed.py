"""A converted value that C++ may change: it goes in, and comes back out."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from cxxmirror._abi import EXACT
from cxxmirror._arrays.dtypes import numpy
from cxxmirror._arrays.strided import is_numpy, strided_of
from cxxmirror._call.coercion import Coercion, conversions_of
from cxxmirror._call.converter import Converter
from cxxmirror._call.frame import Frame
from cxxmirror._call.wire.containers import Sequence
from cxxmirror._call.wire.memory import hold_pointer
from cxxmirror._call.wire.objects import Shared
from cxxmirror._call.wire.ranges import Range
from cxxmirror._call.wire.text import Text
from cxxmirror._core.values import Out
from cxxmirror._pointer.casts import has_null_address
from cxxmirror._pointer.pointer import Pointer


class Changed(Converter):
    """A string, container or other value that C++ takes by non-const reference or pointer.

    An `Out` receives the last value; a list, dict, set or bytearray is updated in place. So is an array, if the
    value keeps its shape and dtype. A typed pointer gets a new limit, or a new array.
    """

    def __init__(self, first: Converter, last: Converter, reference: bool, lasts: bool = False) -> None:
        self.first = first
        self.last = last
        self.reference = reference
        self._lasts = lasts

    def rank(self, value: Any) -> int | None:
        if isinstance(value, Out):
            return EXACT if value.value is None else self.first.rank(value.value)
        if value is None:
            return None if self.reference else EXACT + 5
        if isinstance(value, Range):
            rank = self.first.rank(value)
            return None if rank is None else rank - 1
        if (self._lasts and not _is_container(value)) or any(map(_is_member_container, conversions_of(value))):
            return None  # The second is passed as the container that it derives from.
        rank = self.first.rank(value) if _is_container(value) else self.first.rank_target(value)
        return None if rank is None else max(rank - 1, EXACT)

    def refusal(self, value: Any) -> str | None:
        if isinstance(value, Out):
            return self.first.refusal(value.value)
        if _is_container(value):
            return self.first.refusal(value)
        if why := self.first.target_refusal(value):
            return why
        if self.first.rank(value) is None:
            return self.first.refusal(value)
        return f"{'is stored' if self._lasts else 'may be changed'} by C++, which gets a copy: pass Out(value)"

    def stand_ins(self, value: Any, coercion: Coercion) -> Iterable[Any]:
        """An object does for a `shared_ptr&`, which is seldom pointed elsewhere. Only an `Out` would show that."""
        is_copied = isinstance(self.last, Text) or (isinstance(self.last, Sequence) and not self.last.writable)
        if is_copied and isinstance(value, Pointer) and not self._lasts:
            return (each for each in self.first.stand_ins(value, coercion) if isinstance(each, Range))
        return [Out(value)] if isinstance(self.first, Shared) and self.reference else ()

    def lower(self, value: Any, frame: Frame) -> int:
        if value is None:
            return 0
        if isinstance(value, Range):
            return self._lower_range(value, frame)
        if isinstance(value, Pointer):
            hold_pointer(value, frame, writable=True)
        # A bytearray cannot be resized while the call holds a view of it.
        first = value.value if isinstance(value, Out) else bytes(value) if isinstance(value, bytearray) else value
        written: list[Any] = []
        frame.afterwards.append(lambda frame: self._write_back(value, self.last.lift(written[0], frame), frame))
        return frame.record(first is not None, 0 if first is None else self.first.lower(first, frame), id(written))

    def _lower_range(self, value: Range, frame: Frame) -> int:
        """A null pointer goes in as an empty value."""
        is_given = not has_null_address(value.pointer)
        hold_pointer(value.pointer, frame, writable=True)
        room = value.count() if is_given else 0
        written: list[Any] = []
        frame.afterwards.append(lambda frame: value.receive(written[0], room))
        return frame.record(is_given, self.first.lower(value, frame) if is_given else 0, id(written))

    @staticmethod
    def _write_back(target: Any, value: Any, frame: Frame) -> None:
        if isinstance(target, Out):
            is_binary = isinstance(target.value, bytes) and isinstance(value, str)
            target.value = value.encode("utf-8", "surrogateescape") if is_binary else value
        elif isinstance(target, list | bytearray):
            target[:] = value.encode("utf-8", "surrogateescape") if isinstance(value, str) else value
        elif isinstance(target, dict | set):
            target.clear()
            target.update(value)
        elif _is_container(target):
            target._cxx_assign(value)
        else:
            memory = strided_of(target)
            assert memory is not None
            array = memory.to_numpy()
            # C++ may have swapped two arrays, so all are read before any is written.
            last = copy_for(array, value)
            frame.afterwards.append(lambda frame: numpy().copyto(array, last))


def _is_container(value: Any) -> bool:
    return isinstance(value, list | dict | set | bytearray) or _is_member_container(value)


def _is_member_container(value: Any) -> bool:
    return hasattr(value, "_cxx_assign")


def copy_for(array: Any, value: Any) -> Any:
    """The last value, in the form of the array that is to get it."""
    last = value if is_numpy(value) else numpy().asarray(value, array.dtype)
    if last.dtype != array.dtype or (last.squeeze().shape != array.squeeze().shape and (last.size or array.size)):
        raise TypeError(
            f"C++ made {last.dtype} of shape {last.shape} for an array of {array.dtype} and shape {array.shape}:"
            " pass one that fits, or an Out()"
        )
    last = last.reshape(array.shape)
    is_in_place = last.__array_interface__["data"][0] == array.__array_interface__["data"][0]
    return array if is_in_place and last.strides == array.strides else last.copy()
