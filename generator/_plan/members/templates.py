"""What Python offers of templates: calls that stay open to further instances, and attributes to subscript."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from generator._model.declarations import CONVERSION_TEMPLATE, FunctionKind, Record, Template, UnreadKind
from generator._plan.calls.docstrings import for_declaration
from generator._plan.context.context import Context
from generator._plan.ir.data import Frozen, PyAttribute, PyParameter, Runs, TemplateAttribute, TemplatePlan
from generator._plan.members import wrappers
from generator._plan.members.members import Members
from generator._plan.names import hierarchy, operators
from generator._plan.names.identifiers import name_among

_NUMBERS = {"__int__": "operator long long", "__float__": "operator double"}
_SUBSCRIPTED = {UnreadKind.CLASS_TEMPLATE: "type", UnreadKind.VARIABLE_TEMPLATE: "variable"}


def offered(templates: Sequence[Template], context: Context, owner: Record | None = None) -> list[Template]:
    found = [each for each in templates if not context.settings(each, owner).table.skip]
    context.offered.update(each.place for each in found)
    return found


def open_call(kind: str, name: str, of: str, templates: Sequence[Template], context: Context) -> TemplatePlan:
    counts = ((each.least, -1 if each.most is None else each.most, each.operand is not None) for each in templates)
    docs = (for_declaration(each.signature, each, context.settings(each), context) for each in templates)
    return TemplatePlan(
        kind=kind,
        name=name,
        of=of,
        counts=tuple(sorted({(least - shift, most - shift * (most >= 0)) for least, most, shift in counts})),
        first=context.plain,
        docs=tuple(dict.fromkeys(docs)) if kind in ("function", "method", "constructor") else (),
        subscripted=kind == "function" or (kind == "method" and name.isidentifier()),
        frozen=_frozen(name, of, context),
    )


def attribute_of(template: Template, of: str, context: Context) -> TemplateAttribute:
    name = template.name if of else template.qualified_name
    doc = for_declaration(f"template {template.signature}", template, context.settings(template), context)
    return TemplateAttribute(_SUBSCRIPTED[template.kind], name, of, doc, _frozen(name, of, context))


def _frozen(name: str, of: str, context: Context) -> tuple[Frozen, ...]:
    return tuple(context.frozen.get((name, of), ()))


class MemberTemplates:
    """Opens the calls of a class as they are planned. `add_rest` adds the members that only templates have."""

    def __init__(self, record: Record, members: Members) -> None:
        self._record = record
        self._members = members
        context = self._context = members.context
        self._of = record.type.spelling
        self._fields = {each.name for one in hierarchy.lineage(record, context.model) for each in one.variables}
        listed = context.listed_members(record)
        visible = hierarchy.visible_templates(record, context.model, context.catalog.is_bound)
        self._own = offered([each for each in visible if listed is None or each.name in listed], context, record)
        outside = (each for base in hierarchy.ancestors(record, context.model) for each in base.templates)
        inherited = offered([each for each in outside if each.operand is not None], context, record)
        self._by_name: dict[str, list[Template]] = defaultdict(list)
        groups: dict[str, dict[tuple[str, str], list[Template]]] = defaultdict(lambda: defaultdict(list))
        # A member that has the name wins it from an operator.
        for each in sorted((*self._own, *inherited), key=lambda each: not each.name.isidentifier()):
            for python, kind, name in self._uses(each) if each.kind is UnreadKind.FUNCTION_TEMPLATE else ():
                groups[python][kind, name].append(each)
        for python, forms in groups.items():
            (kind, name), templates = next(iter(forms.items()))
            self._by_name[python] = templates
            plan = open_call(kind, name, self._of, templates, context)
            # An index that an overload takes is checked against the size, which no template's would be.
            members.opened[python] = replace(plan, first=False) if python == "__getitem__" else plan
        if self._assigns_by_template():
            members.opened["__setitem__"] = TemplatePlan(kind="item", of=self._of)

    def _uses(self, template: Template) -> Iterator[tuple[str, str, str]]:
        """Each Python name that it serves, with the kind and the name of the question that a call asks."""
        table, name = self._context.settings(template, self._record).table, template.name
        if template.function_kind is FunctionKind.CONSTRUCTOR:
            if not self._context.settings(self._record).table.purify:
                yield "__init__", "constructor", ""
        elif name == CONVERSION_TEMPLATE:
            yield from ((python, "method", conversion) for python, conversion in _NUMBERS.items())
        elif name.isidentifier():
            python = table.name or name_among(name, self._record.member_names)
            yield from [(python, "method", name)] * (python not in self._fields)
        else:
            yield from _operator_uses(template)

    def _assigns_by_template(self) -> bool:
        """Whether `x[i] = v` may need an instance: of `operator[]`, or of the `operator=` of what that gives."""
        model, line = self._context.model, hierarchy.lineage(self._record, self._context.model)
        results = (f.result for each in line for f in each.functions if f.name == "operator[]")
        items = filter(None, (model.records.get(getattr(each, "target", each).spelling) for each in results))
        return any(
            t.name == "operator=" for item in items for each in hierarchy.lineage(item, model) for t in each.templates
        )

    def add_rest(self) -> tuple[str, ...]:
        """Returns the names that it adds."""
        members = self._members
        before = members.names()
        for python, templates in self._by_name.items():
            if python in members.overloads or (python not in before and self._is_needed(python, templates)):
                self._add_method(python, templates)
        if "__eq__" in members.names() - before and "__ne__" not in members.names():
            self._add_open("__ne__", "operator", gives="not")
        if "__getitem__" in members.names() - before and "__iter__" not in before:
            members.attributes.append(PyAttribute("__iter__", "None"))
        if "__setitem__" in members.opened and "__setitem__" not in before and "__getitem__" in members.names():
            call = members.call("__setitem__", "method", ()).identifier
            parameters = [PyParameter("index", "_t.Any"), PyParameter("value", "_t.Any")]
            setter = wrappers.method("__setitem__", parameters, "None", f"_call.{call}(self, index, value)")
            members.functions.append(replace(setter, runs=Runs(call)))
        for each in self._own:
            python = name_among(each.name, self._record.member_names)
            if each.kind in _SUBSCRIPTED and python not in members.names():
                members.attributes.append(PyAttribute(python, template=attribute_of(each, self._of, self._context)))
        return tuple(sorted(members.names() - before))

    def _is_needed(self, python: str, templates: Sequence[Template]) -> bool:
        """A base has its own operators, and JavaCPP's name for an operator comes only with an overload."""
        is_own = any(each in self._own for each in templates)
        return is_own and (python.startswith("__") or python == "put" or templates[0].name.isidentifier())

    def _add_method(self, python: str, templates: Sequence[Template]) -> None:
        members = self._members
        if not python.startswith("__"):
            members.overloads[python] += []
            members.open_as_static[python] = {each.function_kind is FunctionKind.STATIC for each in templates}
        elif python != "__init__":
            plan = members.opened[python]
            is_binary = plan.kind != "method" and any(most for _, most in plan.counts)
            self._add_open(
                python, "operator" if is_binary else "method", "self" if python in operators.IN_PLACE else ""
            )

    def _add_open(self, python: str, role: str, gives: str = "") -> None:
        call = self._members.call(python, role, (), gives=gives)
        self._members.functions.append(wrappers.forwarder(python, call, gives=gives))


def _operator_uses(template: Template) -> Iterator[tuple[str, str, str]]:
    symbol = template.name.removeprefix("operator")
    if symbol == "<=>" and not template.operand:
        yield from (
            (str(operators.OPERATORS[each].binary), "operator", f"operator{each}") for each in operators.ORDERINGS
        )
    operator = operators.OPERATORS.get(symbol)
    if operator is None:
        return
    is_unary = template.most == int(template.operand is not None)
    if symbol in ("()", "[]", "="):
        names, kind = (operator.name, "__getitem__" if symbol == "[]" else operator.binary), "method"
    elif template.operand:
        # Python turns a comparison round by itself, and a stream on the left is `str`'s business.
        names, kind = (None if symbol in operators.COMPARISONS else operator.reflected, None), "reflected"
    else:
        names, kind = (None if is_unary else operator.name, operator.unary if is_unary else operator.binary), "operator"
    yield from (
        (each, kind, template.name)
        for each in names
        if each and (operator.binary or operator.unary or kind == "method")
    )
