"""The hot state of a wrapper and of the memory behind it. The accelerator has its twin in C.

Python's own reference counts carry the ownership model. A wrapper, a borrower, an exported buffer, a keeper and
a running call each hold the `Owner`, and the C++ object is destroyed when the last of them lets go.
"""

from __future__ import annotations

import gc
from _thread import get_ident

from cxxmirror._core.finalizers import finalizer
from cxxmirror._core.pure_watching import FREED, UNWATCHED, Watcher, watcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, ClassVar

    from cxxmirror._core.layout import Layout

# Owner.state
DEAD = 0
LIVE = 1
DEPENDENT = 2  # valid for as long as all its roots are

# Owner.kind
OBJECT = 0  # one object from `new`, which C++ may take over
VIEW = 1  # the same, but what it points at belongs to its roots
SHARED = 2  # `address` is a heap shared_ptr
RELEASED = 3  # one object that the preset's expression releases
BLOCK = 4  # `size` bytes of memory at `address`
HELD = 5  # `address` is a heap value of the shim's, and the memory is somewhere inside that
BORROWED = 6  # a place, as `pure_places` describes it
LINK = 7  # it has no memory, and only keeps, as `links` describes

# State._cxx_flags
READ_ONLY = 1
OUTSIDE = 2  # positioned where there is no element, as an end pointer is
OWNING = 4  # the wrapper that the owner was made for, not a borrower
SUBCLASSED = 8  # an instance of a Python subclass that C++ can call back


class State:
    """`_cxx_address` includes the position. `_cxx_extent` is (position, limit, capacity) in elements.

    With no extent, an owning wrapper has one element and a borrower's size is unknown.
    """

    __slots__ = ("__weakref__", "_cxx_extent", "_cxx_flags", "_cxx_origin", "_cxx_owner")

    if TYPE_CHECKING:  # or `typing.get_type_hints` of every bound class would need these names
        _cxx: ClassVar[Layout]
        _cxx_extent: tuple[int, int, int] | None
        _cxx_flags: int
        _cxx_origin: int
        _cxx_owner: Owner

    @property
    def _cxx_address(self) -> int:
        """It follows the owner's watch, and so is set after the owner."""
        shift: int = self._cxx_owner.watch.shift
        return self._cxx_origin + shift

    @_cxx_address.setter
    def _cxx_address(self, address: int) -> None:
        self._cxx_origin = address - self._cxx_owner.watch.shift


class Ledger:
    """The size and number of live owners.

    While `watchers` is above zero, each new owning wrapper is shown to `admit`, for scopes and limits.
    Whoever raises `watchers` sets `admit` first.
    """

    __slots__ = ("admit", "bytes", "count", "watchers")

    admit: Callable[[Any], None]

    def __init__(self) -> None:
        self.bytes = self.count = self.watchers = 0


ledger = Ledger()


class Owner:
    """Calls `destroy(address)` once, when nothing refers to it. The ledger counts it while it has `destroy`."""

    __slots__ = (
        *("address", "destroy", "keepers", "kept", "kind", "retained", "roots", "size", "state", "watch"),
        *("container", "depth", "epochs", "is_element", "parent", "parent_epoch", "witness"),
    )

    if TYPE_CHECKING:  # Only a place has these. `container` is where that was before the parent moved.
        container: int
        depth: int
        epochs: int
        is_element: bool
        parent: Owner | None
        parent_epoch: int | None
        witness: Callable[[bytes], int]

    def __init__(self, address: int, destroy: Callable[[int], object] | None, size: int, kind: int) -> None:
        self.watch = UNWATCHED
        self.address = address
        self.destroy = destroy
        self.size = size
        self.kind = kind
        self.state = LIVE
        self.roots: tuple[Owner, ...] = ()
        self.kept: dict[Any, object] | None = None
        self.keepers = 0
        self.retained = 0
        if destroy is not None:
            ledger.bytes += size
            ledger.count += 1
        if address and kind != SHARED and kind != HELD:
            self.watch = watcher.watch(address, size)

    # The default arguments outlive this module's globals at interpreter exit.
    @finalizer
    def __del__(self, ledger: Ledger = ledger, watcher: Watcher = watcher) -> None:
        try:
            has_ties = self.keepers or self.kept
        except AttributeError:  # `__init__` was interrupted as it began
            return
        if has_ties:
            finalize(self)
            return
        if self.watch.address:
            self.state = 0
            watcher.forget(self.watch)
        if (destroy := self.destroy) is not None:
            self.state = 0
            self.destroy = None
            ledger.bytes -= self.size
            ledger.count -= 1
            if not self._was_freed():
                destroy(self.address)

    def _was_freed(self, freed: int = FREED, shared: int = SHARED) -> bool:
        """Whether C++ has destroyed the object already."""
        return bool(self.watch.ending == freed) and self.kind != shared


