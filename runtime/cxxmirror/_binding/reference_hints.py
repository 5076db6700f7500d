"""The classes of results such as `int&`, by the names that annotations give them."""

from cxxmirror._arrays.scalars import REFERENCE_TYPES

globals().update({each.__name__: each for each in REFERENCE_TYPES.values()})
