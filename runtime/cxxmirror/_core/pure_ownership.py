"""Who keeps whom alive. The accelerator has its twin in C."""

from __future__ import annotations

from cxxmirror._core.pure_state import BLOCK, DEAD, DEPENDENT, LIVE, OWNING, VIEW, Owner, State, ledger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypeVar

    S = TypeVar("S", bound=State)


def _marker(state: int) -> Owner:
    owner = Owner(0, None, 0, BLOCK)
    owner.state = state
    return owner


UNOWNED = _marker(LIVE)  # memory that C++ manages; what it keeps stays for good
NULL = _marker(DEAD)
CLOSED = _marker(DEAD)
GIVEN_AWAY = _marker(DEAD)


def is_alive(owner: Owner) -> bool:
    if owner.state != DEPENDENT:
        return owner.state == LIVE
    return all(root.state != DEAD for root in owner.roots)


def checked_owner(wrapper: State) -> Owner:
    """Return the wrapper's owner, to be held while its memory is in use, or raise if that memory is gone."""
    owner: Owner | None = getattr(wrapper, "_cxx_owner", None)
    if owner is not None and (owner.state == LIVE or is_alive(owner)):
        return owner
    name = type(wrapper).__qualname__
    if owner is None:
        raise ValueError(f"this {name} has no C++ object: its __init__ must call super().__init__()")
    if owner is NULL:
        raise ValueError(f"this {name} is null")
    if owner is CLOSED:
        raise ValueError(f"this {name} is closed")
    if owner is GIVEN_AWAY:
        raise ValueError(f"this {name} was handed over to C++, or moved from")
    raise ValueError(f"this {name} is no longer valid: it was lent to a callback, or C++ took or freed its owner")


def attach(wrapper: S, address: int, owner: Owner, flags: int = 0, extent: tuple[int, int, int] | None = None) -> S:
    """Point a wrapper at memory."""
    wrapper._cxx_address = address
    wrapper._cxx_owner = owner
    wrapper._cxx_flags = flags
    wrapper._cxx_extent = extent
    if ledger.watchers and flags & OWNING:
        ledger.admit(wrapper)
    return wrapper


def depend(owner: Owner, sources: Iterable[Owner]) -> Owner:
    """Make `owner` hold `sources` and their roots, and be valid only while they are."""
    roots = {id(root): root for source in (*owner.roots, *sources) for root in (source, *source.roots)}
    roots.pop(id(UNOWNED), None)
    roots.pop(id(owner), None)
    # A mere group adds nothing to its members, and dropping it keeps chains of borrows flat.
    owner.roots = tuple(root for root in roots.values() if not _is_group(root))
    if owner.roots:
        owner.state = DEPENDENT
    return owner


def _is_group(owner: Owner) -> bool:
    return bool(owner.roots) and not owner.address


def joint_owner(sources: list[Owner]) -> Owner:
    """The owner of something that may point into any of `sources`."""
    if not sources:
        return UNOWNED
    if all(source is sources[0] for source in sources):
        return sources[0]
    group = depend(Owner(0, None, 0, BLOCK), sources)
    return group if len(group.roots) > 1 else next(iter(group.roots), UNOWNED)


def holding(*objects: object) -> Owner:
    """An owner for memory that belongs to Python objects, such as a buffer."""
    owner = Owner(0, None, 0, BLOCK)
    if objects:
        owner.kept = {id(item): item for item in objects}
        for item in owner.kept.values():
            if isinstance(item, Owner):
                item.keepers += 1
    return owner


def keep(owner: Owner, item: object) -> None:
    """Keep an owner or any Python object alive until the roots of `owner` have been destroyed."""
    items = (item,) if not isinstance(item, Owner) else item.roots if _is_group(item) else (item, *item.roots)
    # A pointer given to a view may be stored in what it views.
    keepers = owner.roots if _is_group(owner) else (owner, *owner.roots)
    for keeper in keepers:
        for each in items:
            if each is UNOWNED or any(each is other for other in keepers):
                continue
            if keeper.kept is None:
                keeper.kept = {}
            key = _identity(each)
            if key not in keeper.kept:
                keeper.kept[key] = each
                if isinstance(each, Owner):
                    each.keepers += 1


def _identity(item: object) -> int:
    """Each call exports a buffer anew, and one export is enough to pin it. A tuple is from `hold`."""
    return id(item[0]) + 1 if type(item) is tuple else id(item.obj if isinstance(item, memoryview) else item)


def hold(owner: Owner, item: object) -> None:
    """Keep it, but if the two become garbage together, it need not wait for the owner."""
    if not isinstance(item, Owner):
        keep(owner, item)
        return
    for each in item.roots if _is_group(item) else (item, *item.roots):
        # The tuple hides the holder from the order of destruction, so that lets go as soon as it is garbage.
        if not any(each is other for other in (owner, UNOWNED, *owner.roots)):
            keep(owner, (each, holding(each)))


def kept_by(owner: Owner) -> list[object]:
    """What a copy of an object under this owner inherits."""
    holders = owner.roots if _is_group(owner) else (owner,)
    return [item for holder in holders if holder is not UNOWNED for item in (holder.kept or {}).values()]


def sources_of(owner: Owner, addresses: Iterable[int]) -> tuple[Owner, ...]:
    """The owners to hold for pointers obtained through `owner`. A view is skipped unless it is pointed into."""
    if owner.kind != VIEW or owner.kept or any(0 <= each - owner.address <= owner.size for each in addresses):
        return (owner,)
    return owner.roots
