"""What every converter offers. A converter runs one wire in Python."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from cxxmirror._abi import EXACT
from cxxmirror._call.coercion import Coercion
from cxxmirror._call.frame import Frame


class Converter:
    """Carries one kind of type between Python and a thunk.

    `rank` says how well a value fits, or None. Only a value with a rank is given to `lower`, which returns its slot.
    `lift` takes what the thunk returned, or the same thing boxed inside another value.
    """

    # Whether a thunk with this result returns nothing.
    is_void = False
    # Whether `lift` gives back what it takes.
    direct = False
    # Whether C++ still points into the value after loading it. That matters for a callback's result.
    lends = False

    def rank(self, value: Any) -> int | None:
        raise NotImplementedError

    def lower(self, value: Any, frame: Frame) -> int:
        raise NotImplementedError

    def take(self, value: Any, frame: Frame) -> int | None:
        """The slot of a value that has not been ranked, or None if it does not fit."""
        return None if self.rank(value) is None else self.lower(value, frame)

    def refusal(self, value: Any) -> str | None:
        """Why a value with no rank has none, if its class does not show that. It follows the parameter's name."""
        return None

    def stand_ins(self, value: Any, coercion: Coercion) -> Iterable[Any]:
        """For a value with no rank: others that mean the same, and may have one."""
        return ()

    def gist(self) -> object:
        """What is equal for converters that no Python value can choose between."""
        return self

    def rank_target(self, value: Any) -> int | None:
        """The rank of an array that is to receive what C++ makes of it."""
        return None

    def target_refusal(self, value: Any) -> str | None:
        return None

    def rank_filled(self, wrapper: Any) -> int | None:
        """For a pointer: the rank of a wrapper that is to stand for whatever C++ stores in it."""
        return None

    def as_pointer(self) -> Converter:
        """For a pointer: the converter that lifts it as a wrapper, even where a result would be text."""
        return self

    def applied_to(self, value: Any) -> Converter:
        """The converter that does the work for this value."""
        return self

    def lift(self, raw: Any, frame: Frame) -> Any:
        return raw

    def lift_address(self, address: int, frame: Frame) -> Any:
        """Lift a pointer that C++ stored in memory, where the shim has not boxed it."""
        return self.lift(address, frame)

    def constant(self, value: Any) -> Any:
        """The Python form of a default argument that the compiler folded."""
        return value


class Void(Converter):
    is_void = True
    direct = True


class Receiver(Converter):
    """The result of a setter that returns its object."""

    is_void = True

    def lift(self, raw: Any, frame: Frame) -> Any:
        return frame.wrappers[0]


class Nothing(Converter):
    """`monostate`, `nullopt_t` and the like."""

    direct = True

    def rank(self, value: Any) -> int | None:
        return EXACT if value is None else None

    def lower(self, value: Any, frame: Frame) -> int:
        return 0


class Bytes(Converter):
    """A result that the shim makes into `bytes`."""

    direct = True


class Boxed(Converter):
    """A result that the thunk boxes, although its type could have come back as a scalar."""

    def __init__(self, inner: Converter) -> None:
        self.inner = inner
        self.direct = inner.direct

    def rank(self, value: Any) -> int | None:
        return self.inner.rank(value)

    def lower(self, value: Any, frame: Frame) -> int:
        return self.inner.lower(value, frame)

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


def first_refusal(pairs: Iterable[tuple[Converter, Any]]) -> str | None:
    """That of the first member of a collection that does not fit."""
    why = next((converter.refusal(item) for converter, item in pairs if converter.rank(item) is None), None)
    return why and f"has an item that {why}"
