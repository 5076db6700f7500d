"""Declarations, as the parse stage hands them on."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from generator._model.cells import PlainStruct
from generator._model.flows import Flow
from generator._model.reshapes import Reshape
from generator._model.types import EnumType, RecordType, Type

Constant = bool | int | float | str
CONVERSION_TEMPLATE = "operator T"  # the name that each of them has


@dataclass(frozen=True)
class Place:
    """`header` is an include name such as `box2d/b2_body.h`, never an absolute path."""

    header: str
    line: int


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """`namespace` leaves out inline and anonymous namespaces. `parent` is the enclosing record's spelling."""

    name: str
    namespace: tuple[str, ...] = ()
    parent: str | None = None
    place: Place
    comment: str = ""

    @property
    def qualified_name(self) -> str:
        return "::".join((self.parent, self.name) if self.parent else (*self.namespace, self.name))


class Access(Enum):
    PUBLIC = auto()
    PROTECTED = auto()
    PRIVATE = auto()


@dataclass(frozen=True, kw_only=True)
class Default:
    """A default argument.

    `expression` is the same text with its names qualified, so that it compiles at global scope. `constant` is
    set when the compiler folds it to a number, an enumerator or a string literal, looking through implicit
    conversions to a class. `null` means a null pointer, `nullopt`, or `{}` for a pointer or an optional.
    """

    text: str
    expression: str
    constant: Constant | None = None
    null: bool = False


@dataclass(frozen=True, kw_only=True)
class Parameter:
    """`type` has decayed. `written` is the header's spelling; `extent` is the 4 of `float v[4]`.

    For a callback, `inner_names` are those that the header gives to its own parameters. `aliases` are the
    qualified names of the typedefs that lead from the header's spelling to the type.
    """

    name: str
    type: Type
    written: str
    default: Default | None = None
    extent: int | None = None
    inner_names: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()


class FunctionKind(Enum):
    FREE = auto()
    FRIEND = auto()  # found only by argument-dependent lookup
    METHOD = auto()
    STATIC = auto()
    CONSTRUCTOR = auto()


@dataclass(frozen=True)
class Dispatch:
    """A call of a virtual method, which has `arity` parameters, on the parameter at `position`."""

    position: int
    method: str
    arity: int


@dataclass(frozen=True, kw_only=True)
class Suffix:
    """How a declaration that a preset makes is reached through the header's `member`.

    For a variable, `text` follows the first `indices` subscripts. For a function it is the whole expression, with `{}`
    for the call. What `is_temporary` ends with the thunk: the function's own result, or the variable's value.
    """

    member: str
    text: str
    indices: int = 0
    is_temporary: bool = False


@dataclass(frozen=True, kw_only=True)
class Function(Declaration):
    """Operators are named `operator+`, conversions `operator ` plus the canonical type, constructors as the class.

    A template instance has its explicit arguments in `template_arguments` (`<int>`, or empty when all are
    deduced), and the text that asked for it in `instance`. `may_block` is false only when the visible body,
    with all that it calls and destroys, can neither wait for another thread nor call back.

    `long_from` is set for such a function if its loops may run long, and it touches nothing but its arguments. A call
    is long once an argument's magnitude or length reaches that number.

    `blocks_only_in` has the positions of its callable parameters, if it may block only while one of them runs, and does
    little in between. `dispatches` says the same of virtual calls on its parameters.

    A virtual method is `brief` if this very version of it neither blocks nor loops. A pure one has nothing to run.

    `flows` says where it may leave the addresses that it is given, by its attributes, by its body if that is
    `in_sight`, and else by types. It is None for a copy, and for what the compiler or the standard library supplies.
    """

    kind: FunctionKind
    parameters: tuple[Parameter, ...]
    result: Type
    written_result: str = ""
    access: Access = Access.PUBLIC
    const: bool = False
    ref_qualifier: str = ""
    noexcept: bool = False
    virtual: bool = False
    pure: bool = False
    final: bool = False
    explicit: bool = False
    deleted: bool = False
    implicit: bool = False  # declared by the compiler
    defaulted: bool = False
    variadic: bool = False
    extern_c: bool = False
    may_block: bool = True
    long_from: int | None = None
    blocks_only_in: tuple[int, ...] = ()
    dispatches: tuple[Dispatch, ...] = ()
    brief: bool = False
    flows: tuple[Flow, ...] | None = None
    in_sight: bool = False
    reshapes: tuple[Reshape, ...] = ()
    deduced: bool = False  # an instance that C++ would not convert an operand for
    template_arguments: str = ""
    instance: str | None = None
    suffix: Suffix | None = None


@dataclass(frozen=True, kw_only=True)
class Variable(Declaration):
    """A data member, a variable in a namespace, or a macro. `constant` is a const one's value, when known."""

    type: Type
    written: str
    static: bool = True
    mutable: bool = False
    in_union: bool = False
    bits: int | None = None
    offset: int | None = None
    pointer_offsets: tuple[int, ...] | None = None  # from its own start, as in `Traits`
    constant: Constant | None = None
    macro: bool = False
    suffix: Suffix | None = None


