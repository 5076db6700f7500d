"""One C++ signature: how arguments match it, and the function that runs it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from cxxmirror._abi import IMPLICIT, LATE, OUT_OF_RANGE
from cxxmirror._call.converter import Converter

if TYPE_CHECKING:
    from cxxmirror._abi import OverloadTable

OMITTED: Any = ...


class Parameter(NamedTuple):
    name: str
    converter: Converter
    optional: bool


class Overload:
    """`inputs` are the parameters that a caller passes. `body` takes them all, after the receiver if there is one."""

    def __init__(self, table: OverloadTable, wires: object, body: Callable[..., Any]) -> None:
        self.table = table
        self.body = body
        self.signature = table.get("signature", "")
        self.this: Converter | None = getattr(wires, table["this"]) if "this" in table else None
        self.inputs = [
            Parameter(each["name"], getattr(wires, each["wire"]), each.get("optional", False))
            for each in table.get("parameters", ())
            if not each.get("out")
        ]
        # A deleted overload takes part in the choice, so that what C++ rejects is not converted to another.
        self.deleted = not table["thunks"]
        self.variadic = table.get("variadic", False)
        self.after_list = table.get("after_list", 0)
        self.exact = table.get("exact", False)

    def bind(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> list[Any] | None:
        """The arguments in the order of `inputs`, or None if their number or names do not fit."""
        if len(args) > len(self.inputs):
            return None
        values = list(args)
        named = 0
        for parameter in self.inputs[len(args) :]:
            named += parameter.name in kwargs
            values.append(kwargs.get(parameter.name, OMITTED))
        if named != len(kwargs):
            return None
        complete = all(value is not OMITTED or each.optional for each, value in zip(self.inputs, values, strict=True))
        return values if complete else None

    def rank(self, values: Sequence[Any]) -> list[int] | None:
        ranks = []
        for parameter, value in zip(self.inputs, values, strict=True):
            rank = 0 if value is OMITTED else parameter.converter.rank(value)
            if rank is None or (self.exact and IMPLICIT <= rank < OUT_OF_RANGE):
                return None
            ranks.append(rank)
        # One argument that is late makes all of them so.
        if "late" in self.table or (max(ranks, default=0) >= LATE and any(LATE <= r < OUT_OF_RANGE for r in ranks)):
            return [rank + LATE if rank < LATE else rank for rank in ranks]
        return ranks

    def invoke(self, receiver: Any, values: Sequence[Any]) -> Any:
        return self.body(*values) if self.this is None else self.body(receiver, *values)
