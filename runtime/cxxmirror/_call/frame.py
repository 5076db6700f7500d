"""What one call holds while it runs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from cxxmirror._call.slots import address_of, pack, read_slots
from cxxmirror._core.linking import inherit_lasting
from cxxmirror._core.links import lender_for, reaches_links, take_links
from cxxmirror._core.ownership import depend, holding, joint_owner, keep, sources_of
from cxxmirror._core.places import covers, place_in
from cxxmirror._core.state import VIEW, Owner
from cxxmirror._pointer.pointer import Pointer


class Gift(NamedTuple):
    """A wrapper, with the owner that it had when it was lowered and that owner's kind.

    The thunk loads one that `is_unique` into a `unique_ptr`, which destroys it even if the call is refused. Of one
    that `is_moved`, C++ takes only the contents.
    """

    wrapper: Pointer
    owner: Owner
    kind: int
    is_unique: bool = False
    is_moved: bool = False


class Filled:
    """The stand-in for a wrapper that a call may point elsewhere."""

    def __init__(self, wrapper: Pointer) -> None:
        self.wrapper = wrapper


class Frame:
    """Lowering fills `held`, `gifts` and `afterwards`; lifting reads `sources`, `wrappers` and `read_only`."""

    # If the result is an element: the addresses of its witness, or zero, and of its container.
    element: tuple[int, int] | None = None
    # The wrappers that the call may point elsewhere.
    filled: tuple[Pointer, ...] = ()

    def __init__(self) -> None:
        # Owners, and Python objects whose memory C++ sees.
        self.held: list[object] = []
        self.records: list[object] = []
        # Objects that C++ is about to take, to free, and to share.
        self.gifts: list[Gift] = []
        self.freed: list[Gift] = []
        self.shared: list[Owner] = []
        self.frees_on_success = False
        # Each is given the frame: one that held it would make a cycle, which puts off destructors.
        self.afterwards: list[Callable[[Frame], None]] = []
        # What a reference or a view in the result may point into.
        self.sources: list[object] = []
        # A result at the address of one of these is that same wrapper.
        self.wrappers: list[Pointer] = []
        self.read_only = False

    def record(self, *slots: int) -> int:
        """Store further slots for the length of the call and return their address."""
        data = pack(slots)
        self.records.append(data)
        return address_of(data)

    def _source_owners(self, addresses: Sequence[int] | None) -> list[Owner]:
        """`addresses` are all that the result may point at, when that is known."""
        owners = owners_among(self.sources)
        if addresses is not None:
            owners = [root for owner in owners for root in sources_of(owner, addresses)]
        memory = [item for item in self.sources if not isinstance(item, Owner | Pointer)]
        return [*owners, holding(*memory)] if memory else owners

    def place(self, address: int, size: int = 0, is_pool: bool = False) -> Owner:
        """The owner for a borrowed result. One whose size is unknown does not follow an element that moves."""
        owners = owners_among(self.sources)
        source = next((each for each in owners if covers(each, address, size)), None)
        if source is not None:
            lender = source
        else:
            source = owners[0] if owners else None
            is_alone = source is not None and len(self.sources) == 1 and source.kind != VIEW
            lender = source if source and is_alone else joint_owner(self._source_owners([address]))
            if reaches_links(lender):
                lender, is_target = lender_for(lender, address, size)
                if is_target:
                    return place_in(lender, lender, address, size, None, is_pool)
        place = place_in(lender, source, address, size, self.element, is_pool)
        if self.element is not None and source is not None and place is not lender:
            take_links(place, source, address, size)  # for when it is removed
        return place

    def lend_to(self, view: Owner) -> None:
        """Make an owned view valid only while the sources are. One with a destructor must also go before them."""
        if view.kind != VIEW:
            sources = self._source_owners(None)
            keep_all(view, sources)
            depend(view, sources)
            return
        words = read_slots(view.address, view.size // 8)
        sources = []
        for source in self._source_owners(None):
            take_links(view, source, view.address, view.size)
            # A view that is made from a view needs what that keeps and looks at, so that they build no chain.
            is_skipped = source.kind == VIEW and not any(0 <= each - source.address <= source.size for each in words)
            if is_skipped and source.kept:
                inherit_lasting(view, source)
            sources += source.roots if is_skipped else (source,)
        depend(view, sources)


def keep_all(keeper: Owner, items: Iterable[object]) -> None:
    for item in items:
        keep(keeper, item)


def owners_among(items: Sequence[object]) -> list[Owner]:
    return [item for item in items if isinstance(item, Owner)]
