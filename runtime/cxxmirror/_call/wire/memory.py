"""Raw memory: pointers to numbers, `void*`, pointers to pointers, and out-parameters."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable
from typing import Any

from cxxmirror._abi import DUCK, EXACT, PROMOTED
from cxxmirror._arrays.scalars import POINTER_TYPES, REFERENCE_TYPES, PointerPointer
from cxxmirror._call.converter import Converter, worst
from cxxmirror._call.frame import Frame
from cxxmirror._call.slots import address_of
from cxxmirror._core.ownership import NULL, attach, checked_owner
from cxxmirror._core.state import BLOCK, OUTSIDE, OWNING, READ_ONLY, SUBCLASSED, Owner
from cxxmirror._core.values import Out
from cxxmirror._pointer.buffers import buffer_address, element_code, is_aligned, is_exporter
from cxxmirror._pointer.extent import known_bytes
from cxxmirror._pointer.pointer import Pointer

# Whether a borrowed result is read-only: always, never, or when the receiver is.
Constness = bool | str


def flags_for(const: Constness, frame: Frame) -> int:
    return READ_ONLY if const is True or (const and frame.read_only) else 0


def is_pointer_to(value: Any, codes: str) -> bool:
    return isinstance(value, Pointer) and (value._cxx.format or "-") in codes


def hold_pointer(wrapper: Pointer, frame: Frame, *, writable: bool) -> int:
    """Keep a wrapper's memory for the call and return its address, which is 0 for a null wrapper."""
    if getattr(wrapper, "_cxx_owner", None) is NULL:
        return 0
    frame.held.append(checked_owner(wrapper))
    if writable and wrapper._cxx_flags & READ_ONLY:
        raise TypeError(f"this {type(wrapper).__qualname__} is read-only")
    if wrapper._cxx_flags & SUBCLASSED:
        frame.held.append(wrapper)
    return wrapper._cxx_address


def hold_object(wrapper: Pointer, frame: Frame, *, writable: bool) -> int:
    """The same for a wrapper that must point at an object."""
    checked_owner(wrapper)
    if wrapper._cxx_flags & OUTSIDE:
        raise IndexError(f"this {type(wrapper).__qualname__} is positioned outside its array")
    return hold_pointer(wrapper, frame, writable=writable)


def view_of(value: Any) -> memoryview | None:
    """The memory of anything that exports it in one piece."""
    if isinstance(value, str | int | float | list | tuple | Pointer) or is_exporter(value):
        return None
    try:
        view = memoryview(value)
    except (TypeError, ValueError, BufferError):
        return None
    # A NumPy scalar exports a copy of itself; a ctypes value exports its own storage.
    return view if view.c_contiguous and (view.ndim or not view.readonly) else None


def hold_view(view: memoryview, frame: Frame) -> int:
    frame.held.append(view)
    return buffer_address(view)


def hold_numbers(view: memoryview, frame: Frame) -> int:
    """Those that are not aligned are copied, so only C++ that reads may be given them."""
    return hold_view(view if is_aligned(view) else memoryview(bytearray(view)), frame)


def is_writable(view: memoryview) -> bool:
    return not view.readonly and is_aligned(view)


def available_bytes(value: Any) -> int | None:
    """How much memory an argument is known to have."""
    if value is None:
        return 0
    if isinstance(value, Pointer):
        return 0 if value._cxx_owner is NULL else known_bytes(value)
    if isinstance(value, str):
        return len(value.encode("utf-8", "surrogateescape")) + 1
    view = view_of(value)
    return None if view is None else view.nbytes


class _Memory(Converter):
    """A result is borrowed as a `python`, with `result_extent`."""

    lends = True
    const: Constness
    python: Any = Pointer
    result_extent: tuple[int, int, int] | None = None

    def lift(self, raw: int, frame: Frame) -> Any:
        if not raw:
            return None
        wrapper = self.python.__new__(self.python)
        owner = frame.place(raw, self.python._cxx.size if self.result_extent else 0)
        return attach(wrapper, raw, owner, flags_for(self.const, frame), self.result_extent)

    def rank_filled(self, wrapper: Any) -> int | None:
        return self.rank(wrapper)


class BorrowedText(_Memory):
    """A C string that stays where it is."""

    def __init__(self, const: bool) -> None:
        self.const = const


class Untyped(_Memory):
    """`void*`: any wrapper or buffer."""

    def __init__(self, const: Constness) -> None:
        self.const = const

    def rank(self, value: Any) -> int | None:
        if value is None or type(value) is Pointer:
            return EXACT + 5 + (self.const is True)
        view = None if isinstance(value, Pointer) else view_of(value)
        if isinstance(value, Pointer) or (view is not None and (self.const is True or not view.readonly)):
            return PROMOTED + 50 + (self.const is True)
        return None

    def lower(self, value: Any, frame: Frame) -> int:
        if value is None:
            return 0
        if isinstance(value, Pointer):
            return hold_pointer(value, frame, writable=self.const is not True)
        if isinstance(value, ctypes.c_void_p):
            return value.value or 0
        return hold_view(memoryview(value), frame)


class OwnedMemory(Converter):
    """Numbers or bytes that the caller must release."""

    def __init__(self, borrowed: Converter, release: Callable[[int], object]) -> None:
        self._borrowed = borrowed
        self._release = release

    def lift(self, raw: int, frame: Frame) -> Any:
        wrapper = self._borrowed.lift(raw, Frame())
        if wrapper is None:
            return None
        owner = Owner(raw, self._release, 0, BLOCK)
        return attach(wrapper, raw, owner, wrapper._cxx_flags | OWNING, (0, -1, -1))


