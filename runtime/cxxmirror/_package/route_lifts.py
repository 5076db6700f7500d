"""The lifts that wrap results, and the arguments of calls from C++."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from cxxmirror import _native
from cxxmirror._call import subclassing, upcalls
from cxxmirror._call.frame import Frame
from cxxmirror._call.wire import base, containers, memory, numbers, objects, text
from cxxmirror._core.ownership import NULL, UNOWNED, checked_owner, keep
from cxxmirror._core.state import OBJECT, READ_ONLY, SHARED, VIEW
from cxxmirror._core.values import Optional
from cxxmirror._native import LIKE_RECEIVER, Lift

if TYPE_CHECKING:
    from cxxmirror._classes.bound_class import BoundClass

General = Callable[[Any, Frame], Any]

_HASHABLE = (numbers.Integer, numbers.Floating, numbers.Boolean, numbers.Character, numbers.Enumeration, text.Text)
_ASCII = {number: chr(number) for number in range(128)}


def lift_for(converter: Any) -> Lift:
    kind, general = type(converter), converter.lift
    if converter.direct:
        return Lift("as is", general)
    if kind is base.Receiver:
        return Lift("receiver", general)
    if kind is base.Boxed:
        return lift_for(converter.inner)
    if kind is numbers.Enumeration:
        return Lift(
            "looked up", general, helper={int(member): member for member in converter.enum.__members__.values()}
        )
    if kind is numbers.Character:
        return Lift("looked up", general, helper=_ASCII)
    if kind is objects.Value:
        return _owned("owned", general, converter.target, converter.flags)
    if kind is objects.Reference:
        return _dynamic("borrowed", general, converter.target, flags=_flags(converter.const))
    if kind is objects.Owned:
        destroy, owner_kind = converter.ending()
        return _dynamic("taken", general, converter.target, converter.flags, destroy, owner_kind)
    if kind is objects.Shared:
        return _dynamic("shared", general, converter.target, converter.flags, converter.release, SHARED)
    if kind in (memory.Numbers, memory.Untyped):
        return Lift("memory", general, (), converter.python, converter.result_extent, flags=_flags(converter.const))
    if kind is containers.Map and isinstance(converter.key, _HASHABLE):
        pairs = containers.Sequence(containers.Tuple(converter.key, converter.value), "list")
        return Lift("dict", general, (lift_for(pairs),))
    if kind is containers.Tuple:
        return Lift("tuple", general, tuple(map(lift_for, converter.members)))
    if kind is containers.Sequence and converter.shape != "set":
        return Lift("list", general, (lift_for(converter.element),))
    if kind is containers.Maybe and not converter.bare:
        return Lift("optional", general, (lift_for(converter.element),), Optional)
    return Lift("python", general)


def _flags(const: memory.Constness) -> int:
    return READ_ONLY if const is True else LIKE_RECEIVER if const else 0


def _dynamic(
    kind: str, general: General, bound: BoundClass, flags: int, destroy: object = None, owner_kind: int = OBJECT
) -> Lift:
    """For a result whose class may be any that derives from `bound`."""
    return Lift(kind, general, (), bound.python, bound, destroy, flags, bound.size, owner_kind, bound.polymorphic)


def constructed(bound: BoundClass) -> Lift:
    """Puts a new object into the wrapper that `__init__` was given."""

    def adopt(raw: int, frame: Frame) -> None:
        bound.adopt(frame.wrappers[0], raw, frame, 0)

    return _owned("constructed", adopt, bound, 0)


def _owned(kind: str, general: General, bound: BoundClass, flags: int) -> Lift:
    if bound.view not in (None, "trivial") or "share" in bound.table:
        return Lift("python", general)
    return Lift(kind, general, (), bound.python, None, bound.destroy, flags, bound.size, VIEW if bound.view else OBJECT)


@cache
def signature_for(signature: upcalls.Signature) -> _native.Signature:
    result, lifts = signature.result, tuple(map(lift_for, signature.arguments))
    if type(result) is numbers.Integer:
        return _native.Signature(signature, lifts, "i", result.low, min(result.high, 2**63 - 1))
    is_double = type(result) is numbers.Floating and result.code == "d"
    replies = "v" if type(result) is base.Void else "?" if type(result) is numbers.Boolean else "d" if is_double else ""
    return _native.Signature(signature, lifts, replies)


def overrides_of(director: subclassing.Director) -> _native.Overrides:
    virtuals = director._virtuals
    methods = {index: (name, signature_for(virtuals[index].signature)) for index, name in director._overrides.items()}
    return _native.Overrides(director, director._instance, methods, director._keeper)


def _lift_in_python(general: General, raw: Any, sources: list[object], wrappers: list[Any], read_only: bool) -> Any:
    frame = Frame()
    frame.sources, frame.wrappers, frame.read_only = sources, wrappers, read_only
    return general(raw, frame)


_native.lend(
    UNOWNED, NULL, checked_owner, keep, subclassing.instances, _lift_in_python, upcalls.thread, subclassing.thread
)
