"""Arrays that a preset describes. arrays.hpp has the record, which is the same in both directions."""

from __future__ import annotations

import struct
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from cxxmirror._abi import ANY_STRIDES, READS, SHARES, WRITES
from cxxmirror._arrays import dtypes, loans
from cxxmirror._arrays.demands import Demand, Fit
from cxxmirror._arrays.strided import Strided
from cxxmirror._call.converter import Converter
from cxxmirror._call.frame import Frame, owners_among
from cxxmirror._call.slots import MASK
from cxxmirror._call.wire.memory import Constness, flags_for
from cxxmirror._core.places import covers, pin
from cxxmirror._core.state import HELD, Owner

_READ_ONLY, _BORROWED = 1, 2


class NDArray(Converter):
    def __init__(
        self,
        release: Callable[[int], object],
        names: str,
        const: Constness,
        shape: str = "",
        layout: str = ANY_STRIDES,
        access: str = READS,
        column: bool = False,
        lends: bool = False,
    ) -> None:
        self._demand = Demand.of_wire(names, shape, layout, access, column)
        self._target = replace(self._demand, access=WRITES)
        self._release = release
        self._const = const
        self.lends = lends

    def rank(self, value: Any) -> int | None:
        return self._demand.rank(value)

    def refusal(self, value: Any) -> str | None:
        return self._demand.refusal(value)

    def rank_target(self, value: Any) -> int | None:
        return self._target.rank(value)

    def target_refusal(self, value: Any) -> str | None:
        return self._target.refusal(value)

    def lower(self, value: Any, frame: Frame) -> int:
        slot = self.take(value, frame)
        if slot is None:
            raise TypeError(f"an array {self.refusal(value)}")
        return slot

    def take(self, value: Any, frame: Frame) -> int | None:
        fit = self._demand.check(value)
        if not isinstance(fit, Fit):
            return None
        array = self._demand.converted(fit)
        frame.held.append(array.owner)
        if fit.needs_copy and not fit.is_gathered and self._demand.access == SHARES:
            frame.afterwards.append(lambda frame: self._pass_writes_on(array, fit, value))
        head = (array.address, self._demand.dtypes.index(array.dtype), array.read_only, id(array.owner))
        strides = (each & MASK for each in self._demand.element_strides(array))
        return frame.record(*head, len(array.shape), *array.shape, *strides)

    def _pass_writes_on(self, copy: Strided, fit: Fit, value: Any) -> None:
        original, written = fit.array.to_numpy(), copy.to_numpy()
        if written.tobytes() == original.astype(copy.dtype).tobytes():
            return
        if fit.array.read_only or fit.array.dtype != copy.dtype:
            raise TypeError(f"C++ changed a copy of an array that {self.target_refusal(value)}")
        original[...] = written

    def lift(self, raw: bytes, frame: Frame) -> Any:
        address, index, flags, holder, count, *sizes = struct.unpack(f"=4Q{len(raw) // 8 - 4}q", raw)
        owners = [Owner(holder, self._release, 0, HELD)] if holder else []
        loan = None
        if flags & _BORROWED and address:
            owners.append(pin(frame.place(address), address))
            loan = loans.loan_under(owners[-1])
        dtype = self._demand.dtypes[index]
        strides = tuple(each * dtypes.size_of(dtype) for each in sizes[count:])
        read_only = bool(flags & _READ_ONLY or flags_for(self._const, frame))
        array = Strided(address, dtype, tuple(sizes[:count]), strides, read_only, owners).to_numpy()
        if loan is None:
            return array
        return loans.noted(array, loan, any(covers(each, address, 0) for each in owners_among(frame.sources)))
