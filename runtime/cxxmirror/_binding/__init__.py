"""What generated packages use. Nothing here is for other code: the ABI number guards all of it."""

from __future__ import annotations

from cxxmirror._classes.members import Aggregate, Field, Hybrid, Object, StaticProperty
from cxxmirror._package.library import Library
from cxxmirror._package.namespace import populate
from cxxmirror._package.part import Part

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cxxmirror._call.call import Call
    from cxxmirror._call.enums import Enum, ScopedEnum
    from cxxmirror._classes.array_view import ArrayMember, ArrayView, UnboundedArray
    from cxxmirror._classes.container_bases import MappingView, OptionalView, SequenceView, SetView
    from cxxmirror._classes.dunders import (
        at_position,
        checked_index,
        forwarded,
        held_text,
        holds,
        in_place,
        item_at,
        iterate,
        iterate_by_index,
        negated,
        slice_of,
        within_size,
    )
    from cxxmirror._classes.errors import BoundError
    from cxxmirror._classes.exported_view import ExportedView
    from cxxmirror._classes.exporter import Exporter
else:
    # Most packages need few of these, and a first call on the accelerator needs none.
    _MODULES = {
        "_call.call": "Call",
        "_call.enums": "Enum ScopedEnum",
        "_classes.array_view": "ArrayMember ArrayView UnboundedArray",
        "_classes.container_bases": "MappingView OptionalView SequenceView SetView",
        "_classes.dunders": "at_position checked_index forwarded held_text holds in_place item_at iterate "
        "iterate_by_index negated slice_of within_size",
        "_classes.errors": "BoundError",
        "_classes.exported_view": "ExportedView",
        "_classes.exporter": "Exporter",
    }

    def __getattr__(name):
        for module, names in _MODULES.items():
            if name in names.split():
                globals()[name] = getattr(__import__(f"cxxmirror.{module}", fromlist=[name]), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Aggregate",
    "ArrayMember",
    "ArrayView",
    "BoundError",
    "Call",
    "Enum",
    "ExportedView",
    "Exporter",
    "Field",
    "Hybrid",
    "Library",
    "MappingView",
    "Object",
    "OptionalView",
    "Part",
    "ScopedEnum",
    "SequenceView",
    "SetView",
    "StaticProperty",
    "UnboundedArray",
    "at_position",
    "checked_index",
    "forwarded",
    "held_text",
    "holds",
    "in_place",
    "item_at",
    "iterate",
    "iterate_by_index",
    "negated",
    "populate",
    "slice_of",
    "within_size",
]
