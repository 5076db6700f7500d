"""What the runtime knows of one bound C++ class."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from functools import cached_property, partial
from operator import methodcaller
from typing import TYPE_CHECKING, Any

from cxxmirror._call.frame import Frame
from cxxmirror._call.function import Function
from cxxmirror._call.overload import Table
from cxxmirror._call.sharing import holder_of
from cxxmirror._call.shim import Thunk
from cxxmirror._call.slots import pack, pack_one, read_slot
from cxxmirror._classes.constructor import Constructor
from cxxmirror._core.layout import Layout
from cxxmirror._core.ownership import attach
from cxxmirror._core.state import OBJECT, OWNING, VIEW, Owner

if TYPE_CHECKING:
    from cxxmirror._package.library import Library


class _Thread(threading.local):
    # The value whose converting constructor is being chosen.
    converting: object = object()


_thread = _Thread()


class BoundClass(Layout):
    python: Any

    def __init__(self, table: Table, library: Library, key: str) -> None:
        super().__init__(table["name"], table["size"], trivially_copyable=table.get("trivially copyable", False))
        self.table = table
        self.library = library
        self.key = key
        self.offsets = table.get("offsets", {})
        self.polymorphic: bool = table.get("polymorphic", False)
        # "trivial" for a view with no destructor, "tracked" for one with.
        self.view: str | None = table.get("view")
        # How far this class lies inside objects of each Python class, where that is fixed.
        self.displacements: dict[type, int] = {}
        # The most derived class, and how far its object starts from this one, by virtual table.
        self.dynamic_types: dict[int, tuple[BoundClass, int]] = {}

    def __set_name__(self, python: type, name: str) -> None:
        self.python = python
        self.displacements[python] = 0
        if "signature" in self.table:
            vars(python)["__init__"].__text_signature__ = self.table["signature"]

    def blank(self) -> Any:
        return self.python.__new__(self.python)

    @cached_property
    def destroy(self) -> Callable[[int], object] | None:
        return self.library.shim.destructor(self.table["delete"]) if "delete" in self.table else None

    @cached_property
    def sharing(self) -> tuple[Thunk, Callable[[int], object]]:
        return self.library.shim.thunk(self.table.get("share", "cxxmirror_share")), self.library.shim.release

    def adopt(
        self, wrapper: Any, address: int, frame: Frame, flags: int, destroy: Callable[[int], object] | None = None
    ) -> Any:
        """Make a wrapper the owner of a new object."""
        owner = Owner(address, destroy or self.destroy, self.size, VIEW if self.view == "trivial" else OBJECT)
        if self.view:
            frame.lend_to(owner)
        attach(wrapper, address, owner, OWNING | flags)
        if "share" in self.table:
            holder_of(wrapper)
        return wrapper

    def new_array(self, count: int) -> tuple[int, Callable[[int], object]]:
        if "array" not in self.table:
            raise TypeError(f"{self.name} has no default constructor, so there can be no array of it")
        thunk = self.library.shim.thunk(self.table["array"])
        address = thunk(pack([0, count]))
        slots = pack([address, 0])
        return address, lambda _: thunk(slots)

    # ---- Bases and derived classes ----

    @cached_property
    def _ancestors(self) -> dict[BoundClass, tuple[tuple[Thunk, ...], bool]]:
        """The upcasts that lead to each ancestor, and whether one of them crosses a virtual base."""
        found: dict[BoundClass, tuple[tuple[Thunk, ...], bool]] = {self: ((), False)}
        for key, symbol, virtual in self.table.get("bases", ()):
            upcast = self.library.shim.thunk(symbol)
            for ancestor, (path, crosses) in self.library.bound(key)._ancestors.items():
                if ancestor not in found or len(found[ancestor][0]) > len(path) + 1:
                    found[ancestor] = ((upcast, *path), virtual or crosses)
        return found

    def steps_from(self, python: type) -> int | None:
        """How many derivations lie between this class and a Python class, or None if it is not derived."""
        bound = getattr(python, "_cxx", None)
        if bound is self:
            return 0
        route = bound._ancestors.get(self) if isinstance(bound, BoundClass) else None
        return None if route is None else len(route[0])

    def address_in(self, derived: BoundClass, address: int) -> int:
        """Where this class lies inside an object of a derived class."""
        if (displacement := self.displacements.get(derived.python)) is not None:
            return address + displacement
        path, virtual = derived._ancestors[self]
        base = address
        for upcast in path:
            base = upcast(pack_one(base))
        if not virtual:
            self.displacements[derived.python] = base - address
        return base

    def most_derived(self, address: int) -> tuple[BoundClass, int]:
        if not self.polymorphic:
            return self, address
        table = read_slot(address)
        if table not in self.dynamic_types:
            bound, start = self._search_down(address)
            self.dynamic_types[table] = (bound, start - address)
        bound, displacement = self.dynamic_types[table]
        return bound, address + displacement

    def _search_down(self, address: int) -> tuple[BoundClass, int]:
        found = [(self, address)]
        for library, key, symbol in self.library.derived(self.key):
            start = library.shim.thunk(symbol)(pack_one(address))
            # dynamic_cast also goes sideways, to a class that does not contain this very object.
            if start and self.address_in(library.bound(key), start) == address:
                found.append(library.bound(key)._search_down(start))
        return max(found, key=lambda each: len(each[0]._ancestors))

    def cast(self, address: int, target: Layout) -> int | None:
        if not isinstance(target, BoundClass):
            return None
        if target in self._ancestors:
            return target.address_in(self, address)
        if self.polymorphic:
            bound, start = self.most_derived(address)
            if target in bound._ancestors:
                return target.address_in(bound, start)
        if self not in target._ancestors:
            return None
        if self.polymorphic or target._ancestors[self][1]:
            raise TypeError(f"this {self.name} is not known to be a {target.name}")
        return address - (self.address_in(target, address) - address)

    # ---- Construction and conversion ----

    @cached_property
    def constructor(self) -> Constructor:
        return Constructor(self, self.table.get("constructors", ()))

    @cached_property
    def implicit(self) -> Function:
        plain = self.constructor.plain
        return Function(plain.name, "function", [each for each in plain.overloads if each.table.get("implicit")])

    def implicit_match(self, value: Any) -> Any:
        # As in C++, one converting constructor does not lead to another. The elements of a container are exempt.
        outer = _thread.converting
        if outer is value or not self.implicit.overloads:
            return None
        _thread.converting = value
        try:
            return self.implicit.choose(None, [value], {})
        except TypeError:
            return None
        finally:
            _thread.converting = outer

    def implicit_rank(self, value: Any) -> int | None:
        match = self.implicit_match(value)
        return None if match is None else int(match.ranks[0])

    def convert_implicitly(self, value: Any) -> Any:
        return self.constructor.construct(self.implicit_match(value), self.blank())

    def foreign_conversion(self, python: type) -> Callable[[Any], Any] | None:
        """How the preset turns an object of another class into this one. No module is imported to find out."""
        holder = getattr(python, "_cxx", None)
        if isinstance(holder, BoundClass) and "holds" in holder.table:
            held = holder.library.find(holder.table["holds"])
            return methodcaller("access") if self.steps_from(held) is not None else None
        for module, name, key, method in self.table.get("accepts", ()):
            foreign = getattr(sys.modules.get(module), name, None) if module else self.library.find(name)
            if foreign is not None and issubclass(python, foreign):
                return partial(_convert, self.library, key, method)
        return None


def _convert(library: Library, key: str, method: str, value: Any) -> Any:
    return getattr(library.find(key), method)(value)
