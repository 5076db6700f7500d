"""The lifts that wrap results, and the arguments of calls from C++."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from cxxmirror import _native
from cxxmirror._binding import subclassing, upcalls
from cxxmirror._binding.convert import base, containers, numbers, objects
from cxxmirror._binding.frame import Frame
from cxxmirror._native import LIKE_RECEIVER, Lift
from cxxmirror._ownership import NULL, UNOWNED, checked_owner
from cxxmirror._state import READ_ONLY
from cxxmirror._values import Optional

if TYPE_CHECKING:
    from cxxmirror._binding.classes import BoundClass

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
        bound, const = converter.target, converter.const
        flags = READ_ONLY if const is True else LIKE_RECEIVER if const else 0
        return Lift("borrowed", general, type=bound.python, helper=bound, flags=flags, polymorphic=bound.polymorphic)
    if kind is containers.Tuple:
        return Lift("tuple", general, tuple(map(lift_for, converter.members)))
    if kind is containers.Sequence and converter.shape != "set":
        return Lift("list", general, (lift_for(converter.element),))
    if kind is containers.Maybe and not converter.bare:
        return Lift("optional", general, (lift_for(converter.element),), Optional)
    return Lift("python", general)


def constructed(bound: BoundClass) -> Lift:
    """Puts a new object into the wrapper that `__init__` was given."""

    def adopt(raw: int, frame: Frame) -> None:
        bound.adopt(frame.wrappers[0], raw, frame, 0)

    return _owned("constructed", adopt, bound, 0)


def _owned(kind: str, general: Callable[[Any, Frame], Any], bound: BoundClass, flags: int) -> Lift:
    if bound.view not in (None, "trivial") or "share" in bound.table:
        return Lift("python", general)
    return Lift(kind, general, (), bound.python, bound.destroy, flags, bound.size, bool(bound.view))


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


def _lift_in_python(
    general: Callable[[Any, Frame], Any], raw: Any, sources: list[object], wrappers: list[Any], read_only: bool
) -> Any:
    frame = Frame()
    frame.sources, frame.wrappers, frame.read_only = sources, wrappers, read_only
    return general(raw, frame)


_native.lend(UNOWNED, NULL, checked_owner, subclassing._instances, _lift_in_python, upcalls.thread, subclassing.thread)
