"""Putting one class together."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, permutations

from generator._model.declarations import Access, Declaration, Function, FunctionKind, Record, Variable
from generator._model.types import PointerType, RecordType, Type
from generator._plan.calls.docstrings import for_declaration
from generator._plan.calls.reporting import check_names, note_bound, plan_quietly
from generator._plan.context import object_thunks
from generator._plan.context.context import Context
from generator._plan.context.helpers import methods_of
from generator._plan.ir.data import ClassPlan, LayoutPlan, PyAttribute, PyParameter
from generator._plan.ir.omissions import Unbindable
from generator._plan.members import exports
from generator._plan.members.constructors import add_initializer, is_copying, plan_constructors, usual_signature
from generator._plan.members.container_classes import ContainerClass
from generator._plan.members.conversions import Conversions, plan_conversions
from generator._plan.members.fields import Field
from generator._plan.members.members import Members
from generator._plan.members.methods import Methods, Operand, member_call
from generator._plan.members.protocols import Protocols
from generator._plan.members.subclasses import plan_subclass, unreachable_overrides
from generator._plan.members.templates import MemberTemplates
from generator._plan.names import hierarchy, operators, value_kinds
from generator._plan.names.identifiers import name_among, python_name

_BASE_ORDERS_TRIED = 120
_OF_EVERY_POINTER = frozenset(
    "address capacity close deallocate deallocator fill isNull limit position put sizeof zero".split()
)
# NumPy prefers a buffer to these, so a class that has one exports none.
_ARRAY_PROTOCOLS = frozenset({"__array__", "__array_interface__", "__dlpack__"})


def _attempt(thunk: Callable[[Type, Context], str], type: Type, context: Context) -> str | None:
    with suppress(Unbindable):
        return thunk(type, context)
    return None


class Classes:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._catalog = context.catalog
        # Stand-ins with the same bases, to ask Python whether an order of bases is legal.
        self._stand_ins: dict[str, tuple[type, list[str]]] = {}
        self.derived: dict[str, list[tuple[str, str]]] = {}

    def plan(self, record: Record, operands: Sequence[Operand], nested: Sequence[PyAttribute]) -> ClassPlan:
        context, type = self._context, record.type
        facts, settings = context.facts(type), context.settings(record)
        self._check(record)
        members = Members(facts.key, context)
        members.attributes += nested
        shape = self._catalog.shape(type)
        companion = ContainerClass(type, members, context) if shape in value_kinds.WRITTEN and type.template else None
        visible = hierarchy.visible_members(record, context.model, self._catalog.is_bound)
        visible = [] if companion or not facts.complete else [each for each in visible if self._is_listed(each, record)]
        functions = [each for each in visible if isinstance(each, Function)]
        templates = MemberTemplates(record, members) if facts.complete and not companion else None
        subclass = plan_subclass(record, context)
        constructors = plan_constructors(record, members, subclass, context)
        fields = self._add_fields(record, [each for each in visible if isinstance(each, Variable)], members)
        if companion:
            companion.add_members()
        elif facts.complete:
            line = hierarchy.lineage(record, context.model)
            real = {each.name for one in line for each in (*one.functions, *one.variables) if _is_public(each)}
            planned = Methods(members, record, functions, real)
            planned.plan(operands, subclass is not None)
            Protocols(members, record, functions, context).add(planned.subscripts, planned.arrow)
            if members.has("__iter__"):
                context.note_served(
                    [each for each in functions if each.name in ("begin", "end")], members.python("__iter__")
                )
        of_templates = templates.add_rest() if templates else ()
        conversions = plan_conversions(record, functions, members) if templates else Conversions()
        public = members.names()
        if templates and record.traits and not record.traits.final and constructors:
            self._add_protected(record, members)
        protected = members.names() - public
        has_default = any(each.thunks and all(p.optional for p in each.parameters) for each in constructors)
        array = _attempt(object_thunks.array, type, context) if has_default else None
        is_aggregate = bool(record.traits and record.traits.aggregate and has_default and not context.javacpp)
        fields = fields if is_aggregate else []
        stored = [each for each in visible if isinstance(each, Variable) and not (each.static or each.suffix)]
        is_whole = len(fields) == len(stored) and not any(each.in_union for each in stored)
        is_whole = is_whole and not any(each.suffix and each.suffix.member == each.name for each in record.variables)
        is_whole = is_whole and self._shows_all_data(record)
        constructor = add_initializer(members, constructors, fields, array is not None)
        initializer = members.functions.pop(0)
        replaced = self._helper_methods(record)
        if "__init__" in replaced:  # the helper has no other way to construct the object
            initializer = replace(initializer, name="_construct")
        if "__hash__" in replaced:  # a class that defines __eq__ does not inherit it
            members.attributes.append(PyAttribute("__hash__", f"_{settings.table.base}.__hash__", "_t.Any"))
        export = None
        exports.add_array_of_base(record, members)
        if not replaced & _ARRAY_PROTOCOLS:
            export = exports.of_container(type, members) if companion else exports.of_class(record, functions, members)
        methods = tuple(each for each in (initializer, *members.methods()) if each.name not in replaced)
        note_bound(record, "class", self._catalog.scope_of[type.spelling], context, settings)
        held = self._catalog.types.get(inner.type.spelling) if (inner := self._catalog.held_by(record)) else None
        layout = LayoutPlan(
            name=type.spelling,
            size=record.traits.size if record.traits and facts.complete else 0,
            trivially_copyable=bool(record.traits and record.traits.trivially_copyable),
            polymorphic=facts.polymorphic,
            view=facts.view,
            delete=_attempt(object_thunks.delete, type, context),
            array=array,
            share=_attempt(object_thunks.share, type, context) if self._is_born_shared(record) else None,
            bases=tuple(self._casts(record)),
            offsets=self._offsets(record),
            constructor=constructor,
            subclass=subclass.plan if subclass else None,
            fields=tuple(each.name for each in fields),
            signature=None if "__init__" in replaced else usual_signature(facts.key, constructors, fields),
            shown=tuple(each for each in members.shown if each not in replaced),
            accepts=tuple(self._accepted(record)),
            holds=held.key if held else None,
            export=export,
            pool=self._is_pool(record),
            copies_to_move=bool(record.traits and record.traits.copies_to_move),
            javacpp=context.javacpp,
            undefined=context.javacpp and record.traits is None,
            converts=self._catalog.converts_by_template(record),
            templates=of_templates,
            aggregate=("whole" if is_whole else "partly") if is_aggregate else None,
            pointers=tuple(
                field.name for field, each in zip(fields, stored, strict=False) if isinstance(each.type, PointerType)
            )
            if is_whole
            else (),
            copies=any(
                is_copying(each, facts.key) and (each.subclass_thunks if subclass else each.thunks)
                for each in constructors
            ),
            unreachable=unreachable_overrides(record, subclass, context),
            protected=tuple(sorted(protected & {each.name for each in methods})),
            conversions=conversions.calls,
            text=conversions.text,
            compared_as=conversions.compared_as,
            unlisted=()
            if context.plain
            else tuple(e for e in of_templates if (e, type.spelling) not in context.frozen),
        )
        helper = [f"_{settings.table.base}"] if settings.table.base else []
        written = [base] if companion and (base := companion.base()) else []
        inherited = [f"`{self._catalog.types[each].key}`" for each in self._python_bases(type.spelling)]
        unpacks = is_aggregate and is_whole and fields and not members.names() & {"__iter__", "__getitem__"}
        inherited += ["_cm.Aggregate"] if unpacks else []
        return ClassPlan(
            key=facts.key,
            doc=for_declaration(type.spelling, record, settings, context),
            bases=(*helper, *written, *(inherited or ["_cm.Object"])),
            layout=layout,
            attributes=tuple(each for each in members.attributes if each.name not in replaced or each.value != "None"),
            methods=methods,
            search=members.search,
            calls=tuple(members.calls),
        )

    def plan_companion(self, type: Type, key: str) -> ClassPlan:
        members = Members(key, self._context)
        companion = ContainerClass(type, members, self._context)
        companion.add_members()
        constructor = add_initializer(members, (), (), False)
        is_owned = isinstance(type, RecordType) and self._catalog.shape(type) == "function"
        delete = _attempt(object_thunks.delete, type, self._context) if is_owned else None
        measure = _attempt(object_thunks.measure, type, self._context)
        export = exports.of_container(type, members)
        return ClassPlan(
            key=key,
            doc=type.spelling,
            bases=(*filter(None, [companion.base()]), "_cm.Object"),
            layout=LayoutPlan(
                name=type.spelling, size=0, constructor=constructor, delete=delete, measure=measure, export=export
            ),
            methods=tuple(members.methods()),
            calls=tuple(members.calls),
        )

    def _shows_all_data(self, record: Record) -> bool:
        """A preset may have hidden fields, and a base with no class may have private ones."""
        context = self._context
        unbound = (
            each
            for each in hierarchy.ancestors(record, context.model)
            if not self._catalog.is_bound(each.type.spelling)
        )
        is_filtered = context.listed_members(record) is not None or record.type.spelling in context.partly_skipped
        return (
            not is_filtered
            and not record.adapted_bases
            and all(each.traits and each.traits.aggregate for each in unbound)
        )

    def _add_protected(self, record: Record, members: Members) -> None:
        """They take no name that is in use, and have no line in the report."""
        context = self._context
        above = {
            each.name for one in hierarchy.ancestors(record, context.model) for each in (*one.functions, *one.variables)
        }
        taken = members.names() | above | _OF_EVERY_POINTER
        for member in record.protected:
            name = python_name(member.name)
            if name in taken or context.settings(member, record).table.skip:
                continue
            if isinstance(member, Function):
                members.overloads[name] += filter(
                    None, [plan_quietly(member_call(member, record, (), context), context)]
                )
            else:
                with suppress(Unbindable):
                    Field(member, record, context, protected=True).add_property(members, name)

    def _check(self, record: Record) -> None:
        context = self._context
        settings = context.settings(record)
        check_names(record, settings, context)
        if properties := settings.find("Properties"):
            known = {name for each in context.preset.lineage() for name in (each.name, each.library.python_package)}
            for name in filter(None, (properties.option("inherit") or "").split(",")):
                if name.rpartition(".")[2] not in known:
                    raise settings.error(properties, f"names {name}, which is neither this preset nor one it inherits")
        if (virtual := settings.find("Virtual")) and not (record.traits and record.traits.polymorphic):
            raise settings.error(virtual, "is on a class with no virtual methods")

    def _is_pool(self, record: Record) -> bool:
        lineage = hierarchy.lineage(record, self._context.model)
        return any(self._context.settings(f, each).find("Invalidates") for each in lineage for f in each.functions)

    def _helper_methods(self, record: Record) -> frozenset[str]:
        """Those of the class's Python base, which replace generated ones."""
        settings = self._context.settings(record)
        if settings.table.base is None:
            return frozenset()
        module, _, name = settings.table.base.partition(".")
        path = next((each for each in self._context.preset.python_helpers if each.stem == module), None)
        methods = methods_of(path, name) if path else None
        if methods is None:
            rule = next(each for each in reversed(settings.rules) if each.table.base)
            raise rule.error(f"the base {settings.table.base} must be module.Class, of one of the Python helpers")
        return methods

    def _is_listed(self, member: Function | Variable, record: Record) -> bool:
        """A `members` list also filters what comes from bases that have no class."""
        listed = self._context.listed_members(record)
        return listed is None or member.name in listed

    def _add_fields(self, record: Record, variables: Sequence[Variable], members: Members) -> list[PyParameter]:
        """Returns the fields that an aggregate's constructor can set."""
        settable = []
        for variable in variables:
            name = self._context.settings(variable, record).table.name or name_among(variable.name, record.member_names)
            if Field(variable, record, self._context).add_to(members, name) and not (
                variable.static or variable.suffix
            ):
                hint = members.functions[-1].signature.parameters[-1].hint if members.functions else ""
                settable.append(PyParameter(name, hint, "..."))
        return [each for each in settable if each.name != "self"]

    def _offsets(self, record: Record) -> dict[str, int]:
        settings = self._context.settings
        if settings(record).find("NoOffset"):
            return {}
        recorded = (each for each in record.variables if not settings(each, record).find("NoOffset"))
        return {each.name: each.offset for each in recorded if each.offset is not None and not each.static}

    def _is_born_shared(self, record: Record) -> bool:
        ancestors = hierarchy.ancestors(record, self._context.model)
        shares_itself = any(each.type.template == "std::enable_shared_from_this" for each in ancestors)
        return shares_itself or self._context.settings(record).find("SharedPtr") is not None

    def _casts(self, record: Record) -> Iterator[tuple[str, str, bool]]:
        """The upcast to each direct base. The downcasts from polymorphic ones go to `derived`."""
        context, name = self._context, record.type.spelling
        for base, virtual in hierarchy.bound_bases(record, context.model, self._catalog.is_bound).items():
            facts = self._catalog.types[base]
            with suppress(Unbindable):
                yield facts.key, object_thunks.cast("static_cast", name, base, name, context), virtual
                if facts.polymorphic:
                    downcast = object_thunks.cast("dynamic_cast", base, name, name, context)
                    self.derived.setdefault(facts.key, []).append((context.facts(record.type).key, downcast))

    def _accepted(self, record: Record) -> Iterator[tuple[str, str, str, str]]:
        """What the preset accepts for this class, or for one derived from it."""
        for spelling, accepted in self._context.acceptances:
            facts = self._catalog.types[spelling]
            if record.type.spelling == spelling or record.type.spelling in facts.ancestors:
                module, _, name = accepted.python.rpartition(".")
                is_own = accepted.python in self._catalog.scope_of.values()
                yield ("" if is_own else module), (accepted.python if is_own else name), facts.key, accepted.convert

    def _python_bases(self, spelling: str) -> list[str]:
        return self._stand_in(spelling)[1]

    def _stand_in(self, spelling: str) -> tuple[type, list[str]]:
        """C++ allows orders of bases that Python does not, so find one that it accepts."""
        if spelling not in self._stand_ins:
            record = self._context.model.records[spelling]
            direct = list(hierarchy.bound_bases(record, self._context.model, self._catalog.is_bound))
            implied = {each for base in direct for each in self._catalog.types[base].ancestors}
            needed = [base for base in direct if base not in implied]
            orders = (order for count in range(len(needed), -1, -1) for order in permutations(needed, count))
            for order in (*islice(orders, _BASE_ORDERS_TRIED), tuple(needed[:1])):
                with suppress(TypeError):
                    stand_in = type("StandIn", tuple(self._stand_in(base)[0] for base in order), {})
                    self._stand_ins[spelling] = (stand_in, list(order))
                    break
        return self._stand_ins[spelling]


def _is_public(member: Declaration) -> bool:
    if not isinstance(member, Function):
        return True
    return (
        member.access is Access.PUBLIC and member.kind is not FunctionKind.FRIEND and not operators.is_operator(member)
    )
