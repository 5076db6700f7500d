"""Making a wrapper that a program already has stand for what C++ has just given."""

from __future__ import annotations

from collections.abc import Iterator

from cxxmirror._call.frame import Frame, owners_among
from cxxmirror._call.slots import address_of
from cxxmirror._core.ownership import NULL, attach, holding, is_alive, joint_owner, kept_by
from cxxmirror._core.places import covers
from cxxmirror._core.state import OWNING, READ_ONLY, SUBCLASSED, Owner
from cxxmirror._pointer.admission import withdraw
from cxxmirror._pointer.buffers import buffer_address
from cxxmirror._pointer.pointer import Pointer


def repoint(wrapper: Pointer, result: Pointer | None, address: int) -> None:
    """`address` is that of the wrapper's own class, in a `result` that was lifted for it alone."""
    if result is None:
        attach(wrapper, 0, NULL)
        return
    owner, flags = result._cxx_owner, result._cxx_flags
    if flags & SUBCLASSED:  # That instance stays the object's owner, and is needed for its overrides.
        attach(wrapper, address, joint_owner([owner, holding(result)]), flags & READ_ONLY)
        return
    withdraw(result)
    attach(wrapper, address, owner, flags & (OWNING | READ_ONLY), result._cxx_extent)


def repoint_as_own_class(wrapper: Pointer, result: Pointer | None) -> None:
    """For a result of the wrapper's class, or of one derived from it."""
    repoint(wrapper, result, 0 if result is None else result._cxx.cast(result._cxx_address, wrapper._cxx) or 0)


def lenders(call: Frame, address: int, cell: object, *, is_object: bool) -> Frame:
    """The frame for lifting an address that C++ wrote into `cell`. Raw memory may lie in any argument."""
    frame = Frame()
    sources = call.sources if is_object else [*call.sources, *owners_among(call.held)]
    frame.sources = [each for each in call.held if _contains(each, address)] or [
        each for source in sources if source is not cell for each in _survivors(source, address)
    ]
    frame.read_only = call.read_only
    return frame


def _contains(item: object, address: int) -> bool:
    if isinstance(item, Owner):
        return is_alive(item) and covers(item, address, 1)
    if isinstance(item, bytes):
        return 0 <= address - address_of(item) <= len(item)
    return isinstance(item, memoryview) and 0 <= address - buffer_address(item) <= item.nbytes


def _survivors(source: object, address: int) -> Iterator[object]:
    """A call may free the object that it replaces. The new one then needs only what that one needed."""
    if not isinstance(source, Owner) or is_alive(source):
        yield source
        return
    yield from (each for each in owners_among([*kept_by(source)]) if _contains(each, address))
    yield from filter(is_alive, source.roots)
