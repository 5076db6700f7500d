"""Keeping no more than is needed: for a field that is overwritten, a container that changes, and a copy.

`links` describes the structures. Memory is *settled* if it is part of a holder's own object, and so never moves. Any
other may be an element that has moved on and left its address to another. There a link is dropped only if its word is
seen just before a call and not after it.
"""

from __future__ import annotations

import ctypes
import os
import struct
import weakref
from _thread import RLock
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import islice

from cxxmirror._core import links as _links
from cxxmirror._core.links import FEW, disuse, holders, is_exact, items_of, links_of, open_book, use, word_at
from cxxmirror._core.ownership import UNOWNED, hold, keep, keep_alone, kept_by
from cxxmirror._core.places import container_of, covers, extent_of, has_twin
from cxxmirror._core.state import BORROWED, LINK, SHARED, VIEW, Owner, State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# What the arguments of a call held: what is to be kept, what it copies from, and whether it needs what those view.
Sources = tuple[Sequence[object], Sequence[Owner], bool]

# A container of up to this many pointers is looked through after each change. A longer one is once the changes since
# the last time come to an eighth of its length.
_SHORT = 256
_WORDS_PER_CHANGE = 8
_HELD = 1  # the last word of a change that overwrites an element which Python holds

# Not empty while a thread has the lock. The accelerator then leaves its own work on links to this module.
at_work: list[None] = []


class _Lock:
    """No thread may note a word between another's look at a container and what that concludes."""

    def __init__(self) -> None:
        self._inner = RLock()
        at_work.clear()

    def __enter__(self) -> None:
        self._inner.acquire()
        at_work.append(None)

    def __exit__(self, *exception: object) -> None:
        del at_work[-1:]
        self._inner.release()


_lock = _Lock()
os.register_at_fork(after_in_child=partial(_Lock.__init__, _lock))


def hold_by_pointees(owner: Owner, base: int, offsets: Sequence[int]) -> None:
    """A method may leave its object's address with what these pointers of the object point at."""
    words = [word_at(base + at) for at in offsets]
    for holder in _keepers(owner):
        for each in (*owner.roots, *kept_by(holder)):
            if isinstance(each, Owner) and any(covers(each, word, 1) for word in words if word):
                hold(each, owner)


# ---- Copies ----


def _keepers(owner: Owner) -> Sequence[Owner]:
    return owner.roots if owner.roots and not owner.address else (owner, *owner.roots)


def _sources(source: Owner) -> list[Owner]:
    """The holders of what the pointers in this memory need. What an owned view looks at is not among them."""
    is_owned = source.address and source.kind not in (BORROWED, SHARED)
    return [source] if is_owned else list(holders(source))


def passes_on(source: Owner, with_roots: bool) -> bool:
    """Whether a copy has anything to keep."""
    keeps = any(links_of(each) if each is UNOWNED else each.kept for each in _sources(source))
    return keeps or bool(with_roots and source.address and source.roots)


def keeps_many(source: Owner) -> bool:
    """Whether a copy is better off with a snapshot."""
    entries = (each for holder in holders(source) if holder is not UNOWNED for each in (holder.kept, links_of(holder)))
    return any(len(each or ()) > 2 * FEW for each in entries)


def pin(holder: Owner) -> None:
    """C++ has copied pointers within the object, so overwriting one no longer shows that it is not needed."""
    with _lock:
        if links := links_of(holder):
            links[None].clear()


def times_kept(keeper: Owner, item: Owner) -> int:
    """By the keeper itself and by its links."""
    if links := links_of(keeper):
        for snapshot in (..., True):
            links[None].pop(snapshot, None)
    return sum(each is item for each in kept_by(keeper))


