"""One pass of planning, from the model to the plan."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from generator._errors import BuildError
from generator._model.declarations import Function, Record, UnreadKind
from generator._model.model import Model
from generator._model.types import referent
from generator._plan.absences import with_absences
from generator._plan.calls.reporting import SKIPPED, note_left_out
from generator._plan.check_rules import check_rules
from generator._plan.context.catalog import Catalog
from generator._plan.context.context import Context
from generator._plan.context.rulebook import Rulebook
from generator._plan.context.suffixes import with_suffixed
from generator._plan.ir.data import ClassPlan, Definition, Plan, TypeFacts
from generator._plan.ir.omissions import Entry, Failure, Reason, Unbindable
from generator._plan.layout_checks import layout_checks
from generator._plan.members.answers import Answers
from generator._plan.members.bodies import with_bodies
from generator._plan.members.classes import Classes
from generator._plan.members.enum_operators import EnumOperators
from generator._plan.members.exceptions import error_class, plan_exceptions
from generator._plan.members.methods import Operand, operands_by_class, unattached
from generator._plan.members.namespaces import Namespaces
from generator._plan.names import hierarchy, operators
from generator._preset.preset import Preset

_UNREAD = {
    UnreadKind.CLASS_TEMPLATE: ("class template", Reason.CLASS_TEMPLATE, "only its instances can be bound"),
    UnreadKind.FUNCTION_TEMPLATE: ("function template", Reason.FUNCTION_TEMPLATE, "only its instances can be bound"),
    UnreadKind.VARIABLE_TEMPLATE: ("variable template", Reason.VARIABLE_TEMPLATE, "only its instances can be bound"),
    UnreadKind.MACRO: ("macro", Reason.MACRO, "it is not a constant expression"),
    UnreadKind.INVALID_INSTANCE: ("class", Reason.DOES_NOT_COMPILE, "it cannot be instantiated"),
    UnreadKind.OVER_LIMIT: ("class", Reason.OVER_LIMIT, "it is past the limit on template instances"),
    UnreadKind.SKIPPED: ("declaration", Reason.SKIPPED, SKIPPED.detail),
}
_TEMPLATES = (UnreadKind.CLASS_TEMPLATE, UnreadKind.FUNCTION_TEMPLATE, UnreadKind.VARIABLE_TEMPLATE)


class Planner:
    """`inherited` has the types of the packages that this one builds on."""

    def __init__(self, model: Model, preset: Preset, inherited: Mapping[str, TypeFacts]) -> None:
        self._model = with_suffixed(model, preset)
        self._preset = preset
        self._inherited = inherited
        self._rules = Rulebook(preset, self._model)

    def plan(self, failures: Mapping[str, Failure]) -> Plan:
        """Plan without the thunks that failed. Raises if that leaves out something that the preset asks for."""
        catalog = Catalog(self._model, self._preset, self._rules, self._inherited)
        context = Context(self._model, self._preset, self._rules, catalog, failures)
        namespaces, classes = Namespaces(context), Classes(context)
        answers = Answers(context)
        enums = [*namespaces.plan_enums()]
        for spelled in catalog.records:
            namespaces.export(catalog.scope_of[spelled])
        namespaces.add_aliases()
        functions, operands, enum_operators = _sorted_functions(context)
        definitions: list[Definition] = [*map(enum_operators.added_to, enums), *enum_operators.definitions()]
        for record in _bases_first(context):
            definitions += _class_plans(record, operands, namespaces, classes, context)
        definitions += namespaces.plan_functions(() if self._model.is_addition else functions)
        definitions += namespaces.plan_variables()
        namespaces.add_templates()
        definitions += answers.definitions.values()
        exceptions = tuple(plan_exceptions(context))
        definitions += _companions(classes, context)
        _note_unread(context)
        self._check(context)
        plan = Plan(
            definitions=with_bodies(definitions),
            namespaces=tuple(namespaces.plans()),
            thunks=tuple(context.thunks.values()),
            trampolines=tuple(context.trampolines.values()),
            adapters=tuple(context.adapters.values()),
            exceptions=exceptions,
            derived={key: tuple(each) for key, each in classes.derived.items()},
            types={
                name: facts
                for name, facts in catalog.types.items()
                if name not in self._inherited and name not in catalog.deferred
            },
            report=tuple(context.report),
            layout_checks=layout_checks(definitions, context),
            python_modules=tuple(dict.fromkeys(path for path, _ in context.python_classes)),
            javacpp=context.javacpp,
            answers=answers.by_key,
            deferred={catalog.scope_of[each]: catalog.deferred_plan(each) for each in sorted(catalog.deferred)},
        )
        return with_absences(plan, catalog)

    def _check(self, context: Context) -> None:
        if self._model.is_addition:
            return
        check_rules(context)
        if not any(entry.python or entry.on_demand for entry in context.report):
            raise BuildError(_why_nothing(self._preset, context.report))


def _sorted_functions(context: Context) -> tuple[list[Function], dict[str, list[Operand]], EnumOperators]:
    """Free functions, and the free operators that become methods."""
    functions: list[Function] = []
    free_operators: list[Function] = []
    for each in context.catalog.free_functions():
        is_method = operators.is_operator(each) and not context.settings(each).table.name
        (free_operators if is_method else functions).append(each)
    operands = operands_by_class(free_operators, context)
    attached = {id(each.function) for listed in operands.values() for each in listed}
    of_enums = EnumOperators([each for each in free_operators if id(each) not in attached], context)
    for each in free_operators:
        if id(each) not in attached and id(each) not in of_enums.taken:
            types = [referent(parameter.type) for parameter in each.parameters]
            note_left_out(
                each, "function", SKIPPED if context.settings(each).table.skip else unattached(each, types), context
            )
    return functions, operands, of_enums


def _bases_first(context: Context) -> list[Record]:
    ordered: dict[str, Record] = {}
    for record in context.catalog.records.values():
        line = hierarchy.lineage(record, context.model)
        for each in sorted(line, key=lambda each: len(list(hierarchy.ancestors(each, context.model)))):
            if each.type.spelling in context.catalog.records:
                ordered.setdefault(each.type.spelling, each)
    return list(ordered.values())


def _class_plans(
    record: Record, operands: Mapping[str, list[Operand]], namespaces: Namespaces, classes: Classes, context: Context
) -> Iterator[ClassPlan]:
    nested = namespaces.nested[context.catalog.scope_of[record.type.spelling]]
    own = operands.get(record.type.spelling, [])
    if context.catalog.is_exception(record):
        yield error_class(record, nested, context)
    yield classes.plan(record, own, nested)


def _companions(classes: Classes, context: Context) -> Iterator[ClassPlan]:
    """Planning one may ask for another, as a vector of vectors does."""
    done = 0
    while done < len(context.companions):
        for type, facts in list(context.companions.values())[done:]:
            done += 1
            yield classes.plan_companion(type, facts.key)


def _note_unread(context: Context) -> None:
    for unread in context.model.unread:
        kind, reason, detail = _UNREAD[unread.kind]
        context.settings(unread, context.model.records.get(unread.parent or ""))
        note_left_out(
            unread, kind, Unbindable(reason, f"{detail}: {unread.detail}" if unread.detail else detail), context
        )
        if unread.kind in _TEMPLATES and unread.place in context.offered:
            context.report[-1] = replace(context.report[-1], on_demand=True)
    for spelled, record in context.model.records.items():
        table = context.settings(record).table
        if record.exposed and spelled not in context.catalog.types:
            why = SKIPPED if table.skip else Unbindable(Reason.SKIPPED, "its members appear in its derived classes")
            note_left_out(record, "class", why, context)


def _why_nothing(preset: Preset, report: list[Entry]) -> str:
    if report:
        examples = "".join(f"\n    {each.name}: {each.detail}" for each in report[:5])
        return f"nothing was bound: all {len(report)} declarations were left out, such as{examples}"
    if preset.namespaces:
        return f"nothing was bound: the headers declare nothing in namespace {', '.join(preset.namespaces)}"
    return "nothing was bound: the headers declare nothing of their own; name the namespace that holds the library"
