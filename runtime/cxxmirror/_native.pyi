# The accelerator, whose sources are in _accelerator/.
# It also has every name of _core/state.py and _core/ownership.py.

from collections.abc import Callable, Mapping
from typing import Any
from weakref import ref

from cxxmirror._core.ownership import *  # noqa: F403
from cxxmirror._core.state import *  # noqa: F403
from cxxmirror._core.state import Owner, State

pointer_methods: dict[str, Any]

def lock_shared(descriptor: int, /) -> None: ...

LIKE_RECEIVER: int
MOST_SLOTS: int
NO_KEPT: int
NO_ROOTS: int
SOURCE: int
TIED: int

class Guard:
    def __init__(
        self,
        kind: str,
        type: type,
        low: int = 0,
        high: int = ...,
        flags: int = 0,
        bare: int = 0,
        items: tuple[Guard, ...] = (),
    ) -> None: ...

class Step:
    def __init__(
        self,
        kind: str,
        inner: tuple[Step, ...] = (),
        number: int = 0,
        nullable: bool = False,
        role: int = 0,
        guards: tuple[Guard, ...] = (),
        helper: object = None,
    ) -> None: ...

class Lift:
    def __init__(
        self,
        kind: str,
        general: Callable[[Any, Any], Any],
        inner: tuple[Lift, ...] = (),
        type: type = ...,
        helper: object = None,
        destroy: object = None,
        flags: int = 0,
        size: int = 0,
        owner_kind: int = ...,
        polymorphic: bool = False,
    ) -> None: ...

class Route:
    def __init__(
        self,
        guards: tuple[Guard, ...],
        thunk: int = 0,
        inputs: tuple[tuple[Step, str, Any], ...] = (),
        returns: str = "",
        lift: Lift = ...,
        has_receiver: bool = False,
        has_sequel: bool = False,
    ) -> None: ...

class Entry:
    native_routes: int
    def __init__(
        self,
        reference: Callable[..., Any],
        name: str,
        planner: Callable[[str, Any, tuple[Any, ...], tuple[str, ...] | None], Route | None],
        /,
    ) -> None: ...
    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...

class Field(property): ...

class Destructor:
    def __init__(self, thunk: int, /) -> None: ...
    def __call__(self, address: int, /) -> None: ...

class Signature:
    def __init__(
        self, general: object, lifts: tuple[Lift, ...], replies: str, low: int = 0, high: int = 0, /
    ) -> None: ...

class Overrides:
    def __init__(
        self, director: object, instance: ref[Any], methods: dict[int, tuple[str, Signature]], keeper: Owner, /
    ) -> None: ...

class Raiser:
    def __init__(self, translator: object, types: Mapping[str, Any], classes: Mapping[str, Any], /) -> None: ...
    def __call__(self, *args: Any) -> None: ...

def lend(
    unowned: Owner,
    null: Owner,
    checked_owner: Callable[[State], Owner],
    keep: Callable[[Owner, object], None],
    instances: Mapping[int, Any],
    lift: Callable[..., Any],
    lending: object,
    bypassing: object,
) -> None: ...
def speed_up_class(cls: type, /) -> None: ...
