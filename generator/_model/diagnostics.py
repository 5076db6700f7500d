"""A compiler's complaint about generated source."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Complaint:
    """One error. `lines` are the lines of the generated file that it and its notes point at, innermost first.

    The message holds no path, so that it can go into a report.
    """

    message: str
    lines: tuple[int, ...]
