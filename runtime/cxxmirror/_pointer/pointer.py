"""`Pointer`, the base of every wrapper.

A C++ member may shadow any public name here, so no method calls another through `self`.
"""

from __future__ import annotations

import sys

from cxxmirror._core import closing, places
from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.layout import UNTYPED, Layout
from cxxmirror._core.lazy import LazyMember, LazyModule
from cxxmirror._core.ownership import NULL, UNOWNED, attach, checked_owner
from cxxmirror._core.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ctypes
    import gc
    import typing
    from typing import overload

    from _typeshed import ReadableBuffer

    from cxxmirror._pointer import accounting, buffers, deallocators, memory

    P = typing.TypeVar("P", bound="Pointer")
    F = typing.TypeVar("F")
else:
    ctypes = LazyModule("ctypes", globals())
    gc = LazyModule("gc", globals())
    typing = LazyModule("typing", globals())
    accounting = LazyModule("cxxmirror._pointer.accounting", globals())
    buffers = LazyModule("cxxmirror._pointer.buffers", globals())
    deallocators = LazyModule("cxxmirror._pointer.deallocators", globals())
    memory = LazyModule("cxxmirror._pointer.memory", globals())
    P = ReadableBuffer = object

# The everyday methods must work while Python exits, when nothing can be imported. In Python they need these two.
if TYPE_CHECKING or not IS_NATIVE:
    from cxxmirror._pointer import casts, extent
else:
    casts = LazyModule("cxxmirror._pointer.casts", globals())
    extent = LazyModule("cxxmirror._pointer.extent", globals())

_ADDRESS_SIZE = (sys.maxsize.bit_length() + 1) // 8


def _everyday(method: F) -> F:
    """On the native back end, the method's twin in _accelerator/pointer.c."""
    if TYPE_CHECKING or not IS_NATIVE:
        return method
    from cxxmirror._native import pointer_methods

    return pointer_methods[method.__name__]


