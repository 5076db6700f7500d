"""What the parse stage is asked to read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from generator._model.adaptations import Matcher
from generator._model.model import Model
from generator._model.questions import Question


class Deferral(IntEnum):
    """Which classes and enums are left until a program uses them. Each includes the one before."""

    NOTHING = 0
    ALIASES = 1  # the instances that only aliases name
    INSTANCES = 2
    EVERYTHING = 3  # but what the questions ask for: the rest is in a package that exists, or comes later


@dataclass(frozen=True, kw_only=True)
class Request:
    """With `discover`, everything in `namespaces` is read, or without any, everything in the library's own headers.

    The types in its signatures follow, to a fixed point. Without `discover`, only what is named here is read,
    along with bases and the enums that signatures use.
    """

    namespaces: tuple[str, ...] = ()
    discover: bool = True
    macros: bool = True
    # Types, as a person spells them, and qualified names of functions, variables and macros.
    names: tuple[str, ...] = ()
    # Type expressions to answer in `Model.types`, and nothing more.
    queries: tuple[str, ...] = ()
    # Further ones, which can be worded only once the declarations have been read.
    follow_ups: Callable[[Model], Iterable[str]] = lambda model: ()
    # Function template instances: `ns::twice<int>`, `ns::Node::as<int>()`, `ns::Node::operator[](const char*)`.
    instances: tuple[str, ...] = ()
    # For a type in `names`, or for every instance of a template, the only member names to read.
    members: Mapping[str, frozenset[str]] = field(default_factory=dict)
    # Templates that cross as Python values. Signatures pull in their arguments, not the instances themselves.
    value_templates: frozenset[str] = frozenset()
    # The classes that these match are not read. Signatures pull in the types that they are adapted to.
    matchers: tuple[Matcher, ...] = ()
    # Spellings of types that an inherited package binds. They are read only as bases.
    inherited: frozenset[str] = frozenset()
    # Takes a qualified name and its header. What it skips is listed as unread and pulls nothing in.
    skips: Callable[[str, str], bool] = lambda name, header: False
    questions: tuple[Question, ...] = ()
    defers: Deferral = Deferral.NOTHING
