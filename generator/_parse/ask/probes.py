"""Questions for the compiler, asked in rounds of small translation units on top of the precompiled header.

A job is a generator that yields probes and is resumed with their answers. All jobs advance together, so the
number of units grows with the length of the longest job, not with the number of jobs.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import FUNCTIONS, Kind
from generator._parse.clang.units import Unit

HELPERS = "cxxmirror_probe"

# C++17 that needs no header. It goes before the library's headers, where their macros cannot reach it.
# `Facts` and `Abilities` are used through explicit instantiation, the one place where a private class may be named.
HELPER_DEFINITIONS = f"""\
namespace {HELPERS} {{
template <class T> T&& cxxmirror_value();
template <class T> void cxxmirror_destroy(T& object) {{ object.~T(); }}
struct Anything {{ template <class T> operator T&() const; }};
template <class T, class... A> auto creates(int) -> decltype(::new T(cxxmirror_value<A>()...), char());
template <class T, class... A> long creates(...);
template <int, class T> struct Facts {{
    T* subject;
    char complete[1 + (sizeof(T) >= 0)], polymorphic[1 + __is_polymorphic(T)], abstract[1 + __is_abstract(T)],
        final[1 + __is_final(T)], aggregate[1 + __is_aggregate(T)], destructible[1 + __is_destructible(T)],
        virtual_destructor[1 + __has_virtual_destructor(T)], trivially_copyable[1 + __is_trivially_copyable(T)],
        trivially_destructible[1 + __is_trivially_destructible(T)];
}};
template <int, class T> struct Abilities {{
    char create[1 + (sizeof(creates<T>(0)) == 1)], copy[1 + (sizeof(creates<T, const T&>(0)) == 1)],
        move[1 + (sizeof(creates<T, T>(0)) == 1)], copy_assign[1 + __is_assignable(T&, const T&)],
        move_assign[1 + __is_assignable(T&, T&&)];
}};
template <auto> struct Value;
template <class T> void cxxmirror_take(T);
template <int N, class... A> __type_pack_element<N, A...>&& cxxmirror_parameter(void (*)(A...));
}}
"""
ANYTHING = f"{HELPERS}::Anything"


@dataclass(frozen=True)
class Probe:
    """One line of declarations. It gets a namespace of its own, unless it instantiates one of the helpers.

    That namespace is inside the one named `within`.
    """

    text: str
    helper: str | None = None
    within: tuple[str, ...] = ()


@dataclass(frozen=True)
class Answer:
    """The probe's last declaration, or else why it did not compile. An error that is `deep` lies in a template."""

    cursor: Cursor | None
    error: str = ""
    notes: tuple[str, ...] = ()
    deep: bool = False

    @property
    def type(self) -> ClangType | None:
        """What `type_probe` named."""
        return self.cursor.aliased_type.canonical if self.cursor else None

    @property
    def function(self) -> Cursor | None:
        """The function that a probe's outermost expression calls or names."""
        for node in self.cursor.descendants() if self.cursor else ():
            # A call through parentheses refers to nothing itself; the name inside them does.
            target = node.referenced if node.kind in (Kind.CALL, Kind.NAME, Kind.MEMBER_ACCESS) else None
            if target and target.kind != Kind.ENUMERATOR:  # That is an argument of the class that is constructed.
                return target if target.kind in FUNCTIONS and not target.is_invalid() else None
        return None


_Result = TypeVar("_Result")
Job = Generator[Sequence[Probe], Sequence[Answer], _Result]


def type_probe(type_id: str) -> Probe:
    return Probe(f"using cxxmirror_answer = {type_id};")


def expression_probe(expression: str) -> Probe:
    return type_probe(f"decltype({expression})")


def value_of(type_id: str) -> str:
    """An expression like `std::declval<type_id>()`."""
    return f"{HELPERS}::cxxmirror_value<{type_id}>()"


def ask(probe: Probe) -> Job[Answer]:
    (answer,) = yield (probe,)
    return answer


def together(jobs: Iterable[Job[_Result]]) -> Job[list[_Result]]:
    """Run jobs side by side, so that they share rounds."""
    results: dict[int, _Result] = {}
    waiting: list[tuple[int, Job[_Result], Sequence[Probe]]] = []

    def advance(number: int, job: Job[_Result], answers: Sequence[Answer] | None) -> None:
        try:
            probes = next(job) if answers is None else job.send(answers)
            while not probes:
                probes = job.send(())
        except StopIteration as end:
            results[number] = end.value
        else:
            waiting.append((number, job, probes))

    for number, job in enumerate(jobs):
        advance(number, job, None)
    while waiting:
        asked, waiting = waiting, []
        answers = iter((yield [probe for _, _, probes in asked for probe in probes]))
        for number, job, probes in asked:
            advance(number, job, [next(answers) for _ in probes])
    return [results[number] for number in sorted(results)]


class Prober:
    def __init__(self, compile_: Callable[[str], Unit]) -> None:
        self.compile = compile_

    def run(self, jobs: Iterable[Job[_Result]]) -> list[_Result]:
        driver = together(jobs)
        try:
            probes = next(driver)
            while True:
                probes = driver.send(self._answer(probes))
        except StopIteration as end:
            results: list[_Result] = end.value
            return results

    def _answer(self, probes: Sequence[Probe]) -> list[Answer]:
        answers: list[Answer] = []
        while len(answers) < len(probes):
            answers += self._answer_some(probes[len(answers) :])
        return answers

    def _answer_some(self, probes: Sequence[Probe]) -> list[Answer]:
        """Answer up to the first probe that derails the parser, as an unbalanced bracket does."""
        numbered = list(enumerate(probes, start=1))
        unit = self.compile("".join(f"{_line(probe, line)}\n" for line, probe in numbered))
        errors: dict[int, Answer] = {}
        for error in unit.errors():
            for line in error.lines_in(unit.path):
                errors.setdefault(line, Answer(None, error.message, error.notes, error.positions[0].file != unit.path))
        scopes = {
            cursor.position.line: cursor for cursor in Cursor.root(unit).children() if cursor.kind == Kind.NAMESPACE
        }
        answers: list[Answer] = []
        for line, probe in numbered:
            if line not in scopes and answers:
                break
            declarations = scopes[line].children() if line in scopes else []
            for _ in probe.within:
                declarations = declarations[-1].children() if declarations else []
            if line in errors or not declarations or declarations[-1].is_invalid():
                answers.append(errors.get(line, Answer(None, "it depends on something that does not compile")))
            else:
                answers.append(Answer(declarations[-1]))
        return answers


def _line(probe: Probe, line: int) -> str:
    text = " ".join(probe.text.splitlines())
    if probe.helper:
        return f"namespace {HELPERS} {{ template struct {probe.helper}<{line}, {text}>; }}"
    return f"namespace {'::'.join((*probe.within, f'{HELPERS}_{line}'))} {{ {text} }}"
