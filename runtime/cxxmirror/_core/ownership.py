"""Who keeps whom alive, and in which order they are destroyed: in C, or else in the `pure_` modules."""

from cxxmirror._core.backend import IS_NATIVE

TYPE_CHECKING = False
if TYPE_CHECKING or not IS_NATIVE:
    from cxxmirror._core.pure_ownership import (
        CLOSED,
        GIVEN_AWAY,
        NULL,
        UNOWNED,
        attach,
        checked_owner,
        depend,
        hold,
        holding,
        is_alive,
        joint_owner,
        keep,
        keep_alone,
        kept_by,
        sources_of,
    )
    from cxxmirror._core.pure_state import arm, disarm, finalize
else:
    from cxxmirror._native import (
        CLOSED,
        GIVEN_AWAY,
        NULL,
        UNOWNED,
        arm,
        attach,
        checked_owner,
        depend,
        disarm,
        finalize,
        hold,
        holding,
        is_alive,
        joint_owner,
        keep,
        keep_alone,
        kept_by,
        sources_of,
    )

__all__ = [
    "CLOSED",
    "GIVEN_AWAY",
    "NULL",
    "UNOWNED",
    "arm",
    "attach",
    "checked_owner",
    "depend",
    "disarm",
    "finalize",
    "hold",
    "holding",
    "is_alive",
    "joint_owner",
    "keep",
    "keep_alone",
    "kept_by",
    "sources_of",
]
