"""Bonds in Python. `bonds.py` describes them."""

from __future__ import annotations

import ctypes
import gc
import struct
import weakref
from collections.abc import Callable
from typing import Any

from cxxmirror._core.finalizers import finalizer
from cxxmirror._core.pure_ownership import kept_by
from cxxmirror._core.pure_state import HELD, Owner

_TIE, _SHARE, _LEAVE, _REVIVE = range(4)  # as in bonds.hpp
_slots = struct.Struct("3Q").pack

_bonds: dict[int, _Bond] = {}  # by the identity of the instance
# Those in which Python has its share, by the youngest generation of the collector that the instance may be in.
_generations: tuple[set[_Bond], ...] = (set(), set(), set())
# What a running collection must not take, and the bonds that have let go of their owners for it.
_guarded: list[object] = []
_loosened: list[_Bond] = []
# Ways to reach the instances that it could take, by identity. Each is withdrawn before its instance ends.
_exposed: dict[int, Any] = {}


class _Bond:
    def __init__(self, instance: Any) -> None:
        share, self._release = instance._cxx.sharing
        self._step, self._use_count = instance._cxx.bonding
        self._anchor = self._step(_slots(_TIE, share(_slots(instance._cxx_address, id(None), 0)), 0))
        self._key = id(instance)
        self.instance: Callable[[], Any] = weakref.ref(instance)
        self.owner: Owner | None = instance._cxx_owner
        self.is_left = self._is_leaving = False
        self.left: Any = None
        _bonds[self._key] = self
        _generations[0].add(self)

    def share(self) -> Owner | None:
        holder = self._step(_slots(_SHARE, self._anchor, 0))
        return Owner(holder, self._release, 0, HELD) if holder else None

    def is_shared(self) -> bool:
        return bool(self._use_count(_slots(self._anchor, 0, 0)) > 1)

    def hold_owner(self, instance: Any) -> None:
        if self.owner is None and self._anchor:
            self.owner = getattr(instance, "_cxx_owner", None)

    def leave(self, instance: Any) -> None:
        if self.is_left or not self._anchor:
            return
        self.is_left = self._is_leaving = True
        self.left = instance
        _exposed.pop(self._key, None)
        self.hold_owner(instance)
        for generation in _generations:
            generation.discard(self)
        token = _Token(self)
        self._step(_slots(_LEAVE, self._anchor, id(token)))
        del token
        self._is_leaving = False

    def lose_last_share(self) -> None:
        instance: Any = self.left
        self.left, self.is_left = None, False
        comes_back = False
        if instance is not None and not self._is_leaving:
            _allow_finalizer(instance)
            comes_back = self.instance() is instance and instance._cxx_owner is self.owner
        if comes_back and self._step(_slots(_REVIVE, self._anchor, 0)):
            _generations[0].add(self)
        elif anchor := self._anchor:
            if _bonds.get(self._key) is self:
                del _bonds[self._key]
            self._anchor = 0
            self._release(anchor)
            self.owner = None


class _Token:
    """The count holds it while an instance is left to C++."""

    def __init__(self, bond: _Bond) -> None:
        self._bond = bond

    @finalizer
    def __del__(self) -> None:
        if (bond := vars(self).pop("_bond", None)) is not None:
            bond.lose_last_share()


def share_in(instance: Any) -> Owner | None:
    """The owner of a new holder of the instance's `shared_ptr`, or None if it can have none."""
    bond = _bonds.get(id(instance))
    if bond is not None and (bond.instance() is not instance or bond.owner not in (None, instance._cxx_owner)):
        del _bonds[id(instance)]
        bond.leave(bond.instance())
        bond = None
    if bond is None:
        if instance._cxx.bonding is None or instance._cxx_owner.destroy is None:
            return None
        _intercept_finalizer(type(instance))
        if _Collection not in gc.callbacks:
            gc.callbacks.append(_Collection)
        bond = _Bond(instance)
    return bond.share()


def let_go(instance: Any) -> bool:
    """Give up Python's share in an instance. Returns whether C++ has none either."""
    while (bond := _bonds.get(id(instance))) is not None and not bond.is_left:  # Another thread may give it back.
        bond.leave(instance)
    return bond is None


def bonded_instance(identity: int) -> Any:
    """Another thread may take a share while the collector clears the weak references to an instance."""
    try:
        return _exposed[identity].value
    except KeyError:
        return getattr(_bonds.get(identity), "left", None)


def _intercept_finalizer(cls: Any) -> None:
    """The class's own `__del__` runs only when the instance really ends."""
    own = vars(cls).get("__del__")
    if hasattr(own, "_cxx_intercepts"):
        return

    def finalize(instance: Any) -> None:
        if let_go(instance):
            inner = own.__get__(instance) if own else getattr(super(cls, instance), "__del__", None)
            if inner is not None:
                inner()

    vars(finalize)["_cxx_intercepts"] = True
    cls.__del__ = finalize


def _allow_finalizer(instance: object) -> None:
    """Python finalizes an object once. It notes that in the word before it, which is all that untracking leaves."""
    if gc.is_finalized(instance):
        address = ctypes.c_void_p(id(instance))
        mark = ctypes.c_size_t.from_address(id(instance) - ctypes.sizeof(ctypes.c_size_t))
        ctypes.pythonapi.PyObject_GC_UnTrack(address)
        try:
            mark.value &= ~1
        finally:
            ctypes.pythonapi.PyObject_GC_Track(address)


class _Collection(BaseException):
    """The collector's callback, which loses no interrupt, in the way of that in `pure_state`."""

    @finalizer
    def __del__(self) -> None:
        """The collector must not take an instance that C++ shares, and must see cycles through any other's owner."""
        while _loosened:
            _loosened[-1].hold_owner(_loosened[-1].instance())
            del _loosened[-1]
        _exposed.clear()
        _guarded.clear()
        if self.args[0] != "start":
            return
        oldest = self.args[1]["generation"]
        bonds = vars(self).setdefault("bonds", set().union(*_generations[: oldest + 1]))  # the same in a second try
        for generation in _generations[: oldest + 1]:
            generation.clear()
        _generations[min(oldest + 1, 2)].update(bonds)
        for bond in bonds:
            _prepare_for_collection(bond)


def _prepare_for_collection(bond: _Bond) -> None:
    instance, owner = bond.instance(), bond.owner
    if owner is None or bond.is_left:
        return
    if instance is None or instance._cxx_owner is not owner:
        bond.leave(instance)
    elif bond.is_shared():
        _guarded.append(instance)
    else:
        _intercept_finalizer(type(instance))
        _exposed[id(instance)] = ctypes.cast(id(instance), ctypes.py_object)
        if owner.roots or kept_by(owner):
            bond.owner = None
            _loosened.append(bond)
