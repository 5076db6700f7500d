"""Shares tensors with Python's torch, without a copy."""

from __future__ import annotations

import ctypes
import sys
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    import torch

_new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


def _package() -> Any:
    return sys.modules[__name__.rpartition(".")[0]]


class TensorGlue:
    __slots__ = ()

    @classmethod
    def from_torch(cls, tensor: torch.Tensor) -> Self:
        """The same tensor as a C++ `Tensor`."""
        if not isinstance(tensor, getattr(sys.modules.get("torch"), "Tensor", ())):
            raise TypeError(f"from_torch takes a torch.Tensor, not {type(tensor).__qualname__}")
        shared: Self = _package()._tensor_from_impl(tensor._cdata)
        return shared

    def to_torch(self) -> torch.Tensor:
        """The same tensor as a `torch.Tensor`."""
        import torch

        # The copy holds the tensor, whatever another thread does to this wrapper.
        held = _package().Tensor(self)
        impl = _package()._impl_of(held)
        if not impl:
            raise ValueError("an undefined tensor has no form in Python's torch")
        return torch._C._wrap_tensor_impl(_new_capsule(impl, None, None))  # type: ignore[attr-defined,no-any-return]
