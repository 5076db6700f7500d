"""Arrays of plain structs. Their fields are matched by name, so another order or padding only costs a copy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from cxxmirror._abi import PROMOTED, WRITES
from cxxmirror._arrays import dtypes
from cxxmirror._arrays.demands import Demand, Fit
from cxxmirror._arrays.dtypes import Struct
from cxxmirror._arrays.strided import Strided, is_numpy, strided_of

if TYPE_CHECKING:
    from cxxmirror._abi import Dtype


def dtype_of(table: Dtype) -> str:
    if isinstance(table, str):
        return table
    shown, parts, end = [], [], 0
    for name, offset, element, extents in table["fields"]:
        text, format, size = _field(element, extents)
        shown.append(f"{name}: {text} at {offset}")
        parts.append(f"{_padding(offset - end)}{format}:{name}:")
        end = offset + size
    struct = Struct(f"{{{', '.join(shown)}; {table['size']} bytes}}")
    struct.size, struct.alignment = table["size"], table["alignment"]
    # With `^` a reader adds no padding of its own.
    struct.buffer_format = f"^T{{{''.join(parts)}{_padding(struct.size - end)}}}"
    struct.fields = {name: (offset, dtype_of(element), extents) for name, offset, element, extents in table["fields"]}
    return struct


def _field(element: Dtype, extents: Sequence[int]) -> tuple[str, str, int]:
    """Its name in a message, its buffer format and its size."""
    if element == dtypes.TEXT:
        *extents, size = extents
        text, format = f"S{size}", f"{size}s"
    else:
        text = dtype_of(element)
        format, size = dtypes.format_of(text).removeprefix("^"), dtypes.size_of(text)
    for extent in extents:
        size *= extent
    shape = f"({','.join(map(str, extents))})" if extents else ""
    return f"{text}{shape}", f"{shape}{format}", size


def _padding(size: int) -> str:
    return f"{size}x" if size else ""


def _structured(array: Strided) -> Any:
    """An array that may have fields as NumPy sees it, or None."""
    if is_numpy(array.owner):
        return array.owner
    if isinstance(array.dtype, Struct):
        return array.to_numpy()
    if not isinstance(array.owner, memoryview) or "T{" not in array.owner.format:
        return None
    try:
        return dtypes.numpy().asarray(array.owner)
    except (ValueError, RuntimeError):  # a format that NumPy cannot read
        return None


class StructDemand(Demand):
    """Its one dtype is a `Struct`."""

    def has_dtype(self, array: Strided) -> bool:
        if array.dtype == self.dtypes[0]:
            return True
        given = _structured(array)
        return given is not None and bool(given.dtype == dtypes.numpy_dtype(self.dtypes[0]))

    def check_array(self, given: Strided, is_gathered: bool = False) -> Fit | str:
        return super().check_array(
            replace(given, dtype=self.dtypes[0]) if self.has_dtype(given) else given, is_gathered
        )

    def _dtype_for(self, array: Strided) -> tuple[int, str] | str:
        (wanted,) = self.dtypes
        if array.dtype == wanted:
            return 0, wanted
        given = _structured(array)
        shown = array.dtype if given is None else given.dtype
        if self.access == WRITES:
            return f"has dtype {shown}, but C++ writes {wanted}"
        if given is not None and _converts(given, dtypes.numpy_dtype(wanted)):
            return PROMOTED, wanted
        return f"has dtype {shown}, but C++ needs {wanted}"

    def converted(self, fit: Fit) -> Strided:
        if not fit.needs_copy:
            return fit.array
        numpy, (wanted,) = dtypes.numpy(), self.dtypes
        assert isinstance(wanted, Struct)
        size = fit.array.size * wanted.size
        # NumPy knows nothing of an alignment that the class declares.
        room = numpy.zeros(size + wanted.alignment, "uint8")
        start = -room.ctypes.data % wanted.alignment
        copy = room[start : start + size].view(dtypes.numpy_dtype(wanted)).reshape(fit.array.shape)
        _assign(copy, _structured(fit.array).reshape(fit.array.shape))
        made = strided_of(copy)
        assert made is not None
        return replace(made, dtype=wanted)


def _converts(given: Any, wanted: Any) -> bool:
    """Whether NumPy's array goes to NumPy's dtype, field by field."""
    if wanted.names:
        names = given.dtype.names or ()
        return set(names) == set(wanted.names) and all(
            given.dtype[name].shape == wanted[name].shape and _converts(given[name], wanted[name].base)
            for name in names
        )
    if wanted.kind == "S":
        return bool(given.dtype.kind == "S" and given.dtype.itemsize <= wanted.itemsize)
    number = dtypes.name_of(wanted.kind, wanted.itemsize)
    assert number is not None
    return isinstance(Demand((number,)).check(given), Fit)


def _assign(target: Any, source: Any) -> None:
    """NumPy's own assignment goes by position."""
    if target.dtype.names:
        for name in target.dtype.names:
            _assign(target[name], source[name])
    else:
        target[...] = source
