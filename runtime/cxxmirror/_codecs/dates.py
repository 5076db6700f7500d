"""Calendar dates, as a year, a month and a day."""

from __future__ import annotations

from datetime import date, datetime

from cxxmirror._abi import EXACT
from cxxmirror._codecs import Codec, Form


def calendar_date(wire: object) -> Codec:
    """A `datetime` is a `date` too, but would lose its time."""
    return Codec(Form(datetime, None), Form(date, EXACT, ("year", "month", "day")), from_wire=date, spreads=True)
