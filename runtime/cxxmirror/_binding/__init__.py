"""What generated packages use. Nothing here is for other code: the loader's ABI number guards all of it."""

import cxxmirror._call.wire  # noqa: F401  (it must load before upcalls, which it imports)
from cxxmirror._call.enums import Enum, ScopedEnum
from cxxmirror._classes.container_bases import MappingView, OptionalView, SequenceView, SetView
from cxxmirror._classes.dunders import checked_index, forwarded, in_place, item_at, iterate, negated
from cxxmirror._classes.errors import BoundError
from cxxmirror._classes.members import ArrayView, Hybrid, Object, StaticProperty
from cxxmirror._package.library import Library, Part
from cxxmirror._package.namespace import populate

__all__ = [
    "ArrayView",
    "BoundError",
    "Enum",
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
    "checked_index",
    "forwarded",
    "in_place",
    "item_at",
    "iterate",
    "negated",
    "populate",
]
