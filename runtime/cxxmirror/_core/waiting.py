"""What `close()` does when another object still keeps the closed one. Only such a call loads this module."""

from __future__ import annotations

import gc
import sys
import warnings
import weakref
from collections.abc import Iterator

from cxxmirror._core.ownership import UNOWNED, keep, kept_by
from cxxmirror._core.state import OWNING, Owner, State

_MOST_VISITS = 10_000
_MOST_NAMES = 3


class _Witness:
    """An owner lets go of what it keeps as its object is destroyed."""


def wait_for_keepers(wrapper: State, held: list[Owner]) -> None:
    """`held` has the wrapper's former owner, and is emptied so that the caller holds that no longer."""
    owner = held.pop()
    keepers = " and ".join(sorted(set(_keepers(owner)))[:_MOST_NAMES]) if _is_heard() else ""
    if _keeps_itself(owner):
        # An object and the children that point back at it may be garbage now, and only the collector can tell.
        keep(owner, witness := _Witness())
        is_alive = weakref.ref(witness)
        del owner, witness
        for generation in range(3):
            gc.collect(generation)
            if is_alive() is None:
                return
    if keepers:
        name = type(wrapper).__qualname__
        message = f"this {name} is closed, but cannot be destroyed while it is kept by {keepers}"
        warnings.warn(message, ResourceWarning, _caller_level(), source=wrapper)


def _is_heard() -> bool:
    """Finding the keepers takes a walk over all objects, and by default nobody sees the warning."""
    for action, message, category, module, line in warnings.filters:
        if issubclass(ResourceWarning, category) and (action != "ignore" or not (message or module or line)):
            return action != "ignore"
    return True


def _caller_level() -> int:
    level, frame = 1, sys._getframe(1)
    while frame.f_back is not None and frame.f_globals.get("__name__", "").startswith("cxxmirror."):
        level, frame = level + 1, frame.f_back
    return level


def _kept_owners(keeper: Owner) -> list[Owner]:
    items = (item[0] if type(item) is tuple else item for item in kept_by(keeper))
    return [item for item in items if isinstance(item, Owner)]


def _keeps_itself(owner: Owner) -> bool:
    seen: set[int] = set()
    pending = [owner]
    while pending and len(seen) < _MOST_VISITS:
        for item in _kept_owners(pending.pop()):
            if item is owner:
                return True
            if id(item) not in seen:
                seen.add(id(item))
                pending.append(item)
    return False


def _keepers(owner: Owner) -> Iterator[str]:
    objects = gc.get_objects()
    owners = [each for each in objects if type(each) is Owner and each.destroy is not None]
    keepers = {id(each): each for each in owners if owner in _kept_owners(each)}
    unnamed = dict(keepers)
    for wrapper in (
        each for each in objects if issubclass(type(each), State) and getattr(each, "_cxx_flags", 0) & OWNING
    ):
        own = getattr(wrapper, "_cxx_owner", UNOWNED)
        for each in (own, *own.roots[-1:]):  # An object that is shared with C++ has an inner owner.
            if unnamed.pop(id(each), None) is not None:
                yield f"a {type(wrapper).__qualname__}"
    yield from (f"a {_class_name(each)}" for each in unnamed.values())
    if not keepers:
        yield "a static variable, or an object that C++ owns"


def _class_name(keeper: Owner) -> str:
    """Of an object whose wrapper is gone. Its class has the function that destroys it."""
    classes: list[type] = [State]
    for cls in classes:
        classes += cls.__subclasses__()
        layout = vars(cls).get("_cxx")
        if getattr(layout, "__dict__", {}).get("destroy") is keeper.destroy:
            return cls.__qualname__
    return "C++ object"
