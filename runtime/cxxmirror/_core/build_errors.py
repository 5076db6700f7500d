"""What goes wrong when C++ is compiled at run time."""


class BuildError(Exception):
    """C++ could not be built. The text has the compiler's message, or else names what stood in the way."""

    __module__ = "cxxmirror"


class InstanceError(BuildError, TypeError):
    """Whether C++ takes a call could not be found out. It is a `TypeError` too, as the answer might have been."""


class UnavailableError(TypeError):
    """An instance is neither built nor cached, and nothing may compile it."""
