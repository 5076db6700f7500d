"""Matching a preset's rules to declarations, and noticing the rules that match nothing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from generator._model.declarations import Declaration, Enumeration, Function, Record, Template, UnreadKind, Variable
from generator._model.model import Model
from generator._model.types import EnumType, RecordType, Type
from generator._plan.context.request import without_arguments
from generator._preset.annotations import FORMS, Annotation, Target, find, suggestion
from generator._preset.preset import Preset, Rule
from generator._preset.schema import RuleTable
from generator._preset.signatures import Signature, squeezed


@dataclass(frozen=True)
class Settings:
    """All the rules that match one declaration. Later ones win, key by key."""

    rules: tuple[Rule, ...] = ()
    annotations: tuple[Annotation, ...] = ()

    @cached_property
    def table(self) -> RuleTable:
        merged: dict[str, Any] = {}
        for rule in self.rules:
            merged |= {key: getattr(rule.table, key) for key in rule.table.model_fields_set}
        return RuleTable.model_construct(**merged)

    def find(self, *names: str) -> Annotation | None:
        return find(self.annotations, *names) if self.annotations else None

    def parameter(self, name: str, position: int) -> tuple[Annotation, ...]:
        keys = (name, str(position))
        return tuple(each for rule in self.rules for key in keys for each in rule.parameters.get(key, ()))

    def checks_only(self) -> Settings:
        """The annotations that describe the result no longer apply once that is another type."""
        kept = ("Precondition", "CriticalRegion", "ReleaseGIL", "NoException")
        return replace(self, annotations=tuple(each for each in self.annotations if each.name in kept))

    def error(self, annotation: Annotation, cause: str) -> Exception:
        for rule in self.rules:
            if annotation in rule.annotations or any(annotation in each for each in rule.parameters.values()):
                return rule.error(f"{annotation.text} {cause}")
        raise LookupError(annotation)


NO_SETTINGS = Settings()


def identity(declaration: Declaration) -> str:
    """The canonical name: a type's spelling, or else the qualified name."""
    if isinstance(declaration, Record | Enumeration):
        return declaration.type.spelling
    return declaration.qualified_name


