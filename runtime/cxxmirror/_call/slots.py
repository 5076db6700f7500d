"""Slots: the 8-byte cells in which arguments reach a thunk."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Sequence

MASK = 2**64 - 1

# Where a bytes object keeps its text. That place is aligned for slots and does not move.
_BYTES_PAYLOAD = bytes.__basicsize__ - 1

_PACKERS = [struct.Struct(f"={count}Q").pack for count in range(8)]
pack_one = _PACKERS[1]


def pack(slots: Sequence[int]) -> bytes:
    count = len(slots)
    return _PACKERS[count](*slots) if count < len(_PACKERS) else struct.pack(f"={count}Q", *slots)


def address_of(data: bytes) -> int:
    return id(data) + _BYTES_PAYLOAD


def read_slot(address: int) -> int:
    return ctypes.c_uint64.from_address(address).value


def read_slots(address: int, count: int) -> Sequence[int]:
    return struct.unpack(f"={count}Q", ctypes.string_at(address, 8 * count))


def padded(code: str) -> str:
    """The `struct` format of a number in the low bytes of a slot."""
    spare = 8 - struct.calcsize("=" + code)
    return f"{code}{spare}x" if spare else code