def _snapshot(holder: Owner, entries: dict[Any, Any], name: object) -> Owner:
    """One owner that keeps all of these. It builds on the last one, unless an entry has been dropped since."""
    uses = open_book(holder)[None]
    count, former = uses.get(name, (0, None))
    if former is None or count != len(entries):
        fresh = [item for key, item in islice(reversed(entries.items()), len(entries) - count) if key is not None]
        snapshot = Owner(0, None, 0, LINK)
        for item in (*filter(None, [former]), *fresh):
            keep_alone(snapshot, item)
        uses[name] = len(entries), snapshot
    return uses[name][1]  # type: ignore[no-any-return]


def _lasting(holder: Owner) -> list[object]:
    """What it keeps for good."""
    kept = holder.kept
    if not kept or holder is UNOWNED:
        return []
    if len(kept) <= 2 * FEW:
        return [item for key, item in list(kept.items()) if key is not None]
    open_book(holder)
    return [_snapshot(holder, kept, True)]


def _linked(holder: Owner) -> list[object]:
    links = links_of(holder) or {}
    if len(links) <= 2 * FEW:
        return [item for word, link in list(links.items()) if word for item in items_of(link)]
    return [_snapshot(holder, links, ...)]


def inherit(keeper: Owner, source: Owner, is_new: bool, offsets: Sequence[int] | None) -> None:
    """Make it keep what the source keeps, at a cost that does not grow with that.

    A new object keeps for itself alone. If all its pointers are at these `offsets`, it needs only their links.
    """
    with _lock:
        keepers = (keeper,) if is_new else _keepers(keeper)
        for holder in _sources(source):
            if any(holder is each for each in keepers):
                pin(holder)
                continue
            for item in (*_lasting(holder), *(() if offsets else _linked(holder))):
                if not is_new:
                    keep(keeper, item)
                elif item is not keeper and not any(each is item for each in keeper.roots):
                    keep_alone(keeper, item)
        if offsets and keeper.kind != VIEW:  # A trivial view has taken its links as it borrowed.
            _links.take_links(keeper, source, extent_of(keeper)[0], max(offsets) + _links.WORD)


def inherit_lasting(view: Owner, source: Owner) -> None:
    with _lock:
        for item in _lasting(source):
            keep_alone(view, item)


class _Needs:
    """What each word of a value needs, given where it came from."""

    def __init__(self, words: Sequence[int], sources: Sources) -> None:
        kept, copied, viewed = sources
        self._words = set(words) - {0}
        self._known: dict[int, list[object]] = {}
        self._unknown: list[object] = []
        self._holders = list({id(each): each for source in copied for each in _sources(source)}.values())
        self._rest: list[object] | None = None
        self._note_kept(kept)
        if len(words) == 1 and kept and not copied:
            self._known = {word: list(kept) for word in self._known}
            self._rest = list(kept)
        for links in filter(None, map(links_of, self._holders)):
            self._note_links(links)
        for source in copied if viewed else ():
            self._note_roots(source.roots if source.address else ())

    def _note_kept(self, kept: Sequence[object]) -> None:
        counts = Counter(map(id, kept))
        last = self._unknown
        for item in kept:
            if isinstance(item, Owner) and item.address in self._words:
                last = self._known.setdefault(item.address, [])
                self._unknown += [item] if counts[id(item)] > 1 else []  # A part of it may have been given too.
            elif not isinstance(item, State):  # An instance of a Python subclass comes after its owner.
                last = self._unknown
            last.append(item)

    def _note_links(self, links: dict[Any, Any]) -> None:
        for word in self._words if len(self._words) < len(links) else list(links):
            if word in self._words and word in links:
                self._known.setdefault(word, []).extend(items_of(links[word]))
        for word, link in list(links.items()) if len(links) <= FEW + 1 else ():
            if word and word not in self._words and not is_exact(link):
                self._unknown += items_of(link)

    def _note_roots(self, roots: Iterable[Owner]) -> None:
        for root in roots:
            self._unknown.append(root)
            if root.address in self._words:
                self._known.setdefault(root.address, []).append(root)

    def is_known(self, word: int) -> bool:
        return word in self._known

    def of(self, word: int, holder: Owner) -> list[object]:
        if word in self._known or not word:
            return self._known.get(word, [])
        if self._rest is None:
            rest = [*self._unknown, *(item for each in self._holders if each is not holder for item in _lasting(each))]
            self._rest = rest if len(rest) <= FEW else [_bundle(rest, holder)]
        return self._rest


