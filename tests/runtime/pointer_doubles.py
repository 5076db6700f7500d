"""Stand-ins for generated classes, whose layouts record what is constructed and destroyed."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any

from cxxmirror import Pointer
from cxxmirror._core.layout import Layout
from cxxmirror._core.ownership import UNOWNED, attach
from cxxmirror._core.state import OBJECT, OUTSIDE, OWNING, READ_ONLY, Owner


class CountingLayout(Layout):
    """Numbers its allocations from 0, and lists them in `destroyed` as they go."""

    def __init__(self, name: str, size: int, *, trivially_copyable: bool) -> None:
        super().__init__(name, size, trivially_copyable=trivially_copyable)
        self.blocks: list[Any] = []
        self.destroyed: list[int] = []
        self.relatives: dict[Layout, int] = {}

    def new_array(self, count: int) -> tuple[int, Callable[[int], object]]:
        serial = len(self.blocks)
        self.blocks.append(ctypes.create_string_buffer(count * self.size + 1))
        return ctypes.addressof(self.blocks[serial]), lambda address: self.destroyed.append(serial)

    def cast(self, address: int, target: Layout) -> int | None:
        return address + self.relatives[target] if target in self.relatives else super().cast(address, target)


def bound_class(name: str = "Widget", size: int = 24, *, base: type = Pointer, trivially_copyable: bool = False) -> Any:
    layout = CountingLayout(name, size, trivially_copyable=trivially_copyable)
    return type(name, (base,), {"__slots__": (), "_cxx": layout, "__module__": "demo"})


def new_object(cls: Any, kind: int = OBJECT) -> Any:
    """One owned object, made as a generated constructor makes it."""
    address, destroy = cls._cxx.new_array(1)
    return attach(cls.__new__(cls), address, Owner(address, destroy, cls._cxx.size, kind), OWNING)


def from_c(cls: Any, memory: Any) -> Any:
    """A result that points at a ctypes object, of which the runtime knows nothing."""
    return attach(cls.__new__(cls), ctypes.addressof(memory), UNOWNED)


def read_only(pointer: Any) -> Any:
    view = Pointer.getPointer(pointer)
    view._cxx_flags |= READ_ONLY
    return view


def is_outside(pointer: Pointer) -> bool:
    return bool(pointer._cxx_flags & OUTSIDE)


def bounds(pointer: Pointer) -> tuple[int, int, int]:
    return pointer.position(), pointer.limit(), pointer.capacity()
