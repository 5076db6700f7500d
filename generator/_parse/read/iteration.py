"""Judges what a loop over a class runs, from functions that do as the shim's cursor does."""

from __future__ import annotations

from collections.abc import Sequence

from generator._model.declarations import Iteration
from generator._parse.analysis.blocking import body_may_block
from generator._parse.ask.calls import method_call
from generator._parse.ask.probes import Answer, Job, Probe, expression_probe
from generator._parse.scan.standard_library import is_plain_iterator


def read_iteration(record: str, constness: Sequence[bool]) -> Job[Iteration]:
    """`constness` says whether the record can be walked when it is not const, when it is, or both."""
    answers = yield [probe for const in constness for probe in _probes(record, const)]
    iterators = [each.type for each in answers[2::4]]
    standard = all(each is not None and is_plain_iterator(each.without_reference) for each in iterators)
    return Iteration(
        start_may_block=any(map(_may_block, answers[0::4])),
        step_may_block=any(map(_may_block, answers[1::4])),
        standard=standard,
        random_access=standard and all(each.cursor for each in answers[3::4]),
    )


def _probes(record: str, const: bool) -> tuple[Probe, ...]:
    """Only a call in a body makes the compiler instantiate an operator of a template."""
    begin, end = (method_call(record, name, "", const=const) for name in ("begin", "end"))
    start = f"void start({'const ' * const}{record}& all) {{ auto at = all.begin(); auto last = all.end(); }}"
    types = f"using Begin = decltype({begin}); using End = decltype({end});"
    step = "void step(Begin& at, End& last) { ++at; if (at != last) (void)*at; }"
    return Probe(start), Probe(f"{types} {step}"), expression_probe(begin), expression_probe(f"{end} - {begin}")


def _may_block(answer: Answer) -> bool:
    return answer.cursor is None or body_may_block(answer.cursor)
