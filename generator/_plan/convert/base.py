"""What a conversion consists of."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto
from functools import reduce
from operator import or_

from generator._model.types import RecordType, Type
from generator._plan.context.context import Context
from generator._plan.ir.omissions import Reason, Unbindable
from generator._plan.ir.wires import Wire

Constness = bool | str
LIKE_RECEIVER = "receiver"


@dataclass(frozen=True)
class Direction:
    """Into C++, or out of it. On the way out a value is either given away or `lent` from where it is stored.

    One that is `listed` stands for a container's elements, so it is a list whatever they are. One that is
    `hashed` is a key, or a part of one.
    """

    inbound: bool
    lent: bool = False
    const: Constness = False
    listed: bool = False
    hashed: bool = False


IN = Direction(True)
OUT = Direction(False)
LISTED = Direction(False, listed=True)


def lent(const: Constness) -> Direction:
    return Direction(False, True, const)


class Trait(Flag):
    NONE = 0
    # On the way in:
    BUILT = auto()  # the shim builds the C++ value
    SCRATCH = auto()  # and needs storage beside it
    OBJECTS = auto()  # it holds or is a copy of bound objects
    POINTS = auto()  # at objects or buffers that Python holds
    POINTS_AT_TEXT = auto()
    WRITES = auto()  # through a non-const pointer
    CLOSURE = auto()
    SHARES = auto()  # objects that Python holds
    # Either way:
    LATE = auto()  # its overload loses to any that has no such type
    # On the way out:
    BORROWS = auto()
    BORROWS_MEMORY = auto()  # may point even into text or a temporary


@dataclass(frozen=True, kw_only=True)
class Conversion:
    """`cpp` names the converter in the shim, and `wire` says how its values cross.

    `scalar` turns a result (`{}`) into what the thunk returns, where no boxing is needed. `storage` is the
    `struct` code of a type that can be packed into an array.
    """

    cpp: str
    wire: Wire
    hint: str
    traits: Trait = Trait.NONE
    scalar: str | None = None
    returns: str = "cxm::Slot"
    storage: str | None = None
    includes: tuple[str, ...] = ()


Convert = Callable[[Type, Direction, Context], Conversion]


def traits_of(*parts: Conversion) -> Trait:
    return reduce(or_, (part.traits for part in parts), Trait.NONE)


def union(*hints: str) -> str:
    return " | ".join(dict.fromkeys(hints))


def unsupported(type: Type, why: str = "has no Python form") -> Unbindable:
    return Unbindable(Reason.UNSUPPORTED_TYPE, f"{type.spelling} {why}")


def argument(type: RecordType, position: int) -> Type:
    found = type.arguments[position] if position < len(type.arguments) else None
    if not isinstance(found, Type):
        raise unsupported(type, f"has no type as its template argument {position + 1}")
    return found
