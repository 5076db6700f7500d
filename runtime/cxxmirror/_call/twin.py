"""A converter as the accelerator calls it, for one argument or result that it has no code for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from cxxmirror._call.frame import Frame
from cxxmirror._core.state import Owner

Step = Callable[[Frame], None]


def _frame(sources: list[object], wrappers: list[Any], read_only: bool) -> Frame:
    frame = Frame()
    frame.sources, frame.wrappers, frame.read_only = sources, wrappers, read_only
    return frame


class Twin:
    def __init__(self, converter: Any) -> None:
        self._converter = converter
        self.rank = converter.rank

    def lower(self, value: Any) -> tuple[int, list[object], list[Step], object] | None:
        """The slot, what it holds, the steps for after the call, and its records. None leaves the call to Python."""
        frame = Frame()
        slot = self._converter.take(value, frame)
        if slot is None or frame.gifts or frame.freed or frame.sources:
            return None
        return slot, frame.held, frame.afterwards, frame.records

    def ask(self, method: str, value: Any) -> Any:
        """What only one kind of converter knows."""
        return getattr(self._converter, method)(value)

    def lift(self, raw: Any, *state: Any) -> Any:
        return self._converter.lift(raw, _frame(*state))

    def finish(self, steps: Sequence[Step], *state: Any) -> list[Step]:
        """Gives the steps that these have added, which come after all others."""
        frame = _frame(*state)
        for step in steps:
            step(frame)
        return frame.afterwards

    def reply(self, function: Callable[..., Any], value: Any, keeper: Owner) -> int:
        """For a wire of a function: the reply to C++ for what a callback returned."""
        slot: int = self._converter.signature.reply(function, value, keeper)
        return slot
