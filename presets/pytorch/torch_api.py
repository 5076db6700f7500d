"""Tensors, scalars and autograd, where C++ has no operator or only a template to derive Python's forms from."""

import sys
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from cxxmirror import Pointer

from ._torch_glue import TensorGlue, _package

__all__ = ["from_blob", "tensor"]
_NAMES = "Bool Char Byte Short UInt16 Int UInt32 Long UInt64 Half Float Double ComplexFloat ComplexDouble"
_NUMPY_TYPES = dict(zip(_NAMES.split(), "?bBhHiIlLefdFD", strict=True))


def tensor(*args: Any, **keywords: Any) -> Any:
    """A tensor of a number, a list or nested lists, with a `ScalarType` or `TensorOptions` if you give one."""
    lt, shape, rows = _package(), [], [each.tolist() if getattr(each, "ndim", 0) > 1 else each for each in args[:1]]
    while rows and all(isinstance(each, list | tuple) and len(each) == len(rows[0]) for each in rows):
        shape, rows = [*shape, len(rows[0])], [item for row in rows for item in row]
    options = args[1] if len(args) > 1 else keywords.get("options", lt.TensorOptions())
    is_bool = bool(rows) and isinstance(rows[0], bool)
    if len(shape) < 2 and not is_bool and not (isinstance(options, lt.TensorOptions) and options.requires_grad()):
        return lt._tensor(*args, **keywords)
    options = lt.TensorOptions(options)
    kinds = {bool if isinstance(e, bool) else int if hasattr(e, "__index__") else float for e in rows}
    dtype = lt.kBool if kinds == {bool} else lt.kLong if kinds == {int} else lt.get_default_dtype_as_scalartype()
    flat = lt._tensor([+each for each in rows], lt.kLong if kinds <= {bool, int} else lt.kDouble)
    made = flat.view(shape).to((options if options.has_dtype() else options.dtype(dtype)).requires_grad(None))
    return made.requires_grad_(options.requires_grad())


def from_blob(data: Any, *args: Any, **keywords: Any) -> Any:
    """A tensor on a buffer or a pointer, which its storage keeps alive. Then come `sizes` and the rest, as in C++."""
    made, held = _package()._from_blob(data, *args, **keywords), (data, Pointer(data))
    _package()._keep_in_storage(made, lambda held=held: None)
    return made


class Function:
    """A custom autograd function. Give a subclass a static `forward(ctx, *inputs)` and `backward(ctx, gradients)`."""

    @classmethod
    def apply(cls: Any, *inputs: Any) -> Any:
        lt, outputs = _package(), list[Any]()
        ours, theirs = lt.TensorBase, getattr(sys.modules.get("torch"), "Tensor", ())
        places = [at for at, e in enumerate(inputs) if (e.defined() if isinstance(e, ours) else isinstance(e, theirs))]

        def forward(context: Any, _: Any) -> Any:
            outputs.append(cls.forward(context, *inputs))
            return outputs[0] if isinstance(outputs[0], list | tuple) else outputs

        def backward(context: Any, gradients: Any) -> Any:
            found = cls.backward(context, gradients)
            found = [lt.Tensor() if e is None else e for e in (found if isinstance(found, list | tuple) else [found])]
            if any(not isinstance(e, lt.Tensor) or e.defined() for at, e in enumerate(found) if at not in places):
                raise RuntimeError(f"{cls.__name__}.backward returned a gradient where forward was given no tensor")
            return [*(found[at] for at in places if at < len(found)), lt.Tensor()]

        results = lt.detail._apply([inputs[at] for at in places], forward, backward)
        return results if isinstance(outputs[0], list | tuple) else results[0]


def _indices(key: Any) -> list[Any]:
    indexing = _package().indexing

    def index(item: Any) -> Any:
        if isinstance(item, slice):
            return indexing.Slice(item.start, item.stop, item.step)
        if isinstance(item, list):
            return tensor(item, _package().kBool if item and isinstance(item[0], bool) else _package().kLong)
        return "..." if item is ... else item

    return [indexing.TensorIndex(index(item)) for item in (key if isinstance(key, tuple) else (key,))]


class TensorProtocols(TensorGlue):
    __slots__ = ()
    __array_priority__ = 1000  # or `numpy.float64(2) * tensor` would leave autograd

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

    def __array__(self: Any, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy

        held, kind = self.detach(), _NUMPY_TYPES.get(self.scalar_type().name)
        if kind is None or not held.is_cpu() or held.is_conj() or held.is_neg() or held._is_zerotensor():
            raise TypeError(f"NumPy has no view of a {held.toString()}, nor of one whose values are computed lazily")
        held.storage().unsafeGetStorageImpl().set_resizable(False)  # Growing it would free what the array shows.
        strides, data = tuple(each * held.itemsize() for each in held.strides()), held.data_ptr()
        layout = {"shape": tuple(held.sizes()), "strides": strides, "data": (data.address() if data else 1, False)}
        interface = {"version": 3, "typestr": numpy.dtype(kind).str, **layout}
        return numpy.array(SimpleNamespace(owner=data, __array_interface__=interface), dtype, copy=copy or None)

    def __dlpack__(self, **options: Any) -> Any:
        return self.__array__().__dlpack__(**options)

    def __dlpack_device__(self) -> Any:
        return self.__array__().__dlpack_device__()

    def register_hook(self, hook: Any) -> int:
        """`hook(gradient)` gives the gradient to go on with, or None. The result is for `remove_hook`."""
        return int(_package()._add_hook(self, hook))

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
