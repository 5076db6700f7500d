"""Short cuts through ctypes for the commonest calls. Each checks what the general path checks, or hands over to it."""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import Any

from cxxmirror._binding.convert.objects import This
from cxxmirror._binding.function import Function
from cxxmirror._binding.overload import Overload
from cxxmirror._binding.slots import pack_one, padded
from cxxmirror._state import LIVE, OUTSIDE, READ_ONLY, SUBCLASSED

_REJECTED = (struct.error, OverflowError, AttributeError, KeyError, TypeError)


def entry(function: Function) -> Callable[..., Any]:
    """The quickest callable that behaves as `function` does."""
    if len(function.overloads) != 1 or function.role == "operator":
        return function
    overload = function.overloads[0]
    if not _is_plain(overload):
        return function
    thunk = overload.thunk(len(overload.parameters))
    codes = "".join(padded(parameter.converter.code) for parameter in overload.parameters)
    if not isinstance(overload.this, This):
        return _free(function, thunk, codes) if function.role == "function" else function
    displacements = overload.this.target.displacements
    refused = OUTSIDE | SUBCLASSED | (READ_ONLY if overload.this.writable else 0)
    if codes:
        return _method(function, thunk, codes, displacements, refused)
    return _getter(function, thunk, displacements, refused)


def _is_plain(overload: Overload) -> bool:
    special = overload.deleted or overload.lends or overload.protected
    numbers_only = all(each.converter.code and not each.counts for each in overload.parameters)
    return not special and numbers_only and overload.result.direct and len(overload.parameters) in overload.symbols


def _free(general: Function, thunk: Any, codes: str) -> Callable[..., Any]:
    pack = struct.Struct("=" + codes).pack

    def call(*values: Any) -> Any:
        try:
            slots = pack(*values)
        except _REJECTED:
            slots = None
        return general(*values) if slots is None else thunk(slots)

    return call


def _getter(general: Function, thunk: Any, displacements: dict[type, int], refused: int) -> Callable[..., Any]:
    def call(self: Any) -> Any:
        try:
            owner = self._cxx_owner  # held until the call returns
            slots = pack_one(self._cxx_address + displacements[type(self)])
        except _REJECTED:
            pass
        else:
            if owner.state == LIVE and not self._cxx_flags & refused:
                return thunk(slots)
        return general(self)

    return call


def _method(
    general: Function, thunk: Any, codes: str, displacements: dict[type, int], refused: int
) -> Callable[..., Any]:
    pack = struct.Struct("=Q" + codes).pack

    def call(self: Any, *values: Any) -> Any:
        try:
            owner = self._cxx_owner
            slots = pack(self._cxx_address + displacements[type(self)], *values)
        except _REJECTED:
            pass
        else:
            if owner.state == LIVE and not self._cxx_flags & refused:
                return thunk(slots)
        return general(self, *values)

    return call
