"""Pointers that came from a C++ reference, and so also behave as the number they point at."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from cxxmirror._arrays.scalar_pointer import ScalarPointer, read_at
from cxxmirror._core.closing import live_owner
from cxxmirror._pointer.pointer import Pointer

_UNARY: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "bool": bool,
    "ceil": operator.methodcaller("__ceil__"),
    "complex": complex,
    "float": float,
    "floor": operator.methodcaller("__floor__"),
    "format": format,
    "hash": hash,
    "int": int,
    "neg": operator.neg,
    "pos": operator.pos,
    "round": round,
    "str": str,
    "trunc": operator.methodcaller("__trunc__"),
}
_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "divmod": divmod,
    "floordiv": operator.floordiv,
    "mod": operator.mod,
    "mul": operator.mul,
    "pow": pow,
    "sub": operator.sub,
    "truediv": operator.truediv,
}
_INTEGER_UNARY: dict[str, Callable[..., Any]] = {"index": int, "invert": operator.invert}
_BITWISE = ("and", "lshift", "or", "rshift", "xor")


def _value(operand: Any) -> Any:
    return read_at(operand, operand._cxx, 0) if getattr(operand, "_cxx_is_reference", False) else operand


def _on_value(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *operands: function(*map(_value, operands))


def _reflected(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, other: function(_value(other), _value(self))


def _describe(self: Pointer) -> str:
    return f"{type(self).__name__}({_value(self)!r})" if live_owner(self) else Pointer.toString(self)


def _as_array(self: Pointer, dtype: Any = None, copy: bool | None = None) -> Any:
    import numpy

    if copy is False:
        raise ValueError("a reference converts as its value, which is a copy; asNumpy(1) gives a view")
    return numpy.array(_value(self), dtype or self._cxx.format)


def _mixin(name: str, plain: dict[str, Callable[..., Any]], binary: dict[str, Callable[..., Any]]) -> type:
    members = {f"__{each}__": _on_value(function) for each, function in (plain | binary).items()}
    members |= {f"__r{each}__": _reflected(function) for each, function in binary.items()}
    return type(name, (), {"__slots__": (), **members})


_Number = _mixin("_Number", _UNARY | {name: getattr(operator, name) for name in _COMPARISONS}, _ARITHMETIC)
_Integer = _mixin("_Integer", _INTEGER_UNARY, {name: getattr(operator, f"__{name}__") for name in _BITWISE})


def reference_type(pointer_type: type[ScalarPointer[Any]]) -> type[ScalarPointer[Any]]:
    """The subclass of a typed pointer that stands for a reference to one element."""
    # Only integers get __index__: a float that has it would pass for an integer argument.
    mixins = (_Number,) if pointer_type._cxx.format in "fdg" else (_Number, _Integer)
    members = {
        "__slots__": (),
        "__module__": pointer_type.__module__,
        "__doc__": f"A `{pointer_type._cxx.name}&`: a `{pointer_type.__name__}` that also acts as its current value.",
        "__repr__": _describe,
        "__array__": _as_array,
        "value": property(lambda self: self.get(), lambda self, number: self.put(number), doc="As on an `Out`."),
        "__iter__": None,  # a number must not pass for a sequence
        "_cxx_is_reference": True,
    }
    return type(pointer_type.__name__.replace("Pointer", "Reference"), (*mixins, pointer_type), members)
