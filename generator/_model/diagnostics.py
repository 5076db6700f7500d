"""A compiler's complaint about generated source."""

from dataclasses import dataclass

# In the message of a failed check in the shim, the type's name follows this.
LAYOUT_DIFFERS = "libclang saw another layout of "


@dataclass(frozen=True)
class Complaint:
    """One error. `lines` are the lines of the generated file that it and its notes point at, innermost first.

    The message holds no path, so that it can go into a report.
    """

    message: str
    lines: tuple[int, ...]
