"""Arrays for parameters that take their elements in bulk. bulk.c takes those that fit as they are."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import replace
from math import prod
from typing import TYPE_CHECKING, Any

from cxxmirror._abi import ANY_STRIDES, C_ORDER, DUCK, IMPLICIT, LATE, READS, WRITES
from cxxmirror._arrays import dtypes
from cxxmirror._arrays.demands import Demand, Fit
from cxxmirror._arrays.strided import NoExport, Strided, strided_of
from cxxmirror._arrays.structs import StructDemand, dtype_of
from cxxmirror._call.coercion import Coercion
from cxxmirror._call.converter import Converter
from cxxmirror._call.frame import Frame
from cxxmirror._pointer.buffers import is_exporter
from cxxmirror._pointer.pointer import Pointer

if TYPE_CHECKING:
    from cxxmirror._abi import BulkTable

_COPIED, _CONVERTED = 3, 10
_FEW = 32  # so many numbers are converted sooner by a loop than by NumPy
_NO_ARRAYS = (list, tuple, set, str, Pointer)
# These kinds of wire have a form of their own for their slot, so bulk.hpp needs an array marked.
_MARKED = ("sequence", "nullable", "changed")


class Cells(Converter):
    """Memory that nothing but an array can stand for."""

    lends = True

    def __init__(self, counted: bool, nullable: bool = False) -> None:
        self._nullable = nullable

    def rank(self, value: Any) -> int | None:
        return LATE if value is None and self._nullable else None

    def lower(self, value: Any, frame: Frame) -> int:
        return 0


class Bulk(Converter):
    """`usual` takes all that is no array, and any array that does not fit. `spec` is its wire.

    What it takes keeps its rank, unless the array has the very dtype. Any other conversion is `LATE`.
    """

    def __init__(self, usual: Converter, spec: list[Any]) -> None:
        table: BulkTable = spec[-1]
        kind, dtype = spec[0], dtype_of(table["dtype"])
        self._usual = usual
        self._rank = table["rank"]
        self._least = table.get("least", 0)
        self._writes = table.get("writes", False)
        self._is_marked = kind in _MARKED
        self._is_counted = kind in ("sequence", "packed", "native span") or (kind == "cells" and spec[1])
        self._loops = kind in ("sequence", "packed") and not self._writes
        self._takes_one = self._is_marked and not self._is_counted
        self._is_ordered = self._loops and spec[2] != "set" and not table.get("any_sign")
        self._gathers = kind == "cells"
        names = ("int8", "uint8") if table.get("any_sign") else (dtype,)
        demand = StructDemand if isinstance(dtype, dtypes.Struct) else Demand
        self._demand = demand(names, tuple(table.get("shape", ())), C_ORDER, WRITES if self._writes else READS)
        self.lends = usual.lends

    def stand_ins(self, value: Any, coercion: Coercion) -> Iterable[Any]:
        return self._usual.stand_ins(value, coercion)

    def gist(self) -> object:
        return self._usual.gist()

    # ---- Ranking ----

    def rank(self, value: Any) -> int | None:
        usual = self._usual.rank(value)
        if not self._may_be_array(value) or self._is_settled(usual):
            return usual
        try:
            return self._rank_array(value, usual)
        except ImportError:  # Another overload may do without NumPy.
            return LATE + IMPLICIT if usual is None else usual

    def _may_be_array(self, value: Any) -> bool:
        if isinstance(value, _NO_ARRAYS):
            return is_exporter(value) or (self._gathers and isinstance(value, list | tuple))
        return hasattr(type(value), "__len__") or hasattr(type(value), "__dlpack__")

    def _is_settled(self, usual: int | None) -> bool:
        """Whether the usual converter takes the value, and with no loop over its items."""
        return usual is not None and (usual < DUCK or not self._loops)

    def _rank_array(self, value: Any, usual: int | None) -> int | None:
        array = _array_of(value)
        if not isinstance(array, Strided):
            fit = self._demand.check(value) if self._gathers and array is None else None
            return self._late(_CONVERTED + fit.rank) if isinstance(fit, Fit) else usual
        # Bytes are not numbers to convert, and a wrapper is first of all what its class says.
        is_untyped = isinstance(value, bytes | bytearray)
        is_exact = self._demand.has_dtype(array)
        if usual is not None and (is_untyped or is_exporter(value) or not is_exact):
            return None if self._loses_imaginary_part(array) else usual
        fit = None if is_untyped and not is_exact else self._check(array)
        if not isinstance(fit, Fit):
            return usual
        if not is_exact:
            return self._late(_CONVERTED + fit.rank)
        is_flattened = self._loops and not self._demand.extents and len(array.shape) > 1
        is_late = is_untyped or is_flattened or is_exporter(value)
        return (self._late(0) if is_late else self._rank) + _COPIED * fit.needs_copy

    def _check(self, array: Strided) -> Fit | str:
        """A pointer to a `std::array` may point at just one."""
        if self._takes_one and self._demand.extents == (None, *array.shape):
            array = replace(array, shape=(1, *array.shape), strides=(0, *array.strides))
        return self._demand.check_array(array)

    def _late(self, more: int) -> int:
        return LATE + (not self._writes) + self._is_counted + more

    def _loses_imaginary_part(self, array: Strided) -> bool:
        return bool(array.size) and dtypes.is_complex(array.dtype) and not dtypes.is_complex(self._demand.dtypes[0])

    def refusal(self, value: Any) -> str | None:
        array = _array_of(value) if self._may_be_array(value) else None
        if array is None:
            return self._demand.refusal(value) if self._gathers else self._usual.refusal(value)
        fit = self._check(array) if isinstance(array, Strided) else array
        return f"holds bytes, but C++ needs {self._demand.dtypes[0]}" if isinstance(fit, Fit) else fit

    def rank_target(self, value: Any) -> int | None:
        return self._late(0) if isinstance(self._as_target(value), Fit) else None

    def target_refusal(self, value: Any) -> str | None:
        fit = self._as_target(value)
        return None if isinstance(fit, Fit) else fit

    def _as_target(self, value: Any) -> Fit | str | None:
        """An array gets the last value of a container of numbers, in which it has the same order."""
        array = _array_of(value) if self._may_be_array(value) else None
        if not isinstance(array, Strided):
            return array
        if not self._is_ordered or isinstance(self._demand, StructDemand):
            return "is an array, but C++ changes the container: pass a list, or Out(array)"
        extents = self._demand.extents or (None,)
        return replace(self._demand, extents=extents, layout=ANY_STRIDES, access=WRITES).check_array(array)

    # ---- Lowering ----

    def take(self, value: Any, frame: Frame) -> int | None:
        return super().take(value, frame) if self._may_be_array(value) else self._usual.take(value, frame)

    def lower(self, value: Any, frame: Frame) -> int:
        fit = self._fit(value) if self._may_be_array(value) else None
        if fit is None:
            return self._usual.lower(value, frame)
        count = self._count(fit.array)
        if count < self._least:
            raise ValueError(f"C++ needs {self._least} element(s), but the argument has {count}")
        array = self._converted(fit) if fit.needs_copy else fit.array
        frame.held.append(array.owner)
        if self._is_marked or self._is_counted:
            return frame.record(count, array.address) + self._is_marked
        return array.address

    def _fit(self, value: Any) -> Fit | None:
        """None leaves the value to the usual converter, whose loop is also better than importing NumPy."""
        usual = self._usual.rank(value)
        if self._is_settled(usual):
            return None
        try:
            array = _array_of(value)
            may_convert = usual is None or _is_worth_numpy(value, array)
            if array is None and self._gathers:
                fit = self._demand.check(value)
            elif isinstance(array, Strided) and (may_convert or self._demand.has_dtype(array)):
                fit = self._check(array)
            else:
                return None
        except ImportError:
            if usual is None:
                raise
            return None
        if isinstance(fit, Fit):
            return fit if may_convert or not fit.needs_copy else None
        if usual is None:  # It has changed since it was ranked.
            raise TypeError(f"an array {fit}")
        return None

    def _converted(self, fit: Fit) -> Strided:
        try:
            with dtypes.numpy().errstate(over="raise"):
                return self._demand.converted(fit)
        except FloatingPointError:
            raise OverflowError(f"a value of the array is outside the range of {fit.dtype}") from None

    def _count(self, array: Strided) -> int:
        return array.size // prod(each or 1 for each in self._demand.extents[1:])

    def count_of(self, value: Any) -> int | None:
        """How many elements C++ gets of an array, whatever its dtype. None for any other value."""
        fit = self._fit(value) if self._may_be_array(value) and self.rank(value) is not None else None
        return None if fit is None else self._count(fit.array)

    def has_dtype(self, value: Any) -> bool:
        array = _array_of(value)
        try:
            return isinstance(array, Strided) and self._demand.has_dtype(array)
        except ImportError:
            return False

    def constant(self, value: Any) -> Any:
        return self._usual.constant(value)


def _is_worth_numpy(value: Any, array: Strided | str | None) -> bool:
    is_long = isinstance(array, Strided) and (array.size > _FEW or len(array.shape) > 1)
    return is_long and "numpy" in sys.modules and not isinstance(value, bytes | bytearray)


def _array_of(value: Any) -> Strided | str | None:
    """Its memory, or else why an array does not share that."""
    try:
        if is_exporter(value):
            array: Strided = value._cxx_strided()
            return array
        return strided_of(value)
    except NoExport as why:
        return str(why)
    except (TypeError, ValueError, RuntimeError):  # Another overload may take what is closed, or whose `data()` throws.
        return None
