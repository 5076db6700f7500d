"""The state of wrappers and owners: the accelerator's, or else that of `pure_state`, which describes it."""

from cxxmirror._core.backend import IS_NATIVE

TYPE_CHECKING = False
if TYPE_CHECKING or not IS_NATIVE:
    from cxxmirror._core.pure_state import (
        BLOCK,
        BORROWED,
        DEAD,
        DEPENDENT,
        HELD,
        LINK,
        LIVE,
        OBJECT,
        OUTSIDE,
        OWNING,
        READ_ONLY,
        RELEASED,
        SHARED,
        SUBCLASSED,
        VIEW,
        Owner,
        State,
        ledger,
    )
else:
    from cxxmirror._native import (
        BLOCK,
        BORROWED,
        DEAD,
        DEPENDENT,
        HELD,
        LINK,
        LIVE,
        OBJECT,
        OUTSIDE,
        OWNING,
        READ_ONLY,
        RELEASED,
        SHARED,
        SUBCLASSED,
        VIEW,
        Owner,
        State,
        ledger,
    )

__all__ = [
    "BLOCK",
    "BORROWED",
    "DEAD",
    "DEPENDENT",
    "HELD",
    "LINK",
    "LIVE",
    "OBJECT",
    "OUTSIDE",
    "OWNING",
    "READ_ONLY",
    "RELEASED",
    "SHARED",
    "SUBCLASSED",
    "VIEW",
    "Owner",
    "State",
    "ledger",
]
