"""What lives outside classes: functions, variables, constants, enums, aliases and templates."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cxxmirror._abi import DEFERRED
from generator._model.declarations import Alias, Enumeration, Function, Template, UnreadKind, Variable
from generator._model.types import EnumType, RecordType, ScalarKind, ScalarType
from generator._plan.calls import calls
from generator._plan.calls.calls import Call
from generator._plan.calls.docstrings import cleaned, for_declaration
from generator._plan.calls.reporting import SKIPPED, check_names, note_bound, note_left_out, plan_declared
from generator._plan.context.catalog import NATIVE
from generator._plan.context.context import Context
from generator._plan.ir.data import (
    EnumPlan,
    Export,
    FunctionPlan,
    NamespacePlan,
    OverloadPlan,
    PyAttribute,
    TemplatePlan,
)
from generator._plan.ir.omissions import Reason, Unbindable
from generator._plan.members import templates, wrappers
from generator._plan.members.fields import Field
from generator._plan.members.members import Members
from generator._plan.members.modules import Modules
from generator._plan.names.identifiers import enumerator_name, name_among, python_name
from generator._plan.names.scopes import join


class Namespaces:
    """`nested` collects what belongs inside each class, by the class's key."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._catalog = context.catalog
        self._scopes = context.catalog.scopes
        self._modules = Modules(context)
        self.nested: dict[str, list[PyAttribute]] = defaultdict(list)

    def export(self, key: str, target: str | None = None, member: str | None = None, kind: str = "definition") -> None:
        """Show a definition under a key, in a module or in a class."""
        scope, _, name = key.rpartition(".")
        target = target or key
        if scope in self._scopes.modules:
            self._modules.exports[scope][name] = Export(
                "instance" if target.startswith(DEFERRED) else kind, target, member
            )
        elif member is None:
            self.nested[scope].append(PyAttribute(name, f'_part.nested("{target}")', alias=f"`{target}`"))
        else:
            self.nested[scope].append(PyAttribute(name, f'_part.nested("{target}", "{member}")', f"`{target}`"))

    def _claim(self, beside: Enumeration | Alias, name: str) -> str | None:
        """A key in the scope of a declaration, unless that is a class that is not bound."""
        if beside.parent is None:
            return self._scopes.claim(beside.namespace, name, "constant")
        scope = self._catalog.scope_of.get(beside.parent) if beside.parent in self._catalog.records else None
        return None if scope is None else self._scopes.claim_in(scope, name, "constant")

    def plan_enums(self) -> Iterator[EnumPlan]:
        context = self._context
        for enum in context.model.enumerations:
            settings, key = context.settings(enum), self._catalog.scope_of.get(enum.type.spelling)
            if settings.table.skip:
                note_left_out(enum, "enum", SKIPPED, context)
            elif not enum.name and (enum.parent or not context.model.is_addition):
                self._add_plain_enumerators(enum)
            elif enum.type.spelling in self._catalog.deferred:
                self._add_deferred_enum(enum)
            elif key is not None:
                check_names(enum, settings, context)
                note_bound(enum, "enum", key, context, settings)
                yield self._enum(enum, key)

    def _add_deferred_enum(self, enum: Enumeration) -> None:
        """Its class, if that is bound here, shows it and its values."""
        if enum.parent in self._catalog.records:
            target = self._catalog.scope_of[enum.type.spelling]
            self.export(str(self._claim(enum, python_name(enum.name))), target)
            self._export_enumerators(enum, target)

    def _export_enumerators(self, enum: Enumeration, target: str) -> None:
        """Those of an unscoped enum also stand beside it."""
        real = _names_in(enum)
        for each in () if enum.scoped else enum.enumerators:
            if key := self._claim(enum, name_among(each.name, real)):
                self.export(key, target, enumerator_name(each.name, real))

    def _enum(self, enum: Enumeration, key: str) -> EnumPlan:
        context = self._context
        self.export(key)
        self._export_enumerators(enum, key)
        real = _names_in(enum)
        members = (
            (enumerator_name(each.name, real), each.value, cleaned(each.comment) if context.preset.docstrings else "")
            for each in enum.enumerators
        )
        doc = for_declaration(enum.type.spelling, enum, context.settings(enum), context)
        underlying = enum.type.underlying
        mask = 256**underlying.size - 1 if not underlying.signed else None
        return EnumPlan(
            key=key, doc=doc, spelling=enum.type.spelling, scoped=enum.scoped, members=tuple(members), mask=mask
        )

    def _add_plain_enumerators(self, enum: Enumeration) -> None:
        for each in enum.enumerators:
            if key := self._claim(enum, python_name(each.name)):
                scope, _, name = key.rpartition(".")
                if enum.parent is None:
                    self._modules.constants[scope][name] = each.value
                else:
                    self.nested[scope].append(PyAttribute(name, repr(each.value), "int"))
                constant = Alias(
                    name=each.name, namespace=enum.namespace, parent=enum.parent, place=enum.place, target=enum.type
                )
                note_bound(constant, "constant", key, self._context)

    def add_aliases(self) -> None:
        context = self._context
        for alias in context.model.aliases:
            settings = context.settings(alias)
            if alias.parent is not None and alias.parent not in self._catalog.records:
                continue
            pointee = getattr(alias.target, "target", alias.target)
            facts = self._catalog.types.get(alias.target.spelling) or self._catalog.types.get(pointee.spelling)
            if settings.table.skip:
                note_left_out(alias, "alias", SKIPPED, context)
            elif facts is None and alias.target.spelling in self._catalog.deferred:
                target = self._catalog.scope_of[alias.target.spelling]
                note_bound(alias, "alias", self._add_alias(alias, settings.table.name, target), context, settings)
            elif facts is None:
                is_class = isinstance(alias.target, RecordType) and not self._catalog.shape(alias.target)
                is_class = is_class and alias.target.spelling not in context.model.adapted
                reason, why = (
                    (Reason.UNBOUND_TYPE, "is not bound") if is_class else (Reason.PYTHON_VALUE, "needs no class")
                )
                note_left_out(alias, "alias", Unbindable(reason, f"{alias.target.spelling} {why}"), context)
            else:
                target = facts.key.removesuffix(f".{NATIVE}")
                note_bound(alias, "alias", self._add_alias(alias, settings.table.name, target), context, settings)
        for each in context.model.namespace_aliases:
            key = self._scopes.claim(each.namespace, python_name(each.name), "constant")
            scope, _, name = key.rpartition(".")
            self._modules.exports[scope][name] = Export("module", self._scopes.module(each.target))
            note_bound(each, "namespace", key, context)

    def _add_alias(self, alias: Alias, renamed: str | None, target: str) -> str:
        name = renamed or python_name(alias.name)
        scope = self._catalog.scope_of[alias.parent] if alias.parent else self._scopes.module(alias.namespace)
        existing = self._modules.exports[scope].get(name) if scope in self._scopes.modules else None
        if join(scope, name) == target or (existing and existing.target == target):
            return join(scope, name)
        key = self._claim(alias, name)
        assert key is not None
        self.export(key, target)
        return key

    def plan_functions(self, functions: Sequence[Function]) -> Iterator[FunctionPlan]:
        context = self._context
        groups: dict[str, list[Function]] = defaultdict(list)
        signatures: dict[tuple[str, tuple[str, ...]], int] = {}
        for function in sorted(functions, key=lambda each: -self._scopes.priority(each.namespace)):
            key, priority = self._catalog.keys.get(id(function)), self._scopes.priority(function.namespace)
            if key is None:
                note_left_out(function, "function", SKIPPED, context)
                continue
            # Two merged namespaces declare this very overload, so the one that loses keeps it in a module of its own.
            if signatures.setdefault((key, tuple(p.type.spelling for p in function.parameters)), priority) != priority:
                scope = self._scopes.module(function.namespace, merged=False)
                key = self._scopes.claim_in(scope, key.rpartition(".")[2], "function")
            groups[key].append(function)
        opened = self._open_calls()
        for key in sorted({*groups, *opened}):
            deleted = tuple(each for each in groups[key] if each.deleted)
            overloads: list[OverloadPlan] = []
            for function in groups[key]:
                expression, settings = calls.free_expression(function), context.settings(function)
                call = Call(function=function, expression=expression, settings=settings, siblings=deleted)
                overloads += filter(None, [plan_declared(call, function, key, context)])
            if not all(each.deleted for each in overloads):
                self.export(key)
            elif key in opened:
                self._modules.add_template(key, Export("definition", key), bool(opened[key].frozen))
            else:
                continue
            planned = wrappers.plan_call(key, "function", overloads, context, opened.get(key))
            wrapper = wrappers.forwarder(key.rpartition(".")[2], planned)
            yield FunctionPlan(key=key, functions=(wrapper,), calls=(planned,))

    def _templates(self, *, of_functions: bool) -> Iterator[tuple[str, list[Template]]]:
        """Those of each name, with its key. They claim it last, and so take no other declaration's."""
        context, named = self._context, defaultdict(list)
        for each in templates.offered(context.model.templates, context):
            if each.name.isidentifier() and (each.kind is UnreadKind.FUNCTION_TEMPLATE) == of_functions:
                named[each.qualified_name].append(each)
        for same in sorted(named.values(), key=lambda same: -self._scopes.priority(same[0].namespace)):
            name = (of_functions and context.settings(same[0]).table.name) or python_name(same[0].name)
            yield self._scopes.claim(same[0].namespace, name, "function" if of_functions else "template"), same

    def _open_calls(self) -> dict[str, TemplatePlan]:
        opened: dict[str, TemplatePlan] = {}
        for key, same in self._templates(of_functions=True):
            opened.setdefault(key, templates.open_call("function", same[0].qualified_name, "", same, self._context))
        return opened

    def add_templates(self) -> None:
        """Those of classes and of variables."""
        for key, (first, *_) in self._templates(of_functions=False):
            attribute = templates.attribute_of(first, "", self._context)
            self._modules.add_template(key, Export("template", key, template=attribute), bool(attribute.frozen))

    def plan_variables(self) -> Iterator[FunctionPlan]:
        context = self._context
        for variable in context.model.variables:
            key, kind = self._catalog.keys.get(id(variable)), "macro" if variable.macro else "variable"
            if key is None:
                note_left_out(variable, kind, SKIPPED, context)
            elif self._add_constant(variable, key):
                note_bound(variable, kind if variable.macro else "constant", key, context, context.settings(variable))
            else:
                scope, _, name = key.rpartition(".")
                members = Members(scope, context)
                Field(variable, None, context).add_to(members, name)
                if members.functions:
                    self.export(key, kind="variable")
                    hint = members.functions[0].signature.hint
                    functions, planned = tuple(members.functions), tuple(members.calls)
                    yield FunctionPlan(key=key, functions=functions, calls=planned, variable_hint=hint)

    def _add_constant(self, variable: Variable, key: str) -> bool:
        value, type = variable.constant, variable.type
        if value is None or self._context.settings(variable).annotations:
            return False
        scope, _, name = key.rpartition(".")
        if isinstance(type, EnumType) and (enum := self._catalog.enums.get(type.spelling)):
            member = next((each.name for each in enum.enumerators if each.value == value), None)
            if member is not None:
                self.export(key, self._catalog.scope_of[type.spelling], enumerator_name(member, _names_in(enum)))
            return member is not None
        if isinstance(type, ScalarType) and type.kind is ScalarKind.CHARACTER:
            if not isinstance(value, int) or not 0 <= value < 0x80:
                return False
            value = chr(value)
        self._modules.constants[scope][name] = bool(value) if type.spelling == "bool" else value
        return True

    def plans(self) -> Iterator[NamespacePlan]:
        """Call it last."""
        return self._modules.plans()


def _names_in(enum: Enumeration) -> set[str]:
    return {each.name for each in enum.enumerators}
