"""The steps that take one value to its slot."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from struct import calcsize
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import TYPE_CHECKING, Any, NamedTuple

from cxxmirror._call.overload import Overload
from cxxmirror._call.shapes import Shape, Shapes, Unshaped, numpy_kind
from cxxmirror._call.sharing import holder_of
from cxxmirror._call.shim import thunk_address
from cxxmirror._call.wire import base, callables, containers, memory, numbers, objects, text
from cxxmirror._call.wire.base import OUT_OF_RANGE, Converter
from cxxmirror._core.state import OUTSIDE, READ_ONLY
from cxxmirror._core.values import Out
from cxxmirror._native import Guard, Route, Step
from cxxmirror._package.route_lifts import lift_for, signature_for
from cxxmirror._pointer.pointer import Pointer

if TYPE_CHECKING:
    from cxxmirror._classes.bound_class import BoundClass

_BY_ADDRESS = (objects.This, objects.Reference, objects.Value, objects.Moved)
_INTEGERS = (numbers.Integer, numbers.Boolean, numbers.Character, numbers.Enumeration)
_TAKE_NULL = (
    base.Nothing,
    memory.NullPointer,
    memory.Untyped,
    memory.Numbers,
    text.CString,
    containers.Maybe,
    objects.Shared,
    objects.Owned,
    callables.FunctionObject,
    callables.FunctionPointer,
)


class NotNative(Exception):
    """The call is left to the reference."""


class Use(NamedTuple):
    """How a value is passed. `indices` are the arguments that it comes from, and `role` is that of its memory."""

    indices: Sequence[int]
    role: int = 0
    bare: int = 0


class Steps:
    """`converting` plans the route through a class's converting constructor."""

    def __init__(self, shapes: Shapes, converting: Callable[[BoundClass, Any, Use], Route]) -> None:
        self._shapes = shapes
        self._converting = converting

    def for_default(self, converter: Converter, getter: Overload, use: Use) -> Step:
        """C++ computes it anew for each call, so the step goes by types alone."""
        result = getter.result
        if type(result) is objects.Value and isinstance(converter, objects.Reference):
            is_awkward = (use.bare and result.target.view) or (result.flags and converter.writable)
            if is_awkward or result.target is not converter.target:
                raise NotNative
            step = Step("object", role=use.role)
        elif result is not converter:
            raise NotNative
        elif type(result) in (numbers.Integer, numbers.Boolean, numbers.Enumeration):
            step = Step("integer")
        elif type(result) in (numbers.Floating, text.Text):
            step = self.for_value(converter, "" if type(result) is text.Text else 0.0, use)
        elif result.direct and type(result) is containers.Packed:
            step = self.for_value(converter, [], use)
        else:
            raise NotNative
        route = Route((), thunk_address(getter.thunk(0)), (), result.returns, lift_for(result))
        return Step("default", (step,), helper=route)

    def for_value(self, converter: Any, value: Any, use: Use) -> Step:
        kind, rank = type(converter), converter.rank(value)
        if rank is None or rank >= OUT_OF_RANGE:
            raise NotNative
        if value is None and (kind in _TAKE_NULL or (kind is objects.Reference and converter.nullable)):
            return Step("zero")
        if kind in _BY_ADDRESS:
            return self._by_address(converter, value, use)
        if kind in _INTEGERS or kind is numbers.Floating:
            return _number(converter, value)
        if kind is text.Text and converter.width == 1 and type(value) in (str, bytes):
            return Step("text", role=use.role)
        if kind is text.CString and converter.width == 1 and type(value) in (str, bytes):
            return Step("cstring", number=converter.binary, role=use.role)
        if kind is objects.Shared and not use.bare:
            return object_step(converter, value, use.role)
        if kind in (memory.Untyped, memory.Numbers):
            return self._memory(converter, value, use)
        if kind is callables.FunctionObject and type(value) in (FunctionType, MethodType, BuiltinFunctionType):
            if converter.signature.result.lends:
                raise NotNative
            return Step("callback", helper=signature_for(converter.signature))
        return self._compound(converter, value, use)

    def _compound(self, converter: Any, value: Any, use: Use) -> Step:
        kind = type(converter)
        if kind is containers.Maybe:
            return Step("optional", (self.for_value(converter.element, value, use),))
        if kind is containers.Variant:
            index = converter.best(value)[1]
            return Step("variant", (self.for_value(converter.alternatives[index], value, use),), index)
        if kind in (containers.Sequence, containers.Packed):
            return self._items(converter, value, use)
        if kind is containers.Tuple and self._shape_of(value).kind == "members":
            pairs = zip(converter.members, value, strict=True)
            return Step("members", tuple(self.for_value(member, item, use) for member, item in pairs))
        if kind is containers.Map and type(value) is dict:
            return Step(
                "map", (self._each(converter.key, value, use), self._each(converter.value, value.values(), use))
            )
        raise NotNative

    def _by_address(self, converter: Any, value: Any, use: Use) -> Step:
        bound = converter.target
        if bound.steps_from(type(value)) is not None:
            return object_step(converter, value, use.role)
        if (convert := bound.foreign_conversion(type(value))) is not None:
            if use.bare or isinstance(value, Pointer):
                raise NotNative
            sample = convert(value)
            inner, guard = object_step(converter, sample, use.role), guard_for(self._shape_of(sample))
            return Step("foreign", (inner,), guards=(guard,), helper=convert)
        if not converter.converts or (use.bare and bound.view):
            raise NotNative
        return Step("converted", (Step("object", role=use.role),), helper=self._converting(bound, value, use))

    def _memory(self, converter: Any, value: Any, use: Use) -> Step:
        needed = converter.extent * converter.size if type(converter) is memory.Numbers else 0
        if type(value) is Out and converter.extent <= 1 and converter.element.direct and converter.storage != "g":
            inner = Step("zero") if value.value is None else self.for_value(converter.element, value.value, use)
            return Step("out", (inner,), ord(converter.storage), guards=(guard_for(self._shape_of(value.value)),))
        if isinstance(value, Pointer):
            if needed or (value._cxx_flags & READ_ONLY and converter.const is not True):
                raise NotNative
            return Step("object", nullable=True, role=use.role)
        view = memory.view_of(value)
        if view is None or view.nbytes < needed:
            raise NotNative
        return Step("buffer", role=use.role)

    def _items(self, converter: Any, value: Any, use: Use) -> Step:
        is_packed = type(converter) is containers.Packed
        if is_packed and converter.view_of(value) is not None:
            return Step("buffer", number=calcsize(converter.storage), role=use.role)
        if type(value) not in (list, tuple):
            if not converter.lone or converter.element.rank(value) is None or type(value) is bytes:
                raise NotNative
            return Step("lone", (self._items(converter, [value], use),))
        each = self._each(converter.element, value, use)
        if not is_packed:
            return each
        is_real = converter.storage in "fd"
        if not (is_real or (converter.storage in "bBhHiIqQ" and all(map(_is_signed_int, value)))):
            raise NotNative
        return Step("packed", number=ord(converter.storage), role=use.role)

    def _each(self, element: Converter, items: Iterable[Any], use: Use) -> Step:
        try:
            samples = self._shapes.samples(items)
        except Unshaped:
            raise NotNative from None
        steps = tuple(self.for_value(element, item, use) for item in samples.values())
        return Step("sequence", steps, guards=tuple(map(guard_for, samples)))

    def _shape_of(self, value: Any) -> Shape:
        try:
            return self._shapes.of(value)
        except Unshaped:
            raise NotNative from None


