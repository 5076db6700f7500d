"""Asks the compiler which classes the request's matchers apply to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from generator._errors import BuildError
from generator._model.adaptations import Adaptation, Matcher
from generator._model.request import Request
from generator._model.types import RecordType, Type
from generator._parse.ask.probes import Answer, Job, Probe, Prober, together
from generator._parse.scan.naming import without_class_key
from generator._parse.scan.types import TypeReader

# Gives a prober whose units also see these headers.
ProberWith = Callable[[Sequence[Path]], Prober]


class Adapting:
    """`found` has an entry for each class that was asked about and is adapted."""

    def __init__(self, request: Request, types: TypeReader, prober_with: ProberWith) -> None:
        self._request = request
        self._types = types
        self._prober_with = prober_with
        self._listed: dict[str, list[Matcher]] = {}
        self._undecided: dict[str, list[Matcher]] = {}
        self.found: dict[str, tuple[Adaptation, ...]] = {}

    def start(self, types: Mapping[str, Type], named: Iterable[str]) -> None:
        """A class that a rule names, or that an inherited package binds, stays a class."""
        self._undecided |= {spelling: [] for spelling in (*named, *self._request.inherited)}
        for matcher in self._request.matchers:
            for text in matcher.types:
                if not isinstance(types.get(text), RecordType):
                    raise BuildError(f"{matcher.origin}: {text} is not a class")
                self._listed.setdefault(types[text].spelling, []).append(matcher)

    def is_undecided(self, type_: RecordType) -> bool:
        if type_.spelling not in self._undecided:
            names = (without_class_key(type_.spelling), type_.template or "")
            self._undecided[type_.spelling] = [
                each
                for each in self._request.matchers
                if each in self._listed.get(type_.spelling, ())
                or any(fnmatchcase(name, glob) for glob in each.globs for name in names)
            ]
        return bool(self._undecided[type_.spelling])

    def decide(self) -> None:
        """For all the classes that were found undecided, in one round."""
        asked = {spelling: matchers for spelling, matchers in self._undecided.items() if matchers}
        if not asked:
            return
        includes = dict.fromkeys(each.include for matchers in asked.values() for each in matchers if each.include)
        jobs = (together(self._asked(spelling, each) for each in matchers) for spelling, matchers in asked.items())
        for spelling, answers in zip(asked, self._prober_with(list(includes)).run(jobs), strict=True):
            self._undecided[spelling] = []
            if adaptations := tuple(filter(None, answers)):
                self.found[spelling] = adaptations

    def _asked(self, spelling: str, matcher: Matcher) -> Job[Adaptation | None]:
        def probe(type_id: str) -> Probe:
            return Probe(f"using Target = {spelling}; extern Target& value; using cxxmirror_answer = {type_id};")

        constants = "".join(f", long({each})" for each in matcher.constants)
        when, type_, values = yield (
            probe(f"std::enable_if_t<bool({matcher.when})>"),
            probe(matcher.type),
            probe(f"std::integer_sequence<long{constants}>"),
        )
        if when.type is None:
            return None
        if type_.type is None or values.type is None:
            if matcher.optional:
                return None
            raise BuildError(f"{matcher.origin} does not compile for {spelling}: {type_.error or values.error}")
        return Adaptation(adapter=matcher.adapter, type=self._types.read(type_.type), constants=self._values(values))

    def _values(self, answer: Answer) -> tuple[int, ...]:
        sequence = self._types.read(answer.type) if answer.type else None
        assert isinstance(sequence, RecordType)
        return tuple(int(str(each).rstrip("L")) for each in sequence.arguments[1:])
