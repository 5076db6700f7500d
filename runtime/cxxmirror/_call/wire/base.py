"""What every converter offers, and the scale on which arguments are ranked."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cxxmirror._call.frame import Frame

# Lower is better. Converters add small amounts to order types of one kind.
EXACT = 0
PROMOTED = 100  # an int for a float, a bool for an int
FOREIGN = 200  # an object that a preset accepts for a class
DUCK = 300  # something that merely has __index__ or __float__
MOVED = 500
IMPLICIT = 1000  # through a converting constructor
OUT_OF_RANGE = 100_000  # the right type, so the error is OverflowError


class Converter:
    """Carries one kind of type between Python and a thunk.

    `rank` says how well a value fits, or None. Only a value with a rank is given to `lower`, which returns its slot.
    `lift` takes what the thunk returned, read as `returns` says, or the same thing boxed inside another value.
    """

    returns = "O"
    # The `struct` code, where `struct` checks all that `rank` would.
    code = ""
    # Whether `lift` gives back what it takes.
    direct = False
    # Whether C++ still points into the value after loading it. That matters for a callback's result.
    lends = False

    def rank(self, value: Any) -> int | None:
        raise NotImplementedError

    def lower(self, value: Any, frame: Frame) -> int:
        raise NotImplementedError

    def lift(self, raw: Any, frame: Frame) -> Any:
        return raw

    def lift_address(self, address: int, frame: Frame) -> Any:
        """Lift a pointer that C++ stored in memory, where the shim has not boxed it."""
        return self.lift(address, frame)

    def constant(self, value: Any) -> Any:
        """The Python form of a default argument that the compiler folded."""
        return value


class Void(Converter):
    returns = ""
    direct = True


class Receiver(Converter):
    """The result of a setter that returns its object."""

    returns = ""

    def lift(self, raw: Any, frame: Frame) -> Any:
        return frame.wrappers[0]


class Nothing(Converter):
    """`monostate`, `nullopt_t` and the like."""

    direct = True

    def rank(self, value: Any) -> int | None:
        return EXACT if value is None else None

    def lower(self, value: Any, frame: Frame) -> int:
        return 0


class Boxed(Converter):
    """A result that an adapter boxes, although its type could have come back as a scalar."""

    def __init__(self, inner: Converter) -> None:
        self.inner = inner
        self.direct = inner.direct

    def lift(self, raw: Any, frame: Frame) -> Any:
        return self.inner.lift(raw, frame)


def worst(ranks: Any) -> int | None:
    """The rank of a collection, from those of its members."""
    result = EXACT
    for rank in ranks:
        if rank is None:
            return None
        result = max(result, rank)
    return result
