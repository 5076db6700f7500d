"""Containers of layers and the inputs of TorchScript, which C++ takes through variadic templates."""

from numbers import Real
from typing import Any

from ._torch_glue import _package


def _ivalue(value: Any) -> Any:
    if isinstance(value, dict):
        return _package()._dict([*map(_ivalue, value)], [*map(_ivalue, value.values())])
    if isinstance(value, tuple):
        return _package().IValue(_package().ivalue.Tuple.create([*map(_ivalue, value)]))
    return _package()._list([*map(_ivalue, value)]) if isinstance(value, list) else _package().IValue(value)


def _is_compound(value: Any) -> bool:
    """C++ itself makes a list of a list or a tuple that holds only numbers or only tensors."""
    if not isinstance(value, list | tuple) or not value:
        return isinstance(value, list | tuple | dict)
    kinds = set(map(type, value))
    is_numbers = all(issubclass(each, Real) and each is not bool for each in kinds)
    return not (is_numbers or all(hasattr(each, "requires_grad") for each in kinds))


class ModuleProtocols:
    __slots__ = ()

    def __call__(self: Any, *args: Any, **kwargs: Any) -> Any:
        return self.forward(*args, **kwargs)


class LayerList:
    __slots__ = ()

    def __init__(self: Any, *layers: Any, **keywords: Any) -> None:
        """It takes layers, or a dict of them by name."""
        only = layers[0] if len(layers) == 1 else None
        is_own = type(only) in (type(self), _package().nn.SequentialImpl)
        is_plain = len(layers) == 1 and not isinstance(only, dict) and (is_own or not hasattr(only, "forward"))
        self._construct(*(layers if is_plain else ()), **keywords)
        for each in only.items() if isinstance(only, dict) else () if is_plain else zip(layers):
            self.push_back(*each)

    def __len__(self: Any) -> int:
        return int(self.size())

    def __iter__(self: Any) -> Any:
        return iter(self.children())


class Erasure(ModuleProtocols):
    __slots__ = ()

    @staticmethod
    def _of(layer: Any) -> Any:
        """C++ calls a standard layer by itself, and any other through its `forward` in Python."""
        lt, forward = _package(), layer.forward
        is_standard = type(layer).__module__ == lt.nn.__name__ and not isinstance(layer, lt.nn.SequentialImpl)
        return lt.detail._any_module(layer, None if is_standard else forward)


class IValueProtocols:
    __slots__ = ()

    def __init__(self: Any, *args: Any, **keywords: Any) -> None:
        self._construct(*(_ivalue(each) if _is_compound(each) else each for each in args), **keywords)


class MethodProtocols:
    __slots__ = ()

    def __call__(self, stack: Any, kwargs: Any = None) -> Any:
        stack = [stack] if hasattr(stack, "requires_grad") else stack  # A tensor would be taken apart.
        return _package()._run(self, [*map(_ivalue, stack)], {k: _ivalue(v) for k, v in dict(kwargs or {}).items()})


class ScriptProtocols:
    __slots__ = ()

    def forward(self: Any, inputs: Any, kwargs: Any = None) -> Any:
        return self.get_method("forward")(inputs, kwargs)

    def run_method(self: Any, method_name: str, *args: Any) -> Any:
        return self.get_method(method_name)(args)
