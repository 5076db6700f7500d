"""Links: what an object keeps only for as long as one of its pointers has a certain value, which is called a *word*.

A link is an owner whose address is the word. It keeps what that points at, and `retained` counts the fields and the
containers that need it. A holder's links are kept by word in its *book*, an owner that the holder keeps under `None`.
Under `None` in turn, the book has its *uses*: the word of each field by its address, and what `linking` notes:
a container by its negated address, and snapshots under `...` and `True`.
A link whose uses are forgotten stays for good.

Both back ends run this. The accelerator's links.c does the commonest things itself, with the same structures.
"""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Iterator, Sequence

from cxxmirror._core.ownership import is_alive, joint_owner, keep, keep_alone
from cxxmirror._core.places import covers, extent_of
from cxxmirror._core.state import BORROWED, LINK, Owner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FEW = 8
WORD = 8
_LARGEST_SCANNED = 4096


def word_at(address: int) -> int:
    return ctypes.c_uint64.from_address(address).value


def words_in(address: int, size: int) -> Sequence[int]:
    return (ctypes.c_uint64 * (min(size, _LARGEST_SCANNED) // WORD)).from_address(address)[:]


def holders(owner: Owner) -> Iterator[Owner]:
    """All that may have links for the pointers in this owner's memory."""
    yield owner
    place: Owner | None = owner
    while place is not None and place.kind == BORROWED and (place := place.parent) is not None:
        yield place
    yield from owner.roots


def links_of(holder: Owner) -> dict[Any, Any] | None:
    """By word, and with the uses under None."""
    book: Any = (kept := holder.kept) and kept.get(None)
    return book.kept if book else None


def reaches_links(owner: Owner) -> bool:
    return any(map(links_of, holders(owner)))


def open_book(holder: Owner) -> dict[Any, Any]:
    if (links := links_of(holder)) is None:
        book = Owner(0, None, 0, LINK)
        book.kept = links = {None: {}}
        book.keepers = 1
        if holder.kept is None:
            holder.kept = {}
        holder.kept[None] = book
    return links


def items_of(link: Owner) -> list[object]:
    return list((link.kept or {}).values())


def _target(link: Owner, address: int, size: int = 0) -> Owner | None:
    """The object that Python made and that has this memory, if the link keeps one."""
    owners = (item for item in items_of(link) if isinstance(item, Owner))
    return next(
        (each for each in owners if extent_of(each)[1] and covers(each, address, size) and is_alive(each)), None
    )


def is_exact(link: Owner) -> bool:
    """If not, it keeps text, a buffer or a whole structure, in which C++ may have moved the pointer on."""
    return _target(link, link.address) is not None


def fill(link: Owner, items: Iterable[object], holder: Owner) -> None:
    """With all but the holder itself, which would then end only in a collection."""
    for item in items:
        keep(link, item)
    for own in (holder, *holder.roots):
        if link.kept and link.kept.pop(id(own), None) is not None:
            own.keepers -= 1


def use(holder: Owner, word: int, items: Iterable[object], count: int = 1) -> bool:
    """Count more uses of a word, which needs these items. False if it needs nothing that the holder is not."""
    link = (links_of(holder) or {}).get(word)
    if link is None or not is_exact(link):
        is_new, link = link is None, link or Owner(0, None, 0, LINK)
        fill(link, items, holder)
        if not link.kept:
            return False
        if is_new:
            link.address, link.keepers = word, 1
            open_book(holder)[word] = link
    link.retained += count
    return True


def disuse(links: dict[Any, Any], word: int, dropped: list[object]) -> None:
    """`dropped` holds a link that this ends, so that no destructor runs before the caller has finished."""
    link = links[word]
    link.retained -= 1
    if not link.retained:
        dropped += (links.pop(word), links[None].pop(..., None))
        link.keepers -= 1


def copy_of(holder: Owner, word: int) -> int | None:
    """The address of a word of the holder's own object that has this value and is not known as a field."""
    uses = open_book(holder)[None]
    start, size = extent_of(holder)
    copies = (start + WORD * at for at, each in enumerate(words_in(start, size)) if each == word)
    return next((each for each in copies if uses.get(each) != word), None)


def lender_for(source: Owner, address: int, size: int) -> tuple[Owner, bool]:
    """What a result must hold, since the source's pointer to it may be overwritten, and if that is the very object."""
    loose = []
    for links in filter(None, map(links_of, holders(source))):
        link = links.get(address)
        for each in [link] if link else _few(links):
            if (target := _target(each, address, size)) is not None:
                return target, True
            if each is link or not is_exact(each):
                loose.append(each)
    return joint_owner([source, *loose]), False


def _few(links: dict[Any, Any]) -> list[Owner]:
    return [link for word, link in list(links.items()) if word] if len(links) <= FEW + 1 else []


def take_links(taker: Owner, source: Owner, address: int, size: int) -> None:
    """Give the owner of this memory, which is a view or an element, the source's links for the pointers in it."""
    books = [links for links in map(links_of, holders(source)) if links and len(links) > 1]
    words = words_in(address, size) if books and not address % WORD else ()
    for links in books:
        for at, word in enumerate(words):
            if (link := links.get(word)) is not None:
                _copy(taker, link, address + WORD * at)
        for link in _few(links) if taker.kind != BORROWED else ():
            if link.address not in words and (not is_exact(link) or any(_target(link, each) for each in words)):
                _copy(taker, link, 0)


def _copy(holder: Owner, original: Owner, field: int) -> None:
    links = open_book(holder)
    if (link := links.get(original.address)) is None:
        link = Owner(0, None, 0, LINK)
        for item in items_of(original):
            keep_alone(link, item)
        link.address, link.keepers = original.address, 1
        links[link.address] = link
        if field:
            links[None][field] = link.address
    link.retained += 1
