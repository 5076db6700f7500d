"""The steps by which Python runs one overload."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from generator._plan.ir.bodies import SHIM, Action, Body, IfOmitted, Name, Operand, Step, ThunkCall
from generator._plan.ir.data import OverloadPlan
from generator._plan.ir.effects import Effect, EffectKind, Party
from generator._plan.ir.wires import Kind
from generator._plan.names.identifiers import unused

_SELF = Name("self")


class Ending(Enum):
    RETURN = auto()
    DISCARD = auto()
    CONSTRUCT = auto()
    CONSTRUCT_SUBCLASS = auto()


class Steps:
    """`names` are what the body calls the parameters. The getters of their defaults must have their bodies."""

    def __init__(self, overload: OverloadPlan, names: Sequence[str], ending: Ending) -> None:
        assert overload.thunks
        self._overload = overload
        self._thunks = overload.thunks
        self._names = names
        self._ending = ending
        self._scratch = unused("scratch", names)

    def body(self) -> Body:
        statements: list[Step | IfOmitted] = [*self._opening()]
        parameters = self._overload.parameters
        for position, parameter in enumerate(parameters):
            may_end = position in self._thunks and all(each.optional for each in parameters[position:])
            if may_end:
                statements.append(IfOmitted(tuple(self._names[position:]), tuple(self._closing(position, early=True))))
            is_given = not parameter.optional or (may_end and position + 1 == len(parameters))
            statements += self._argument(position, is_given)
        statements += self._closing(len(parameters), early=False)
        return Body(local=unused("call", self._names), statements=tuple(statements))

    def _opening(self) -> Iterator[Step]:
        overload, flags = self._overload, self._overload.flags
        if flags.scratch:
            yield Step(Action.SCRATCH, (Name(SHIM),), assigns=self._scratch)
        if overload.this:
            yield Step(Action.RECEIVER, (overload.this, _SELF), _switch("detached", flags.detached))
            if flags.protected:
                yield Step(Action.REQUIRE_SUBCLASS, (_SELF, overload.signature))
            if flags.virtual:
                yield Step(Action.BYPASS_OVERRIDE, (_SELF, flags.virtual))
        if flags.element:
            yield Step(Action.GIVES_ELEMENT, (Name(f"{SHIM}.uint64.{flags.witness}"),) if flags.witness else ())
        if contents := overload.contents:
            trace, survey = Name(f"{SHIM}.object.{contents.trace}"), Name(f"{SHIM}.object.{contents.survey}")
            options: tuple[tuple[str, Operand], ...] = (("at", contents.offset),) if contents.offset else ()
            operands = (trace, survey) if contents.survey else (trace,)
            yield Step(Action.CHANGES, operands, options + _switch("only_adds", contents.only_adds))
        if flags.lends:
            yield Step(Action.LEND_TO_CALLBACKS)
        # These come first, since a length or an effect may name a later parameter.
        pairs = zip(overload.parameters, self._names, strict=True)
        yield from (Step(Action.OUT, assigns=name) for parameter, name in pairs if parameter.out)

    def _argument(self, position: int, is_given: bool) -> Iterator[Step]:
        parameters = self._overload.parameters
        parameter, value = parameters[position], Name(self._names[position])
        yield Step(Action.ARGUMENT, (parameter.wire, value), () if is_given else (self._default(position),))
        if parameter.counts:
            counted, size = parameter.counts
            data = parameters[counted]
            operands = (parameter.name, value, data.name, Name(self._names[counted]), size)
            options = _switch("signed", data.wire.kind is Kind.CSTRING)
            yield Step(Action.CHECK_LENGTH, operands, (("wire", data.wire),) if data.wire.bulk else options)
        for effect in self._overload.effects:
            if position == effect.source:
                yield self._effect(effect)

    def _default(self, position: int) -> tuple[str, Operand]:
        parameter = self._overload.parameters[position]
        if parameter.constant:
            return "constant", parameter.constant[0]
        if parameter.default:
            assert parameter.default.body
            return "default", Name(parameter.default.body)
        return "private", parameter.name

    def _effect(self, effect: Effect) -> Step:
        source, target = self._party(effect.source), self._party(effect.target)
        if effect.kind is EffectKind.BORROW:
            return Step(Action.BORROW, (source,))
        options: tuple[tuple[str, Operand], ...] = (("into" if isinstance(effect.target, int) else "by", target),)
        return Step(Action(effect.kind), (source,), options + ((("at", effect.offsets),) if effect.offsets else ()))

    def _party(self, party: int | Party) -> Operand:
        if isinstance(party, int):
            return Name(self._names[party])
        return {Party.RECEIVER: _SELF, Party.SCRATCH: Name(self._scratch)}.get(party, party)

    def _closing(self, count: int, *, early: bool) -> Iterator[Step]:
        overload, ending = self._overload, self._ending
        yield from (self._effect(each) for each in overload.effects if isinstance(each.source, Party))
        thunk = ThunkCall(self._thunks[count], overload.result.returns)
        if ending in (Ending.RETURN, Ending.DISCARD):
            yield Step(Action.RESULT, (overload.result, thunk), returns=early or ending is Ending.RETURN)
        elif overload.flags.factory:
            yield Step(Action.CONSTRUCT_BY_FACTORY, (_SELF, overload.result, thunk), returns=early)
        else:
            options = _switch("subclassed", ending is Ending.CONSTRUCT_SUBCLASS)
            options += _switch("unowned", overload.flags.unowned)
            yield Step(Action.CONSTRUCT, (_SELF, thunk), options, returns=early)


def _switch(name: str, is_on: bool) -> tuple[tuple[str, Operand], ...]:
    return ((name, True),) if is_on else ()
