"""Constructors that call the factory that their @Name gives, in place of `new`."""

from __future__ import annotations

from dataclasses import replace

from generator._model.declarations import Access, Function, FunctionKind, Record
from generator._model.flows import RECEIVER, RESULT, Flow
from generator._model.types import PointerType, RecordType, Type, referent
from generator._plan.calls.calls import Call, doing_more, invocation
from generator._plan.calls.reporting import plan_declared
from generator._plan.context import name_forms
from generator._plan.context.catalog import is_converting
from generator._plan.context.context import Context
from generator._plan.context.rulebook import Settings
from generator._plan.ir.data import Flags, OverloadPlan
from generator._plan.names import hierarchy
from generator._preset.annotations import FORMS, Target
from generator._preset.preset import Rule


class Factories:
    """Those of one class. A factory that the headers declare brings its own overloads."""

    def __init__(self, record: Record, key: str, context: Context) -> None:
        self._record = record
        self._key = key
        self._context = context
        self._tried: dict[Rule, list[Function]] = {}
        self._signatures: set[tuple[str, ...]] = set()
        self.overloads: list[OverloadPlan] = []
        for rule in context.preset.rules:
            if rule.factory and rule.signature and rule.signature.name == record.name:
                self._add_declared(rule, rule.factory)

    def _rule_for(self, constructor: Function) -> Rule | None:
        rules = self._context.settings(constructor, self._record).rules
        return next((each for each in reversed(rules) if each.factory), None)

    def _add_declared(self, rule: Rule, factory: str) -> None:
        record = self._record
        for function in name_forms.declared_factories(factory, record, self._context.model):
            flows = function.flows and tuple(map(_as_constructed, function.flows))
            constructor = replace(
                function,
                name=record.name,
                namespace=record.namespace,
                parent=record.type.spelling,
                kind=FunctionKind.CONSTRUCTOR,
                flows=flows,
            )
            if function.access is Access.PUBLIC and self._rule_for(constructor) is rule:
                self._signatures.add(_types_of(constructor))
                alike = (each for each in record.functions if _types_of(each) == _types_of(constructor))
                flags = Flags(factory=True, implicit=any(is_converting(each, record) for each in alike))
                self._add(rule, constructor, constructor, flags)

    def stands_in(self, constructor: Function, flags: Flags) -> bool:
        """Returns whether a factory stands in for this one. A copy that the factory cannot make is made as usual."""
        rule = self._rule_for(constructor)
        if rule is None or constructor.deleted:
            return False
        assert rule.factory is not None
        self._tried.setdefault(rule, [])
        if _types_of(constructor) in self._signatures:
            return True
        callee = name_forms.factory_callee(rule.factory, self._record, self._context.model)
        result = self._context.rules.type(name_forms.factory_query(callee, constructor))
        if result is None:
            return not hierarchy.copy_kind(constructor, self._record)
        called = doing_more(replace(constructor, result=result, noexcept=False), True)
        self._add(rule, constructor, called, replace(flags, factory=True))
        return True

    def _add(self, rule: Rule, declared: Function, called: Function, flags: Flags) -> None:
        record, context = self._record, self._context
        assert rule.factory is not None
        if not self._is_made_by(called.result):
            raise rule.error(f"the factory {rule.factory} gives {called.result.spelling}, not a {record.type.spelling}")
        call = Call(
            function=called,
            expression=invocation(name_forms.factory_callee(rule.factory, record, context.model)),
            owner=record.type,
            settings=context.settings(declared, record),
            class_settings=context.settings(record),
            flags=flags,
        )
        self._tried.setdefault(rule, []).append(declared)
        self.overloads += filter(None, [plan_declared(call, declared, self._key, context)])

    def _is_made_by(self, result: Type) -> bool:
        made: Type | str = referent(result)
        if isinstance(made, PointerType):
            made = made.target
        elif isinstance(made, RecordType) and self._context.catalog.shape(made) in ("shared", "unique"):
            made = made.arguments[0]
        record = self._context.model.records.get(made.spelling) if isinstance(made, Type) else None
        lineage = hierarchy.lineage(record, self._context.model) if record else ()
        return any(each.type.spelling == self._record.type.spelling for each in lineage)

    def check(self) -> None:
        """A copy constructor alone must not pass for what the rule asks for."""
        context = self._context
        for rule, tried in self._tried.items():
            if not (rule.table.optional or rule.table.skip or any(id(each) in context.bound for each in tried)):
                why = context.left_out[id(tried[0])].detail if tried else "it takes no constructor's arguments"
                raise rule.error(f"the factory {rule.factory} cannot be called: {why}")


def without_factory(settings: Settings) -> Settings:
    """For a constructor that runs itself, as that of a Python subclass does."""
    if not any(each.factory for each in settings.rules):
        return settings
    kept = (
        each for each in settings.annotations if each.name != "Name" and Target.FUNCTION in FORMS[each.name].targets
    )
    return replace(settings, annotations=tuple(kept))


def _as_constructed(flow: Flow) -> Flow:
    """A constructor's flows call the new object its receiver."""
    source, target = (RECEIVER if each == RESULT else each for each in (flow.source, flow.target))
    return replace(flow, source=source, target=target)


def _types_of(function: Function) -> tuple[str, ...]:
    return tuple(each.type.spelling for each in function.parameters)
