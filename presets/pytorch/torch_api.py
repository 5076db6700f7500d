"""Python's protocols for tensors, scalars and modules, where C++ has no operator to derive them from."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ._torch_glue import TensorGlue, _package


def _indices(key: Any) -> list[Any]:
    indexing = _package().indexing

    def index(item: Any) -> Any:
        if isinstance(item, slice):
            return indexing.Slice(item.start, item.stop, item.step)
        if isinstance(item, list):
            return _package().tensor(item, _package().kBool if item and isinstance(item[0], bool) else _package().kLong)
        return "..." if item is ... else item

    return [indexing.TensorIndex(index(item)) for item in (key if isinstance(key, tuple) else (key,))]


class TensorProtocols(TensorGlue):
    __slots__ = ()

    def __getitem__(self: Any, key: Any) -> Any:
        return self.index(_indices(key))

    def __setitem__(self: Any, key: Any, value: Any) -> None:
        self.index_put_(_indices(key), value)

    def __len__(self: Any) -> int:
        if not self.dim():
            raise TypeError("a tensor with no dimensions has no length")
        return int(self.size(0))

    def __iter__(self: Any) -> Iterator[Any]:
        return iter(self.unbind())

    def __bool__(self: Any) -> bool:
        return bool(self.is_nonzero())

    def __float__(self: Any) -> float:
        return float(self.item())

    def __int__(self: Any) -> int:
        return int(self.item())

    def __matmul__(self: Any, other: Any) -> Any:
        return self.matmul(other)

    def __pow__(self: Any, exponent: Any) -> Any:
        return self.pow(exponent)

    def __rpow__(self, base: Any) -> Any:
        return _package().pow(base, self)

    def __hash__(self) -> int:
        return int(_package()._impl_of(self))

    def __repr__(self: Any) -> str:
        return f"<Tensor {self.toString()} {self.sizes()}>" if not self.isNull() and self.defined() else "<no Tensor>"


class ListProtocols:
    __slots__ = ()

    def __eq__(self: Any, other: object) -> bool:
        return isinstance(other, list | tuple | type(self)) and list(self) == list(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self: Any) -> str:
        return "<closed>" if self.isNull() else repr(list(self))

    def __str__(self) -> str:
        return repr(self)


class ScalarProtocols:
    __slots__ = ()

    def value(self: Any) -> bool | int | float | complex:
        """The number that it holds."""
        if self.isComplex():
            return complex(self.toComplexDouble())
        return bool(self.toBool()) if self.isBoolean() else self.toDouble() if self.isFloatingPoint() else self.toLong()

    def __float__(self: Any) -> float:
        return float(self.toDouble())

    def __int__(self) -> int:
        return int(self.value().real)

    def __bool__(self) -> bool:
        return bool(self.value())

    def __eq__(self, other: object) -> bool:
        return self.value() == (other.value() if isinstance(other, ScalarProtocols) else other)

    def __hash__(self) -> int:
        return hash(self.value())


class ModuleProtocols:
    __slots__ = ()

    def __call__(self: Any, *args: Any, **kwargs: Any) -> Any:
        return self.forward(*args, **kwargs)
