"""What a timed call is, and the tools that make them. The calls themselves are in `groups`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

NATIVE, CTYPES, NANOBIND, BY_HAND = "native", "ctypes", "nanobind", "ctypes by hand"
BACKENDS = (NATIVE, CTYPES)
PEERS = (NANOBIND, "pybind11", "SWIG", "SWIG -builtin", "cppyy")
TOOLS = (NATIVE, *PEERS, CTYPES, BY_HAND)


class Row(NamedTuple):
    """After `statement`, the expression `outcome` must give `expected`. With no outcome, the statement itself must.

    `setup` runs once, untimed. `in_nanobind` is the statement for nanobind, where its binding has another form.
    """

    name: str
    statement: str
    expected: object
    outcome: str = ""
    without: tuple[str, ...] = ()
    setup: str = ""
    in_nanobind: str = ""

    def statement_for(self, tool: str) -> str:
        return (tool == NANOBIND and self.in_nanobind) or self.statement


def public_names(module: Any) -> dict[str, Any]:
    return {name: getattr(module, name) for name in dir(module) if not name.startswith("_")}


class Group(NamedTuple):
    """Rows that call what sources/`subject`.hpp declares. `scope` makes their globals from a tool's module.

    `target` is the most that the geometric mean of native over nanobind should be, and `row_target` any row.
    """

    name: str
    subject: str
    rows: tuple[Row, ...]
    target: float | None = None
    tools: tuple[str, ...] = (NATIVE, NANOBIND, CTYPES)
    scope: Callable[[Any], dict[str, Any]] = public_names
    row_target: float = 2.5
