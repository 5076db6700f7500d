"""All that the parse stage hands on."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from generator._model.adaptations import Adaptation
from generator._model.declarations import (
    Alias,
    Enumeration,
    Function,
    NamespaceAlias,
    Record,
    Template,
    Unread,
    Variable,
)
from generator._model.resolutions import Resolution
from generator._model.types import Type


@dataclass(frozen=True, kw_only=True)
class Model:
    """Everything read from the headers, in a stable order. Nested types sit here too, with their `parent` set.

    `types` answers the request's type expressions; one that names no type is absent. `nearby_names` holds
    qualified names to suggest for a rule that matches nothing. `single_unit` says that the headers define
    non-inline functions or mutable internal variables, so only one translation unit may include them.
    `adapted` has the request's matchers that apply to a class, by its spelling and in their order.

    `deferred` has the types that are bound on first use and that a signature mentions. Their records and enumerations
    are here too. `deferred_aliases` has the spellings of those that only an alias names, which were not read.
    """

    records: Mapping[str, Record]
    enumerations: tuple[Enumeration, ...]
    functions: tuple[Function, ...]
    variables: tuple[Variable, ...]
    aliases: tuple[Alias, ...]
    namespace_aliases: tuple[NamespaceAlias, ...]
    unread: tuple[Unread, ...]
    types: Mapping[str, Type]
    nearby_names: frozenset[str]
    single_unit: bool
    foreign_namespaces: frozenset[str] = frozenset()  # outermost ones that another library's headers open
    adapted: Mapping[str, tuple[Adaptation, ...]] = field(default_factory=dict)
    # Each namespace that has a using-directive, with the namespace that it names.
    directives: tuple[tuple[tuple[str, ...], tuple[str, ...]], ...] = ()
    templates: tuple[Template, ...] = ()
    resolutions: tuple[Resolution, ...] = ()
    is_addition: bool = False  # to a package that exists
    deferred: frozenset[str] = frozenset()
    deferred_aliases: frozenset[str] = frozenset()