def _bundle(items: Iterable[object], holder: Owner) -> Owner:
    bundle = Owner(0, None, 0, LINK)
    _links.fill(bundle, items, holder)
    return bundle


# ---- Fields ----


def _homes(owner: Owner, address: int) -> tuple[Sequence[Owner], bool]:
    """The holders that keep what is stored at this address, and whether it is settled."""
    for holder in reversed((owner, *owner.roots)):
        if holder.address and holder.kind != BORROWED and covers(holder, address, 1):
            return (holder,), True
    return _keepers(owner), False


def assign(owner: Owner, fields: Sequence[int], before: Sequence[int] | None, sources: Sources) -> None:
    """A call has overwritten the pointers at these addresses, whose words it found `before`, if those are known."""
    dropped: list[object] = []
    with _lock:
        words = [word_at(each) for each in fields]
        needs = _Needs(words, sources)
        homes, is_settled = _homes(owner, fields[0])
        # An element that is removed takes its own links along.
        for holder in (*homes, *([owner] if owner.kind == BORROWED and not is_settled and not owner.address else [])):
            for field, word, former in zip(fields, words, before or [0] * len(words), strict=True):
                noted = (links_of(holder) or {}).get(None, {}).get(field)
                if noted == word and len(fields) > 1 and not needs.is_known(word):
                    continue
                is_used = bool(word) and use(holder, word, needs.of(word, holder))
                if is_used:
                    open_book(holder)[None][field] = word
                elif noted is not None:
                    del open_book(holder)[None][field]
                container = None if is_settled or holder is owner else _container_of(owner, holder, is_used)
                if noted is not None:
                    _overwrite(holder, noted, is_settled or noted == former, is_settled, container, field, dropped)
                if container is not None:
                    # Another wrapper of the element would not take this link along, so no removal may end it.
                    is_removable = is_used and not has_twin(owner)
                    container.fields.add(field) if is_removable else container.fields.discard(field)


def _overwrite(
    holder: Owner,
    word: int,
    is_gone: bool,
    is_settled: bool,
    container: _Container | None,
    field: int,
    dropped: list[object],
) -> None:
    links = open_book(holder)
    copy = _links.copy_of(holder, word) if is_settled else None
    if copy is not None:
        if copy not in links[None]:
            links[None][copy] = word
    elif is_gone:
        disuse(links, word, dropped)
    elif container is not None and field in container.fields:
        container.adopt(links, word, dropped)


def _container_of(owner: Owner, holder: Owner, is_needed: bool) -> _Container | None:
    address = container_of(owner)
    uses = (links_of(holder) or {}).get(None, {})
    if address and is_needed and -address not in uses:
        uses[-address] = _Container()
    return uses.get(-address) if address else None


# ---- Containers ----


class _Running:
    """The calls that are changing a container hold one of these together."""

    __slots__ = ("__weakref__",)


class _Container:
    """`words` says of each that Python put in it whether that has a link. `fields` are those of its elements.

    The accelerator's contents.c reads and writes these attributes too.
    """

    __slots__ = ("credit", "fields", "is_tidy", "running", "size", "words")

    def __init__(self) -> None:
        self.words: dict[int, bool] = {}
        self.fields: set[int] = set()
        self.size = self.credit = 0
        self.is_tidy = True
        self.running = weakref.ref(_Running())

    def enter(self) -> _Running:
        running = self.running() or _Running()
        self.running = weakref.ref(running)
        return running

    def adopt(self, links: dict[Any, Any], word: int, dropped: list[object]) -> None:
        """Take over one use of a word."""
        if self.words.get(word):
            disuse(links, word, dropped)
        self.words[word] = True

    def sweep(self, links: dict[Any, Any], present: set[int], dropped: list[object] | None) -> None:
        """Forget the words that are gone. Without `dropped`, their links stay for good."""
        uses = links[None]
        fields = {each: uses[each] for each in self.fields if each in uses}
        # A word that Python never put there may be one of its own that C++ has moved on.
        has_strangers = bool(present.difference(self.words, fields.values(), (0,)))
        gone = [word for word in self.words if word not in present]
        for word in gone:
            is_linked = self.words[word]
            if not (is_linked and has_strangers and not is_exact(links[word])):
                del self.words[word]
                if is_linked and dropped is not None:
                    disuse(links, word, dropped)
        self.fields = {each for each, word in fields.items() if word in present}
        for field in fields.keys() - self.fields:
            del uses[field]
            if dropped is not None:
                disuse(links, fields[field], dropped)
        self.credit = 0


