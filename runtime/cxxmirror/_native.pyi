# The accelerator, whose sources are in _accelerator/.
# It also has every name of _core/state.py, _core/ownership.py and _core/places.py.

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from cxxmirror._core.ownership import *  # noqa: F403
from cxxmirror._core.places import *  # noqa: F403
from cxxmirror._core.state import *  # noqa: F403

pointer_methods: dict[str, Any]
pinned: dict[int, Any]
thread: Any

class Wire:
    def __init__(self, resolver: object, spec: list[Any], inner: tuple[Wire, ...], /) -> None: ...

class Class:
    def __init__(
        self,
        *,
        bound: object,
        python: type,
        describe: Callable[[Any], tuple[Any, ...]],
        destroy: Callable[[int], object] | None,
        release: Callable[[int], object],
        share: int,
        size: int,
        view: str | None,
        polymorphic: bool,
        trivially_copyable: bool,
        accepts: bool,
        always_shared: bool,
        pool: bool,
        footprint: int,
        copies_to_move: bool,
    ) -> None: ...
    def learn(self, value: object, constructor: Call, /) -> None: ...
    def forget_dynamic_types(self) -> None: ...
    def direct(self, wrapper: object, /) -> None: ...

class Overload:
    def __init__(
        self,
        table: Mapping[str, Any],
        shim: object,
        this: Wire | None,
        wires: tuple[Wire, ...],
        getters: tuple[Overload | None, ...],
        result: Wire,
        constructs: Class | None,
        subclassed: bool,
        /,
    ) -> None: ...

class Call:
    def __init__(
        self, role: str, overloads: tuple[Overload, ...], resolve: Callable[..., Any] = ..., first: bool = False, /
    ) -> None: ...

class Entry:
    def __init__(
        self,
        function: Callable[..., Any],
        name: str,
        describe: Callable[[str], Call | Class | tuple[Any, ...]],
        retry: bool = False,
        gives: str = "",
        /,
    ) -> None: ...
    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...

class Template(Entry):
    def __init__(
        self,
        name_instance: Callable[[Any], Any],
        function: Callable[..., Any],
        name: str,
        describe: Callable[[str], Call | Class],
        /,
    ) -> None: ...

class Buffer: ...
class Field(property): ...
class Variable: ...

class Destructor:
    def __init__(self, thunk: int, /) -> None: ...
    def __call__(self, address: int, /) -> None: ...

class Raiser:
    def __init__(self, translator: object, types: Mapping[str, Any], classes: Mapping[str, Any], /) -> None: ...
    def __call__(self, *args: Any) -> None: ...

class Ticks:
    def __init__(self, twin: object, numerator: int, denominator: int, floating: bool, epoch: object, /) -> None: ...

def lock_shared(descriptor: int, /) -> None: ...
def load_shim(path: str, /) -> int: ...
def symbol_address(handle: int, symbol: str, /) -> int: ...
def read_constant(thunk: int, /) -> int: ...
def attach_shim(handle: int, raise_error: Callable[..., object], symbol: str, /) -> bool: ...
def close_gate() -> None: ...
def instance_at(address: int, /) -> Any: ...
def share_in(instance: object, /) -> Any: ...
def let_go(instance: object, /) -> bool: ...
def iterate(container: Any, /, *steps: Callable[..., Any]) -> Iterator[Any]: ...
def iterate_by_index(container: Any, size: Callable[..., int], get: Callable[..., Any], /) -> Iterator[Any]: ...
def speed_up_class(cls: type, /) -> None: ...
def speed_up_values(out: type, optional: type, /) -> None: ...