@dataclass(frozen=True)
class Enumerator:
    name: str
    value: int
    comment: str = ""


@dataclass(frozen=True, kw_only=True)
class Enumeration(Declaration):
    """`name` is empty when neither the enum nor a typedef gives one."""

    type: EnumType
    scoped: bool
    enumerators: tuple[Enumerator, ...]


@dataclass(frozen=True, kw_only=True)
class Alias(Declaration):
    """A typedef, an alias, or a using-declaration that names a type."""

    target: Type


@dataclass(frozen=True, kw_only=True)
class NamespaceAlias(Declaration):
    target: tuple[str, ...]


class UnreadKind(Enum):
    CLASS_TEMPLATE = auto()
    FUNCTION_TEMPLATE = auto()
    VARIABLE_TEMPLATE = auto()
    MACRO = auto()  # function-like, or not an expression
    INVALID_INSTANCE = auto()
    OVER_LIMIT = auto()
    SKIPPED = auto()


@dataclass(frozen=True, kw_only=True)
class Unread(Declaration):
    """A public declaration that has no description beyond its name, kept so that the report can list it."""

    kind: UnreadKind
    detail: str = ""


@dataclass(frozen=True, kw_only=True)
class Template(Declaration):
    """A public template, whose instances a program may ask for. The other fields are those of a function template.

    It takes from `least` to `most` arguments, or any number if that is None. An operator that is no member has the
    position of its class among its operands.
    """

    kind: UnreadKind
    signature: str = ""
    function_kind: FunctionKind = FunctionKind.FREE
    least: int = 0
    most: int | None = None
    explicit: bool = False
    operand: int | None = None


@dataclass(frozen=True)
class Base:
    type: RecordType
    access: Access
    virtual: bool


@dataclass(frozen=True)
class Bytes:
    """A class that no code copies, assigns or deletes. A derived class may use the padding after its `data_size`."""

    size: int
    alignment: int
    data_size: int


@dataclass(frozen=True, kw_only=True)
class Traits:
    """What the compiler says of a complete record.

    `holds_pointer`: a raw object pointer or a reference is among its fields, of any access, bases and by-value
    members included. `self_contained`: its fields are only numbers, enums, strings and containers of these, so
    it cannot store an address. `brief_destructor`: an object of this very class ends with no blocking and no loop.
    `pointer_offsets` says where its pointers are, if all lie in the object itself. `declared_view`: it is a
    `gsl::Pointer`.
    `inline_elements`: objects may come and go within its own bytes. `copies_to_move`: moving it copies its
    containers. `copies_blindly`: it or a part has a destructor that does something, and only the implicit copy.
    """

    size: int
    polymorphic: bool
    abstract: bool
    final: bool
    aggregate: bool
    destructible: bool
    virtual_destructor: bool
    trivially_destructible: bool
    trivially_copyable: bool
    destructor_may_block: bool
    holds_pointer: bool
    self_contained: bool
    brief_destructor: bool = False
    pointer_offsets: tuple[int, ...] | None = None
    viewed_number_sizes: frozenset[int] = frozenset()  # of the numbers that it may point at without owning them
    declared_view: bool = False
    inline_elements: bool = False
    copies_to_move: bool = False
    copies_blindly: bool = False
    plain: PlainStruct | None = None
    as_bytes: Bytes | None = None


@dataclass(frozen=True, kw_only=True)
class Iteration:
    """What walking a record runs: `begin()` and `end()` to start, and its iterator's `++`, `!=` and `*` to step.

    A `standard` iterator is a pointer or that of a standard container. Only such a one counts as `random_access`.
    """

    start_may_block: bool = True
    step_may_block: bool = True
    standard: bool = False
    random_access: bool = False


@dataclass(frozen=True, kw_only=True)
class Record(Declaration):
    """A class, struct or union; `traits` is None when it is incomplete. An instance's `name` has no arguments.

    `functions` holds the public members, every virtual and protected constructor, deleted members, what
    using-declarations bring in, inherited constructors, the implicit default and copy constructors and copy
    assignment (or the move ones, where it cannot be copied), and hidden friends. `variables` holds the public
    data members, those of anonymous unions and structs included. `member_names` has every name that it
    declares, of any access, since each hides a base's. `element` and `const_element` are the types of
    `*x.begin()`. A record that is not `exposed` is here only as the base of another.
    """

    type: RecordType
    traits: Traits | None
    exposed: bool = True
    bases: tuple[Base, ...] = ()
    adapted_bases: tuple[RecordType, ...] = ()  # public ones that an adapter matches, which are not among `bases`
    functions: tuple[Function, ...] = ()
    variables: tuple[Variable, ...] = ()
    templates: tuple[Template, ...] = ()  # its own, and the operators outside it that may take it
    protected: tuple[Function | Variable, ...] = ()  # fields, and methods that are not virtual
    has_free_ends: bool = False  # its `begin` and `end` are free functions
    member_names: frozenset[str] = frozenset()
    element: Type | None = None
    const_element: Type | None = None
    iteration: Iteration = Iteration()
    hash_may_block: bool = True
