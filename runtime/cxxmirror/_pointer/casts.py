"""Second wrappers over the same memory: casts and offsets."""

from __future__ import annotations

from typing import TypeVar

from cxxmirror._core.layout import UNTYPED, Layout
from cxxmirror._core.ownership import NULL, attach, checked_owner
from cxxmirror._core.state import OUTSIDE, READ_ONLY, Owner, State
from cxxmirror._pointer.extent import ONE_ELEMENT, SIZED_BY_CALLER, UNBOUNDED, UNKNOWN, base_address, extent_of, place

P = TypeVar("P", bound=State)


def require_pointer(value: object) -> None:
    """Raise `TypeError` unless the value is a `Pointer`."""
    if not isinstance(value, State):
        raise TypeError(f"expected a Pointer, not {type(value).__qualname__}")


def blank(cls: type[P]) -> P:
    """An instance that points nowhere yet, made without running a constructor."""
    if not (isinstance(cls, type) and issubclass(cls, State)):
        raise TypeError(f"expected a Pointer class, not {cls!r}")
    return cls.__new__(cls)


def view_class(wrapper: P) -> type[P]:
    """The class for views of a wrapper. A Python subclass will not do, since its `__init__` would not have run."""
    return next(cls for cls in type(wrapper).__mro__ if "_cxx" in vars(cls))


def has_null_address(wrapper: State) -> bool:
    """Whether this is a null pointer, as opposed to one that was closed."""
    return getattr(wrapper, "_cxx_owner", None) is NULL


def cast_into(wrapper: State, source: State) -> None:
    """Make `wrapper` a view of a plain `Pointer` or of a related class."""
    require_pointer(source)
    if has_null_address(source):
        attach(wrapper, 0, NULL)
        return
    owner = checked_owner(source)
    if wrapper._cxx is source._cxx:
        flags = source._cxx_flags & (READ_ONLY | OUTSIDE | SIZED_BY_CALLER)
        attach(wrapper, source._cxx_address, owner, flags, extent_of(source))
    elif _may_reinterpret(source._cxx, wrapper._cxx):
        _reinterpret(wrapper, source, owner)
    else:
        _convert(wrapper, source, owner)


def _may_reinterpret(source: Layout, target: Layout) -> bool:
    return source is UNTYPED or target is UNTYPED or (bool(target.format) and source.trivially_copyable)


def _reinterpret(wrapper: State, source: State, owner: Owner) -> None:
    address = source._cxx_address
    old_size, new_size = source._cxx.size, wrapper._cxx.size
    attach(wrapper, address, owner, source._cxx_flags & (READ_ONLY | SIZED_BY_CALLER))
    if not old_size or not new_size:
        place(wrapper, owner, address, UNBOUNDED)
        return
    old_position, old_limit, old_capacity = extent_of(source)
    # The view stays on the byte that the source is on, so element zero absorbs any remainder.
    position, remainder = divmod(old_position * old_size, new_size)

    def rescale(bound: int) -> int:
        return UNKNOWN if bound == UNKNOWN else max(bound * old_size - remainder, 0) // new_size

    place(wrapper, owner, base_address(source) + remainder, (position, rescale(old_limit), rescale(old_capacity)))


def _convert(wrapper: State, source: State, owner: Owner) -> None:
    source_name, target_name = type(source).__qualname__, type(wrapper).__qualname__
    # A cast between classes may read the object's vtable.
    if source._cxx_flags & OUTSIDE and not source._cxx.format:
        raise IndexError(f"this {source_name} is not on an element, so it cannot be cast to {target_name}")
    address = source._cxx.cast(source._cxx_address, wrapper._cxx)
    if address is None:
        raise TypeError(f"{source_name} is not related to {target_name}; to reinterpret it, cast to Pointer first")
    # An array of a derived class is no array of its base: the stride differs.
    extent = None if extent_of(source)[1] == UNKNOWN else ONE_ELEMENT
    attach(wrapper, address, owner, source._cxx_flags & READ_ONLY, extent)


def cast(cls: type[P], source: State) -> P:
    """View a plain `Pointer`, or an object of a related class, as a `cls`."""
    view = blank(cls)
    cast_into(view, source)
    return view
