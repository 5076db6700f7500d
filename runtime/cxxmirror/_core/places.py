"""The owners of borrowed results: in C, or else in `pure_places`, which describes them."""

from cxxmirror._core.backend import IS_NATIVE

TYPE_CHECKING = False
if TYPE_CHECKING or not IS_NATIVE:
    from cxxmirror._core.pure_places import (
        container_of,
        covers,
        end_if_removed,
        extent_of,
        has_twin,
        identity,
        note_copied,
        pin,
        place_in,
        stand_for,
    )
else:
    from cxxmirror._native import (
        container_of,
        covers,
        end_if_removed,
        extent_of,
        has_twin,
        identity,
        note_copied,
        pin,
        place_in,
        stand_for,
    )

__all__ = [
    "container_of",
    "covers",
    "end_if_removed",
    "extent_of",
    "has_twin",
    "identity",
    "note_copied",
    "pin",
    "place_in",
    "stand_for",
]
