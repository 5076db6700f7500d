"""Builds converters from the specifications in a package's tables: a kind, then its arguments."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from cxxmirror._arrays.scalars import POINTER_TYPES
from cxxmirror._call.upcalls import Signature
from cxxmirror._call.wire import base, callables, containers, memory, numbers, objects, streams, text
from cxxmirror._call.wire.base import Converter

if TYPE_CHECKING:
    from cxxmirror._package.library import Library

Spec = list[Any]


def _times() -> Any:
    return import_module(f"{__name__}.times")


class Converters:
    """The converters of one library. Classes are looked up on first use, so that they can load lazily."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._made: dict[str, Converter] = {}
        make, bound, shim = self.make, self._bound, library.shim
        self._kinds: dict[str, Callable[..., Converter]] = {
            "void": base.Void,
            "receiver": base.Receiver,
            "nothing": base.Nothing,
            "boxed": lambda inner: base.Boxed(make(inner)),
            "nullptr": memory.NullPointer,
            "bool": numbers.Boolean,
            "int": numbers.Integer,
            "float": numbers.Floating,
            "char": numbers.Character,
            "enum": lambda key, *rest: numbers.Enumeration(partial(library.find, key), *rest),
            "complex": numbers.Complex,
            "duration": lambda count, *ratio: _times().Duration(make(count), *ratio),
            "datetime": lambda since_epoch: _times().DateTime(make(since_epoch)),
            "text": text.Text,
            "cstring": text.CString,
            "lent text": lambda: text.Lent(shim.thunk("cxxmirror_assign_text", "")),
            "path": text.Path,
            "untyped": memory.Untyped,
            "numbers": lambda element, *rest: memory.Numbers(make(element), *rest),
            "pointers": lambda first, last, reference: memory.Pointers(make(first), make(last), reference),
            "changed": lambda first, last, reference: memory.Changed(make(first), make(last), reference),
            "this": lambda key, mode: objects.This(bound(key), mode),
            "reference": lambda key, const: objects.Reference(bound(key), const, False),
            "pointer": lambda key, const: objects.Reference(bound(key), const, True),
            "moved": lambda key, prefers: objects.Moved(bound(key), prefers),
            "value": lambda key, const: objects.Value(bound(key), const),
            "owned": lambda key, const, release, any_kind: objects.Owned(
                bound(key), const, release and shim.destructor(release), any_kind
            ),
            "freed": lambda key, when: objects.Freed(bound(key), when),
            "shared": lambda key, const: objects.Shared(bound(key), const, shim.release),
            "array": lambda key: objects.HeldArray(partial(library.find, key), shim.release),
            "number array": lambda code: objects.HeldArray(lambda: POINTER_TYPES[code], shim.release),
            "holder": lambda: objects.Holder(shim.release),
            "sequence": lambda element, *rest: containers.Sequence(make(element), *rest),
            "packed": lambda element, *rest: containers.Packed(make(element), *rest),
            "map": lambda key, value: containers.Map(make(key), make(value)),
            "tuple": lambda *members: containers.Tuple(*map(make, members)),
            "optional": lambda element: containers.Maybe(make(element), False),
            "nullable": lambda element: containers.Maybe(make(element), True),
            "variant": lambda *alternatives: containers.Variant(*map(make, alternatives)),
            "native span": lambda key: objects.NativeSpan(bound(key)),
            "owned text": lambda release: text.OwnedText(shim.destructor(release)),
            "owned memory": lambda inner, release: memory.OwnedMemory(make(inner), shim.destructor(release)),
            "stream": streams.Stream,
            "function": lambda name, *types: callables.FunctionObject(self.signature(*types), name),
            "function pointer": lambda name, *types: callables.FunctionPointer(self.signature(*types), name, shim),
        }

    def _bound(self, key: str) -> Callable[[], Any]:
        return lambda: self._library.bound(key)

    def make(self, spec: Spec) -> Converter:
        name = repr(spec)
        if name not in self._made:
            self._made[name] = self._kinds[spec[0]](*spec[1:])
        return self._made[name]

    def signature(self, result: Spec, *arguments: Spec) -> Signature:
        return Signature(self.make(result), tuple(map(self.make, arguments)))
