"""Why a declaration is left out, and the report's entries."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from generator._model.declarations import Place


class Reason(Enum):
    """The value is the preset rule that would help; `{}` stands for the declaration's name."""

    SKIPPED = "remove the rule that skips {}, or list it under `members`"
    CLASS_TEMPLATE = 'match = "{}<ARGUMENTS>" with a name'
    FUNCTION_TEMPLATE = 'instances = {{ NAME = "{}<ARGUMENTS>(TYPES)" }}'
    VARIABLE_TEMPLATE = "a constant in a C++ helper that names one instance of {}"
    MACRO = "an inline function in a C++ helper that expands {}"
    VARIADIC = "an inline function in a C++ helper that calls {} with fixed arguments"
    DELETED = "none: C++ forbids calling {}"
    UNSUPPORTED_TYPE = 'match = "{}" with @Cast or an [adapter] for the type'
    UNBOUND_TYPE = "a rule that matches the type that {} uses, or an [adapter] for it"
    PYTHON_VALUE = 'match = "{}" with a name, to bind it as a class'
    NO_PYTHON_FORM = 'match = "{}" with a name'
    NOT_CONSTRUCTIBLE = "none: Python could not create or destroy the object of {}"
    DOES_NOT_COMPILE = "an inline function in a C++ helper that calls {} in a way that compiles"
    DOES_NOT_LINK = "`link` or `sources` under [library], for the code that defines {}"
    OVER_LIMIT = 'match = "{}<ARGUMENTS>" with a name, to ask for this instance alone'


class Unbindable(Exception):
    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason
        self.detail = detail


@dataclass(frozen=True)
class Failure:
    """Why the compiler or the linker rejected a thunk. It `lasts` if its symbol alone says what was judged."""

    reason: Reason
    detail: str
    lasts: bool = False


@dataclass(frozen=True)
class Typed:
    """A parameter or a result, as both languages see it."""

    name: str
    cpp: str
    python: str
    annotations: tuple[str, ...] = ()
    optional: bool = False


@dataclass(frozen=True)
class Guess:
    """Something about a parameter, or else the result, that no fact decided, and the annotation that overrules it."""

    position: int | None
    decision: str
    overruled_by: str


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One public declaration. It has either a `python` name or a `reason`."""

    kind: str
    name: str
    signature: str = ""
    place: Place
    python: str | None = None
    reason: Reason | None = None
    detail: str = ""
    annotations: tuple[str, ...] = ()
    parameters: tuple[Typed, ...] = ()
    result: Typed | None = None
    # Facts that a caller of the report may want, such as `static`, `noexcept`, `template` or `varargs`.
    marks: tuple[str, ...] = ()
    differs: str | None = None
    guesses: tuple[Guess, ...] = ()
    on_demand: bool = False


TYPE_CANNOT_CROSS = (Reason.UNSUPPORTED_TYPE, Reason.UNBOUND_TYPE)