@cache
def _tracer(thunk: int) -> Callable[[bytes], Any]:
    return ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_char_p)(thunk)


def _trace(thunk: int, address: int, most: int) -> set[int] | int:
    """The words in a container, or only their number if there are more than that."""
    found = _tracer(thunk)(struct.pack("QQ", address, most))
    return found if isinstance(found, int) else set(memoryview(found).cast("Q"))


class Change:
    """One call's change of the container at an address. It is made just before the call, and links what that adds."""

    __slots__ = ("_added", "_address", "_containers", "_is_settled", "_running", "_trace", "_was_seen")

    def __init__(self, owner: Owner, address: int, trace: int, only_adds: bool, added: bytes, sources: Sources) -> None:
        words = memoryview(added).cast("Q").tolist()
        overwrites_held = words[-1:] == [_HELD] and words.pop()
        self._address, self._trace, self._added = address, trace, len(words)
        self._containers: list[tuple[dict[Any, Any], _Container]] = []
        self._running: list[_Running] = []
        with _lock:
            homes, self._is_settled = _homes(owner, address)
            self._was_seen = not (self._is_settled or only_adds)
            needs = _Needs(words, sources) if words else None
            for holder in homes:
                links = open_book(holder)
                container = links[None].get(-address) or links[None].setdefault(-address, _Container())
                # The use of a word that is in the record may belong to a container that has moved away.
                repeated = [] if self._is_settled else [word for word in words if container.words.get(word)]
                is_checked = (self._was_seen or bool(repeated)) and self._sweep(links, container, len(words), None)
                self._was_seen &= is_checked
                container.words.update(dict.fromkeys(() if is_checked else repeated, False))
                self._containers.append((links, container))
                self._running.append(container.enter())
                for word in filter(None, words):
                    assert needs is not None
                    is_linked = container.words.get(word, False)
                    container.words[word] = use(holder, word, needs.of(word, holder), not is_linked) or is_linked
                if overwrites_held:  # If that is removed later, nothing shows which links it needs, so all stay.
                    for key in (-address, *container.fields):
                        links[None].pop(key, None)

    def _sweep(self, links: dict[Any, Any], container: _Container, changes: int, dropped: list[object] | None) -> bool:
        """False if the container is too long for now, or if another call may be about to add or to hand out a word."""
        if container.running() is not None or links[None].get(-self._address) is not container:
            return False
        present = _trace(self._trace, self._address, max(_SHORT, _WORDS_PER_CHANGE * (container.credit + changes)))
        if not isinstance(present, int):
            container.sweep(links, present, dropped)
        return not isinstance(present, int)

    def finish(self) -> None:
        dropped: list[object] = []
        with _lock:
            self._running.clear()
            size = _trace(self._trace, self._address, 0) or 0
            assert isinstance(size, int)
            for links, container in self._containers:
                has_only_grown = size == container.size + self._added and container.is_tidy
                container.credit += 1 + self._added + max(container.size - size, 0)
                container.size = size
                if not has_only_grown and (self._is_settled or self._was_seen):
                    changes = size if self._was_seen else 0
                    container.is_tidy = self._sweep(links, container, changes, dropped) or size > _SHORT
