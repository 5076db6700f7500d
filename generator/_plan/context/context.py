"""What every part of the planner shares during one pass."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from generator._errors import BuildError
from generator._model.adaptations import Adaptation
from generator._model.declarations import Declaration, Function, Place, Record, UnreadKind
from generator._model.model import Model
from generator._model.types import Type
from generator._plan.context.catalog import Catalog
from generator._plan.context.held_containers import held_containers
from generator._plan.context.request import member_filters
from generator._plan.context.rulebook import Rulebook, Settings
from generator._plan.ir.data import Adapter, ArrayAdapter, Frozen, Thunk, Trampoline, TypeFacts
from generator._plan.ir.omissions import Entry, Failure, Reason, Unbindable
from generator._plan.names import hierarchy
from generator._plan.names.identifiers import python_name, unused, words
from generator._preset.preset import Preset
from generator._preset.schema import Accepted

_LONGEST_SYMBOL_STEM = 48


def symbol_for(name: str, content: str) -> str:
    """A symbol depends only on what it stands for, so adding a declaration renames no other."""
    stem = re.sub(r"[^A-Za-z0-9]+", "_", words(name)).strip("_")[:_LONGEST_SYMBOL_STEM].rstrip("_")
    return f"cxx_{stem}_{hashlib.sha256(content.encode()).hexdigest()[:10]}"


class Context:
    """A pass is a function of the model, the preset and the `failures` that probing has found so far."""

    def __init__(
        self, model: Model, preset: Preset, rules: Rulebook, catalog: Catalog, failures: Mapping[str, Failure]
    ) -> None:
        self.model = model
        self.preset = preset
        self.rules = rules
        self.catalog = catalog
        self.failures = failures
        self.javacpp = preset.style == "javacpp"
        self.plain = preset.style == "plain"
        self.thunks: dict[str, Thunk] = {}
        self.trampolines: dict[str, Trampoline] = {}
        self.adapters: dict[str, Adapter | ArrayAdapter] = {}
        # The classes that adapters name, each with its module.
        self.python_classes: dict[tuple[Path, str], None] = {}
        self.report: list[Entry] = []
        # The ids of the declarations that were bound, and why each of the others was not.
        self.bound: set[int] = set()
        self.left_out: dict[int, Entry] = {}
        # Classes for containers and functions that stay in C++, by spelling.
        self.companions: dict[str, tuple[Type, TypeFacts]] = {}
        self.conversions: dict[object, object] = {}
        # Where the templates are that Python offers, and the instances that the package has, by name and class.
        self.offered: set[Place] = set()
        self.frozen: dict[tuple[str, str], list[Frozen]] = {}
        self._identifiers: set[str] = set()

    def thunk(
        self,
        name: str,
        statements: Sequence[str],
        *,
        comment: str,
        group: str,
        returns: str = "cxm::Slot",
        includes: tuple[str, ...] = (),
    ) -> str:
        """Add a thunk and return its symbol, unless it is known not to compile or link."""
        symbol = symbol_for(name, "\n".join([returns, *statements]))
        if failure := self.failures.get(symbol):
            raise Unbindable(failure.reason, failure.detail)
        if symbol not in self.thunks:
            self.thunks[symbol] = Thunk(
                symbol=symbol,
                comment=" ".join(comment.split()).rstrip("\\"),
                returns=returns,
                statements=tuple(statements),
                group=group,
                includes=includes,
            )
        return symbol

    def call_identifier(self, key: str) -> str:
        name = re.sub(r"\W", "_", key).lstrip("_")
        identifier = unused(python_name(name if name.isidentifier() else f"call_{name}"), self._identifiers)
        self._identifiers.add(identifier)
        return identifier

    def facts(self, type: Type) -> TypeFacts:
        if type.spelling in self.catalog.types:
            return self.catalog.types[type.spelling]
        if type.spelling in self.companions:
            return self.companions[type.spelling][1]
        raise Unbindable(Reason.UNBOUND_TYPE, f"{type.spelling} is not bound")

    def companion(self, type: Type) -> TypeFacts:
        if type.spelling not in self.catalog.types and type.spelling not in self.companions:
            self.companions[type.spelling] = (type, TypeFacts(key=self.catalog.companion_key(type)))
        return self.facts(type)

    @cached_property
    def partly_skipped(self) -> frozenset[str | None]:
        """The classes of which the preset skips a member."""
        return frozenset(each.parent for each in self.model.unread if each.kind is UnreadKind.SKIPPED)

    @cached_property
    def held_containers(self) -> frozenset[str]:
        return held_containers(self.model, self.catalog)

    @cached_property
    def records_by_key(self) -> Mapping[str, Record]:
        return {self.facts(each.type).key: each for each in self._classes}

    @cached_property
    def _classes(self) -> list[Record]:
        """Those that are bound here or later. An addition to a package also knows those of the package."""
        known = (each for spelling, each in self.model.records.items() if self.catalog.is_bound(spelling))
        return (
            list(known)
            if self.model.is_addition
            else [*self.catalog.records.values(), *self.catalog.deferred_records.values()]
        )

    @cached_property
    def converting_keys(self) -> frozenset[str]:
        """The keys of the classes that a constructor template converts to."""
        return frozenset(key for key, each in self.records_by_key.items() if self.catalog.converts_by_template(each))

    @cached_property
    def no_views(self) -> frozenset[str]:
        """The keys of the classes whose objects, says the preset, point into nothing that another owns."""
        denied = (each for each in self._classes if self.settings(each).table.view is False)
        return frozenset(self.facts(each.type).key for each in denied)

    @cached_property
    def descendants(self) -> Mapping[str, Sequence[Record]]:
        """By the spelling of a public base at any depth."""
        found: dict[str, list[Record]] = {}
        for record in self.model.records.values():
            for spelling in {each.type.spelling for each in hierarchy.ancestors(record, self.model)}:
                found.setdefault(spelling, []).append(record)
        return found

    def settings(self, declaration: Declaration, owner: Record | None = None) -> Settings:
        return self.rules.settings(declaration, owner)

    def listed_members(self, record: Record) -> frozenset[str] | None:
        """The only members that the preset wants of a class, if it lists them."""
        names = (rule.signature.qualified_name for rule in self.settings(record).rules if rule.signature)
        return next((self._member_filters[name] for name in names if name in self._member_filters), None)

    @cached_property
    def _member_filters(self) -> Mapping[str, frozenset[str]]:
        return dict(member_filters(self.preset))

    @cached_property
    def adapter_names(self) -> Mapping[str, str]:
        """The adapters that need no annotation, by the spelling of the type that they adapt."""
        adapters = ((name, each) for name, each in self.preset.adapters.items() if not each.is_matching)
        listed = {self.adapter_type(name, text).spelling: name for name, each in adapters for text in each.applies_to}
        return {spelling: each[-1].adapter for spelling, each in self.model.adapted.items()} | listed

    def adaptation(self, type: Type, *, inbound: bool, aliases: Sequence[str] = ()) -> Adaptation | None:
        """The last of the adapters that match it and go this way, unless another lists it.

        `aliases` are the typedefs through which a parameter is declared.
        """
        found = self.model.adapted.get(type.spelling, ())
        if found and self.adapter_names[type.spelling] == found[-1].adapter:
            for each in reversed(found):
                table = self.preset.adapters[each.adapter]
                if table.written_as and not any(name.removeprefix("::") in aliases for name in table.written_as):
                    continue
                if (table.to_cpp or table.make) if inbound else (table.from_cpp or table.data):
                    return each
        return None

    def adapter_type(self, adapter: str, text: str) -> Type:
        type = self.rules.type(text)
        if type is None:
            raise BuildError(f"{self.preset.source}: adapter {adapter}: {text} is not a type")
        return type

    @cached_property
    def acceptances(self) -> list[tuple[str, Accepted]]:
        records = self.catalog.records.items()
        return [(spelling, each) for spelling, record in records for each in self.settings(record).table.accepts]

    def is_virtualized(self, record: Record) -> bool:
        """Whether the preset lets Python override the class's methods."""
        settings = self.settings(record)
        if settings.table.virtualize is not None:
            return settings.table.virtualize
        marked = (settings, *(self.settings(each, record) for each in record.functions))
        return self.preset.virtualize or any(each.find("Virtual") for each in marked)

    @cached_property
    def has_noexcept_overrides(self) -> bool:
        """What is bound later cannot know of them all."""
        return self.model.is_addition or any(
            each.noexcept
            or self.settings(each, record).find("NoException")
            or self.settings(record).find("NoException")
            for record in self.catalog.records.values()
            if self.is_virtualized(record) and not self.catalog.is_exception(record)
            for each in record.functions
            if each.virtual
        )

    def note_served(self, declarations: Iterable[Declaration], python: str) -> None:
        """These were left out for their types, but a protocol calls them after all."""
        for each in declarations:
            entry = self.left_out.get(id(each))
            if entry is not None and entry.reason is Reason.UNBOUND_TYPE:
                place = next(at for at in reversed(range(len(self.report))) if self.report[at] is entry)
                self.report[place] = replace(self.left_out.pop(id(each)), reason=None, detail="", python=python)
                self.bound.add(id(each))

    def note(self, declaration: Declaration, entry: Entry) -> None:
        """Record a declaration's fate. What the compiler declared by itself is listed only when it is bound."""
        if entry.reason is None:
            self.bound.add(id(declaration))
        else:
            self.left_out[id(declaration)] = entry
        if entry.reason is None or not (isinstance(declaration, Function) and declaration.implicit):
            self.report.append(entry)
