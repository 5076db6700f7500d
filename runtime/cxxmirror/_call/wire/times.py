"""Durations and points in time. Only a package that has one pays for importing this."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from fractions import Fraction
from typing import Any

from cxxmirror._call.frame import Frame
from cxxmirror._call.wire.base import DUCK, EXACT, Converter
from cxxmirror._call.wire.numbers import Floating

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Duration(Converter):
    """A `timedelta`, or a float of seconds. One tick is `numerator / denominator` seconds."""

    def __init__(self, count: Converter, numerator: int, denominator: int) -> None:
        self._count = count
        self._tick = Fraction(numerator * 10**6, denominator)  # in microseconds

    def rank(self, value: Any) -> int | None:
        return EXACT if isinstance(value, timedelta) else DUCK if isinstance(value, float) else None

    def lower(self, value: Any, frame: Frame) -> int:
        if isinstance(value, float):
            microseconds = Fraction(repr(float(value))) * 10**6
        else:
            microseconds = Fraction(value // timedelta(microseconds=1))
        ticks = microseconds / self._tick
        return self._count.lower(float(ticks) if isinstance(self._count, Floating) else int(ticks), frame)

    def lift(self, raw: Any, frame: Frame) -> Any:
        return timedelta(microseconds=round(Fraction(raw) * self._tick))


class DateTime(Converter):
    """A point on the system's clock. A naive `datetime` is local time, as it is for `timestamp`."""

    def __init__(self, since_epoch: Converter) -> None:
        self._since_epoch = since_epoch

    def rank(self, value: Any) -> int | None:
        return EXACT if isinstance(value, datetime) else None

    def lower(self, value: Any, frame: Frame) -> int:
        return self._since_epoch.lower(value.astimezone(UTC) - _EPOCH, frame)

    def lift(self, raw: Any, frame: Frame) -> Any:
        return _EPOCH + self._since_epoch.lift(raw, frame)
