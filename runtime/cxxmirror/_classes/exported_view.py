"""The view of a C array that also exports its elements."""

from __future__ import annotations

from cxxmirror._classes.array_view import ArrayView, T
from cxxmirror._classes.exporter import Exporter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from cxxmirror._arrays.strided import Strided


class ExportedView(Exporter, ArrayView[T]):
    """`memory` is the call that finds the whole array, and `cell` describes one of its elements."""

    __slots__ = ("_cell", "_indices", "_memory")

    def __init__(self, memory: Callable[..., Any], cell: list[Any], *view: Any, indices: tuple[int, ...] = ()) -> None:
        super().__init__(*view)
        self._memory = memory
        self._cell = cell
        self._indices = indices

    def _cxx_row(self, index: int) -> ArrayView[Any]:
        view = (self._shape[1:], self._read, self._write, *self._start, index)
        return ExportedView(self._memory, self._cell, *view, indices=(*self._indices, index))

    def _cxx_strided(self) -> Strided:
        from cxxmirror._arrays.exports import exported

        receiver = self._start[: len(self._start) - len(self._indices)]
        address, count, is_const = self._memory(*receiver)
        memory = (address, count, is_const or self._write is None)
        return exported(receiver[0] if receiver else None, memory, self._cell).at(self._indices)
