"""A copy of a member that Python cannot change in place."""

from __future__ import annotations

from cxxmirror._codecs import Codec


def frozen(wire: object) -> Codec:
    """A list would take changes, and lose them."""
    return Codec(from_wire=tuple)
