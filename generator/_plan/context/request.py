"""What a preset asks the parse stage to read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from generator._model.adaptations import Matcher
from generator._model.questions import Question
from generator._model.request import Deferral, Request
from generator._plan.context import name_forms
from generator._plan.names import value_kinds
from generator._preset.preset import Preset, Rule
from generator._preset.signatures import Signature, split, squeezed

_TYPED_ANNOTATIONS = ("Cast", "StdVector", "StdMove", "SharedPtr", "UniquePtr", "Optional", "Name")


def request_for(preset: Preset, inherited: Iterable[str], defers: Deferral = Deferral.NOTHING) -> Request:
    return Request(
        namespaces=preset.namespaces,
        discover=preset.discover,
        macros=preset.macros,
        names=_distinct(name for rule in _wanted(preset) for name in _names(rule)),
        queries=_distinct(_queries(preset)),
        follow_ups=partial(name_forms.follow_ups, preset.rules),
        instances=_distinct(rule.instance for rule in preset.rules if rule.instance),
        members=dict(member_filters(preset)),
        value_templates=frozenset({*value_kinds.STANDARD, *value_kinds.INDIRECT, *preset.templates}),
        matchers=tuple(_matchers(preset)),
        inherited=frozenset(inherited),
        skips=_Skips(preset),
        questions=preset.frozen,
        defers=max(defers, Deferral.NOTHING if preset.alias_instances else Deferral.ALIASES),
    )


def addition_for(preset: Preset, inherited: Iterable[str], question: Question) -> Request:
    """One more instance for a package that exists. The preset's rules apply to it, and ask for nothing."""
    whole = request_for(preset, inherited, Deferral.EVERYTHING)
    queries = _distinct((*whole.names, *whole.queries))
    return replace(whole, discover=True, names=(), instances=(), queries=queries, questions=(question,))


def vector_of(element: str) -> str:
    return f"std::vector<{element}>"


def element_query(rule: Rule) -> str:
    """The type that a rule's `iterate` yields."""
    if rule.signature is None or rule.table.iterate is None:
        return ""
    receiver = f"std::declval<const {rule.signature.qualified_name}&>()"
    begin = re.sub(r"\bself\b", lambda _: receiver, rule.table.iterate.begin)
    return f"decltype(*std::declval<std::decay_t<decltype({begin})>&>())"


def without_arguments(name: str) -> str:
    """`a::B<int>::f` as `a::B::f`."""
    if "<" not in name:
        return name
    signature = Signature.parse(name)
    parts = [*split(signature.scope, "::"), signature.name] if signature.scope else [signature.name]
    return "::".join(part if part.startswith("operator") else re.sub(r"<.*", "", part) for part in parts)


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for text in texts if text))


def _matchers(preset: Preset) -> Iterator[Matcher]:
    """An array's constants are its layout, then its extents."""
    for name, table in preset.adapters.items():
        if table.is_matching:
            free = [-1] * len(table.shape) if isinstance(table.shape, list) else []
            layout = table.layout or ("cxm::kCOrder" if table.to_cpp else "cxm::kAnyStrides")
            yield Matcher(
                adapter=name,
                origin=f"{preset.adapter_files[name].origin}: adapter {name}",
                globs=tuple(each.removeprefix("::") for each in table.matches),
                types=tuple(table.applies_to),
                include=preset.adapter_files[name].include,
                when=table.when or "true",
                type=table.type or f"std::remove_pointer_t<std::decay_t<decltype({table.data})>>",
                constants=tuple(map(str, (layout, *(table.extents or free)))) if table.data else (),
                optional=table.optional,
            )


def _queries(preset: Preset) -> Iterator[str]:
    for adapter in preset.adapters.values():
        yield from ("" if adapter.is_matching else adapter.type or "", *adapter.applies_to)
    for rule in preset.rules:
        if rule.signature:
            yield from (rule.signature.scope, rule.signature.qualified_name, *(rule.signature.parameters or ()))
        yield from (*rule.table.implicit, element_query(rule))
        for each in (*rule.annotations, *(each for listed in rule.parameters.values() for each in listed)):
            if each.name in _TYPED_ANNOTATIONS:
                yield from map(str, each.values[:1] if each.name == "Name" else each.values)
            if each.name == "StdVector" and each.value:
                yield vector_of(str(each.value))


def _wanted(preset: Preset) -> list[Rule]:
    return [rule for rule in preset.rules if rule.signature and not rule.table.skip]


def _names(rule: Rule) -> list[str]:
    """The declarations that it needs."""
    assert rule.signature is not None
    own = replace(rule.signature, name=rule.suffix.name) if rule.suffix else rule.signature
    return [own.qualified_name, *(name_forms.factory_names(rule.factory, own.scope) if rule.factory else ())]


def member_filters(preset: Preset) -> Iterator[tuple[str, frozenset[str]]]:
    """Each class of which only some members are wanted, with their names."""
    wanted = _wanted(preset)
    for rule in wanted:
        assert rule.signature is not None
        name = rule.signature.qualified_name
        template = without_arguments(name)
        if (preset.templates.get(template) or value_kinds.STANDARD.get(template)) in value_kinds.WRITTEN:
            yield name, frozenset()
        elif rule.table.members is not None:
            own = [each for each in wanted if each.signature and each.signature.scope == name]
            ruled = [each.signature.name for each in own if each.signature]
            ruled += (each.suffix.name for each in own if each.suffix)
            yield name, frozenset(member_name(member) for member in (*rule.table.members, *ruled))


def member_name(text: str) -> str:
    """A member's name as the model spells it."""
    return squeezed(Signature.parse(text).name)


class _Skips:
    """The last rule that says anything about skipping a name decides."""

    def __init__(self, preset: Preset) -> None:
        deciding = [rule for rule in preset.rules if "skip" in rule.table.model_fields_set]
        self._broad = [(order, rule) for order, rule in enumerate(deciding) if rule.signature is None]
        self._exact = {
            squeezed(rule.signature.qualified_name): (order, rule)
            for order, rule in enumerate(deciding)
            if rule.signature and rule.signature.parameters is None
        }

    def __call__(self, name: str, header: str) -> bool:
        found = [each for each in self._broad if each[1].matches_broadly(name, header)]
        if self._exact:
            found += filter(None, map(self._exact.get, {squeezed(name), squeezed(without_arguments(name))}))
        return bool(found) and max(found, key=lambda each: each[0])[1].table.skip