class Pointer(State):
    """An address, with a position, a limit and a capacity in elements, and a hold on the memory there."""

    __slots__ = ()

    _cxx = UNTYPED

    if TYPE_CHECKING:
        Deallocator = deallocators.Deallocator
        ReferenceCounter = deallocators.ReferenceCounter
        NativeDeallocator = deallocators.NativeDeallocator
        CustomDeallocator = deallocators.CustomDeallocator
    else:
        Deallocator = LazyMember(deallocators)
        ReferenceCounter = LazyMember(deallocators)
        NativeDeallocator = LazyMember(deallocators)
        CustomDeallocator = LazyMember(deallocators)

    def __init__(self, source: Pointer | int | ctypes.c_void_p | ReadableBuffer | None = None, /) -> None:
        """Null; a view of a pointer, a buffer or a `c_void_p` address; or that many zeroed bytes."""
        if source is None:
            attach(self, 0, NULL)
        elif isinstance(source, Pointer):
            casts.cast_into(self, source)
        elif isinstance(source, ctypes.c_void_p):
            attach(self, source.value or 0, UNOWNED if source.value else NULL)
        elif (view := buffers.as_memory(source)) is not None:
            buffers.borrow_buffer(self, view)
        elif hasattr(source, "__index__"):
            memory.allocate_array(self, source.__index__())
        else:
            raise TypeError(f"expected a Pointer, a buffer, a c_void_p or a count, not {type(source).__qualname__}")

    @_everyday
    def address(self) -> int:
        """The address of element zero, whatever the position; 0 if null or closed."""
        return extent.base_address(self) if closing.live_owner(self) else 0

    def isNull(self: Pointer | None) -> bool:
        """Whether there is no memory to use. `Pointer.isNull(None)` is true too."""
        if self is None:
            return True
        if not isinstance(self, State):
            casts.require_pointer(self)
        return closing.live_owner(self) is None

    def setNull(self) -> None:
        """Become a null pointer, and let go of the memory."""
        attach(self, 0, NULL)

    if TYPE_CHECKING:

        @overload
        def position(self) -> int: ...
        @overload
        def position(self, position: int) -> typing.Self: ...

    def position(self, position: int | None = None) -> int | typing.Self:
        """Read or set the index of the element that members act on."""
        if position is None:
            return extent.extent_of(self)[0]
        extent.set_position(self, position)
        return self

    if TYPE_CHECKING:

        @overload
        def limit(self) -> int: ...
        @overload
        def limit(self, limit: int) -> typing.Self: ...

    def limit(self, limit: int | None = None) -> int | typing.Self:
        """Read or set the index at which the usable range ends. An unknown limit reads as 0."""
        if limit is None:
            return max(extent.extent_of(self)[1], 0)
        extent.set_limit(self, limit)
        return self

    if TYPE_CHECKING:

        @overload
        def capacity(self) -> int: ...
        @overload
        def capacity(self, capacity: int) -> typing.Self: ...

    def capacity(self, capacity: int | None = None) -> int | typing.Self:
        """Read the number of elements, 0 if unknown, or set it together with the limit."""
        if capacity is None:
            return max(extent.extent_of(self)[2], 0)
        extent.set_capacity(self, capacity)
        return self

    def sizeof(self: Pointer | type[Pointer]) -> int:
        """The size of an element of this pointer, or of a class as in `Pointer.sizeof(cls)`; -1 if unknown."""
        return _ADDRESS_SIZE if self is Pointer else _layout_of(self).size or -1

    def offsetof(self: Pointer | type[Pointer], member: str) -> int:
        """The byte offset of a data member, also as `Pointer.offsetof(cls, member)`; -1 if unknown."""
        return _layout_of(self).offsets.get(member, -1)

    def offsetAddress(self, i: int) -> typing.Self:
        """Move this pointer's element zero by `i` elements."""
        extent.shift(self, i)
        return self

    if TYPE_CHECKING:

        @overload
        def getPointer(self, i: int = 0, /) -> typing.Self: ...
        @overload
        def getPointer(self, cls: type[P], i: int = 0, /) -> P: ...

    def getPointer(self, cls_or_i: typing.Any = 0, i: int | None = None, /) -> Pointer:
        """A new view, of this class or of `cls`, that starts `i` of its elements further on."""
        if i is None and not isinstance(cls_or_i, type):
            cls_or_i, i = casts.view_class(self), cls_or_i
        view: Pointer = casts.cast(cls_or_i, self)
        if i != 0 and i is not None:
            extent.shift(view, i)
        return view

    def put(self, source: Pointer, /) -> typing.Self:
        """Copy the bytes of the source's position..limit to this position."""
        return memory.copy_range(self, source)

    def fill(self, value: int) -> typing.Self:
        """Set every byte of position..limit."""
        return memory.fill_range(self, value)

    def zero(self) -> typing.Self:
        """Clear every byte of position..limit."""
        return memory.fill_range(self, 0)

    def asByteBuffer(self) -> memoryview | None:
        """The bytes of position..limit, which stay valid for as long as the view lives; None if null."""
        if casts.has_null_address(self):
            return None
        owner = checked_owner(self)
        return buffers.export_bytes(self, owner, extent.selected_bytes(self, owner))

    def asBuffer(self) -> memoryview | None:
        """Like `asByteBuffer`, but in elements where they are scalars."""
        return Pointer.asByteBuffer(self)

    @staticmethod
    def getDirectBufferAddress(buffer: ReadableBuffer) -> int:
        """The address of a buffer's first element."""
        return buffers.buffer_address(memoryview(buffer))

    def equals(self, other: object) -> bool:
        """Whether both have the same address and position, and related classes. `equals(None)` is `isNull()`."""
        if other is None:
            return closing.live_owner(self) is None
        return isinstance(other, Pointer) and _same_place(self, other)

    def hashCode(self) -> int:
        """The low 32 bits of the address, signed. Neither `position` nor `close` changes it."""
        return (extent.base_address(self) + 2**31) % 2**32 - 2**31

    def toString(self) -> str:
        """The class, address, position, limit, capacity and deallocator."""
        cls = type(self)
        return (
            f"{cls.__module__.partition('._')[0]}.{cls.__qualname__}[address={Pointer.address(self):#x},"
            f"position={Pointer.position(self)},limit={Pointer.limit(self)},capacity={Pointer.capacity(self)},"
            f"deallocator={deallocators.deallocator_of(self)}]"
        )

    @_everyday
    def close(self) -> None:
        """Let go of the memory, which is freed once nothing else uses it. An owner releases one reference."""
        closing.close(self)

    def deallocate(self, deallocate: bool = True) -> None:
        """Close whatever the reference count. With False, stay open and never free on collection."""
        if deallocate:
            closing.deallocate(self)
        else:
            closing.abandon(self)

    def retainReference(self) -> typing.Self:
        """Add one to the reference count, so that the pointer outlasts one more release."""
        closing.retain(self)
        return self

    def releaseReference(self) -> bool:
        """Take one from the reference count; if none is left, close and return True."""
        return closing.release(self)

    def referenceCount(self) -> int:
        """The owner's reference count, which starts at 0; -1 if there is nothing to free."""
        return closing.reference_count(self)

    if TYPE_CHECKING:

        @overload
        def deallocator(self) -> deallocators.Deallocator | None: ...
        @overload
        def deallocator(self, deallocator: deallocators.Deallocator) -> typing.Self: ...

    def deallocator(self, deallocator: deallocators.Deallocator | None = None) -> object:
        """Read what frees this memory, or install a deallocator and so become an owner."""
        if deallocator is None:
            return deallocators.deallocator_of(self)
        deallocators.install(self, deallocator)
        return self

    @staticmethod
    def withDeallocator(pointer: P) -> P:
        """Have the static `deallocate(pointer)` of the pointer's class free it."""
        deallocators.install(pointer, deallocators.CustomDeallocator(pointer))
        return pointer

    @staticmethod
    def deallocateReferences() -> None:
        """Destroy the owners that only garbage cycles still hold."""
        gc.collect()

    @staticmethod
    def interruptDeallocatorThread() -> None:
        """Do nothing, since no thread frees in the background: whichever lets go last destroys the object."""

    @staticmethod
    def malloc(size: int) -> Pointer | None:
        """Allocate bytes that only `free` releases; None if there is no room."""
        return memory.malloc(Pointer, size)

    @staticmethod
    def calloc(count: int, size: int) -> Pointer | None:
        """Allocate `count * size` zeroed bytes that only `free` releases; None if there is no room."""
        return memory.calloc(Pointer, count, size)

    @staticmethod
    def realloc(pointer: Pointer | None, size: int) -> Pointer | None:
        """Move a block from `malloc` into a new one and close the old pointer; None if there is no room."""
        return memory.realloc(Pointer, pointer, size)

    @staticmethod
    def memchr(pointer: Pointer, value: int, size: int) -> Pointer | None:
        """A view that starts at the first of `size` bytes with this value, or None."""
        return memory.memchr(Pointer, pointer, value, size)

    @staticmethod
    def free(pointer: Pointer | None) -> None:
        """Free a block from `malloc` and close the pointer. None and a null pointer are ignored."""
        memory.free(pointer)

    @staticmethod
    def memcmp(first: Pointer, second: Pointer, size: int) -> int:
        """Compare `size` bytes: negative, zero or positive as the first range is less, equal or greater."""
        return memory.memcmp(first, second, size)

    @staticmethod
    def memmove(destination: P, source: Pointer, size: int) -> P:
        """Copy `size` bytes between ranges that may overlap, and return the destination."""
        return memory.memmove(destination, source, size)

    memcpy = memmove

    @staticmethod
    def memset(destination: P, value: int, size: int) -> P:
        """Set `size` bytes to one value, and return the destination."""
        return memory.memset(destination, value, size)

    @staticmethod
    def formatBytes(count: int) -> str:
        """A byte count in the first of K, M, G and T that brings it under 102400."""
        return accounting.format_bytes(count)

    @staticmethod
    def parseBytes(text: str, whole: int | None = None) -> int:
        """Read `512`, `4k`, `2 GB` or a percentage of `whole`, which defaults to the installed memory."""
        return accounting.parse_bytes(text, whole)

    @staticmethod
    def totalBytes() -> int:
        """The bytes that live owners hold directly, not counting what their objects allocate."""
        return accounting.total_bytes()

    @staticmethod
    def totalCount() -> int:
        """The number of live owners."""
        return accounting.total_count()

    @staticmethod
    def physicalBytes() -> int:
        """The resident memory of this process, less what it shares with others."""
        return accounting.physical_bytes()

    @staticmethod
    def totalPhysicalBytes() -> int:
        """The memory installed in the machine."""
        return accounting.total_physical_bytes()

    @staticmethod
    def availablePhysicalBytes() -> int:
        """The memory that the machine can still hand out without swapping."""
        return accounting.available_physical_bytes()

    @staticmethod
    def physicalBytesInaccurate(maxSize: int = 0) -> int:
        """The same as `physicalBytes`: the exact figure is cheap, so no estimate is needed below `maxSize`."""
        return accounting.physical_bytes()

    @staticmethod
    def maxBytes() -> int:
        """The limit that `CXXMIRROR_MAX_BYTES` sets on `totalBytes`; 0 for none."""
        return accounting.MAX_BYTES

    @staticmethod
    def maxPhysicalBytes() -> int:
        """The limit that `CXXMIRROR_MAX_PHYSICAL_BYTES` sets on `physicalBytes`; 0 for none."""
        return accounting.MAX_PHYSICAL_BYTES

    @_everyday
    def __enter__(self) -> typing.Self:
        if not casts.has_null_address(self):
            checked_owner(self)
        return self

    @_everyday
    def __exit__(self, *exception: object) -> None:
        closing.close(self)

    @_everyday
    def __eq__(self, other: object) -> bool:
        return _same_place(self, other) if isinstance(other, Pointer) else NotImplemented

    @_everyday
    def __hash__(self) -> int:
        return hash(extent.base_address(self) + places.identity(self) - getattr(self, "_cxx_address", 0))

    def __repr__(self) -> str:
        return Pointer.toString(self)

    def __reduce__(self) -> typing.NoReturn:
        # The default would duplicate the owner, and so free the memory twice.
        raise TypeError(
            f"this {type(self).__qualname__} cannot be pickled, and is copied only by a C++ copy constructor; "
            "getPointer() gives a second view"
        )


def _layout_of(pointer_or_class: Pointer | type[Pointer]) -> Layout:
    layout = getattr(pointer_or_class, "_cxx", None)
    if not isinstance(layout, Layout):
        raise TypeError(f"expected a Pointer or a Pointer class, not {pointer_or_class!r}")
    return layout


def _same_place(first: Pointer, second: Pointer) -> bool:
    if first is second:
        return True
    # A closed pointer keeps its hash while its address may be reused, so it equals only itself.
    if not all(closing.live_owner(each) or casts.has_null_address(each) for each in (first, second)):
        return False
    return (
        first._cxx_address == second._cxx_address
        and extent.base_address(first) == extent.base_address(second)
        and (isinstance(first, casts.view_class(second)) or isinstance(second, casts.view_class(first)))
    )
