"""Which types become classes and enums, under which names."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from cxxmirror._abi import DEFERRED
from generator._model.declarations import Access, Alias, Declaration, Enumeration, Function, FunctionKind, Record
from generator._model.model import Model
from generator._model.types import ArrayType, RecordType, ScalarKind, ScalarType, Type, referent
from generator._plan.context.rulebook import Rulebook, identity
from generator._plan.ir.data import DeferredPlan, TypeFacts
from generator._plan.names import hierarchy, operators, value_kinds
from generator._plan.names.identifiers import name_among, python_name, words
from generator._plan.names.scopes import Scopes, join
from generator._preset.preset import Preset, Rule

NATIVE = "Native"  # the wrapper class inside an exception class
_LONGEST_MADE_UP_NAME = 60
_SCALAR_HINTS = {
    ScalarKind.BOOL: "bool",
    ScalarKind.CHARACTER: "str",
    ScalarKind.INTEGER: "int",
    ScalarKind.FLOATING: "float",
}


class Catalog:
    """`types` holds inherited ones too, keyed `parent:name`. `keys` places the other things of a namespace."""

    def __init__(self, model: Model, preset: Preset, rules: Rulebook, inherited: Mapping[str, TypeFacts]) -> None:
        self._model = model
        self._preset = preset
        self._rules = rules
        self.scopes = Scopes(preset)
        self.records = {
            spelling: record
            for spelling, record in model.records.items()
            if record.exposed and spelling not in inherited and self._is_wanted(record)
        }
        self.enums = {
            each.type.spelling: each
            for each in model.enumerations
            if each.name
            and each.type.spelling not in inherited
            and each.type.spelling not in model.deferred
            and each.type.spelling != "std::byte"
            and not rules.settings(each).table.skip
        }
        self._aliases: dict[str, Alias] = {}
        for alias in model.aliases:
            if alias.parent is None and not alias.target.const and not rules.settings(alias).table.skip:
                self._aliases.setdefault(alias.target.spelling, alias)
        # A type's own key; for an exception class, `types` has that of the wrapper inside it.
        self.scope_of: dict[str, str] = {}
        self.keys: dict[int, str] = {}
        self._place_all()
        self.types = dict(inherited)
        self.types |= {s: TypeFacts(key=self.scope_of[s], scoped=e.scoped) for s, e in self.enums.items()}
        self.types |= {spelling: self._facts(record) for spelling, record in self.records.items()}
        self._add_deferred()
        self._add_relations()

    def _add_deferred(self) -> None:
        model = self._model
        records = (model.records[spelling] for spelling in sorted(model.deferred & model.records.keys()))
        self.deferred_records = {each.type.spelling: each for each in records if self._is_wanted(each)}
        enums = [each for each in model.enumerations if each.name and each.type.spelling in model.deferred]
        self.deferred = {
            *self.deferred_records,
            *(each.type.spelling for each in enums if each.type.spelling != "std::byte"),
        }
        self.deferred |= model.deferred_aliases - self.types.keys()
        self.scope_of |= {spelling: deferred_key(spelling) for spelling in self.deferred}
        for each in (each for each in enums if each.type.spelling in self.deferred):
            self.types[each.type.spelling] = TypeFacts(key=self.scope_of[each.type.spelling], scoped=each.scoped)
        self.types |= {spelling: self._facts(record) for spelling, record in self.deferred_records.items()}

    def deferred_plan(self, spelling: str) -> DeferredPlan:
        record = self.deferred_records.get(spelling)
        if record is None:
            return DeferredPlan(spelling=spelling)
        sources = [referent(each.parameters[0].type) for each in record.functions if is_converting(each, record)]
        targets = [getattr(each, "target", each) for each in sources]
        takes = [each.spelling for each in targets if isinstance(each, RecordType) and not self.shape(each)]
        table = self._rules.settings(record).table
        return DeferredPlan(
            spelling=spelling,
            takes=tuple(dict.fromkeys(takes)),
            values=any(each.spelling not in takes for each in sources) or bool(table.implicit or table.accepts),
            converts=self.converts_by_template(record),
        )

    def converts_by_template(self, record: Record) -> bool:
        """A preset that lists what converts to a class has said all."""
        table = self._rules.settings(record).table
        return not (table.implicit or table.purify or table.forwards or self.shape(record.type)) and any(
            each.function_kind is FunctionKind.CONSTRUCTOR
            and not each.explicit
            and each.least <= 1
            and each.most != 0
            and not self._rules.settings(each, record).table.skip
            for each in record.templates
        )

    def _is_wanted(self, record: Record) -> bool:
        table = self._rules.settings(record).table
        return not table.skip and not table.flatten

    def is_bound(self, spelling: str) -> bool:
        return spelling in self.types

    def shape(self, type: RecordType) -> str | None:
        return value_kinds.shape_of(type, self._preset.templates)

    def is_exception(self, record: Record) -> bool:
        return any(each.type.spelling == "std::exception" for each in hierarchy.ancestors(record, self._model))

    def held_by(self, record: Record) -> Record | None:
        """What `operator->` leads to, when the preset says that the class or a base `forwards` to it."""
        line = hierarchy.lineage(record, self._model)
        arrow = next((f for each in line for f in each.functions if f.name == "operator->"), None)
        if arrow is None or not any(self._rules.settings(each).table.forwards for each in line):
            return None
        return self._model.records.get(getattr(arrow.result, "target", arrow.result).spelling)

    # ---- Names ----

    def _place_all(self) -> None:
        types: list[Record | Enumeration] = [*self.records.values(), *self.enums.values()]
        functions = [each for each in self.free_functions() if not operators.is_operator(each) or self._renamed(each)]
        variables = [each for each in self._model.variables if each.parent is None]
        everything = [each for each in (*functions, *variables, *types) if not self._rules.settings(each).table.skip]
        real: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for each in everything:
            real[each.namespace].add(each.name)
            # The library's own namespaces get their names first; another library's must yield to its functions.
            if not self._preset.namespaces or self.scopes.priority(self._home(each).namespace) >= 0:
                self.scopes.module(self._home(each).namespace)
        # A function hides a class of its name, as in C++, and made-up names come last.
        for each in sorted(
            everything,
            key=lambda each: (
                self._is_made_up(each),
                self._is_renamed_type(each),
                -self.scopes.priority(each.namespace),
            ),
        ):
            if isinstance(each, Record | Enumeration):
                self._place_type(each)
            else:
                kind = "function" if isinstance(each, Function) else "variable"
                self.keys[id(each)] = self.scopes.claim(
                    each.namespace, self._renamed(each) or name_among(each.name, real[each.namespace]), kind
                )

    def free_functions(self) -> list[Function]:
        """Those in namespaces, and the hidden friends of bound classes."""
        friends = {
            (each.name, tuple(p.type.spelling for p in each.parameters)): each
            for record in self.records.values()
            for owner in hierarchy.lineage(record, self._model)
            if owner is record or owner.type.spelling not in self.records
            for each in owner.functions
            if each.kind is FunctionKind.FRIEND
        }
        return [*self._model.functions, *friends.values()]

    def _renamed(self, declaration: Declaration) -> str | None:
        return self._rules.settings(declaration).table.name

    def _renaming_rule(self, declaration: Declaration) -> Rule:
        return next(each for each in reversed(self._rules.settings(declaration).rules) if each.table.name)

    def _is_renamed_type(self, declaration: Declaration) -> bool:
        return isinstance(declaration, Record | Enumeration) and self._renamed(declaration) not in (
            None,
            declaration.name,
        )

    def _home(self, declaration: Declaration) -> Declaration:
        """The declaration that gives a thing its name and scope: for an instance, its first alias."""
        if isinstance(declaration, Record) and declaration.type.template and not self._renamed(declaration):
            return self._aliases.get(declaration.type.spelling, declaration)
        return declaration

    def _is_made_up(self, declaration: Declaration) -> bool:
        is_instance = isinstance(declaration, Record) and declaration.type.template is not None
        return is_instance and self._home(declaration) is declaration and not self._renamed(declaration)

    def _place_type(self, declaration: Record | Enumeration) -> str:
        spelling = identity(declaration)
        if spelling in self.scope_of:
            return self.scope_of[spelling]
        home, renamed = self._home(declaration), self._renamed(declaration)
        name = renamed or python_name(home.name)
        outer = self.records.get(home.parent or "")
        if self._is_made_up(declaration):
            scope = self._place_type(outer) if outer else self.scopes.module(home.namespace)
            key = self.scopes.claim_numbered(scope, self.made_up_name(declaration.type))
        elif (
            renamed and isinstance(declaration, Record) and (declaration.type.template or self.shape(declaration.type))
        ):
            key = self.scopes.claim_in(self._scope_for_named_instance(declaration), name, "type")
        elif outer is not None:
            hidden = any(member.name == home.name for member in (*outer.functions, *outer.variables))
            key = self.scopes.claim_in(self._place_type(outer), f"{name}_" if hidden else name, "type")
        elif home.parent is not None and not renamed:
            key = self.scopes.claim_numbered(self.scopes.module(home.namespace), self.made_up_name(declaration.type))
        else:
            key = self.scopes.claim(home.namespace, name, "type")
        if renamed and not key.endswith(renamed):
            raise self._renaming_rule(declaration).error(f"the name {renamed} is already taken")
        self.scope_of[spelling] = key
        return key

    def _scope_for_named_instance(self, record: Record) -> str:
        """With its template, unless that is another library's."""
        if self.scopes.priority(record.namespace) >= 0:
            return self.scopes.module(record.namespace)
        return ""

    def companion_key(self, type: Type) -> str:
        """The name of a class for a container or a function that no rule names."""
        if type.spelling not in self.scope_of:
            kind = "" if isinstance(type, RecordType) else "array_of_" if isinstance(type, ArrayType) else "function_"
            name = kind + self.made_up_name(type)
            self.scope_of[type.spelling] = self.scopes.claim_numbered("", f"_{name}")
        return self.scope_of[type.spelling]

    def made_up_name(self, type: Type) -> str:
        return python_name(self._short(type)[:_LONGEST_MADE_UP_NAME].rstrip("_"))

    def _short(self, type: Type | str) -> str:
        if not isinstance(type, RecordType) or type.template is None:
            return words(type if isinstance(type, str) else type.spelling)
        if self.shape(type) == "string":
            return "string" if type.spelling.startswith("std::basic_string<char>") else words(type.spelling)
        defaults = ("std::allocator", "std::less", "std::hash", "std::equal_to", "std::default_delete")
        arguments = [each for each in type.arguments if getattr(each, "template", None) not in defaults]
        return "_".join([words(type.template.rpartition("::")[2]), *map(self._short, arguments)])

    # ---- Facts ----

    def _facts(self, record: Record) -> TypeFacts:
        settings, traits = self._rules.settings(record), record.traits
        key = self.scope_of[record.type.spelling]
        key = join(key, NATIVE) if self.is_exception(record) else key
        # A name such as _IO_FILE is the C library's own, and so are its fields.
        is_reserved = record.name.startswith("_") and record.place.header.startswith("bits/")
        if traits is None or settings.find("Opaque") or is_reserved:
            return TypeFacts(key=key, complete=False, ownable=False, copyable=False)
        view = settings.table.view
        if view is None:
            view = self.shape(record.type) in value_kinds.SPANS or any(
                map(_is_view, (record, self._element_of(record)))
            )
        line = hierarchy.lineage(record, self._model)
        allocators = [f for each in line for f in each.functions if f.name == "operator new" and not f.deleted]
        filtered = settings.table.members is not None or self.shape(record.type) is not None
        return TypeFacts(
            key=key,
            polymorphic=traits.polymorphic,
            ownable=traits.destructible,
            copyable=filtered or hierarchy.has_special(record, "copy", constructor=True),
            self_contained=traits.self_contained,
            global_new=any("operator new" in each.member_names for each in line)
            and not any(len(each.parameters) == 1 for each in allocators),
            view=None if not view else "trivial" if traits.trivially_destructible else "tracked",
        )

    def _element_of(self, record: Record) -> Record | None:
        """A collection of views points into other objects just as they do."""
        return self._model.records.get(referent(record.const_element).spelling) if record.const_element else None

    def _add_relations(self) -> None:
        records = self.records | self.deferred_records
        takes: dict[str, list[str]] = {spelling: [] for spelling in records}
        for spelling, record in records.items():
            table = self._rules.settings(record).table
            sources = [each.parameters[0].type for each in record.functions if is_converting(each, record)]
            sources += filter(None, map(self._rules.type, table.implicit))
            takes[spelling] += filter(None, map(self._shallow_hint, sources))
            takes[spelling] += ["_t.Any"] * self.converts_by_template(record)
            # No one hint covers a foreign class, a container's Python forms, or all the holders of a class.
            if taker := record if table.accepts or self.shape(record.type) else self.held_by(record):
                for each in hierarchy.lineage(taker, self._model):
                    takes.get(each.type.spelling, []).append("_t.Any")
        for spelling, record in records.items():
            above = [each.type.spelling for each in hierarchy.ancestors(record, self._model)]
            self.types[spelling] = replace(
                self.types[spelling],
                also_takes=tuple(dict.fromkeys(takes[spelling])),
                ancestors=tuple(dict.fromkeys(filter(self.is_bound, above))),
            )

    def _shallow_hint(self, type: Type) -> str | None:
        type = referent(type)
        if isinstance(type, ScalarType):
            return _SCALAR_HINTS[type.kind]
        if type.spelling in self.types:
            return f"`{self.types[type.spelling].key}`"
        shape = self.shape(type) if isinstance(type, RecordType) else None
        if shape in ("string", "string_view") or type.spelling == "const char *":
            return "str"
        return "_t.Sequence[_t.Any]" if shape in ("tuple", "sequence", "array", *value_kinds.SPANS) else None


def deferred_key(spelling: str) -> str:
    return f"{DEFERRED}{words(spelling.partition('<')[0])}_{hashlib.sha256(spelling.encode()).hexdigest()[:10]}"


def _is_view(record: Record | None) -> bool:
    traits = record.traits if record else None
    return traits is not None and (traits.declared_view or (traits.trivially_destructible and traits.holds_pointer))


def is_converting(function: Function, record: Record) -> bool:
    """Whether C++ may use this constructor for an implicit conversion."""
    return (
        function.kind is FunctionKind.CONSTRUCTOR
        and function.access is Access.PUBLIC
        and not (function.explicit or function.deleted)
        and bool(function.parameters)
        and all(each.default for each in function.parameters[1:])
        and hierarchy.copy_kind(function, record) is None
    )
