"""What `__init__` does: a C++ constructor, the fields of an aggregate, or JavaCPP's null, array and cast forms."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from cxxmirror._abi import BY_TEMPLATE
from cxxmirror._call.asking import asking
from cxxmirror._call.function import Function, Match
from cxxmirror._call.slots import address_of, pack
from cxxmirror._call.subclassing import Director, Virtual, is_overridden
from cxxmirror._call.upcalls import Signature
from cxxmirror._core.bonds import share_in
from cxxmirror._core.lazy import cached
from cxxmirror._core.ownership import NULL, attach
from cxxmirror._pointer.casts import cast_into, has_null_address, view_class
from cxxmirror._pointer.memory import allocate_array
from cxxmirror._pointer.pointer import Pointer

if TYPE_CHECKING:
    from cxxmirror._call.protocols import ClassInfo, PartInfo


class _Thread(threading.local):
    # The value whose converting constructor is being chosen.
    converting: object = object()


_thread = _Thread()


class Constructor:
    """The body of each overload takes the wrapper to fill in, and then the arguments."""

    def __init__(self, bound: ClassInfo, part: PartInfo) -> None:
        self.bound = bound
        self._part = part
        self._subclass: Mapping[str, Any] | None = bound.table.get("subclass")
        self.plain = self._function("overloads")
        self._conversion: Any = part.conversion(bound.name) if bound.table.get("converts") else None

    def _function(self, overloads: str) -> Function:
        name, call = self.bound.python.__qualname__, self.bound.table.get("constructor")
        function: Function = self._part.function(name, call, overloads) if call else Function(name, "function", ())
        return function

    @cached
    def _for_subclasses(self) -> Function:
        return self._function("subclass_overloads")

    @cached
    def _virtuals(self) -> dict[int, Virtual]:
        assert self._subclass is not None
        virtuals = {}
        for index, names, pure, *wires in self._subclass["methods"]:
            result, *arguments = (getattr(self._part.wires, name) for name in wires)
            virtuals[index] = Virtual(names, pure, Signature(result, tuple(arguments)))
        return virtuals

    def __call__(self, wrapper: Pointer, /, *args: Any, **kwargs: Any) -> None:
        bound = self.bound
        if getattr(wrapper, "_cxx", None) is not bound:
            if half := getattr(wrapper, "_cxx_halves", {}).get(bound):
                half.made_for(wrapper, *args, **kwargs)
                return
            raise TypeError(f"a {type(wrapper).__qualname__} cannot also be initialised as a {self.plain.name}")
        subclassed = self._subclass is not None and type(wrapper) is not bound.python
        function = self._for_subclasses if subclassed else self.plain
        match = function.match(None, args, kwargs)
        if match is None and len(args) == 1 and not kwargs and self._cannot_be_cast(args[0]):
            match = function.match_by_coercion(None, args, kwargs)
        if match is None and self._without_constructor(wrapper, args, kwargs):
            return
        match = match or function.match_by_coercion(None, args, kwargs)
        if match is None:
            raise self._mismatch(function, args, kwargs)
        if subclassed:
            self._refuse_sealed_overrides(type(wrapper))
        match.overload.body(wrapper, *match.values)

    def _refuse_sealed_overrides(self, python: type) -> None:
        assert self._subclass is not None
        for name in self._subclass["sealed"]:
            if is_overridden(python, name) and not hasattr(self.bound.python, name):
                raise TypeError(f"{name} is private to {self.bound.name}, so C++ would never call this override")

    def direct(self, wrapper: Pointer) -> None:
        assert self._subclass is not None
        director = Director(wrapper, self._virtuals)
        attach, mask = getattr(self._part.library.shim.void, self._subclass["attach"]), director.mask()
        attach(pack([wrapper._cxx_address, id(director), address_of(mask)]))
        if "share" in self.bound.table:
            share_in(wrapper)

    def _cannot_be_cast(self, value: Any) -> bool:
        """Whether it is an unrelated wrapper, which may still stand for a string, a container or a `T**`."""
        if not (self.bound.table.get("javacpp") and isinstance(value, Pointer)):
            return False
        is_related = isinstance(value, self.bound.python) or issubclass(self.bound.python, view_class(value))
        may_cast_sideways = getattr(value._cxx, "polymorphic", False) and self.bound.table.get("polymorphic")
        return not is_related and (has_null_address(value) or not may_cast_sideways)

    def _without_constructor(self, wrapper: Pointer, args: Sequence[Any], kwargs: Mapping[str, Any]) -> bool:
        """Returns whether it has made the object. Too many values for an aggregate's own fields start at its base's."""
        table = self.bound.table
        if table.get("javacpp") and (len(args) == 1 or (table.get("undefined") and not args)) and not kwargs:
            if not args or args[0] is None:
                attach(wrapper, 0, NULL)
                return True
            if isinstance(args[0], Pointer):
                cast_into(wrapper, args[0])
                return True
            if type(args[0]) is int:
                allocate_array(wrapper, args[0])
                return True
        for fields in (table.get("fields", ()), self.bound.all_fields) if args or kwargs else ():
            if len(args) <= len(fields) and kwargs.keys() <= set(fields[len(args) :]):
                self(wrapper)
                for name, value in (*zip(fields, args, strict=False), *kwargs.items()):
                    setattr(wrapper, name, value)
                return True
        return False

    def _mismatch(self, function: Function, args: Sequence[Any], kwargs: Mapping[str, Any]) -> TypeError:
        if function.has_overloads():
            return function.mismatch(None, args, kwargs)
        cure = ": subclass it in Python" if self._subclass is not None else ""
        return TypeError(f"{self.bound.name} is abstract or has no constructor that Python can call{cure}")

    # ---- Converting constructors ----

    @cached
    def _implicit(self) -> Function:
        return Function(
            self.plain.name, "function", [each for each in self.plain.overloads if "implicit" in each.table]
        )

    def _implicit_match(self, value: Any) -> Match | None:
        # As in C++, one converting constructor does not lead to another. The elements of a container are exempt.
        outer = _thread.converting
        if outer is value or not (self._implicit.overloads or self._conversion):
            return None
        _thread.converting = value
        try:
            return self._declared_match(value) if self._conversion is None else self._any_match(value)
        finally:
            _thread.converting = outer

    def _declared_match(self, value: Any) -> Match | None:
        try:
            return self._implicit.choose(None, [value], {})
        except TypeError:
            return None

    def _any_match(self, value: Any) -> Match | None:
        """The class's own template comes before a constructor that needs another class's."""
        unavailable, asking.unavailable = asking.unavailable, None
        try:
            match = self._declared_match(value)
        finally:
            asking.unavailable = unavailable
        if match is not None and match.ranks[0] < BY_TEMPLATE:
            return match
        return self._conversion.match(value, self.bound) or match or self._declared_match(value)

    def implicit_rank(self, value: Any) -> int | None:
        match = self._implicit_match(value)
        return None if match is None else match.ranks[0]

    def convert_implicitly(self, value: Any) -> Any:
        match, wrapper = self._implicit_match(value), self.bound.blank()
        assert match is not None
        match.overload.body(wrapper, *match.values)
        return wrapper
