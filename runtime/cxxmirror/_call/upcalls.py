"""Calls from C++ into Python."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from cxxmirror._arrays import loans
from cxxmirror._call.coercion import UNFIT, Coercion
from cxxmirror._call.converter import Converter, Void
from cxxmirror._call.frame import Frame
from cxxmirror._call.threads import thread
from cxxmirror._call.transfer import transfer
from cxxmirror._core.ownership import UNOWNED, holding, keep
from cxxmirror._core.state import DEAD, Owner


class _Reply(int):
    """A result's slot, which holds what the slot points at until C++ has read it."""

    frame: Frame


class Signature:
    """How C++'s arguments reach a Python callable, and how its result goes back."""

    def __init__(self, result: Converter, arguments: tuple[Converter, ...]) -> None:
        self.result = result
        self.arguments = arguments
        self._direct = all(argument.direct for argument in arguments)

    def call(self, function: Callable[..., Any], raw: Sequence[Any], keeper: Owner) -> int:
        """`keeper` holds what a pointer in the result points at."""
        # The lenders are for the running call's own callbacks, not for those of a call that this one makes.
        lenders, thread.lenders = thread.lenders, ()
        try:
            if self._direct:
                return self.reply(function, function(*raw), keeper)
            return self._call_with_loan(function, raw, keeper, lenders)
        except BaseException as error:
            # A call that the callback made was refused; the outer call did reach C++.
            vars(error).pop("_cxx_refused", None)
            raise
        finally:
            thread.lenders = lenders

    def _call_with_loan(
        self, function: Callable[..., Any], raw: Sequence[Any], keeper: Owner, lenders: Sequence[object]
    ) -> int:
        frame = Frame()
        loan = loans.new_loan()
        frame.sources += lenders or (loan,)
        values = []
        try:
            values = [converter.lift(item, frame) for converter, item in zip(self.arguments, raw, strict=True)]
            return self.reply(function, function(*values), keeper)
        finally:
            loan.state = DEAD
            for value in values if frame.sources[0] is loan else ():
                if type(value) is memoryview:
                    with suppress(BufferError):  # an array was made of it, which cannot be taken back
                        value.release()
            if loan.kept:
                value = values = []  # Only what Python has kept is copied.
                loans.detach(loan)

    def reply(self, function: Callable[..., Any], value: Any, keeper: Owner) -> int:
        if isinstance(self.result, Void):
            return 0
        fitted = value if self.result.rank(value) is not None else Coercion().fitted(self.result, value)
        if fitted is UNFIT:
            name = getattr(function, "__qualname__", "a callback")
            why = self.result.refusal(value) or "does not fit its C++ result type"
            raise TypeError(f"{name} returned {type(value).__qualname__}, which {why}")
        frame = Frame()
        slot = self.result.lower(fitted, frame)
        if not (frame.held or frame.records):
            return slot
        for gift in frame.gifts:
            transfer(gift).complete(UNOWNED)
        if self.result.lends:
            for item in frame.held:
                keep(keeper, item)
        reply = _Reply(slot)
        reply.frame = frame
        return reply


class Callback:
    """What the shim calls for a `std::function` or a function pointer."""

    __slots__ = ("function", "keeper", "signature")

    def __init__(self, signature: Signature, function: Callable[..., Any]) -> None:
        self.signature = signature
        self.function = function
        self.keeper = holding() if signature.result.lends else UNOWNED

    def __call__(self, index: int, *raw: Any) -> int:
        return self.signature.call(self.function, raw, self.keeper)
