"""Python's protocols on top of C++ members. Generated dunder methods call these."""

from __future__ import annotations

import sys

from cxxmirror._core.backend import IS_NATIVE

TYPE_CHECKING = False  # `typing` takes longer to import than a whole package
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sized
    from typing import Any

_PASSING = 2  # a step to an element that the next step overwrites


def as_index(value: Any) -> int:
    """`operator.index`, without the import."""
    return range(value).stop


def checked_index(sequence: Sized, index: Any) -> Any:
    """Check an integer index and count a negative one from the end. Keys of other types are left to C++."""
    if (type(index) is int and 0 <= index < len(sequence)) or not hasattr(type(index), "__index__"):
        return index
    position, length = as_index(index), len(sequence)
    if not -length <= position < length:
        raise IndexError(f"index {position} is out of range for {length} element(s)") from None
    return position % length


def at_position(call: Callable[..., Any], sequence: Any, index: Any, *value: Any) -> Any:
    """Run a call that checks its index by itself, and counts a negative one from the end."""
    if type(index) is not int:
        index = checked_index(sequence, index)
    try:
        return call(sequence, index, *value)
    except (IndexError, OverflowError, TypeError):
        checked_index(sequence, index)
        raise


def within_size(call: Callable[..., Any], indexed: Any, index: Any, *value: Any) -> Any:
    """The same for a class with no `len`. An index that is too large to pass is past its size too."""
    if isinstance(index, int) and not -(2**63) <= index < 2**63:
        raise IndexError("index out of range")
    return call(indexed, index, *value)


def listed(values: Any) -> Any:
    """The items to assign, all read beforehand. A NumPy array stays one, so that C++ can take it in bulk."""
    is_array = type(values) is getattr(sys.modules.get("numpy"), "ndarray", None)
    return values.copy() if is_array and values.ndim and not values.dtype.hasobject else list(values)


def rising(places: range) -> tuple[int, int, int]:
    """A slice as C++ takes it: its lowest index, a positive step and a count."""
    if len(places) > 1:
        return min(places[0], places[-1]), abs(places.step), len(places)
    return max(places.start, 0), 1, len(places)


def slice_of(sequence: Any, index: slice, read: Callable[[Any, int], Any] | None) -> list[Any]:
    """`sequence[index]`, through `read` or else by counting as far as the slice reaches."""
    places = range(len(sequence))[index]
    if read is not None:
        return [read(sequence, place) for place in places]
    if not places:
        return []
    from itertools import islice

    upward = places if places.step > 0 else places[::-1]
    items = list(islice(sequence, upward[0], upward[-1] + 1, upward.step if len(upward) > 1 else 1))
    return items if upward is places else items[::-1]


def item_at(sequence: Any, index: Any, read: Callable[[Any, Any], Any] | None) -> Any:
    """`sequence[index]`, through a `read` that checks nothing, or else by counting along the sequence."""
    if isinstance(index, slice):
        return slice_of(sequence, index, None)
    if read is not None:
        return read(sequence, checked_index(sequence, index))
    from itertools import islice

    return next(islice(sequence, checked_index(sequence, as_index(index)), None))


def holds(sequence: Any, value: object, search: Callable[[Any, Any], bool]) -> bool:
    """What C++ cannot take may still equal an element, as 1.0 does 1."""
    try:
        return search(sequence, value)
    except (TypeError, OverflowError):
        return value in iter(sequence)


def iterate_by_index(container: Any, size: Callable[[Any], int], get: Callable[[Any, int], Any]) -> Iterator[Any]:
    index = 0
    while index < size(container):
        yield get(container, index)
        index += 1


def iterate(
    container: Any,
    begin: Callable[[Any], Any],
    advance: Callable[..., int],
    current: Callable[..., Any],
    copy: Callable[..., Any] = lambda container, cursor: cursor,
) -> Iterator[Any]:
    cursor = begin(container)
    steps = iter(lambda: advance(container, cursor), 0)
    return (current(container, copy(container, cursor) if step == _PASSING else cursor) for step in steps)


def in_place(wrapper: Any, result: Any) -> Any:
    return result if result is NotImplemented else wrapper


def negated(result: Any) -> Any:
    return result if result is NotImplemented else not result


def forwarded(wrapper: Any, name: str, access: Callable[[Any], Any]) -> Any:
    """An attribute of what `operator->` leads to."""
    target = None if name.startswith(("__", "_cxx")) else _target_of(wrapper, access)
    if target is None or target is wrapper:
        raise AttributeError(f"{type(wrapper).__qualname__!r} object has no attribute {name!r}", name=name, obj=wrapper)
    return getattr(target, name)


def held_text(holder: Any, access: Callable[[Any], Any]) -> str:
    """A holder prints as what it holds, if it holds anything."""
    try:
        held = _target_of(holder, access)
    except AttributeError:
        held = None
    return repr(holder) if held is None else str(held)


def _target_of(wrapper: Any, access: Callable[[Any], Any]) -> Any:
    try:
        return access(wrapper)
    except (IndexError, ValueError, RuntimeError, TypeError) as error:
        # `hasattr` must still work on one that is empty or closed.
        raise AttributeError(f"this {type(wrapper).__qualname__} leads to no object: {error}") from error


if IS_NATIVE and not TYPE_CHECKING:
    from cxxmirror._native import iterate, iterate_by_index  # noqa: F401
