"""Generated functions that do nothing but pass their arguments on to one of the part's calls."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import CodeType, FunctionType
from typing import TypeVar

T = TypeVar("T")

_TAKES_ANY = 0x04 | 0x08  # the flags of a code object with *args and **kwargs


def called_by(function: object, *, is_setter: bool = False) -> str | None:
    """The name of the call, if this is a forwarder. A setter, like `__init__`, does not return what the call gives."""
    if type(function) is not FunctionType:
        return None
    code = function.__code__
    names = code.co_names
    if len(names) != 2 or names[0] != "_call":
        return None
    start = "return " if not is_setter and code.co_name != "__init__" else "'doc'\n    " if function.__doc__ else ""
    return names[1] if code.co_code == _bytecode(code.co_argcount, takes_any(code), start) else None


def takes_any(code: CodeType) -> bool:
    return code.co_flags & _TAKES_ANY == _TAKES_ANY


@cache
def _bytecode(count: int, with_rest: bool, start: str) -> bytes:
    """Only the bytecode tells `f(self, index)` from `f(self, *index)`."""
    names = ", ".join([*(f"p{index}" for index in range(count)), *(["*args", "**kwargs"] if with_rest else [])])
    scope: dict[str, FunctionType] = {}
    exec(f"def forwarder({names}):\n    {start}_call.name({names})", scope)
    return scope["forwarder"].__code__.co_code


def passed_on(
    forwarder: FunctionType, args: Sequence[T], kwargs: Mapping[str, T], from_default: Callable[[object], T]
) -> tuple[list[T], dict[str, T]] | None:
    """The arguments that the call gets, or None if the forwarder would not simply hand them over."""
    code = forwarder.__code__
    names = code.co_varnames[: code.co_argcount]
    if takes_any(code):
        return (list(args), dict(kwargs)) if len(args) >= len(names) else None
    missing = names[len(args) :]
    if len(args) > len(names) or not kwargs.keys() <= set(missing) - set(names[: code.co_posonlyargcount]):
        return None
    defaults = zip(reversed(names), reversed(forwarder.__defaults__ or ()), strict=False)
    known = {name: from_default(value) for name, value in defaults} | dict(kwargs)
    return ([*args, *(known[name] for name in missing)], {}) if known.keys() >= set(missing) else None
