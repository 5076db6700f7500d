"""Holding a finished plan to its preset: every rule matches, does something, and gets what it asks for."""

from __future__ import annotations

from collections import defaultdict

from generator._errors import BuildError
from generator._model.declarations import Record, Template, Unread, UnreadKind
from generator._plan.context.context import Context
from generator._plan.context.request import member_name
from generator._plan.context.rulebook import identity
from generator._plan.ir.omissions import Entry, Reason
from generator._preset.annotations import suggestion
from generator._preset.preset import Rule

_CLASS_KEYS = frozenset(
    [
        "accepts",
        "base",
        "exception",
        "flatten",
        "forwards",
        "implicit",
        "iterate",
        "members",
        "message",
        "purify",
        "sequence",
        "view",
        "virtualize",
    ]
)


def check_rules(context: Context) -> None:
    model = context.model
    everything = (*model.records.values(), *model.functions, *model.variables, *model.enumerations, *model.aliases)
    paths = {each.namespace for each in everything}
    context.rules.check_all_used("::".join(path[: count + 1]) for path in paths for count in range(len(path)))
    for rule in context.preset.rules:
        table = rule.table
        if (rule.signature or rule.instance) and not (table.skip or table.optional):
            _check_keys(rule, context)
            if not (table.flatten or table.exception):
                _check_demand(rule, context)
    for name in context.preset.templates if not context.preset.parents else ():
        if name not in model.nearby_names and not any(name in each for each in (*model.records, *model.types)):
            raise BuildError(f"{context.preset.source}: [templates] names {name}, which the headers do not declare")


def _check_keys(rule: Rule, context: Context) -> None:
    table, matched = rule.table, context.rules.matches(rule)
    records = [each for each in matched if isinstance(each, Record)]
    is_template = any(isinstance(each, Unread) and each.kind is UnreadKind.CLASS_TEMPLATE for each in matched)
    if not matched and context.rules.may_await_instances(rule):
        return
    if table.name and not matched:
        raise rule.error("a namespace cannot be renamed")
    if table.name and is_template:
        raise rule.error("a template has no one name: match an instance of it")
    if not records and not is_template and (misplaced := _CLASS_KEYS & table.model_fields_set):
        raise rule.error(f"`{min(misplaced)}` applies only to a class")
    if table.forwards and records and not any(context.catalog.held_by(each) for each in records):
        raise rule.error("`forwards` needs an operator-> that leads to a class")
    if table.message and not table.exception and not all(map(context.catalog.is_exception, records)):
        raise rule.error("`message` needs a class derived from std::exception, or `exception`")


def _check_demand(rule: Rule, context: Context) -> None:
    """What a rule names must be bound: at least one of the overloads or instances that it matches."""
    matched = context.rules.matches(rule)
    reasons = [context.left_out[id(each)] for each in matched if id(each) in context.left_out]
    is_template = any(each.reason is Reason.CLASS_TEMPLATE or each.reason is Reason.SKIPPED for each in reasons)
    # Its instances come on demand. A new name for none of them more likely meant `instances`.
    is_template |= any(isinstance(each, Template) for each in matched) and not rule.table.name
    if reasons and not is_template and not any(id(each) in context.bound for each in matched):
        hint = reasons[0].reason.value.format(reasons[0].name) if reasons[0].reason else ""
        raise rule.error(f"it cannot be bound: {reasons[0].detail}. What would help: {hint}")
    records = [each for each in matched if isinstance(each, Record) and id(each) in context.bound]
    if rule.table.members and records:
        entries: dict[str, list[Entry]] = defaultdict(list)
        for entry in context.report:
            for prefix in (f"{identity(each)}::" for each in records):
                if entry.name.startswith(prefix):
                    entries[member_name(entry.name.removeprefix(prefix))].append(entry)
        for name in map(member_name, rule.table.members):
            if not entries[name] and not any(name in each.member_names for each in records):
                raise rule.error(f"there is no member {name}{suggestion(name, entries.keys() - {name})}")
            if entries[name] and not any(each.python for each in entries[name]):
                raise rule.error(f"the member {name} cannot be bound: {entries[name][0].detail}")
