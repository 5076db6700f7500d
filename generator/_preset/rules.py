"""Flattening a preset's rule tables into one rule for each thing to match."""

from __future__ import annotations

import builtins
import keyword
import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from generator._errors import BuildError
from generator._preset.annotations import FORMS, Annotation, Target, find, parse, suggestion
from generator._preset.preset import NameSuffix, Rule
from generator._preset.schema import RuleTable
from generator._preset.signatures import Signature, split

_EXCEPTIONS = {
    name for name, kind in vars(builtins).items() if isinstance(kind, type) and issubclass(kind, Exception)
} - {"ExceptionGroup", "UnicodeDecodeError", "UnicodeEncodeError", "UnicodeTranslateError"}


def expand(table: RuleTable, place: str, adapters: Collection[str]) -> Iterator[Rule]:
    """`place` names the file and the rule's position in it."""
    matches = [table.match] if isinstance(table.match, str) else table.match
    label = ", ".join(matches) or table.pattern or table.header or table.name
    rule = _rule(table, f"{place} ({label})" if label else place, adapters)
    if table.pattern is not None or table.header is not None:
        if matches or table.member or table.instances or table.members is not None:
            raise rule.error("`pattern` and `header` do not go with `match`, `members`, `member` or `instances`")
        yield replace(rule, pattern=_pattern(rule), header=table.header)
        return
    if table.instances and not matches:
        # With nothing else to match, the rule's annotations are those of its instances.
        for each in _instances(rule, ""):
            yield replace(each, annotations=rule.annotations, parameters=rule.parameters)
        return
    for match in matches or [_native_name(rule)]:
        yield _named(replace(rule, origin=f"{place} ({match})"), Signature.parse(match))
        for text, settings in table.member.items():
            member = RuleTable(**{"optional": table.optional, **settings.model_dump(exclude_unset=True)})
            signature = replace(Signature.parse(text), scope=match)
            yield _named(_rule(member, f"{place} ({signature})", adapters), signature)
        yield from _instances(rule, f"{match}::")


def _rule(table: RuleTable, origin: str, adapters: Collection[str]) -> Rule:
    def parsed(texts: list[str]) -> tuple[Annotation, ...]:
        return tuple(each for text in texts for each in parse(text, adapters))

    try:
        own = parsed(table.annotations)
        parameters = {name: parsed(texts) for name, texts in table.parameters.items()}
    except ValueError as error:
        raise BuildError(f"{origin}: {error}") from None
    rule = Rule(origin=origin, table=table, annotations=own, parameters=parameters)
    for name in (table.name, *table.instances):
        if name is not None and (not name.isidentifier() or keyword.iskeyword(name)):
            raise rule.error(f"{name!r} cannot be a Python name")
    for each in (each for listed in parameters.values() for each in listed):
        if Target.PARAMETER not in FORMS[each.name].targets:
            raise rule.error(f"{each.text} does not apply to a parameter")
        if each.name == "KeepAlive" and each.value not in (None, "result"):
            raise rule.error(f'{each.text}: the only value is "result"')
    for name in (table.exception, *(each.option("error") for each in own)):
        if name is not None and name not in _EXCEPTIONS:
            raise rule.error(f"{name} is not a built-in exception that takes a message{suggestion(name, _EXCEPTIONS)}")
    return rule


def _pattern(rule: Rule) -> re.Pattern[str] | None:
    try:
        return None if rule.table.pattern is None else re.compile(rule.table.pattern)
    except re.error as error:
        raise rule.error(f"the pattern is no regular expression: {error}") from None


def _native_name(rule: Rule) -> str:
    """What a rule with no `match` means, as in JavaCPP: its @Name or its own name, inside its @Namespace."""
    native, namespace = find(rule.annotations, "Name"), find(rule.annotations, "Namespace")
    if rule.table.name is None or not (native or namespace):
        raise rule.error("a rule needs `match`, `pattern`, `header`, or `name` with @Name or @Namespace")
    name = str(native.value) if native else rule.table.name
    return f"{namespace.value}::{name}" if namespace and namespace.value else name


def _named(rule: Rule, signature: Signature) -> Rule:
    """Under @Name, a plain name in the match is the Python name and the annotation gives the C++ one."""
    native = find(rule.annotations, "Name")
    if native and _is_constructor(signature) and len(native.values) == 1:
        is_itself = _bare(Signature.parse(str(native.value)).name) == signature.name
        return replace(rule, signature=signature, factory=None if is_itself else str(native.value).strip())
    if native and any(native.values[1:]):
        return _suffixed(rule, signature, native)
    if native and rule.table.name is None and signature.name.isidentifier():
        target = Signature.parse(str(native.value))
        if not target.scope and target.name != signature.name:
            rule = replace(rule, table=rule.table.model_copy(update={"name": signature.name}))
            signature = replace(signature, name=target.name)
    return replace(rule, signature=signature)


def _bare(name: str) -> str:
    return name.partition("<")[0].strip()


def _is_constructor(signature: Signature) -> bool:
    return _bare(split(signature.scope, "::")[-1]) == signature.name


def _suffixed(rule: Rule, signature: Signature, native: Annotation) -> Rule:
    """A first suffix in angle brackets is a function's template arguments, and so asks for that instance."""
    written, first, second = (*map(str, native.values), "")[:3]
    target = Signature.parse(written)
    name = rule.table.name or signature.name
    if _is_constructor(signature) or (target.name != signature.name and name != signature.name):
        raise rule.error(f"{native.text} does not fit {signature.qualified_name}")
    signature = replace(signature, scope=signature.scope or target.scope)
    if first.lstrip().startswith("<") and first.rstrip().endswith(">"):
        instance = str(replace(signature, name=f"{target.name}{first}"))
        rule = replace(rule, table=rule.table.model_copy(update={"name": name}), instance=instance)
        return replace(rule, suffix=NameSuffix(target.name, second) if second else None)
    return replace(rule, signature=replace(signature, name=name), suffix=NameSuffix(target.name, first + second))


def _instances(rule: Rule, scope: str) -> Iterator[Rule]:
    for name, texts in rule.table.instances.items():
        for text in [texts] if isinstance(texts, str) else texts:
            table = RuleTable(name=name, optional=rule.table.optional)
            yield Rule(origin=f"{rule.origin}, instance {text}", table=table, instance=scope + text)