class NullPointer(Converter):
    """`nullptr_t`, which JavaCPP spells `PointerPointer`."""

    direct = True

    def rank(self, value: Any) -> int | None:
        return EXACT if value is None or isinstance(value, PointerPointer) else None

    def lower(self, value: Any, frame: Frame) -> int:
        return 0


class Numbers(_Memory):
    """A pointer or a reference to numbers. `extent` is the least count that the declaration asks for."""

    def __init__(self, element: Any, storage: str, const: Constness, reference: bool, extent: int = 0) -> None:
        self.element = element
        self.storage = storage
        self.const = const
        self.reference = reference
        self.extent = 1 if reference else extent
        self.codes = "bB" if storage in "bB" else storage
        self.python = (REFERENCE_TYPES if reference else POINTER_TYPES)[storage]
        self.result_extent = (0, 1, 1) if reference else None
        self.size: int = self.python._cxx.size

    def rank(self, value: Any) -> int | None:
        constant = self.const is True
        if value is None:
            return None if self.reference else EXACT + 5 + constant
        if isinstance(value, Out):
            return EXACT if value.value is None else self.element.rank(value.value)
        if isinstance(value, Pointer):
            if value._cxx.format:
                return EXACT + constant if is_pointer_to(value, self.codes) else None
            return DUCK if type(value) is Pointer else None
        if isinstance(value, list | tuple):
            rank = worst(map(self.element.rank, value)) if constant else None
            return None if rank is None else PROMOTED + rank
        if isinstance(value, str):
            return PROMOTED if self.size == 1 and self.storage != "?" and not self.reference else None
        view = view_of(value)
        if view is None or element_code(view) not in self.codes or not (constant or is_writable(view)):
            return None
        return EXACT + 10 + constant + (element_code(view) != self.storage)

    def lower(self, value: Any, frame: Frame) -> int:
        if value is None:
            return 0
        if isinstance(value, Out):
            return self._lower_out(value, frame)
        if isinstance(value, list | tuple):
            value = memoryview(self._array(value, frame))
        elif isinstance(value, str):
            value = bytearray(value.encode("utf-8", "surrogateescape") + b"\0")
        if isinstance(value, Pointer):
            address = hold_pointer(value, frame, writable=self.const is not True)
            if self.reference and not address:
                raise ValueError("a C++ reference cannot be null")
        else:
            address = hold_numbers(memoryview(value), frame)
        if self.extent and address and (size := available_bytes(value)) is not None and size < self.extent * self.size:
            raise ValueError(f"C++ needs {self.extent} element(s), but the argument has {size // self.size}")
        return address

    def _array(self, values: Any, frame: Frame) -> bytearray:
        if self.storage == "g":
            return bytearray((ctypes.c_longdouble * len(values))(*values))
        slots = (struct.pack("=Q", self.element.lower(value, frame)) for value in values)
        return bytearray().join(slot[: self.size] for slot in slots)

    def _lower_out(self, out: Out[Any], frame: Frame) -> int:
        if self.extent > 1:
            raise ValueError(f"C++ needs {self.extent} elements, but an Out has one")
        cell = self._array([self.element.constant(0) if out.value is None else out.value], frame)

        def read_back(frame: Frame) -> None:
            raw = ctypes.c_longdouble.from_buffer(cell).value if self.storage == "g" else None
            out.value = self.element.lift(struct.unpack("=" + self.storage, cell)[0] if raw is None else raw, frame)

        frame.records.append(cell)
        frame.afterwards.append(read_back)
        return buffer_address(memoryview(cell))


class Pointers(Converter):
    """`T**` and `T*&`: an `Out`, a list of what `T*` takes, or a `PointerPointer`. `result` lifts what C++ wrote."""

    def __init__(self, element: Converter, result: Converter, reference: bool) -> None:
        self.element = element
        self.result = result
        self.reference = reference

    def rank(self, value: Any) -> int | None:
        if isinstance(value, Out):
            return EXACT if value.value is None else self.element.rank(value.value)
        if isinstance(value, PointerPointer):
            return EXACT + 1
        if self.reference:
            return None
        if isinstance(value, list | tuple):
            return worst(map(self.element.rank, value))
        return EXACT + 5 if value is None else None

    def lower(self, value: Any, frame: Frame) -> int:
        if value is None:
            return 0
        if isinstance(value, PointerPointer):
            if value._cxx_flags & OUTSIDE or (self.reference and value._cxx_owner is NULL):
                raise ValueError("this PointerPointer has no element for C++ to write")
            return hold_pointer(value, frame, writable=True)
        items = [value.value] if isinstance(value, Out) else value
        # One more, since C often expects a null at the end.
        cells = (ctypes.c_uint64 * (len(items) + 1))(*(self.element.lower(item, frame) for item in items))
        if isinstance(value, Out):
            frame.records.append(cells)
            frame.afterwards.append(lambda frame: setattr(value, "value", self.result.lift_address(cells[0], frame)))
        else:
            frame.held.append(cells)
        return ctypes.addressof(cells)

    def lift(self, raw: int, frame: Frame) -> Any:
        extent = (0, 1, 1) if self.reference else None
        return attach(PointerPointer.__new__(PointerPointer), raw, frame.place(raw), 0, extent) if raw else None


def packed_address(data: bytes, frame: Frame) -> int:
    frame.held.append(data)
    return address_of(data)
