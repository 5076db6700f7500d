"""The types of an array's elements, by NumPy's names, and which of them convert to which."""

from __future__ import annotations

import sys
from functools import cache
from typing import Any

from cxxmirror._abi import DTYPES, PROMOTED
from cxxmirror._core.lazy import import_module

TEXT = "char"  # in a struct, the dtype of an array whose last extent is the length of a string
_FOREIGN_ORDER = ">!" if sys.byteorder == "little" else "<"
_KINDS_OF_FORMATS = {
    "?": "b",
    **dict.fromkeys("bhilqn", "i"),
    **dict.fromkeys("BHILQNc", "u"),
    **dict.fromkeys("efdg", "f"),
    **dict.fromkeys(("Zf", "Zd", "Zg"), "c"),
}
_NAMES = {(kind, size): name for name, (kind, size) in DTYPES.items()}
# A value goes only to its own level or a higher one.
_LEVELS = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 3}
_FORMATS = {
    **{"bool": "?", "int8": "b", "int16": "h", "int32": "i", "int64": "l"},
    **{"uint8": "B", "uint16": "H", "uint32": "I", "uint64": "L"},
    **{"float16": "e", "float32": "f", "float64": "d", "longdouble": "g"},
    **{"complex64": "Zf", "complex128": "Zd", "clongdouble": "Zg"},
}


class Struct(str):
    """The dtype of a plain struct, which is equal to another if its text is. `structs.dtype_of` makes one."""

    size: int
    alignment: int
    buffer_format: str
    # The offset, the dtype and the extents of each.
    fields: dict[str, tuple[int, str, list[int]]]


def numpy() -> Any:
    try:
        return import_module("numpy")
    except ImportError as error:
        raise ImportError(f"this call needs NumPy: install it with `pip install numpy` ({error})") from error


def numpy_functions() -> object:
    """The capsule of NumPy's C functions, or None for a version whose layouts the accelerator does not know."""
    core = {"1": "core", "2": "_core"}.get(numpy().__version__.partition(".")[0])
    return core and import_module(f"numpy.{core}._multiarray_umath")._ARRAY_API


def name_of(kind: str, size: int) -> str | None:
    return _NAMES.get((kind, size))


def from_format(format: str, size: int) -> tuple[str, bool]:
    """A buffer's dtype, and whether its bytes are swapped. One that is no number goes by its format."""
    name = name_of(_KINDS_OF_FORMATS.get(format.lstrip("@=<>!^"), ""), size)
    return name or f"format {format!r}", size > 1 and format[:1] in tuple(_FOREIGN_ORDER)


def format_of(dtype: str) -> str:
    return dtype.buffer_format if isinstance(dtype, Struct) else _FORMATS[dtype]


def numpy_dtype(dtype: str) -> Any:
    return _struct_dtype(dtype) if isinstance(dtype, Struct) else numpy().dtype(dtype)


@cache
def _struct_dtype(struct: Struct) -> Any:
    offsets = [offset for offset, _, _ in struct.fields.values()]
    formats = [
        (f"S{extents[-1]}", tuple(extents[:-1])) if dtype == TEXT else (numpy_dtype(dtype), tuple(extents))
        for _, dtype, extents in struct.fields.values()
    ]
    return numpy().dtype(
        {"names": list(struct.fields), "formats": formats, "offsets": offsets, "itemsize": struct.size}
    )


def is_complex(dtype: str) -> bool:
    return dtype in DTYPES and DTYPES[dtype][0] == "c"


def size_of(dtype: str) -> int:
    return dtype.size if isinstance(dtype, Struct) else DTYPES[dtype][1]


def alignment_of(dtype: str) -> int:
    if isinstance(dtype, Struct):
        return dtype.alignment
    kind, size = DTYPES[dtype]
    return size // 2 if kind == "c" else size


def cast_rank(source: str, target: str) -> int | None:
    """What converting adds to a rank. None unless NumPy's `same_kind` allows it, or both are integers."""
    if source == target:
        return 0
    if source not in DTYPES or target not in DTYPES:
        return None
    (kind, size), (new_kind, new_size) = DTYPES[source], DTYPES[target]
    steps = _LEVELS[new_kind] - _LEVELS[kind]
    if steps < 0:
        return None
    if kind in "iu" and steps:
        return PROMOTED + 20 * steps + _distance(8, alignment_of(target))  # as a Python int prefers a double
    narrows = may_not_fit(source, target) or alignment_of(target) < alignment_of(source)
    return PROMOTED + 20 * steps + 10 * narrows + _distance(size, new_size) + (new_kind == "u" and kind == "i")


def _distance(size: int, other: int) -> int:
    return 2 * abs(size.bit_length() - other.bit_length())


def may_not_fit(source: str, target: str) -> bool:
    """Whether both are integers, and only the values can show that nothing is lost."""
    (kind, size), (new_kind, new_size) = DTYPES[source], DTYPES[target]
    if kind not in "iu" or new_kind not in "iu":
        return False
    return new_size < size or (kind != new_kind and (kind == "i" or new_size == size))
