"""Lets the compiler choose: which types the arguments have, and what the call then reaches."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace

from generator._parse.ask.probes import HELPERS, Answer, Probe, Prober, ask, expression_probe
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.resolve import callables
from generator._parse.resolve.arguments import (
    ANY,
    Form,
    Role,
    Variant,
    is_changeable,
    with_temporaries,
    with_text_at_run_time,
)
from generator._parse.resolve.refusals import Refused
from generator._parse.scan.types import TypeReader

_MOST_BODIES = 6
_NO_ITERATOR = re.compile(r"indirection requires pointer operand|cannot increment value|std::iterator_traits<")
_CONSTEVAL = "call to consteval function"
_ANNOTATE = "Annotate the callable's result, as in `def f(x) -> float`."


@dataclass(frozen=True)
class Attempt:
    """One way to write the call. `forms` are in the order of the parameters, and `write` takes their expressions."""

    forms: Variant
    write: Callable[[Sequence[str]], str]
    names: tuple[str | None, ...] = ()  # what each parameter must be called

    @property
    def expression(self) -> str:
        return self.write([each.expression for each in self.forms])

    def with_form(self, position: int, form: Form) -> Attempt:
        return Attempt((*self.forms[:position], form, *self.forms[position + 1 :]), self.write, self.names)


@dataclass(frozen=True)
class Choice:
    """`callee` has its body, and is None where the expression calls no function of the library's."""

    attempt: Attempt
    callee: Cursor | None
    result: ClangType


class Chooser:
    """`values` are the templates that cross as Python values."""

    def __init__(self, prober: Prober, types: TypeReader, values: Container[str | None]) -> None:
        self._prober = prober
        self._types = types
        self._values = values

    def choose(self, attempts: Sequence[Attempt], fits: Callable[[Choice], bool]) -> Choice:
        """The first attempt that compiles, body and all, and whose choice `fits`."""
        first = None
        if all(each.role is not Role.CALLABLE for each in attempts[0].forms):
            first = self._run(attempts[0])
            if isinstance(first, Choice) and _is_sound(first) and fits(first):
                return self._changing(first)
        answers = self._prober.run(ask(expression_probe(each.expression)) for each in attempts)
        failure = first if isinstance(first, Answer) and first.deep else None
        tried = 0
        for attempt, answer in zip(attempts, answers, strict=True):
            if failure and not all(_may_mend(each, failure) for each in _changes(attempts[0], attempt)):
                continue
            if answer.type is None:
                failure = failure or (answer if answer.deep and ANY not in attempt.forms else None)
            elif tried < _MOST_BODIES and _is_sound(seen := _choice(attempt, answer, answer.type)) and fits(seen):
                tried += 1
                outcome = self._run(self._with_signatures(seen))
                if isinstance(outcome, Choice):
                    return self._changing(outcome)
                failure = failure or outcome
        if failure and first and (mended := self._mended(attempts[0], failure, fits)):
            return mended
        raise _refusal(failure or answers[0], attempts[0])

    def _mended(self, attempt: Attempt, failure: Answer, fits: Callable[[Choice], bool]) -> Choice | None:
        """A body may refuse lvalues, and a parameter may want its text at compile time."""
        wholes = dict.fromkeys((attempt.forms, *[with_temporaries(attempt.forms)] * failure.deep))
        texts = with_text_at_run_time if failure.deep or _CONSTEVAL in failure.error else lambda _: ()
        others = [replace(attempt, forms=each) for whole in wholes for each in (whole, *texts(whole))][1:]
        answers = self._prober.run(ask(expression_probe(each.expression)) for each in others)
        outcomes = (self._run(each) for each, answer in zip(others, answers, strict=True) if answer.type)
        return next((each for each in outcomes if isinstance(each, Choice) and _is_sound(each) and fits(each)), None)

    def undeduced(self, choice: Choice) -> tuple[int, ...]:
        """The arguments that can be anything, and still lead to the same function."""
        attempts = (choice.attempt.with_form(at, ANY) for at in range(len(choice.attempt.forms)))
        callees = (each.function for each in self._prober.run(ask(expression_probe(e.expression)) for e in attempts))
        return tuple(
            at for at, each in enumerate(callees) if each and choice.callee and each.symbol == choice.callee.symbol
        )

    def _run(self, attempt: Attempt) -> Choice | Answer:
        """In a unit of its own, since clang reports a body that fails only once."""
        probes = Probe(f"void cxxmirror_answer() {{ {attempt.expression}; }}"), expression_probe(attempt.expression)
        body, result = self._prober.run(map(ask, probes))
        if body.cursor is None or result.type is None:
            return result if body.cursor else body
        return _choice(attempt, body, result.type)

    def _with_signatures(self, choice: Choice) -> Attempt:
        attempt, result = choice.attempt, choice.result
        if callables.REPLY in result.spelling:
            raise Refused(f"its own result depends on what a Python callable returns. {_ANNOTATE}")
        deduced = f"{result.spelling} {choice.callee.type.canonical.spelling if choice.callee else ''}"
        if callables.CALLABLE not in deduced:
            return attempt
        holder = result.without_reference.unqualified.spelling if callables.CALLABLE in result.spelling else None
        found = callables.discover(attempt.expression, holder, self._prober, self._types, self._values)
        for position, form in enumerate(attempt.forms):
            if form.role is Role.CALLABLE:
                number = int(str(form.type).partition("<")[2].partition(",")[0])
                attempt = attempt.with_form(position, Form(found.get(number, "std::function<void()>")))
        return attempt

    def _changing(self, choice: Choice) -> Choice:
        """A container goes as an lvalue, or as a pointer that is not const, only if the body has to write to it."""
        parameters = choice.callee.type.canonical.parameters() if choice.callee else []
        for position, (form, parameter) in enumerate(zip(choice.attempt.forms, parameters, strict=False)):
            if is_changeable(form) and parameter.spelling.endswith("&&"):
                read = self._run(choice.attempt.with_form(position, Form(f"const {form.type}&")))
                if isinstance(read, Answer):
                    written = self._run(choice.attempt.with_form(position, Form(f"{form.type}&")))
                    choice = written if isinstance(written, Choice) else choice
            elif form.role is Role.ITERATOR and not parameter.spelling.startswith("const "):
                read = self._run(choice.attempt.with_form(position, Form(f"const {form.type}")))
                choice = read if isinstance(read, Choice) and _is_alike(read, choice) else choice
        return choice


