"""JavaCPP's deallocator objects, as a face on an owner's `destroy`."""

from __future__ import annotations

import sys
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable
from operator import index
from types import FunctionType

from cxxmirror._core import closing
from cxxmirror._core.ownership import arm, attach, checked_owner, depend, disarm, keep
from cxxmirror._core.state import BLOCK, DEAD, OWNING, Owner, State
from cxxmirror._pointer.admission import admit
from cxxmirror._pointer.casts import blank, require_pointer
from cxxmirror._pointer.extent import UNKNOWN, base_address, extent_of, place

Destroy = Callable[[int], object]


class Deallocator(ABC):
    """Frees the memory of the pointer that it is installed on."""

    @abstractmethod
    def deallocate(self) -> None:
        """Free the memory."""


class ReferenceCounter(ABC):
    """Counts the parties that want some memory to stay."""

    @abstractmethod
    def retain(self) -> None:
        """Add one to the count."""

    @abstractmethod
    def release(self) -> bool:
        """Take one from the count, and return whether that gave the memory up."""

    @abstractmethod
    def count(self) -> int:
        """The count, or -1 once the memory is given up."""


class _PointerDeallocator(Deallocator, ReferenceCounter):
    """Runs an action at most once. When installed, it only closes its pointer, and the owner runs the action."""

    def __init__(self, pointer: State, action: Callable[[], object] | None) -> None:
        # The owner will hold this object, so a strong reference would make a cycle and delay destruction.
        self._pointer = weakref.ref(pointer)
        self._action = action
        self._installed = action is None

    def deallocate(self) -> None:
        """Close the pointer. The memory goes as soon as nothing else is using it."""
        if (pointer := self._pointer()) is not None:
            closing.deallocate(pointer)
        if not self._installed:
            self._run()

    def retain(self) -> None:
        """Add one to the pointer's count."""
        if (pointer := self._pointer()) is not None:
            closing.retain(pointer)

    def release(self) -> bool:
        """Take one from the pointer's count, and return whether that closed it."""
        return (pointer := self._pointer()) is not None and closing.release(pointer)

    def count(self) -> int:
        """The pointer's count, or -1 once it is closed."""
        return -1 if (pointer := self._pointer()) is None else closing.reference_count(pointer)

    def _run(self) -> None:
        action, self._action = self._action, None
        if action is not None:
            action()


class NativeDeallocator(_PointerDeallocator):
    """Calls the C function `void (*)(void*)` at `deallocatorAddress` on `ownerAddress`, at most once."""

    def __init__(self, pointer: State, ownerAddress: int, deallocatorAddress: int) -> None:
        require_pointer(pointer)
        if index(ownerAddress) <= 0 or index(deallocatorAddress) <= 0:
            raise ValueError("a NativeDeallocator needs an owner address and a function address, neither null")
        import ctypes

        function = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(deallocatorAddress)
        super().__init__(pointer, lambda: function(ownerAddress))
        self._addresses = ownerAddress, deallocatorAddress

    @classmethod
    def _describing(cls, pointer: State, owner: Owner, destroy: Destroy) -> NativeDeallocator:
        """A face for the `destroy` that an owner was made with."""
        self = cls.__new__(cls)
        _PointerDeallocator.__init__(self, pointer, None)
        ctypes = sys.modules.get("ctypes")  # until it is loaded, nothing is one of its functions
        if ctypes is not None and isinstance(destroy, ctypes._CFuncPtr):
            self._addresses = owner.address, ctypes.cast(destroy, ctypes.c_void_p).value
        else:
            self._addresses = owner.address, 0
        return self

    def ownerAddress(self) -> int:
        """The address that is freed, which for a smart pointer is not the object's."""
        return self._addresses[0]

    def deallocatorAddress(self) -> int:
        """The address of the C function, or 0 if the memory is freed through Python."""
        return self._addresses[1]

    def __repr__(self) -> str:
        return "NativeDeallocator[ownerAddress={:#x},deallocatorAddress={:#x}]".format(*self._addresses)


class CustomDeallocator(_PointerDeallocator):
    """Calls the static `deallocate(pointer)` of the pointer's own class on a copy of the pointer, at most once."""

    def __init__(self, pointer: State) -> None:
        require_pointer(pointer)
        checked_owner(pointer)
        cls = type(pointer)
        declared = vars(cls).get("deallocate")
        if declared is None or isinstance(declared, FunctionType):
            raise RuntimeError(f"{cls.__qualname__} does not declare a static method deallocate(pointer)")
        function: Callable[..., object] = cls.deallocate  # type: ignore[attr-defined]
        base, (_, limit, capacity) = base_address(pointer), extent_of(pointer)

        def call_with_copy() -> None:
            lender = Owner(0, None, 0, BLOCK)
            try:
                function(attach(blank(cls), base, lender, 0, (0, limit, capacity)))
            finally:
                lender.state = DEAD

        super().__init__(pointer, call_with_copy)
        self._name = cls.__qualname__

    def __repr__(self) -> str:
        return f"CustomDeallocator[{self._name}.deallocate]"


class _Installed:
    """An owner's `destroy` that runs a deallocator, and then whatever freed the memory before it came."""

    def __init__(self, deallocator: Deallocator, previous: Destroy | None) -> None:
        self.deallocator = deallocator
        self._run = deallocator._run if isinstance(deallocator, _PointerDeallocator) else deallocator.deallocate
        self._previous = previous

    def __call__(self, address: int) -> None:
        try:
            self._run()
        finally:
            if self._previous is not None:
                self._previous(address)


def deallocator_of(wrapper: State) -> Deallocator | None:
    """What will free the wrapper's memory, if anything will."""
    owner = closing.live_owner(wrapper)
    if owner is None:
        return None
    owner = closing.lender_of(owner)
    destroy = owner.destroy or (closing.suspended_destroy(owner) if wrapper._cxx_flags & OWNING else None)
    if destroy is None:
        return None
    if isinstance(destroy, _Installed):
        return destroy.deallocator
    return NativeDeallocator._describing(wrapper, owner, destroy)


def install(wrapper: State, deallocator: Deallocator) -> None:
    """Make the wrapper an owner whose memory the deallocator frees."""
    owner = checked_owner(wrapper)
    if not isinstance(deallocator, Deallocator):
        raise TypeError(f"expected a Pointer.Deallocator, not {type(deallocator).__qualname__}")
    if deallocator is deallocator_of(wrapper):
        return
    if isinstance(deallocator, _PointerDeallocator):
        if deallocator._action is None or deallocator._pointer() is not wrapper or deallocator._installed:
            raise ValueError("this deallocator was made for another pointer, or is already in use")
        deallocator._installed = True
    if wrapper._cxx_flags & OWNING and owner.destroy is not None:
        arm(owner, _Installed(deallocator, disarm(owner)))
        return
    base, extent = base_address(wrapper), extent_of(wrapper)
    if base == owner.address and closing.resume(owner):
        # The block already has an owner of its own, which earlier views hold too.
        arm(owner, _Installed(deallocator, None))
    else:
        size = 0 if extent[2] == UNKNOWN else extent[2] * wrapper._cxx.size
        lender, owner = owner, Owner(base, _Installed(deallocator, None), size, BLOCK)
        keep(owner, lender)  # only keeping orders destruction inside a garbage cycle
        wrapper._cxx_owner = depend(owner, [lender])
    # An explicit extent, since an owning wrapper with none would claim exactly one element.
    place(wrapper, owner, base, extent)
    wrapper._cxx_flags |= OWNING
    admit(wrapper, is_new=False)
