"""A set of overloads that templates add to."""

from __future__ import annotations

import struct
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from cxxmirror._abi import BY_TEMPLATE, DUCK, MOVED, OUT_OF_RANGE, PROMOTED
from cxxmirror._call.function import Function, Match, mismatch_error
from cxxmirror._call.overload import OMITTED, Overload
from cxxmirror._core.build_errors import UnavailableError
from cxxmirror._pointer.pointer import Pointer
from cxxmirror._templates.deduction import Deduction, Outcome

if TYPE_CHECKING:
    from cxxmirror._templates.protocols import Package

_STEP = 4  # the rank of an object for a base of its class
_UNTYPED_POINTER = PROMOTED + 50
_NOT_FOUND = ("no match", "no viable", "no template", "an argument has no", "invalid operands", "too ")


class OpenFunction(Function):
    """`package` is the one that defines it."""

    def __init__(
        self, name: str, role: str, overloads: Sequence[Overload], deduction: Deduction, package: Package
    ) -> None:
        super().__init__(name, role, overloads)
        self._deduction = deduction
        self._package = package
        self._is_first = deduction.table.get("first", False)
        self._instances: dict[Outcome, Function] = {}

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if (inherited := self._inherited(args)) is not None:
            try:
                if (result := inherited(*args[1:], **kwargs)) is not NotImplemented:
                    return result
            except TypeError as error:
                if "_cxx_mismatch" not in vars(error):
                    raise
        if self._deduction.kind == "item" and self.choose_plainly(args[0], args[1:], kwargs) is None:
            return self._assign_item(*args)
        result = super().__call__(*args, **kwargs)
        if result is NotImplemented and not self.overloads and self._deduction.table.get("name") == "operator==":
            return Pointer.__eq__(*args)
        return result

    def _inherited(self, args: Sequence[Any]) -> Any:
        """A base's member that only templates hide, which goes on taking what it takes."""
        owner, _, name = self.name.rpartition(".")
        if self.overloads or self.role == "function" or "brackets" in self._deduction.table or not args:
            return None
        cls = self._package.find(owner)
        is_bound = any(name in vars(each) and "_cxx" in vars(each) and each is not Pointer for each in cls.__mro__[1:])
        is_hidden = self._is_first and self.role != "operator"
        return getattr(super(cls, args[0]), name) if is_bound and not is_hidden and isinstance(args[0], cls) else None

    def _assign_item(self, container: Any, index: Any, value: Any) -> Any:
        item = container[index]
        if not isinstance(item, Pointer):
            return super().__call__(container, index, value)
        table = {"kind": "method", "name": "operator=", "of": item._cxx.name}
        outcome = Deduction(self._package, table, True).outcome(item, (value,), {})
        if outcome.part is not None:
            return self._instance(outcome)(item, value)
        if outcome.refusal and self.match(container, (index, value), {}) is None:
            raise mismatch_error(outcome.refusal)
        return super().__call__(container, index, value)

    def choose_plainly(self, receiver: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Match | None:
        """The overload that has the call with no question asked."""
        try:
            match = self.match_as_they_are(receiver, args, kwargs)
        except TypeError:
            if self._is_first and self._deduction.takes(len(args) + len(kwargs)):
                return None  # A template may be better than both of two that are ambiguous.
            raise
        if match is None or any(BY_TEMPLATE <= rank < OUT_OF_RANGE for rank in match.ranks):
            return None
        return match if not self._is_first or _is_direct(match, [*args, *kwargs.values()]) else None

    def _outcome(self, receiver: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Outcome:
        deduction = self._deduction
        if deduction.kind in ("", "item") or (self.overloads and not deduction.takes(len(args) + len(kwargs))):
            return Outcome()
        try:
            return deduction.outcome(receiver, args, kwargs)
        except UnavailableError as error:
            # These were no errors before templates could be asked, and Python has other ways to answer them.
            if self.role == "operator" and (not self._is_first or args[0] is None):
                return Outcome()
            if self._is_first or not self.overloads:
                raise
            return Outcome(f"no template is at hand: {error}")

    def _instance(self, outcome: Outcome) -> Function:
        if outcome not in self._instances:
            kind = "subclass_overloads" if self._deduction.kind == "subclass constructor" else "overloads"
            role = "function" if self.role == "function" else "method"
            self._instances[outcome] = Function(self.name, role, outcome.part.overloads(outcome.call, kind))
        return self._instances[outcome]

    def match(self, receiver: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Match | None:
        if match := self.choose_plainly(receiver, args, kwargs):
            return match
        outcome = self._outcome(receiver, args, kwargs)
        match = outcome.part and self._instance(outcome).match(receiver, args, kwargs)
        return match or super().match(receiver, args, kwargs)

    def for_accelerator(self, /, *args: Any, **kwargs: Any) -> Any:
        """What takes all arguments of these kinds: an instance, None for the overloads, or else NotImplemented."""
        if (
            self._inherited(args) is not None
            or self._deduction.kind in ("", "item")
            or (self.role != "function" and not args)
        ):
            return NotImplemented
        receiver, rest = (None, args) if self.role == "function" else (args[0], args[1:])
        if self.choose_plainly(receiver, rest, kwargs):
            return None
        outcome = self._outcome(receiver, rest, kwargs)
        if outcome.part is not None:
            return self._deduction.native(outcome)
        is_final = self.overloads and not (self.role == "operator" and self._deduction.table.get("converts"))
        return None if is_final else NotImplemented

    def mismatch(self, receiver: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> TypeError:
        outcome = self._outcome(receiver, args, kwargs)
        if outcome.part is not None:
            return self._instance(outcome).mismatch(receiver, args, kwargs)
        listed = super().mismatch(receiver, args, kwargs)
        if not outcome.refusal:
            return listed
        if not super().has_overloads() or not outcome.refusal.startswith(_NOT_FOUND):
            return mismatch_error(outcome.refusal)
        return mismatch_error(f"{listed}\nAs for templates: {outcome.refusal}")

    def has_overloads(self) -> bool:
        return True


def _is_direct(match: Match, given: Sequence[Any]) -> bool:
    """Whether the overload takes every argument exactly or by promotion."""
    converters = {id(value): each.converter for each, value in zip(match.overload.inputs, match.values, strict=True)}
    for value, rank in zip(given, match.ranks, strict=False):
        if isinstance(value, Pointer):
            is_direct = rank % MOVED < _STEP and rank < 2 * MOVED
        elif DUCK <= rank < MOVED and hasattr(value, "itemsize"):  # a NumPy scalar
            code = getattr(converters.get(id(value)), "storage", None)
            is_direct = code is not None and value.itemsize <= (16 if code == "g" else struct.calcsize(code))
        else:
            is_direct = value is OMITTED or rank < _UNTYPED_POINTER
        if not is_direct:
            return False
    return True
