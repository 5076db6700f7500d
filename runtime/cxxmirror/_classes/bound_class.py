"""What the runtime knows of one bound C++ class."""

from __future__ import annotations

import sys

from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.layout import Layout
from cxxmirror._core.lazy import cached
from cxxmirror._core.ownership import attach
from cxxmirror._core.state import OBJECT, OWNING, VIEW, Owner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    from cxxmirror._call.frame import Frame
    from cxxmirror._call.protocols import Destroy, PartInfo
    from cxxmirror._call.shim import Shim, Thunk
    from cxxmirror._classes.constructor import Constructor

    Upcast = tuple[Shim, str]


def _slot(value: int) -> bytes:
    return value.to_bytes(8, sys.byteorder)


class BoundClass(Layout):
    python: Any

    def __init__(self, table: Mapping[str, Any], part: PartInfo, key: str) -> None:
        super().__init__(table["name"], table["size"], trivially_copyable=table.get("trivially copyable", False))
        self.table = table
        self.part = part
        self.library = part.library
        self.key = key
        self.offsets = table.get("offsets", {})
        self.polymorphic: bool = table.get("polymorphic", False)
        self.is_pool: bool = table.get("pool", False)  # it has a method that ends its borrowers
        # "trivial" for a view with no destructor, "tracked" for one with.
        self.view: str | None = table.get("view")
        # How far this class lies inside objects of each Python class, where that is fixed.
        self.displacements: dict[type, int] = {}
        # The most derived class, and how far its object starts from this one, by virtual table.
        self.dynamic_types: dict[int, tuple[BoundClass, int]] = {}
        # The instances derived from it that were bound on demand, as `derived` gives them.
        self._derived_later: list[tuple[Any, str, str]] = []

    def __set_name__(self, python: type, name: str) -> None:
        self.python = python
        self.displacements[python] = 0
        of_templates = self.table.get("templates", ())
        if "__eq__" in of_templates and vars(python).get("__hash__", True) is None:
            del python.__hash__  # Its own objects still compare as they did.
        if "__float__" in vars(python):
            python._cxx_no_number = "__float__" in of_templates  # type: ignore[attr-defined]
        if "signature" in self.table:
            vars(python)["__init__"].__text_signature__ = self.table["signature"]

    @cached
    def native(self) -> Any:
        """The accelerator's copy."""
        return self.part.descriptions.bound_class(self)

    @cached
    def footprint(self) -> int:
        """Its size, even where that is kept from Python, as a container's is. Zero for an incomplete type."""
        return self.library.shim.constant(self.table["measure"]) if "measure" in self.table else self.size

    @cached
    def all_fields(self) -> tuple[str, ...]:
        """Those of an aggregate, with its bases' first. Only its own, if one hides a base's."""
        if "aggregate" not in self.table:
            return ()
        bases = (self.library.bound(key) for key, *_ in self.table.get("bases", ()))
        own = tuple(self.table.get("fields", ()))
        fields = (*(name for base in bases for name in base.all_fields), *own)
        return fields if len(set(fields)) == len(fields) else own

    @cached
    def is_whole_aggregate(self) -> bool:
        """Whether those fields are all that there is to it."""
        tables = [each.table for each in self._ancestors]
        is_all = len(self.all_fields) == sum(len(each.get("fields", ())) for each in tables)
        return is_all and all(each.get("aggregate") == "whole" for each in tables)

    @cached
    def pointer_fields(self) -> tuple[str, ...]:
        return tuple(name for each in self._ancestors for name in each.table.get("pointers", ()))

    def blank(self) -> Any:
        return self.python.__new__(self.python)

    @cached
    def destroy(self) -> Destroy | None:
        return self.library.shim.destructor(self.table["delete"]) if "delete" in self.table else None

    @cached
    def sharing(self) -> tuple[Thunk, Destroy]:
        return self.library.shim.thunk(self.table.get("share", "cxxmirror_share")), self.library.shim.release

    @cached
    def bonding(self) -> tuple[Thunk, Thunk] | None:
        """The thunks that a bond needs beside `sharing`."""
        shim = self.library.shim
        return (shim.thunk("cxxmirror_bond"), shim.thunk("cxxmirror_use_count")) if shim.has_bonds else None

    def adopt(self, wrapper: Any, address: int, frame: Frame, flags: int, destroy: Destroy | None = None) -> Any:
        """Make a wrapper the owner of a new object."""
        owner = Owner(address, destroy or self.destroy, self.size, VIEW if self.view == "trivial" else OBJECT)
        if self.view:
            frame.lend_to(owner)
        attach(wrapper, address, owner, OWNING | flags)
        if "share" in self.table and not (destroy and self.library.shim.has_bonds):  # `direct` ties a subclass's
            self.share(wrapper)
        return wrapper

    def share(self, wrapper: Any) -> int:
        from cxxmirror._call.sharing import holder_of

        return holder_of(wrapper)

    def new_array(self, count: int) -> tuple[int, Destroy]:
        if "array" not in self.table:
            raise TypeError(f"{self.name} has no default constructor, so there can be no array of it")
        thunk = self.library.shim.thunk(self.table["array"])
        address = thunk(_slot(0) + _slot(count))
        slots = _slot(address) + _slot(0)
        return address, lambda _: thunk(slots)

    # ---- Bases and derived classes ----

    @cached
    def _ancestors(self) -> dict[BoundClass, tuple[tuple[Upcast, ...], bool]]:
        """The upcasts that lead to each ancestor, and whether one of them crosses a virtual base."""
        found: dict[BoundClass, tuple[tuple[Upcast, ...], bool]] = {self: ((), False)}
        for key, symbol, virtual in self.table.get("bases", ()):
            upcast = (self.library.shim, symbol)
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

    def relation_to(self, python: type) -> tuple[tuple[int, ...] | None, bool, Callable[[Any], Any] | None]:
        """For the accelerator: the upcasts from a Python class, whether one is virtual, and a preset's conversion."""
        if self.steps_from(python) is None:
            return None, False, self.foreign_conversion(python)
        path, virtual = python._cxx._ancestors[self]  # type: ignore[attr-defined]
        return tuple(shim.address(symbol) for shim, symbol in path), virtual, None

    def address_in(self, derived: BoundClass, address: int) -> int:
        """Where this class lies inside an object of a derived class."""
        if (displacement := self.displacements.get(derived.python)) is not None:
            return address + displacement
        path, virtual = derived._ancestors[self]
        base = address
        for shim, symbol in path:
            base = getattr(shim.uint64, symbol)(_slot(base))
        if not virtual:
            self.displacements[derived.python] = base - address
        return base

    def most_derived(self, address: int) -> tuple[BoundClass, int]:
        if not self.polymorphic:
            return self, address
        from cxxmirror._call.slots import read_slot

        table = read_slot(address)
        if table not in self.dynamic_types:
            bound, start = self._search_down(address)
            self.dynamic_types[table] = (bound, start - address)
        bound, displacement = self.dynamic_types[table]
        return bound, address + displacement

    def add_derived(self, classes: list[tuple[Any, str, str]]) -> None:
        self._derived_later += classes
        for each in self._ancestors:
            each.dynamic_types.clear()
            if "native" in vars(each):
                each.native.forget_dynamic_types()

    def _search_down(self, address: int) -> tuple[BoundClass, int]:
        found = [(self, address)]
        for library, key, symbol in (*self.library.derived(self.key), *self._derived_later):
            start = library.shim.thunk(symbol)(_slot(address))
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

    @cached
    def constructor(self) -> Constructor:
        from cxxmirror._classes.constructor import Constructor

        return Constructor(self, self.part)

    @cached
    def destroy_subclass(self) -> Destroy:
        return self.library.shim.destructor(self.table["subclass"]["delete"])

    def direct(self, wrapper: Any) -> None:
        """Make the C++ half of a new instance of a Python subclass call its overrides."""
        (self.native if IS_NATIVE else self.constructor).direct(wrapper)

    def implicit_rank(self, value: Any) -> int | None:
        return self.constructor.implicit_rank(value)

    def convert_implicitly(self, value: Any) -> Any:
        return self.constructor.convert_implicitly(value)

    def foreign_conversion(self, python: type) -> Callable[[Any], Any] | None:
        """How the preset turns an object of another class into this one. No module is imported to find out."""
        for other, half in getattr(python, "_cxx_halves", {}).items():
            if self in other._ancestors:
                return half.of  # type: ignore[no-any-return]
        holder = getattr(python, "_cxx", None)
        if isinstance(holder, BoundClass) and "holds" in holder.table:
            held = holder.library.find(holder.table["holds"])
            if self.steps_from(held) is not None:
                return _access
            further = self.foreign_conversion(held)
            return further and (lambda value: further(_access(value)))
        for module, name, convert in self._accepted:
            foreign = getattr(sys.modules.get(module), name, None) if module else self.library.find(name)
            if foreign is not None and issubclass(python, foreign):
                return convert
        return None

    @cached
    def _accepted(self) -> list[tuple[str, str, Callable[[Any], Any]]]:
        return [(module, name, self._conversion(*how)) for module, name, *how in self.table.get("accepts", ())]

    def _conversion(self, key: str, method: str) -> Callable[[Any], Any]:
        return lambda value: getattr(self.library.find(key), method)(value)


def _access(holder: Any) -> Any:
    return holder.access()
