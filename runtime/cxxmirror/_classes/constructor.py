"""What `__init__` does: a C++ constructor, the fields of an aggregate, or JavaCPP's array and cast forms."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cxxmirror._call.frame import Frame
from cxxmirror._call.function import Function, Match
from cxxmirror._call.overload import Overload, Table
from cxxmirror._call.slots import address_of, pack
from cxxmirror._call.subclassing import Director, Virtual, is_overridden
from cxxmirror._call.upcalls import target_for
from cxxmirror._call.wire.base import Converter
from cxxmirror._core.ownership import UNOWNED, disarm, keep
from cxxmirror._pointer.pointer import Pointer, allocate_array, cast_into

if TYPE_CHECKING:
    from cxxmirror._classes.bound_class import BoundClass


class _Into(Converter):
    """Lifts a new object into the wrapper that `__init__` was given."""

    def __init__(self, bound: BoundClass, wrapper: Pointer, destroy: Callable[[int], object] | None) -> None:
        self._bound = bound
        self._wrapper = wrapper
        self._destroy = destroy

    def lift(self, raw: int, frame: Frame) -> Any:
        return self._bound.adopt(self._wrapper, raw, frame, 0, self._destroy)


class Constructor:
    def __init__(self, bound: BoundClass, tables: Sequence[Table]) -> None:
        self.bound = bound
        self._tables = tables
        self._subclass: Table | None = bound.table.get("subclass")
        self.plain = self._function("thunks")

    def _function(self, thunks: str) -> Function:
        overloads = [Overload(table, self.bound.library, thunks) for table in self._tables if thunks in table]
        return Function(self.bound.python.__qualname__, "function", overloads)

    @cached_property
    def _for_subclasses(self) -> Function:
        return self._function("subclass thunks")

    @cached_property
    def _virtuals(self) -> dict[int, Virtual]:
        assert self._subclass is not None
        signature = self.bound.library.converters.signature
        methods = self._subclass["methods"]
        return {index: Virtual(names, pure, signature(*types)) for index, names, pure, *types in methods}

    def __call__(self, wrapper: Pointer, /, *args: Any, **kwargs: Any) -> None:
        bound = self.bound
        if getattr(wrapper, "_cxx", None) is not bound:
            raise TypeError(f"a {type(wrapper).__qualname__} cannot also be initialised as a {self.plain.name}")
        subclassed = self._subclass is not None and type(wrapper) is not bound.python
        function = self._for_subclasses if subclassed else self.plain
        match = function.choose(None, args, kwargs)
        if match is None:
            self._without_constructor(function, wrapper, args, kwargs)
        elif subclassed:
            self._construct_subclass(match, wrapper)
        else:
            self.construct(match, wrapper)

    def construct(self, match: Match, wrapper: Pointer) -> Any:
        match.overload.invoke(None, match.values, _Into(self.bound, wrapper, None))
        if match.overload.table.get("unowned"):
            disarm(wrapper._cxx_owner)
            keep(UNOWNED, wrapper._cxx_owner)
        return wrapper

    def _construct_subclass(self, match: Match, wrapper: Pointer) -> None:
        assert self._subclass is not None
        for name in self._subclass["sealed"]:
            if is_overridden(type(wrapper), name) and not hasattr(self.bound.python, name):
                raise TypeError(f"{name} is private to {self.bound.name}, so C++ would never call this override")
        shim = self.bound.library.shim
        match.overload.invoke(None, match.values, _Into(self.bound, wrapper, shim.destructor(self._subclass["delete"])))
        director = Director(wrapper, self._virtuals)
        target, mask = target_for(director), director.mask()
        shim.thunk(self._subclass["attach"], "")(pack([wrapper._cxx_address, id(target), address_of(mask)]))

    def _without_constructor(
        self, function: Function, wrapper: Pointer, args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> None:
        table = self.bound.table
        fields: Sequence[str] = table.get("fields", ())
        if table.get("javacpp") and len(args) == 1 and not kwargs:
            if isinstance(args[0], Pointer):
                return cast_into(wrapper, args[0])
            if type(args[0]) is int:
                return allocate_array(wrapper, args[0])
        if (args or kwargs) and len(args) <= len(fields) and kwargs.keys() <= set(fields[len(args) :]):
            self(wrapper)
            for name, value in (*zip(fields, args, strict=False), *kwargs.items()):
                setattr(wrapper, name, value)
            return None
        if any(not overload.deleted for overload in function.overloads):
            raise function.mismatch(None, args, kwargs)
        cure = ": subclass it in Python" if self._subclass is not None else ""
        raise TypeError(f"{self.bound.name} is abstract or has no constructor that Python can call{cure}")
