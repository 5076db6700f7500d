"""`PointerPointer`: an array of addresses that keeps what they point at alive."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Iterable, Iterator, Sequence
from operator import index
from typing import Any, Self, TypeVar, overload

from cxxmirror._arrays.elements import IntegerLayout
from cxxmirror._arrays.scalar_pointer import write_at
from cxxmirror._arrays.strings import TextPointer
from cxxmirror._core.layout import Layout
from cxxmirror._core.ownership import attach, checked_owner, keep
from cxxmirror._core.state import Owner
from cxxmirror._pointer import buffers, memory
from cxxmirror._pointer.casts import blank, has_null_address
from cxxmirror._pointer.extent import bytes_to_limit, checked_address, writable_owner
from cxxmirror._pointer.pointer import Pointer

P = TypeVar("P", bound=Pointer)

_SIZE = ctypes.sizeof(ctypes.c_void_p)


class _CString(TextPointer[int]):
    """The text behind an entry. It cannot be a `BytePointer`, which reads its addresses through this module."""

    __slots__ = ()
    _cxx = IntegerLayout("char", "b")
    _cxx_encoding = "utf-8"


class PointerPointer(Pointer):
    """A `void**`. An entry is a pointer, a string, a buffer or None, and lives at least as long as the array."""

    __slots__ = ()

    _cxx = Layout("void*", _SIZE, format="P")

    def __init__(self, *source: Any) -> None:
        """Null; a count of null entries; a view of one pointer; or an array of entries, listed or in a sequence."""
        first = source[0] if source else None
        if len(source) > 1 or isinstance(first, str | bytes):
            entries: Sequence[object] = source
        elif first is None or isinstance(first, Pointer | ctypes.c_void_p):
            Pointer.__init__(self, first)
            return
        elif isinstance(first, Iterable):
            entries = list(first)
        else:
            memory.allocate_array(self, first)
            return
        memory.allocate_array(self, len(entries))
        write_addresses(self, 0, entries)

    @overload
    def get(self, i: int = 0, /) -> Pointer | None: ...
    @overload
    def get(self, cls: type[P], i: int = 0, /) -> P | None: ...
    def get(self, cls_or_i: Any = 0, i: int | None = None, /) -> Pointer | None:
        """Entry `i` as a plain `Pointer` or as a `cls`, of unknown size; None if it is null."""
        if i is None and not isinstance(cls_or_i, type):
            cls_or_i, i = Pointer, cls_or_i
        entry: Pointer | None = read_address(self, cls_or_i, 0 if i is None else index(i) * _SIZE)
        return entry

    def getString(self, i: int = 0, encoding: str | None = None) -> str | None:
        """The NUL-terminated text that entry `i` points at; None if it is null."""
        text = read_address(self, _CString, index(i) * _SIZE)
        return None if text is None else text.getString(encoding)

    def put(self, *entries: Any) -> Self:
        """Store `(entry)`, `(i, entry)`, several entries or a list of them; or copy a `PointerPointer`'s entries."""
        match entries:
            case ():
                raise TypeError("put() needs an entry")
            case (PointerPointer() as source,):
                memory.copy_range(self, source)
            case (list() | tuple() as listed,):
                write_addresses(self, 0, listed)
            case (i, entry) if _is_index(i):
                write_addresses(self, index(i) * _SIZE, [entry])
            case _:
                write_addresses(self, 0, entries)
        return self

    def putString(self, *strings: str | bytes, encoding: str | None = None) -> Self:
        """Store NUL-terminated copies of the strings, from the position on."""
        if not all(isinstance(text, str | bytes) for text in strings):
            raise TypeError("putString() takes only str and bytes")
        write_addresses(self, 0, [_CString(text, encoding=encoding) for text in strings])
        return self

    def __getitem__(self, i: int) -> Pointer | None:
        return read_address(self, Pointer, index(i) * _SIZE)

    def __setitem__(self, i: int, entry: object) -> None:
        write_addresses(self, index(i) * _SIZE, [entry])

    def __iter__(self) -> Iterator[Pointer | None]:
        checked_owner(self)
        return (read_address(self, Pointer, offset) for offset in range(0, bytes_to_limit(self), _SIZE))


def _is_index(value: object) -> bool:
    if isinstance(value, Pointer):
        return getattr(value, "_cxx_is_reference", False)
    return hasattr(value, "__index__") and not hasattr(value, "__len__")


def _resolve(entry: object) -> tuple[int, Owner | None]:
    if isinstance(entry, str | bytes):
        entry = _CString(entry)
    elif entry is not None and not isinstance(entry, Pointer):
        if (view := buffers.as_memory(entry)) is None:
            raise TypeError(f"expected a Pointer, a string, a buffer or None, not {type(entry).__qualname__}")
        entry = Pointer(entry if isinstance(entry, ctypes.c_void_p) else view)
    if entry is None or has_null_address(entry):
        return 0, None
    owner = checked_owner(entry)
    return entry._cxx_address, owner


def write_addresses(pointer: Pointer, offset: int, entries: Sequence[object]) -> None:
    """Store the entries' addresses `offset` bytes after the position, and keep their memory alive."""
    owner = writable_owner(pointer)
    resolved = [_resolve(entry) for entry in entries]
    write_at(pointer, offset, struct.pack(f"{len(resolved)}P", *(address for address, _ in resolved)))
    for _, entry_owner in resolved:
        if entry_owner is not None:
            keep(owner, entry_owner)


def read_address(pointer: Pointer, cls: type[P], offset: int) -> P | None:
    """Wrap the address stored `offset` bytes after the position. It holds the array, which keeps the entries."""
    owner, entry = checked_owner(pointer), blank(cls)
    address = ctypes.c_void_p.from_address(checked_address(pointer, owner, offset, _SIZE)).value
    return attach(entry, address, owner) if address else None