class Rulebook:
    def __init__(self, preset: Preset, model: Model) -> None:
        self._model = model
        self._rules = preset.rules
        self._order = {rule: order for order, rule in enumerate(preset.rules)}
        self._broad = [rule for rule in preset.rules if rule.signature is None and rule.instance is None]
        self._by_instance = {rule.instance: rule for rule in preset.rules if rule.instance}
        self._by_name: dict[str, list[Rule]] = defaultdict(list)
        for rule in preset.rules:
            for name in self._canonical(rule.signature) if rule.signature else ():
                self._by_name[name].append(rule)
        self._settings: dict[tuple[int, str | None], tuple[Declaration, Settings]] = {}
        self._matched: dict[Rule, list[Declaration]] = defaultdict(list)
        self._near_misses: dict[Rule, list[Function]] = defaultdict(list)
        self._seen: set[str] = set()

    def type(self, text: str) -> Type | None:
        return self._model.types.get(text)

    def _canonical(self, signature: Signature) -> set[str]:
        names = {signature.qualified_name}
        if isinstance(whole := self.type(signature.qualified_name), RecordType | EnumType):
            names.add(whole.spelling)
        if isinstance(scope := self.type(signature.scope), RecordType):
            # `C::C` is the constructor, although C++ also reads it as the class.
            names = {signature.qualified_name, f"{scope.spelling}::{signature.name}"} | (
                names if signature.name != without_arguments(scope.spelling).rpartition("::")[2] else set()
            )
        return set(map(squeezed, names))

    def settings(self, declaration: Declaration, owner: Record | None = None) -> Settings:
        """`owner` is the class that shows a member, when a base declares it."""
        key = (id(declaration), owner.type.spelling if owner else None)
        if key not in self._settings:
            self._settings[key] = (declaration, self._match(declaration, owner))
        return self._settings[key][1]

    def _match(self, declaration: Declaration, owner: Record | None) -> Settings:
        name = identity(declaration)
        names = {name, declaration.qualified_name}
        if owner is not None:
            names.add(f"{owner.type.spelling}::{declaration.name}")
        names |= set(map(without_arguments, names))
        self._seen |= names
        rules = {rule for rule in self._broad if any(rule.matches_broadly(n, declaration.place.header) for n in names)}
        for rule in (rule for each in names for rule in self._by_name.get(squeezed(each), ())):
            if self._fits(rule, declaration, owner):
                rules.add(rule)
        if isinstance(declaration, Function) and declaration.instance in self._by_instance:
            rules.add(self._by_instance[declaration.instance])
        if not rules:
            return NO_SETTINGS
        ordered = tuple(sorted(rules, key=self._order.__getitem__))
        for rule in ordered:
            self._matched[rule].append(declaration)
        return Settings(ordered, tuple(each for rule in ordered for each in _applicable(rule, declaration)))

    def _fits(self, rule: Rule, declaration: Declaration, owner: Record | None) -> bool:
        assert rule.signature is not None
        texts = rule.signature.parameters
        if texts is None or not isinstance(declaration, Function):
            return texts is None
        self._near_misses[rule].append(declaration)
        if len(texts) != len(declaration.parameters) or (rule.signature.const and not declaration.const):
            return False
        for text, parameter in zip(texts, declaration.parameters, strict=True):
            spelling = parameter.type.spelling
            short = spelling.replace(owner.type.spelling, owner.name) if owner else spelling
            resolved = self.type(text)
            same_type = resolved is not None and resolved.spelling == spelling
            if not same_type and squeezed(text) not in map(squeezed, (parameter.written, spelling, short)):
                return False
        return True

    def matches(self, rule: Rule) -> list[Declaration]:
        return self._matched.get(rule, [])

    def check_all_used(self, scopes: Iterable[str]) -> None:
        """`scopes` are the namespaces, which a rule may name to skip them or to hold instances."""
        namespaces = set(scopes)
        for rule in self._rules:
            if rule.table.optional or self.may_await_instances(rule):
                continue
            if rule not in self._matched and not (rule.signature and rule.signature.qualified_name in namespaces):
                raise rule.error(self._why_unmatched(rule))
            functions = [each for each in self.matches(rule) if isinstance(each, Function)]
            known = {key for each in functions for i, p in enumerate(each.parameters) for key in (p.name, str(i))}
            for name in rule.parameters.keys() - known:
                raise rule.error(f"there is no parameter {name}{suggestion(name, known)}")

    def may_await_instances(self, rule: Rule) -> bool:
        """Whether it names a function template, or a member of a class template that has no instance yet."""
        if rule.signature is None:
            return False
        if any(isinstance(each, Template) and each.kind is UnreadKind.FUNCTION_TEMPLATE for each in self.matches(rule)):
            return True
        scope = without_arguments(rule.signature.scope or rule.signature.qualified_name)
        is_read = any(each.exposed and each.type.template == scope for each in self._model.records.values())
        return not is_read and any(each.qualified_name == scope for each in self._model.templates)

    def _why_unmatched(self, rule: Rule) -> str:
        if rule.instance:
            return "no function template can be instantiated that way"
        if rule.signature is None:
            return "it matches nothing"
        if overloads := self._near_misses.get(rule):
            listed = "".join(f"\n    {f.name}({', '.join(p.written for p in f.parameters)})" for f in overloads)
            return f"it matches none of the overloads:{listed}"
        return f"it matches nothing{suggestion(rule.signature.qualified_name, self._candidates(rule.signature))}"

    def _candidates(self, signature: Signature) -> set[str]:
        scope = self.type(signature.scope)
        if scope is not None and scope.spelling in self._model.records:
            prefix = f"{scope.spelling}::"
            members = {name.removeprefix(prefix) for name in self._seen if name.startswith(prefix)}
            if nearest := suggestion(signature.name, members).removeprefix("; did you mean ").rstrip("?"):
                return {f"{signature.scope}::{nearest}"}
        return self._seen | self._model.nearby_names


def _applicable(rule: Rule, declaration: Declaration) -> Iterator[Annotation]:
    kinds = {
        Record: Target.CLASS,
        Function: Target.FUNCTION | Target.RESULT,
        Variable: Target.VARIABLE,
        Enumeration: Target.ENUM,
    }
    target = kinds.get(type(declaration))
    for each in rule.annotations if target else ():
        if target and FORMS[each.name].targets & target:
            yield each
        elif rule.signature is not None:
            hint = "; list it under `parameters`" if Target.PARAMETER in FORMS[each.name].targets else ""
            raise rule.error(f"{each.text} does not apply to {identity(declaration)}{hint}")
