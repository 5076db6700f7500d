"""Memory figures, and the limits that the environment sets on them."""

from __future__ import annotations

import gc
import os
from operator import index

from cxxmirror._core.state import ledger

_UNITS = "KMGT"
_SCALES = {"": 1} | {unit + b: 1024**power for power, unit in enumerate(_UNITS, 1) for b in ("", "B")}

# One collection can release objects, through their destructors, that only the next one finds.
_COLLECTIONS = 3


def format_bytes(count: int) -> str:
    """A byte count in the first of K, M, G and T that brings it under 102400."""
    count, unit = index(count), ""
    for larger in _UNITS:
        if count < 102400:
            break
        count, unit = count // 1024, larger
    return f"{count}{unit}"


def parse_bytes(text: str, whole: int | None = None) -> int:
    """Read `512`, `4k`, `2 GB` or a percentage of `whole`, which defaults to the installed memory."""
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__qualname__}")
    rest = text.lstrip("0123456789")
    digits, unit = text.removesuffix(rest), rest.strip().upper()
    if digits and unit == "%":
        return int(digits) * (total_physical_bytes() if whole is None else index(whole)) // 100
    if digits and unit in _SCALES:
        return int(digits) * _SCALES[unit]
    raise ValueError(f"{text!r} is not a byte count: expected digits, then nothing, k, m, g, t or %")


def total_bytes() -> int:
    """The bytes that live owners hold directly, not counting what their objects allocate."""
    return ledger.bytes


def total_count() -> int:
    """The number of live owners."""
    return ledger.count


def physical_bytes() -> int:
    """The resident memory of this process, less what it shares with others."""
    with open("/proc/self/statm", "rb") as file:
        resident, shared = map(int, file.read().split()[1:3])
    return (resident - shared) * os.sysconf("SC_PAGE_SIZE")


def total_physical_bytes() -> int:
    """The memory installed in the machine."""
    return _machine_memory()[b"MemTotal:"]


def available_physical_bytes() -> int:
    """The memory that the machine can still hand out without swapping."""
    memory = _machine_memory()
    return memory.get(b"MemAvailable:") or memory[b"MemFree:"]  # Some sandboxes give no estimate.


def _machine_memory() -> dict[bytes, int]:
    with open("/proc/meminfo", "rb") as file:
        return {words[0]: int(words[1]) * 1024 for words in map(bytes.split, file) if words[2:] == [b"kB"]}


def _limit(variable: str) -> int:
    try:
        return parse_bytes(os.environ.get(variable, "").strip() or "0")
    except ValueError as error:
        raise ValueError(f"{variable}: {error}") from None


MAX_BYTES = _limit("CXXMIRROR_MAX_BYTES")
MAX_PHYSICAL_BYTES = _limit("CXXMIRROR_MAX_PHYSICAL_BYTES")
LIMITED = bool(MAX_BYTES or MAX_PHYSICAL_BYTES)


def _excess() -> str | None:
    if 0 < MAX_BYTES < ledger.bytes:
        return f"totalBytes would be {format_bytes(ledger.bytes)}, over CXXMIRROR_MAX_BYTES ({format_bytes(MAX_BYTES)})"
    if MAX_PHYSICAL_BYTES and (used := physical_bytes()) > MAX_PHYSICAL_BYTES:
        limit = format_bytes(MAX_PHYSICAL_BYTES)
        return f"physicalBytes is {format_bytes(used)}, over CXXMIRROR_MAX_PHYSICAL_BYTES ({limit})"
    return None


def excess_after_collecting() -> str | None:
    """Describe the limit that is still exceeded once garbage is gone, or return None."""
    for _ in range(_COLLECTIONS):
        if _excess() is None:
            return None
        from cxxmirror._core import libc

        gc.collect()
        libc.trim()
    return _excess()