def _choice(attempt: Attempt, answer: Answer, result: ClangType) -> Choice:
    callee = answer.function
    return Choice(attempt, None if callee is None or callee.name.startswith("cxxmirror_") else callee, result)


def _changes(first: Attempt, other: Attempt) -> list[Form]:
    return [each for each in other.forms if each not in first.forms]


def _is_alike(one: Choice, other: Choice) -> bool:
    places = [each.callee and each.callee.position for each in (one, other)]
    return places[0] == places[1] and one.result.spelling == other.result.spelling


def _may_mend(form: Form, failure: Answer) -> bool:
    if form.role is Role.ITERATOR:
        return any(map(_NO_ITERATOR.search, (failure.error, *failure.notes)))
    return form.role not in (Role.HANDLE, Role.UNTYPED)


def _is_sound(choice: Choice) -> bool:
    """Nothing was deduced from an argument that has no type, and each keyword reached its parameter."""
    callee = choice.callee
    deduced = f"{choice.result.spelling} {callee.display_name if callee else ''}"
    if f"{HELPERS}::Anything" in f"{deduced} {callee.type.canonical.spelling if callee else ''}":
        return False
    given = [each.name for each in callee.parameters()] if callee else []
    return callee is None or all(name in (None, *given[at : at + 1]) for at, name in enumerate(choice.attempt.names))


def _refusal(answer: Answer, attempt: Attempt) -> Refused:
    if answer.cursor is not None:
        untyped = any(each.role is Role.UNTYPED for each in attempt.forms)
        return Refused("an argument has no C++ type to deduce from" if untyped else "no template takes these arguments")
    refusal = Refused.by(answer)
    return Refused(f"{refusal}\n{_ANNOTATE}") if callables.REPLY in answer.error else refusal
