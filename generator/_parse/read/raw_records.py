"""A record as it was read, before the request decides which of its members to keep."""

from __future__ import annotations

from dataclasses import dataclass, field

from generator._model.declarations import (
    Access,
    Alias,
    Base,
    Function,
    FunctionKind,
    Iteration,
    Template,
    Traits,
    Unread,
    Variable,
)
from generator._model.types import RecordType, Type
from generator._parse.read.declarations import Scope
from generator._parse.scan.types import Tag

Signature = tuple[str, str, tuple[str, ...], bool, str, bool]


@dataclass(frozen=True)
class Import:
    """A using-declaration in a class. `source` names the base: its spelling, or just its template's name."""

    name: str
    source: str
    access: Access
    constructors: bool


@dataclass(frozen=True)
class Abilities:
    """What compiles from outside the class, whether by a declared member or by an implicit one."""

    create: bool = False
    copy: bool = False
    move: bool = False
    copy_assign: bool = False
    move_assign: bool = False


@dataclass
class RawRecord:
    """`functions` has those of every access that a derived class might make public. `error` says why it is invalid."""

    type: RecordType
    tag: Tag
    traits: Traits | None = None
    error: str | None = None
    bases: list[Base] = field(default_factory=list)
    # Bases of bases too, so that a whole hierarchy can be read in one round.
    ancestors: tuple[RecordType, ...] = ()
    functions: list[Function] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    protected_variables: list[Variable] = field(default_factory=list)
    nested: list[Type] = field(default_factory=list)
    aliases: list[Alias] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    templates: list[Template] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    member_names: set[str] = field(default_factory=set)
    element: Type | None = None
    const_element: Type | None = None
    iteration: Iteration = field(default_factory=Iteration)
    hash_may_block: bool = True
    has_free_ends: bool = False

    @property
    def scope(self) -> Scope:
        return Scope(self.tag.declaration.namespace, self.type.spelling)

    @property
    def name(self) -> str:
        return self.tag.declaration.name

    def add_functions(self, functions: list[Function]) -> None:
        """What is already there wins, as a member hides the one that a using-declaration would bring in."""
        known = {signature(function) for function in self.functions}
        for function in functions:
            if signature(function) not in known:
                known.add(signature(function))
                self.functions.append(function)


def signature(function: Function) -> Signature:
    parameters = tuple(parameter.type.spelling for parameter in function.parameters)
    is_friend = function.kind is FunctionKind.FRIEND
    return function.name, function.template_arguments, parameters, function.const, function.ref_qualifier, is_friend
