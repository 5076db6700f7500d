"""`PointerScope`, and the hook that shows each new owner to the scopes and the limits."""

from __future__ import annotations

import _thread
from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from cxxmirror._core import closing
from cxxmirror._core.ownership import checked_owner, disarm
from cxxmirror._core.state import DEAD, State, ledger
from cxxmirror._pointer import accounting
from cxxmirror._pointer.casts import require_pointer

if TYPE_CHECKING:
    from cxxmirror._pointer.pointer import Pointer


class _OpenScopes(_thread._local):  # threading.local, without the time that importing threading takes
    def __init__(self) -> None:
        self.stack: list[PointerScope] = []


_open = _OpenScopes()


class PointerScope:
    """Retains each owner that this thread creates while the scope is open, and releases them when it closes.

    Given classes, it takes only their instances and leaves the rest to the scopes around it.
    """

    def __init__(self, *forClasses: type[Pointer]) -> None:
        for cls in forClasses:
            if not (isinstance(cls, type) and issubclass(cls, State)):
                raise TypeError(f"expected a Pointer class, not {cls!r}")
        self._classes = forClasses
        self._pointers: list[Pointer] = []
        self._extended = False
        self._stack: list[PointerScope] | None = None
        self.__enter__()

    def __enter__(self) -> Self:
        if self._stack is None:
            self._stack = _open.stack
            self._stack.append(self)
            ledger.watchers += 1
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @staticmethod
    def getInnerScope() -> PointerScope | None:
        """The innermost open scope of this thread."""
        return _open.stack[-1] if _open.stack else None

    @staticmethod
    def getScopeIterator() -> Iterator[PointerScope]:
        """The open scopes of this thread, innermost first."""
        return iter(_open.stack[::-1])

    def forClasses(self) -> tuple[type[Pointer], ...]:
        """The classes that this scope takes; none means all."""
        return self._classes

    def attach(self, pointer: Pointer) -> Self:
        """Retain a pointer until this scope closes."""
        require_pointer(pointer)
        if not self._accepts(pointer):
            names = ", ".join(cls.__qualname__ for cls in self._classes)
            raise ValueError(f"this scope takes only {names}, not {type(pointer).__qualname__}")
        checked_owner(pointer)
        closing.retain(pointer)
        self._pointers.append(pointer)
        return self

    def detach(self, pointer: Pointer) -> Self:
        """Release a pointer now. That closes it, unless it was retained elsewhere."""
        # By identity: `==` may be a C++ operator.
        for position in reversed(range(len(self._pointers))):
            if self._pointers[position] is pointer:
                closing.release(self._pointers.pop(position))
                return self
        raise ValueError(f"this {type(pointer).__qualname__} is not attached to the scope")

    def extend(self) -> Self:
        """Make the next `close` leave the scope but keep its pointers, for a later one to release."""
        self._extended = True
        return self

    def close(self) -> None:
        """Leave the scope and release its pointers, newest first."""
        stack, self._stack = self._stack, None
        if stack is not None:
            stack.remove(self)
            ledger.watchers -= 1
        if self._extended:
            self._extended = False
            return
        while self._pointers:
            closing.release(self._pointers.pop())

    def deallocate(self) -> None:
        """Close the scope's pointers, newest first, whatever their counts. The scope stays open."""
        while self._pointers:
            closing.deallocate(self._pointers.pop())

    def _accepts(self, pointer: Pointer) -> bool:
        return not self._classes or isinstance(pointer, self._classes)


def admit(wrapper: Pointer, *, is_new: bool = True) -> None:
    """Hold a wrapper that has just become an owner to the limits, then give it to the innermost scope that takes it."""
    if accounting.LIMITED and (excess := accounting.excess_after_collecting()):
        if is_new:
            _destroy_now(wrapper)
        closing.invalidate(wrapper)
        raise MemoryError(f"cannot allocate this {type(wrapper).__qualname__}: {excess}")
    for scope in reversed(_open.stack):
        if scope._accepts(wrapper):
            scope.attach(wrapper)
            return


def _destroy_now(wrapper: Pointer) -> None:
    """The traceback will hold the owner, and a handler that tries again needs the memory back before then."""
    owner = wrapper._cxx_owner
    if not owner.keepers and (destroy := disarm(owner)):
        owner.state = DEAD
        destroy(owner.address)


ledger.admit = admit
if accounting.LIMITED:
    ledger.watchers += 1
