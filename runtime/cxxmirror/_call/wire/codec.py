"""A type that a codec describes on top of another wire."""

from __future__ import annotations

from typing import Any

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
