"""Value types that cross as a simpler wire. Both back ends run a codec as it is written here.

A module of this package is imported by the first call that has its type.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Form:
    """One Python type that an argument may have, and how well it fits. With no rank, the type is refused.

    `to_wire` is a function, or the names of the attributes that make up a tuple, which is quicker.
    `when` narrows the form to some values of the type.
    """

    def __init__(
        self,
        python: type,
        rank: int | None,
        to_wire: Callable[[Any], Any] | tuple[str, ...] | None = None,
        when: Callable[[Any], bool] | None = None,
    ) -> None:
        self.python = python
        self.rank = rank
        self.to_wire = to_wire
        self.when = when


class Codec:
    """An argument takes the first of `forms` that it has. With `spreads`, `from_wire` gets a tuple's members."""

    def __init__(self, *forms: Form, from_wire: Callable[..., Any], spreads: bool = False) -> None:
        self.forms = forms
        self.from_wire = from_wire
        self.spreads = spreads


def load_codec(module: str, name: str, wire: list[Any], *arguments: Any) -> Codec:
    """The codec that a `codec` wire names. Its function is given the inner wire, and then the arguments."""
    codec: Codec = getattr(__import__(f"{__name__}.{module}", fromlist=[name]), name)(wire, *arguments)
    return codec