def guard_for(shape: Shape, bare: int = 0) -> Guard:
    items = tuple(guard_for(item, bare) for item in shape.items)
    return Guard(shape.kind, shape.type, shape.low, shape.high, shape.flags, bare, items)


def _is_signed_int(value: Any) -> bool:
    return isinstance(value, int) and value < 2**63


def _number(converter: Any, value: Any) -> Step:
    if type(converter) is numbers.Floating and (isinstance(value, int | float) or numpy_kind(value)):
        return Step("float" if converter.code == "f" else "double")
    if type(converter) is numbers.Integer and numpy_kind(value):
        return Step("index")
    if type(converter) is numbers.Character and type(value) is str and value.isascii():
        return Step("character")
    limits = getattr(converter, "number", converter)
    if isinstance(value, int) and getattr(limits, "low", 0) <= value <= getattr(limits, "high", 1):
        return Step("integer")
    raise NotNative


def object_step(converter: Converter | None, wrapper: Any, role: int) -> Step:
    assert isinstance(converter, objects.This | objects.Reference | objects.Shared)
    target = converter.target
    if target.steps_from(type(wrapper)) is None or wrapper._cxx_flags & OUTSIDE or not wrapper._cxx_address:
        raise NotNative
    target.address_in(wrapper._cxx, wrapper._cxx_address)
    # A virtual base has no fixed place.
    if (displacement := target.displacements.get(wrapper._cxx.python)) is None:
        raise NotNative
    kind = "shared" if isinstance(converter, objects.Shared) else "object"
    return Step(kind, number=displacement, nullable=converter.nullable, role=role, helper=holder_of)
