"""A built package as JavaCPP would list it: one overload for each way to call a member."""

from __future__ import annotations

import importlib
import json
import os
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from generator._errors import BuildError
from generator._mirror import cpp_types
from generator._mirror.surface import Annotation, find, read_annotations
from generator._preset.signatures import Signature
from generator._render.package import REPORT

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Value:
    """A parameter or a result. `written` is its text in the header, and `stated` what the preset says of it."""

    cpp: str
    python: str
    written: str = ""
    stated: tuple[Annotation, ...] = ()
    is_field: bool = False

    @property
    def is_moved_by_rule(self) -> bool:
        return bool(find(self.stated, "StdMove")) or Annotation("ByRef", (True,)) in self.stated


@dataclass(frozen=True)
class Overload:
    row: Row
    parameters: tuple[Value, ...]
    result: Value

    def has(self, mark: str) -> bool:
        return mark in self.row.get("marks", ())


@dataclass(frozen=True)
class BoundClass:
    """`rows` has the members that were bound, inherited ones included. `python` is a class, or a namespace's module."""

    row: Row
    python: Any
    javacpp_style: bool
    rows: tuple[Row, ...]
    left_out: tuple[Row, ...]

    @cached_property
    def _by_name(self) -> Mapping[str, list[Row]]:
        named: dict[str, list[Row]] = {}
        for row in self.rows:
            named.setdefault(row["python"].rpartition(".")[2], []).append(row)
        return named

    @property
    def noun(self) -> str:
        return str(self.row.get("kind", "package"))

    def named(self, name: str) -> list[Row]:
        return self._by_name.get(name, [])

    def overloads(self, name: str | None) -> list[Overload]:
        """The overloads that a call can reach. None names the constructors."""
        if name is None:
            rows = [row for row in self.rows if row["kind"] == "constructor" and row["python"] == self.row["python"]]
        else:
            rows = [row for row in self.named(name) if row["kind"] != "constructor" and "result" in row]
        every = [each for row in rows for each in self._overloads(row)]
        return [each for each in every if not any(_hides(other, each) for other in every)]

    def _overloads(self, row: Row) -> Iterator[Overload]:
        signature = row.get("signature", "")
        written = re.split(r"\boperator\b|\w+\(|\w+$", signature)[0]
        result = Value(row["result"]["cpp"], row["result"]["python"], written, stated(row))
        if row["kind"] in ("method", "constructor", "function"):
            declared = row.get("parameters", [])
            # A free operator's signature has one more parameter, in front.
            texts = ["" for _ in declared] + list(Signature.parse(signature).parameters or ())
            pairs = zip(declared, texts[len(texts) - len(declared) :], strict=True)
            values = tuple(Value(each["cpp"], each["python"], text, stated(each)) for each, text in pairs)
            for count in range(sum(not each.get("optional") for each in declared), len(declared) + 1):
                yield Overload(row, values[:count], result)
        elif self.javacpp_style:
            yield from self._accessors(row, replace(result, is_field=True))

    def _accessors(self, row: Row, field: Value) -> Iterator[Overload]:
        indices = (Value("int", "int"),) * len(re.findall(r"\[\d*\]", field.cpp))
        item = replace(field, cpp=re.sub(r" ?\[\d*\]", "", field.cpp))
        yield Overload(row, indices, item)
        if "writable" in row.get("marks", ()):
            static = "static" in row["marks"]
            chained = Value("void", "None") if static else Value(f"{self.row['name']} &", f"`{self.row['python']}`")
            yield Overload(row, (*indices, item), replace(chained, stated=field.stated))


def stated(row: Row) -> tuple[Annotation, ...]:
    return read_annotations(" ".join(row.get("annotations", ())))


def _hides(one: Overload, other: Overload) -> bool:
    """Of a copying and a moving overload, calls reach the first, unless the preset asks for the move."""
    if [cpp_types.core(each.cpp) for each in one.parameters] != [cpp_types.core(each.cpp) for each in other.parameters]:
        return False
    for mine, theirs in zip(one.parameters, other.parameters, strict=True):
        signs = cpp_types.indirection(mine.cpp), cpp_types.indirection(theirs.cpp)
        if signs == ("&&", "&") and mine.is_moved_by_rule:
            return True
        if signs == ("&", "&&") and not theirs.is_moved_by_rule:
            return True
    return False


class Package:
    def __init__(self, name: str) -> None:
        self.name = name
        self._module = _import(name)
        try:
            report = json.loads(Path(self._module.__path__[0], REPORT).read_text(encoding="utf-8"))
        except (AttributeError, OSError, ValueError):
            raise BuildError(f"{name} is not a generated package: cannot read its {REPORT}") from None
        self._javacpp_style = report["style"] == "javacpp"
        self._bound: list[Row] = [row for row in report["declarations"] if "python" in row]
        self._left_out: list[Row] = [row for row in report["declarations"] if "python" not in row]
        self.classes = [row for row in self._bound if row["kind"] == "class"]
        self.enum_rows = [row for row in self._bound if row["kind"] == "enum"]
        self.enums = {row["name"] for row in self.enum_rows}

    def _attribute(self, path: str) -> Any:
        return reduce(getattr, filter(None, path.split(".")), self._module)

    @cached_property
    def namespaces(self) -> list[BoundClass]:
        """The top level, then each module in it, as a class whose members are all static."""
        members: dict[str, list[Row]] = {"": []}
        classes = {row["python"] for row in (*self.classes, *self.enum_rows)}
        for row in self._bound:
            if (owner := row["python"].rpartition(".")[0]) not in classes:
                members.setdefault(owner, []).append({**row, "marks": [*row.get("marks", ()), "static"]})
        left_out = tuple(self._left_out)
        return [
            BoundClass({"name": "", "python": owner}, self._attribute(owner), True, tuple(rows), left_out)
            for owner, rows in members.items()
        ]

    def bound_class(self, row: Row) -> BoundClass:
        python = self._attribute(row["python"])
        prefix = f"{self._module.__name__}."
        lineage = {f"{each.__module__}.{each.__qualname__}".removeprefix(prefix) for each in python.__mro__}
        owners = lineage | {row["python"]}
        rows = (
            each
            for each in self._bound
            if (each["python"] if each["kind"] == "constructor" else each["python"].rpartition(".")[0]) in owners
        )
        left_out = (each for each in self._left_out if each["name"].startswith(f"{row['name']}::"))
        return BoundClass(row, python, self._javacpp_style, tuple(rows), tuple(left_out))


def _import(name: str) -> ModuleType:
    """The package is imported, so that a member counts only if Python really finds it."""
    if Path(name).is_dir() or os.sep in name:
        folder = Path(name).resolve()
        if not (folder / REPORT).is_file():
            raise BuildError(f"{name} is not a generated package: it has no {REPORT}")
        root, module = folder.parent, folder.name
    else:
        # The console script, unlike `python -m`, does not search the current folder.
        root, module = Path.cwd(), name
    sys.path.insert(0, str(root))
    try:
        return importlib.import_module(module)
    except (ImportError, TypeError) as error:
        raise BuildError(f"cannot import the package {name}: {error}") from None
    finally:
        sys.path.remove(str(root))
