"""What the compiler made of a question."""

from __future__ import annotations

from dataclasses import dataclass

from generator._model.declarations import Function, Variable
from generator._model.questions import Question
from generator._model.types import RecordType, Type


@dataclass(frozen=True, kw_only=True)
class Resolution:
    """It has a `refusal`, a `type`, a `variable` or a `function`, or else C++ chose a function that is `plain`.

    `owner` is the class of the receiver, or the one that is constructed. A function that is `written` is no
    declaration, and stands for its operator's expression. `undeduced` has the positions of the arguments whose types
    make no difference to the choice. A type `has_class` unless it crosses as a Python value. `wrappings` has the
    position of each argument that is not passed as it is, with the expression for it around a `$`.
    """

    question: Question
    refusal: str = ""
    type: Type | None = None
    has_class: bool = False
    variable: Variable | None = None
    function: Function | None = None
    plain: bool = False
    owner: RecordType | None = None
    written: bool = False
    undeduced: tuple[int, ...] = ()
    wrappings: tuple[tuple[int, str], ...] = ()
