"""Python subclasses of C++ classes with virtual methods."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from cxxmirror._call.threads import thread
from cxxmirror._call.transfer import pinned
from cxxmirror._call.upcalls import Signature
from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.ownership import arm, disarm, holding, is_alive
from cxxmirror._core.state import DEAD, SUBCLASSED
from cxxmirror._pointer.pointer import Pointer

if TYPE_CHECKING or not IS_NATIVE:
    from cxxmirror._core.pure_bonds import bonded_instance

_DESTROYED = -1  # the index with which the C++ half reports its end
_ASKED = -2  # less a method's index, it asks whether the call is left to C++

instances: dict[int, Director] = {}


def is_overridden(python: type, name: str) -> bool:
    """Whether a class written in Python supplies this method."""
    definer = next((cls for cls in python.__mro__ if name in vars(cls)), None)
    return definer is not None and "_cxx" not in vars(definer) and definer not in Pointer.__mro__


class Virtual(NamedTuple):
    """A virtual method. An operator has two names, and either may be overridden."""

    names: Sequence[str]
    pure: bool
    signature: Signature


class Director:
    """What the C++ half of an instance calls. It refers to the instance weakly, so that both can be collected."""

    __slots__ = ("_address", "_identity", "_keeper", "_overrides", "_reference", "_virtuals")

    def __init__(self, instance: Any, virtuals: Mapping[int, Virtual]) -> None:
        self._reference = weakref.ref(instance)
        self._identity = id(instance)
        self._virtuals = virtuals
        self._overrides = {
            index: name
            for index, virtual in virtuals.items()
            for name in virtual.names
            if is_overridden(type(instance), name)
        }
        self._address = instance._cxx_address
        self._keeper = holding()
        instance._cxx_flags |= SUBCLASSED
        instances[self._address] = self

    def _instance(self) -> Any:
        instance = self._reference()
        if instance is not None:
            return instance
        instance = bonded_instance(self._identity)
        return instance if instance is not None and instance._cxx_address == self._address else None

    def mask(self) -> bytes:
        """A digit per virtual method, which says whether C++ must ask Python."""
        asked = {index for index, virtual in self._virtuals.items() if virtual.pure or index in self._overrides}
        return bytes(b"01"[index in asked] for index in range(max(asked, default=-1) + 1))

    def __call__(self, index: int, *raw: Any) -> int | None:
        """Run an override, or return None to leave the call to C++."""
        instance = self._instance()
        if index == _DESTROYED:
            self._forget(instance)
            return None
        if index <= _ASKED:
            index = _ASKED - index
            is_taken = instance is not None and (self._virtuals[index].pure or self._override(instance, index))
            return 1 if is_taken else None
        virtual, name = self._virtuals[index], self._override(instance, index)
        if instance is not None and name is not None:
            return virtual.signature.call(getattr(instance, name), raw, self._keeper)
        if virtual.pure and instance is not None:
            raise NotImplementedError(f"{virtual.names[0]} is pure virtual: {type(instance).__name__} must supply it")
        return None

    def _override(self, instance: Any, index: int) -> str | None:
        """The name of the method to call, unless it has just asked for its base's version."""
        bypassed = thread.bypassed
        if bypassed is not None and bypassed[0] is instance and bypassed[1] in self._virtuals[index].names:
            thread.bypassed = None
            return None
        return self._overrides.get(index)

    def _forget(self, instance: Any) -> None:
        del instances[self._address]
        if instance is not None and (owner := instance._cxx_owner).address == self._address:
            # C++ deleted it, with or without having been given it.
            disarm(owner)
            owner.state = DEAD
        pinned.pop(id(instance), None)


def instance_at(address: int) -> Any:
    """The live instance of a Python subclass whose C++ half is at this address, if any."""
    director = instances.get(address)
    instance = None if director is None else director._instance()
    return instance if instance is not None and is_alive(instance._cxx_owner) else None


# The accelerator has its own directors.
if IS_NATIVE and not TYPE_CHECKING:
    from cxxmirror._native import instance_at


def reclaim(address: int, pointer: int, destroy: Callable[[int], object], kind: int) -> Any:
    """Give an instance that C++ owned its ownership back."""
    instance = instance_at(address)
    if instance is None or pinned.pop(id(instance), None) is None:
        return None
    owner = instance._cxx_owner
    owner.kind = kind
    arm(owner, lambda _: destroy(pointer))
    return instance
