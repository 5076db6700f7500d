"""A second look at `may_block` and `flows` for templates, whose bodies clang instantiates only on use.

This comes last and in a unit of its own, because an invalid body would spoil the answers to other probes.
"""

from __future__ import annotations

from dataclasses import replace

from generator._model.declarations import Access, Function, Record
from generator._parse.analysis.blocking import blocks_only_in, destructor_may_block, long_from, may_block
from generator._parse.analysis.flows import flows_of
from generator._parse.analysis.reshaping import reshapes
from generator._parse.ask.calls import call_of
from generator._parse.ask.probes import HELPERS, Job, Probe, ask, together, value_of
from generator._parse.clang.cursors import Cursor
from generator._parse.clang.kinds import Kind
from generator._parse.scan.types import TypeReader


def refine_record(record: Record, types: TypeReader, is_instance: bool) -> Job[Record]:
    functions = together(refine_function(function, types, is_instance) for function in record.functions)

    def refine_functions() -> Job[Record]:
        return replace(record, functions=tuple((yield from functions)))

    with_functions, with_traits = yield from together([refine_functions(), _refine_destructor(record)])
    return replace(with_functions, traits=with_traits.traits)


def refine_function(function: Function, types: TypeReader, is_instance: bool) -> Job[Function]:
    is_callable = function.access is Access.PUBLIC and not (function.deleted or function.implicit or function.virtual)
    if not (function.may_block and is_callable and (is_instance or function.instance)):
        return function
    callee = (yield from ask(_statement(call_of(function)))).function
    if callee is None or _parameter_types(callee, types) != [p.type.spelling for p in function.parameters]:
        return function
    is_inherited = callee.kind == Kind.CONSTRUCTOR and callee.template is None
    if is_inherited:
        return function
    return replace(
        function,
        may_block=may_block(callee),
        long_from=long_from(callee),
        blocks_only_in=blocks_only_in(callee),
        reshapes=reshapes(callee),
        flows=flows_of(callee),
        in_sight=callee.definition is not None,
    )


def _refine_destructor(record: Record) -> Job[Record]:
    traits = record.traits
    if traits is None or not traits.destructor_may_block or not traits.destructible or traits.virtual_destructor:
        return record
    destroy = (
        yield from ask(_statement(f"{HELPERS}::cxxmirror_destroy({value_of(f'{record.type.spelling}&')})"))
    ).function
    if destroy is None:
        return record
    subject = destroy.type.canonical.parameters()[0].pointee
    return replace(record, traits=replace(traits, destructor_may_block=destructor_may_block(subject)))


def _statement(expression: str) -> Probe:
    return Probe(f"void cxxmirror_answer() {{ {expression}; }}")


def _parameter_types(function: Cursor, types: TypeReader) -> list[str]:
    return [types.read(parameter).spelling for parameter in function.type.canonical.parameters()]
