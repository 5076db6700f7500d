"""Builds converters for the wires in a package's tables, whose kinds `_abi.WIRES` lists."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from cxxmirror._arrays.scalars import POINTER_TYPES
from cxxmirror._call.converter import Boxed, Bytes, Converter, Nothing, Receiver, Void
from cxxmirror._call.upcalls import Signature
from cxxmirror._call.wire import callables, codec, containers, exceptions, memory, numbers, objects, streams, text
from cxxmirror._codecs import load_codec

if TYPE_CHECKING:
    from cxxmirror._call.protocols import Resolver

Spec = list[Any]


def _imported(module: str, name: str, *arguments: Any) -> Converter:
    """Imported on first use, so that a package that has no need of it starts without it."""
    converter: Converter = getattr(import_module(f"{__name__}.{module}"), name)(*arguments)
    return converter


class Converters:
    """The converters of one library. Classes are looked up on first use, so that they can load lazily."""

    def __init__(self, library: Resolver) -> None:
        self._library = library
        self._made: dict[str, Converter] = {}
        make, bound, shim = self.make, self._bound, library.shim
        # JavaCPP's style passes typed pointers for strings and containers, and wrappers for pointers to pointers.
        javacpp = library.index.get("javacpp", False)
        sequence, packed = (partial(each, takes_pointers=javacpp) for each in (containers.Sequence, containers.Packed))
        pointers = partial(_imported, "filling", "FillingPointers") if javacpp else memory.Pointers
        changed = partial(_imported, *(("filling", "FillingChanged") if javacpp else ("changed", "Changed")))
        self._kinds: dict[str, Callable[..., Converter]] = {
            "void": Void,
            "receiver": Receiver,
            "nothing": Nothing,
            "boxed": lambda inner: Boxed(make(inner)),
            "nullptr": memory.NullPointer,
            "bool": numbers.Boolean,
            "int": numbers.Integer,
            "float": numbers.Floating,
            "char": numbers.Character,
            "enum": lambda key, *rest: numbers.Enumeration(partial(library.find, key), *rest),
            "text": partial(text.Text, takes_pointers=javacpp),
            "cstring": partial(text.CString, takes_pointers=javacpp),
            "bytes": Bytes,
            "lent text": lambda: text.Lent(shim.thunk("cxxmirror_assign_text", "")),
            "untyped": memory.Untyped,
            "numbers": lambda element, *rest: memory.Numbers(make(element), *rest),
            "pointers": lambda first, last, reference: pointers(make(first), make(last), reference),
            "changed": lambda first, last, *rest: changed(make(first), make(last), *rest),
            "this": lambda key, *rest: objects.This(bound(key), *rest),
            "reference": lambda key, const: objects.Reference(bound(key), const, False),
            "pointer": lambda key, const: objects.Reference(bound(key), const, True),
            "moved": lambda key, *rest: objects.Moved(bound(key), *rest),
            "value": lambda key, const: objects.Value(bound(key), const),
            "owned": lambda key, const, release, *rest: objects.Owned(
                bound(key), const, release and shim.destructor(release), *rest
            ),
            "freed": lambda key, when: objects.Freed(bound(key), when),
            "shared": lambda key, const: objects.Shared(bound(key), const, shim.release),
            "array": lambda key: objects.HeldArray(partial(library.find, key), shim.release),
            "number array": lambda code: objects.HeldArray(lambda: POINTER_TYPES[code], shim.release),
            "holder": lambda: objects.Holder(shim.release),
            "cells": partial(_imported, "bulk", "Cells"),
            "sequence": lambda element, *rest: sequence(make(element), *rest),
            "packed": lambda element, *rest: packed(make(element), *rest),
            "map": lambda key, value: containers.Map(make(key), make(value)),
            "tuple": lambda *members: containers.Tuple(*map(make, members)),
            "optional": lambda element: containers.Maybe(make(element), False),
            "nullable": lambda element: containers.Maybe(make(element), True),
            "variant": lambda *alternatives: containers.Variant(*map(make, alternatives)),
            "in place": lambda spelling, writable, inner: containers.InPlace(spelling, writable, make(inner)),
            "codec": lambda *spec: codec.Coded(load_codec(*spec), make(spec[2])),
            "ndarray": partial(_imported, "ndarrays", "NDArray", shim.release),
            "adapted": lambda module, name, inner: codec.Adapted(partial(library.helper, module, name), make(inner)),
            "native span": lambda key: objects.NativeSpan(bound(key)),
            "owned text": lambda release: text.OwnedText(shim.destructor(release)),
            "owned memory": lambda inner, release: memory.OwnedMemory(make(inner), shim.destructor(release)),
            "stream": streams.Stream,
            "exception": exceptions.Exceptions,
            "function": lambda name, *types: callables.FunctionObject(self._signature(*types), name),
            "function pointer": lambda name, *types: callables.FunctionPointer(self._signature(*types), name, shim),
        }

    def _bound(self, key: str) -> objects.Find:
        return objects.Find(partial(self._library.bound, key), partial(self._library.may_take, key))

    def make(self, spec: Spec) -> Converter:
        name = repr(spec)
        if name not in self._made and isinstance(spec[-1], dict):
            self._made[name] = _imported("bulk", "Bulk", self.make(spec[:-1]), spec)
        elif name not in self._made:
            self._made[name] = self._kinds[spec[0]](*spec[1:])
        return self._made[name]

    def _signature(self, result: Spec, *arguments: Spec) -> Signature:
        return Signature(self.make(result), tuple(map(self.make, arguments)))
