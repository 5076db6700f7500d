"""A type that a codec or a preset's Python class describes on top of another wire."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cxxmirror._abi import EXACT
from cxxmirror._call.converter import Converter
from cxxmirror._call.frame import Frame
from cxxmirror._codecs import Codec, Form


class Coded(Converter):
    def __init__(self, codec: Codec, wire: Converter) -> None:
        self._codec = codec
        self._wire = wire

    def _form_of(self, value: Any) -> Form | None:
        for form in self._codec.forms:
            if isinstance(value, form.python) and (form.when is None or form.when(value)):
                return form
        return None

    def rank(self, value: Any) -> int | None:
        form = self._form_of(value)
        return None if form is None else form.rank

    def lower(self, value: Any, frame: Frame) -> int:
        form = self._form_of(value)
        assert form is not None and form.to_wire is not None
        if isinstance(form.to_wire, tuple):
            return self._wire.lower(tuple(getattr(value, name) for name in form.to_wire), frame)
        return self._wire.lower(form.to_wire(value), frame)

    def lift(self, raw: Any, frame: Frame) -> Any:
        value = self._wire.lift(raw, frame)
        return self._codec.from_wire(*value) if self._codec.spreads else self._codec.from_wire(value)


class Adapted(Converter):
    """`python` gives a class whose `to_cpp` and `from_cpp` convert. The first may give NotImplemented."""

    def __init__(self, python: Callable[[], Any], wire: Converter) -> None:
        self._python = python
        self._wire = wire
        self.lends = wire.lends

    def rank(self, value: Any) -> int | None:
        plain = self._python().to_cpp(value)
        rank = None if plain is NotImplemented else self._wire.rank(plain)
        return EXACT if rank is not None and type(value) is self._python() else rank

    def refusal(self, value: Any) -> str | None:
        plain = self._python().to_cpp(value)
        return None if plain is NotImplemented else self._wire.refusal(plain)

    def lower(self, value: Any, frame: Frame) -> int:
        plain = self._python().to_cpp(value)
        frame.records.append(plain)
        return self._wire.lower(plain, frame)

    def take(self, value: Any, frame: Frame) -> int | None:
        plain = self._python().to_cpp(value)
        frame.records.append(plain)
        return None if plain is NotImplemented else self._wire.take(plain, frame)

    def lift(self, raw: Any, frame: Frame) -> Any:
        return self._python().from_cpp(self._wire.lift(raw, frame))
