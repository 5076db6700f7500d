"""Python's protocols on top of C++ members. Generated dunder methods call these."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sized
from itertools import islice
from typing import Any

_PASSING = 2  # a step to an element that the next step overwrites


def checked_index(sequence: Sized, index: Any) -> Any:
    """Check an integer index and count a negative one from the end. Keys of other types are left to C++."""
    if (type(index) is int and 0 <= index < len(sequence)) or not hasattr(type(index), "__index__"):
        return index
    position, length = operator.index(index), len(sequence)
    if not -length <= position < length:
        raise IndexError(f"index {position} is out of range for {length} element(s)")
    return position % length


def item_at(sequence: Any, index: Any, read: Callable[[Any, Any], Any] | None) -> Any:
    """`sequence[index]`, through `read` or else by counting along the sequence."""
    if isinstance(index, slice):
        return list(sequence)[index]
    if read is not None:
        return read(sequence, checked_index(sequence, index))
    return next(islice(sequence, checked_index(sequence, operator.index(index)), None))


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


def _target_of(wrapper: Any, access: Callable[[Any], Any]) -> Any:
    try:
        return access(wrapper)
    except (IndexError, ValueError, RuntimeError, TypeError) as error:
        # `hasattr` must still work on one that is empty or closed.
        raise AttributeError(f"this {type(wrapper).__qualname__} leads to no object: {error}") from error
