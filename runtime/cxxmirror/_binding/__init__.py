"""What generated packages use. Nothing here is for other code: the loader's ABI number guards all of it."""

from cxxmirror._binding.enums import Enum, ScopedEnum
from cxxmirror._binding.errors import BoundError
from cxxmirror._binding.library import Library, Part
from cxxmirror._binding.members import ArrayView, Hybrid, Object, StaticProperty
from cxxmirror._binding.namespace import populate
from cxxmirror._binding.protocols import checked_index, forwarded, in_place, item_at, iterate, negated
from cxxmirror._binding.views import MappingView, OptionalView, SequenceView, SetView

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
