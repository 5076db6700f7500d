"""Checking an adapter's table, and finding the files that it names."""

from __future__ import annotations

from pathlib import Path

from cxxmirror._abi import DTYPES
from generator._errors import BuildError
from generator._preset.annotations import suggestion
from generator._preset.helpers import check_python_class
from generator._preset.preset import AdapterFiles
from generator._preset.schema import AdapterTable

_FOR_ARRAYS = "shape strides extents dtypes dtype make layout memory fleeting read_only column".split()


def checked(name: str, table: AdapterTable, origin: Path) -> AdapterFiles:
    def beside(file: str) -> Path:
        if not (origin.parent / file).is_file():
            raise BuildError(f"{origin}: adapter {name}: the file {file} does not exist")
        return (origin.parent / file).resolve()

    if fault := _fault(table):
        raise BuildError(f"{origin}: adapter {name} {fault}")
    module, _, python_class = (table.python or "").rpartition(".")
    python = (beside(f"{module}.py"), python_class) if table.python else None
    if python:
        check_python_class(*python, f"{origin}: adapter {name}")
    return AdapterFiles(origin=origin, include=beside(table.include) if table.include else None, python=python)


def _fault(table: AdapterTable) -> str | None:
    given = table.model_fields_set
    if (table.type is None) == (table.data is None):
        return "needs either `type`, or `data` for an array"
    if table.python is not None and "." not in table.python:
        return "must give `python` as module.Class"
    if table.written_as and not (table.type and table.to_cpp and table.type.rstrip().endswith(("&", "*"))):
        return "has `written_as`, which needs `to_cpp` and a `type` that is a reference or a pointer"
    if table.data is not None:
        return _array_fault(table)
    if stray := [key for key in _FOR_ARRAYS if key in given]:
        return f"has `{stray[0]}`, which needs `data`"
    if stray := [key for key in ("when", "written_as", "include", "optional") if key in given and not table.matches]:
        return f"has `{stray[0]}`, which needs `matches`"
    return None


def _array_fault(table: AdapterTable) -> str | None:
    lists = [each for each in (table.shape, table.strides, table.extents) if isinstance(each, list)]
    unknown = [each for each in table.dtypes if each not in DTYPES]
    faults = {
        "needs `matches` or `applies_to`": not (table.matches or table.applies_to),
        "needs `shape` beside `data`": not table.shape,
        "has `from_cpp` or `python`, but an array needs only `data` and `shape`": table.from_cpp or table.python,
        "has lists of different lengths for `shape`, `strides` and `extents`": len(set(map(len, lists))) > 1,
        "needs `dtypes` and `dtype` together": bool(table.dtypes) != (table.dtype is not None),
        "has both `make` and `to_cpp`": table.make and table.to_cpp,
        "has `make`, but a view has no elements of its own": table.make and table.memory == "viewed",
        "has `layout`, which needs `to_cpp`": table.layout and not table.to_cpp,
    }
    if unknown:
        return f"has the unknown dtype {unknown[0]}{suggestion(unknown[0], DTYPES)}"
    return next((text for text, is_so in faults.items() if is_so), None)
