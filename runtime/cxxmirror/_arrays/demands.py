"""What C++ asks of an array: whether a value fits, how well, and why not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from cxxmirror._abi import (
    ACCESSES,
    ANY_STRIDES,
    BY_COLUMNS,
    BY_ROWS,
    C_ORDER,
    FORTRAN_ORDER,
    IMPLICIT,
    LAYOUTS,
    READS,
    STRIDED,
    WRITES,
)
from cxxmirror._arrays import dtypes
from cxxmirror._arrays.strided import NoExport, Strided, is_numpy, strided_of

# ndarrays.c ranks alike. A Python sequence prefers a standard container.
_FITS, _RESHAPED, _COPIED, _GATHERED = 12, 6, 12, 30
_NEEDS = {
    STRIDED: "positive strides",
    BY_ROWS: "contiguous rows (C order)",
    BY_COLUMNS: "contiguous columns (Fortran order)",
    C_ORDER: "a C-contiguous array",
    FORTRAN_ORDER: "a Fortran-contiguous array",
}


class Fit(NamedTuple):
    """`array` has the shape that C++ expects. One that `is_gathered` was made of a value that is no array."""

    rank: int
    array: Strided
    dtype: str
    needs_copy: bool
    is_gathered: bool


@dataclass(frozen=True)
class Demand:
    """`extents` has None for a free length, and is empty for any number of dimensions.

    An array may leave out an axis whose length must be one. With `column`, one of one dimension is a column.
    """

    dtypes: tuple[str, ...]
    extents: tuple[int | None, ...] = ()
    layout: str = ANY_STRIDES
    access: str = READS
    column: bool = False

    @classmethod
    def of_wire(cls, names: str, shape: str = "", *options: Any) -> Demand:
        """From the words of a table."""
        return cls(
            tuple(names.split()), tuple(int(each) if each.isdigit() else None for each in shape.split()), *options
        )

    def rank(self, value: Any) -> int | None:
        try:
            fit = self.check(value)
        except ImportError:
            return IMPLICIT - 1  # Another overload may do without NumPy.
        return fit.rank if isinstance(fit, Fit) else None

    def refusal(self, value: Any) -> str | None:
        fit = self.check(value)
        return None if isinstance(fit, Fit) else fit

    def converted(self, fit: Fit) -> Strided:
        if not fit.needs_copy:
            return fit.array
        order = "F" if self.layout in (BY_COLUMNS, FORTRAN_ORDER) else "C" if self.layout in _NEEDS else "K"
        copy = strided_of(fit.array.to_numpy().astype(fit.dtype, order=order))
        assert copy is not None
        return copy

    def check(self, value: Any) -> Fit | str | None:
        """How it fits, or else why an array does not. None for a value that is no array."""
        try:
            given = strided_of(value)
        except NoExport as why:
            return str(why)
        is_gathered = given is None
        if given is None:
            if self.access == WRITES or not _is_array_like(value):
                return f"is a {type(value).__name__}, but C++ writes to an array" if _is_array_like(value) else None
            if (given := self._gathered(value)) is None:
                return "does not make an array of numbers"
        return self.check_array(given, is_gathered)

    def has_dtype(self, array: Strided) -> bool:
        return array.dtype in self.dtypes

    def check_array(self, given: Strided, is_gathered: bool = False) -> Fit | str:
        array = self._shaped(given)
        if array is None:
            return f"has shape {given.shape}, but C++ needs {self.shown_shape()}"
        choice = self._dtype_for(array)
        if isinstance(choice, str):
            return choice
        cast, dtype = choice
        flaw = self._flaw(array) if not cast else None
        if flaw and self.access == WRITES:
            return f"{flaw}, and C++ writes to it"
        rank = self._best_rank() - (self.access == WRITES)
        rank += _RESHAPED * (bool(self.extents) and len(given.shape) != len(self._shown_extents()))
        rank += cast + _COPIED * bool(flaw) + _GATHERED * is_gathered
        return Fit(rank, array, dtype, bool(cast or flaw), is_gathered)

    def _best_rank(self) -> int:
        """Of two overloads that fit, the one that fixes more of the shape wins."""
        return _FITS + (self.extents.count(None) if self.extents else 3)

    def _casts(self, source: str) -> list[tuple[int, str]]:
        ranks = ((dtypes.cast_rank(source, each), each) for each in self.dtypes)
        return sorted(((rank, each) for rank, each in ranks if rank is not None), key=lambda each: each[0])

    def for_accelerator(self) -> tuple[Any, ...]:
        """What `read_demand` in ndarrays.c reads."""
        numpy, casts = dtypes.numpy(), {}
        for given in map(numpy.dtype, "?" + numpy.typecodes["AllInteger"] + numpy.typecodes["AllFloat"]):
            name = dtypes.name_of(given.kind, given.itemsize) or ""
            rank, dtype = next(iter(self._casts(name)), (-1, self.dtypes[0]))
            casts[given.num] = rank, self.dtypes.index(dtype), given.itemsize * dtypes.may_not_fit(name, dtype)
        return (
            *(LAYOUTS.index(self.layout), ACCESSES.index(self.access), self.column),
            *(len(self._shown_extents()), self._best_rank()),
            tuple(-1 if each is None else each for each in self.extents),
            tuple((numpy.dtype(each), dtypes.size_of(each)) for each in self.dtypes),
            casts,
        )

    def _gathered(self, value: Any) -> Strided | None:
        numpy = dtypes.numpy()
        try:
            array = numpy.asarray(value)
        except (ValueError, TypeError):
            return None
        is_untyped = not array.size and isinstance(value, list | tuple | range)
        return strided_of(array.astype(self.dtypes[0]) if is_untyped else array)

    def _shown_extents(self) -> tuple[int | None, ...]:
        return tuple(each for each in self.extents if each != 1) or (1,)

    def shown_shape(self) -> str:
        return repr(self._shown_extents()).replace("None", "any")

    def _shaped(self, array: Strided) -> Strided | None:
        extents, shape, strides = self.extents, list(array.shape), list(array.strides)
        if not extents:
            return array
        added = [(axis, 1) for axis, extent in enumerate(extents) if extent == 1]
        if shape == [0] and extents[0] is None:  # as `[]` gives
            added = [(axis, extent or 0) for axis, extent in enumerate(extents) if axis]
        elif self.column and len(shape) == 1:
            added = added if len(added) == len(extents) - 1 else [(axis, 1) for axis in range(1, len(extents))]
        for axis, length in added[max(len(added) + len(shape) - len(extents), 0) :]:
            shape.insert(axis, length)
            strides.insert(axis, 0)
        if len(shape) != len(extents) or any(a not in (None, b) for a, b in zip(extents, shape, strict=True)):
            return None
        return replace(array, shape=tuple(shape), strides=tuple(strides))

    def _dtype_for(self, array: Strided) -> tuple[int, str] | str:
        if array.dtype in self.dtypes:
            return 0, array.dtype
        verb = "writes" if self.access == WRITES else "needs"
        mismatch = f"has dtype {array.dtype}, but C++ {verb} {' or '.join(self.dtypes)}"
        if self.access == WRITES:
            return mismatch
        casts = self._casts(array.dtype)
        for rank, dtype in casts:
            if not dtypes.may_not_fit(array.dtype, dtype) or _values_fit(array, dtype):
                return rank, dtype
        return mismatch + (", which cannot hold all its values" if casts else "")

    def _flaw(self, array: Strided) -> str | None:
        """Why C++ cannot use memory of the right dtype as it is."""
        size = dtypes.size_of(array.dtype)
        if array.read_only and self.access != READS:
            return "is read-only"
        if array.swapped:
            return "is byte-swapped"
        if not array.size:
            return None
        steps = (stride for stride, length in zip(array.strides, array.shape, strict=True) if length > 1)
        if array.address % dtypes.alignment_of(array.dtype) or any(each % size for each in steps):
            return "is not aligned"
        if not _has_layout(array.shape, self.element_strides(array), self.layout):
            return f"has strides {_given_strides(array)} where C++ needs {_NEEDS[self.layout]}"
        return None

    def element_strides(self, array: Strided) -> list[int]:
        """In elements. A stride that is never taken gets the value that it would have in a contiguous array."""
        size = dtypes.size_of(array.dtype)
        strides, natural = [each // size for each in array.strides], 1
        for axis in _inner_first(len(strides), self.layout):
            strides[axis] = strides[axis] if array.shape[axis] > 1 and array.size else natural
            natural = max(abs(strides[axis]) * array.shape[axis], 1)
        return strides


def _given_strides(array: Strided) -> tuple[int, ...]:
    strides: tuple[int, ...] = array.owner.strides if is_numpy(array.owner) else array.strides
    return strides


def _is_array_like(value: Any) -> bool:
    kind = type(value)
    has_array = hasattr(kind, "__array__") or hasattr(kind, "__array_interface__")
    return isinstance(value, list | tuple | range) or (has_array and getattr(value, "shape", None) != ())


def _values_fit(array: Strided, dtype: str) -> bool:
    values, limits = array.to_numpy(), dtypes.numpy().iinfo(dtype)
    return not array.size or (limits.min <= int(values.min()) and int(values.max()) <= limits.max)


def _inner_first(count: int, layout: str) -> range:
    return range(count) if layout in (BY_COLUMNS, FORTRAN_ORDER) else range(count - 1, -1, -1)


def _has_layout(shape: Sequence[int], strides: Sequence[int], layout: str) -> bool:
    if layout in (ANY_STRIDES, STRIDED):
        return layout == ANY_STRIDES or all(each > 0 for each in strides)
    *inner, outer = _inner_first(len(shape), layout)
    natural = 1
    for axis in inner:
        if strides[axis] != natural:
            return False
        natural *= shape[axis]
    return strides[outer] == natural or (layout in (BY_ROWS, BY_COLUMNS) and strides[outer] > natural)
