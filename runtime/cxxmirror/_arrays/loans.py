"""Arrays on memory that C++ has only lent to a callback.

Nothing can keep such memory if it is on a stack, so an array that outlasts the callback gets a copy of its own.
"""

from __future__ import annotations

import weakref
from typing import Any

from cxxmirror._core.ownership import keep_alone
from cxxmirror._core.state import BLOCK, Owner

_LOAN_SIZE = 1  # what tells a loan from other owners that have no memory


def new_loan() -> Owner:
    """The owner of what C++ lends to one call of a callback."""
    return Owner(0, None, _LOAN_SIZE, BLOCK)


def loan_under(owner: Owner) -> Owner | None:
    return next((each for each in (owner, *owner.roots) if not each.address and each.size == _LOAN_SIZE), None)


class _Arrays(list[weakref.ref[Any]]):
    """What a loan keeps of the arrays on its memory."""


def _arrays_of(loan: Owner) -> _Arrays | None:
    for each in (loan.kept or {}).values():
        if type(each) is _Arrays:
            return each
    return None


def noted(array: Any, loan: Owner, is_inside: bool) -> Any:
    """A read-only array inside the lent object is copied at once, which covers its slices too."""
    if is_inside and not array.flags.writeable:
        array = array.copy("K")
        array.flags.writeable = False
        return array
    if (arrays := _arrays_of(loan)) is None:
        keep_alone(loan, arrays := _Arrays())
    while arrays and arrays[-1]() is None:
        arrays.pop()
    arrays.append(weakref.ref(array))
    return array


def detach(loan: Owner) -> None:
    """As the loan ends."""
    for reference in _arrays_of(loan) or ():
        if (array := reference()) is not None and array.base is not None:
            # A slice still points at the old memory, which may be of a kind that can be kept.
            weakref.finalize(array, id, array.base).atexit = False
            is_writable = array.flags.writeable
            array.__setstate__(array.__reduce__()[2])
            if not is_writable:
                array.flags.writeable = False
