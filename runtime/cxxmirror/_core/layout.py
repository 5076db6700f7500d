"""What `Pointer` needs to know about the type that a wrapper class points at."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping


class Layout:
    """Each wrapper class has one as `_cxx`. A bound C++ class has a subclass that asks its shim.

    `size` is 0 for an incomplete type. `format` is the `struct` code of a scalar element, and empty otherwise.
    """

    def __init__(self, name: str, size: int, *, format: str = "", trivially_copyable: bool = True) -> None:
        self.name = name
        self.size = size
        self.format = format
        self.trivially_copyable = trivially_copyable
        self.offsets: Mapping[str, int] = {}

    def new_array(self, count: int) -> tuple[int, Callable[[int], object]] | None:
        """Construct `count` elements and return their address and destructor, or None if zeroed bytes will do."""
        return None

    def cast(self, address: int, target: Layout) -> int | None:
        """The address of the object as a base or a derived class, or None if `target` is neither.

        A polymorphic downcast to a class that the object is not raises `TypeError`.
        """
        return address if target is self else None


UNTYPED = Layout("void", 1)  # the layout of a plain Pointer, which counts in bytes
