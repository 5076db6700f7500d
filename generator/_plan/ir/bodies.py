"""The statements of the Python function that runs one overload. Each is a method of the runtime's `Call`."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum, auto

from generator._model.declarations import Constant
from generator._plan.ir.effects import Party
from generator._plan.ir.wires import Wire

# The names of its module that a body uses. A parameter must not hide one.
SHIM = "_shim"
WIRES = "_wire"


class Action(StrEnum):
    SCRATCH = auto()
    RECEIVER = auto()
    REQUIRE_SUBCLASS = auto()
    BYPASS_OVERRIDE = auto()
    LEND_TO_CALLBACKS = auto()
    GIVES_ELEMENT = auto()
    CHANGES = auto()
    OUT = auto()
    ARGUMENT = auto()
    CHECK_LENGTH = auto()
    BORROW = auto()
    KEEP = auto()
    HOLD = auto()
    HOLD_BACK = auto()
    INHERIT = auto()
    MOVE = auto()
    SWAP = auto()
    RESULT = auto()
    CONSTRUCT = auto()
    CONSTRUCT_BY_FACTORY = auto()


@dataclass(frozen=True)
class Name:
    """A parameter, a local, or a name of the module."""

    name: str


@dataclass(frozen=True)
class ThunkCall:
    """`returns` is a key of `_abi.RETURNS`."""

    symbol: str
    returns: str


Operand = Name | Wire | Party | ThunkCall | Constant | tuple[int, ...] | None


@dataclass(frozen=True)
class Step:
    """`call.<action>(*operands, **options)`, whose value goes to the local that it `assigns`, or is returned."""

    action: Action
    operands: tuple[Operand, ...] = ()
    options: tuple[tuple[str, Operand], ...] = ()
    assigns: str | None = None
    returns: bool = False


@dataclass(frozen=True)
class IfOmitted:
    """Steps that end the call early, when all of these parameters are `...`."""

    names: tuple[str, ...]
    steps: tuple[Step, ...]


@dataclass(frozen=True, kw_only=True)
class Body:
    """`local` names its `Call`. In a public function, that `checks` its `inputs` against the call of that name."""

    local: str
    statements: tuple[Step | IfOmitted, ...]
    checks: str | None = None
    inputs: tuple[str, ...] = ()