def disarm(owner: Owner) -> Callable[[int], object] | None:
    """Take the duty to destroy away from an owner, and return it."""
    destroy, owner.destroy = owner.destroy, None
    if destroy is not None:
        ledger.bytes -= owner.size
        ledger.count -= 1
    return destroy


def arm(owner: Owner, destroy: Callable[[int], object]) -> None:
    """Give the duty to destroy to an owner that has none."""
    owner.destroy = destroy
    ledger.bytes += owner.size
    ledger.count += 1


# Unreachable owners that wait for their keepers, by identity.
_waiting: dict[int, Owner] = {}


def finalize(owner: Owner) -> None:
    """Destroy keepers before what they keep. The collector finalizes the members of a cycle in any order."""
    if not owner.keepers:
        _destroy(owner)
        return
    _waiting[id(owner)] = owner
    if _Collection not in gc.callbacks:
        gc.callbacks.append(_Collection)


def _destroy(first: Owner) -> None:
    ready = [first]
    failure = None
    while ready:
        owner = ready.pop()
        owner.state = DEAD
        try:
            watcher.forget(owner.watch)
            if (destroy := disarm(owner)) is not None and not owner._was_freed():
                destroy(owner.address)
        except BaseException as error:  # a callback's, held back during the destructor; the rest must still go
            if failure is None or not isinstance(error, Exception):
                failure = error
        _release_kept(owner, ready)
    if failure is not None:
        try:
            raise failure
        finally:
            del failure  # or it makes a cycle with this frame, which holds the owner


def _release_kept(owner: Owner, ready: list[Owner]) -> None:
    """Item by item, so that a second try after an interrupt counts none twice."""
    kept = owner.kept or {}
    items = list(kept.items())  # holds them until the end
    for key, item in items:
        if isinstance(item, Owner):
            del kept[key]
            item.keepers -= 1
            if not item.keepers and _waiting.pop(id(item), None) is not None:
                ready.append(item)
    owner.kept = kept = item = None  # type: ignore[assignment]
    _drop(items)


# By thread: what the finalizers further down its stack are yet to let go of.
_dropping: dict[int, list[object]] = {}


def _drop(items: list[Any], dropping: dict[int, list[object]] = _dropping, me: Callable[[], int] = get_ident) -> None:
    """Empty the list. A chain of keepers may be of any length, so only the outermost finalizer lets go of anything."""
    items.reverse()
    if (pending := dropping.get(thread := me())) is not None:
        pending += items
        items.clear()
        return
    try:
        dropping[thread] = items
        while items:
            del items[-1]
    finally:
        dropping.pop(thread, None)


class _Collection(BaseException):
    """The collector's callback. The base takes `(phase, info)` in C, and the work is done as the result is dropped."""

    @finalizer
    def __del__(self) -> None:
        """After a collection, whatever still waits is in a ring of keepers or behind one. Rings go first."""
        if self.args[0] == "stop" and _waiting:
            for owner in reversed(_kept_first()):
                if _waiting.pop(id(owner), None) is not None:
                    _destroy(owner)


def _kept_first() -> list[Owner]:
    """The waiting owners in depth-first post-order."""
    order: list[Owner] = []
    unseen = dict(_waiting)
    while unseen:
        start = unseen.popitem()[1]
        path = [(start, _identities(start))]
        while path:
            rest = path[-1][1]
            if (following := next((unseen.pop(key) for key in rest if key in unseen), None)) is None:
                order.append(path.pop()[0])
            else:
                path.append((following, _identities(following)))
    return order


def _identities(keeper: Owner) -> Iterator[int]:
    return map(id, (keeper.kept or {}).values())
