"""Durations and points in time, as a count of ticks."""

from __future__ import annotations

from datetime import UTC, date, datetime, timedelta
from math import gcd
from sys import float_info

from cxxmirror._abi import DUCK, EXACT, LATE
from cxxmirror._codecs import Codec, Form
from cxxmirror._core.backend import IS_NATIVE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_BITS = {"b": 8, "h": 16, "i": 32, "q": 64}
_LARGEST_FLOAT = float.fromhex("0x1.fffffep127")
_DAY = 86_400
_MICROSECOND = timedelta(microseconds=1)


class _Ticks:
    """Exact arithmetic on ticks of `numerator / denominator` seconds. A whole count is cut towards zero, as in C++."""

    def __init__(self, count: list[Any], numerator: int, denominator: int) -> None:
        self.floating = count[0] == "float"
        common = gcd(numerator * 10**6, denominator)
        self.numerator = numerator * 10**6 // common  # in microseconds
        self.denominator = denominator // common
        # The counts of `duration::min()` and `max()`.
        bits = 0 if self.floating else _BITS[count[1].lower()] - count[1].islower()
        largest = _LARGEST_FLOAT if count[1] == "f" else float_info.max
        self._ends = (-largest, largest) if self.floating else (-(2**bits) * count[1].islower(), 2**bits - 1)

    def _count(self, numerator: int, denominator: int) -> int | float:
        numerator, denominator = numerator * self.denominator, denominator * self.numerator
        if self.floating:
            return numerator / denominator
        return numerator // denominator if numerator >= 0 else -(-numerator // denominator)

    def of_delta(self, delta: timedelta) -> int | float:
        """Either end of the range comes back as itself, although a `timedelta` has only come near it."""
        count = self._count(delta // _MICROSECOND, 1)
        is_near = not self._ends[0] <= count <= self._ends[1] or delta in (timedelta.min, timedelta.max)
        return next((end for end in self._ends if self.delta(end) == delta), count) if is_near else count

    def of_whole_seconds(self, seconds: int) -> int | float:
        return self._count(seconds * 10**6, 1)

    def of_seconds(self, seconds: float) -> int | float:
        """The float counts as the decimal that it was written as, so that 0.3 s is 300 ms and not 299."""
        digits, _, exponent = repr(float(seconds)).partition("e")
        whole, _, fraction = digits.partition(".")
        if not fraction.isdigit() and not exponent:
            raise ValueError(f"a duration cannot be {seconds} seconds")
        shift = int(exponent or 0) - len(fraction) + 6
        return self._count(int(whole + fraction) * 10 ** max(shift, 0), 10 ** max(-shift, 0))

    def delta(self, count: int | float) -> timedelta:
        numerator, denominator = count.as_integer_ratio()
        denominator *= self.denominator
        microseconds, rest = divmod(numerator * self.numerator, denominator)
        # Half goes to even, as everywhere in `datetime`.
        microseconds += 2 * rest + microseconds % 2 > denominator
        if count in self._ends and abs(microseconds) > timedelta.max // _MICROSECOND:
            return timedelta.max if count > 0 else timedelta.min
        return timedelta(0, 0, microseconds)

    def moment(self, count: int | float) -> datetime:
        return _EPOCH + self.delta(count)


def _accelerated(ticks: _Ticks) -> Any:
    if not IS_NATIVE or max(ticks.numerator, ticks.denominator) >> 48:
        return ticks
    from cxxmirror._native import Ticks

    return Ticks(ticks, ticks.numerator, ticks.denominator, ticks.floating, _EPOCH)


def duration(count: list[Any], numerator: int, denominator: int) -> Codec:
    exact = _Ticks(count, numerator, denominator)
    ticks = _accelerated(exact)
    # Among overloads the finest unit loses least. Those finer than a timedelta's only have less range.
    # A floating count comes next after those two, whatever its unit.
    order = 3 if exact.floating else min(exact.numerator.bit_length() + (exact.denominator > 1), 60)
    return Codec(
        Form(timedelta, EXACT + order, ticks.of_delta),
        Form(float, DUCK + order, ticks.of_seconds),
        Form(bool, None),
        Form(int, LATE + order, exact.of_whole_seconds),
        from_wire=ticks.delta,
    )


def time_point(count: list[Any], numerator: int, denominator: int) -> Codec:
    """A point on the system's clock. A naive `datetime` is local time, as it is for `timestamp`."""
    ticks = _accelerated(_Ticks(count, numerator, denominator))
    is_of_days = numerator == denominator * _DAY
    return Codec(
        Form(datetime, EXACT, lambda moment: ticks.of_delta(moment.astimezone(UTC) - _EPOCH)),
        Form(date, LATE if is_of_days else None, lambda day: ticks.of_delta(day - _EPOCH.date())),
        from_wire=ticks.moment,
    )
