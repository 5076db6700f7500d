"""The plan: all that the templates and the tables need.

A *hint* is a Python annotation in which a class of the package is its key in backticks, and one from elsewhere is
`module:key`. A *key* is a definition's dotted name in the package.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from generator._model.cells import Cell
from generator._model.declarations import Constant
from generator._plan.ir.bodies import Body
from generator._plan.ir.effects import Contents, Effect
from generator._plan.ir.omissions import Entry, Guess
from generator._plan.ir.wires import Wire


@dataclass(frozen=True, kw_only=True)
class Thunk:
    """Thunks of one `group` share a shard, since they instantiate the same templates."""

    symbol: str
    comment: str
    returns: str
    statements: tuple[str, ...]
    group: str
    includes: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Override:
    symbol: str
    declaration: str
    statements: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Trampoline:
    """The C++ subclass behind Python subclasses."""

    symbol: str
    base: str
    overrides: tuple[Override, ...]
    group: str


@dataclass(frozen=True, kw_only=True)
class Adapter:
    """A converter that goes by way of `inner_type`, whose own converter is `inner`. A preset's goes one way only.

    It `keeps` values in the scratch. One that is `coded` also gives its inner value, to be returned or compared.
    One that `wraps` is given a value that the thunk has loaded, and one that `forwards` may move from its own.
    `support` is the text of a header that its expressions need.
    """

    symbol: str
    type: str
    inner_type: str
    inner: str
    to_cpp: str | None
    from_cpp: str | None
    keeps: bool = False
    coded: bool = False
    wraps: bool = False
    forwards: bool = False
    includes: tuple[str, ...] = ()
    support: str = ""


@dataclass(frozen=True, kw_only=True)
class ArrayAdapter:
    """A converter of a class that is an array. It goes one way: by `to_cpp`, by `make`, or by `boxing`.

    `description` has the members of a `cxm::Strided`, and `boxing` the template arguments of `cxm::arrays::box`.
    """

    symbol: str
    type: str
    element: str
    description: tuple[str, ...]
    to_cpp: str | None = None
    make: str | None = None
    boxing: str | None = None
    fleeting: str = "false"
    support: str = ""
    inner: str = ""
    includes: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ParameterPlan:
    """`constant` is empty, or holds the default's value. `default` fetches one that only C++ knows."""

    name: str
    wire: Wire
    hint: str
    optional: bool = False
    constant: tuple[Constant | None, ...] = ()
    default: OverloadPlan | None = None
    out: bool = False
    counts: tuple[int, int] | None = None
    # The default as the wrapper's signature shows it.
    shown_default: str = "..."


@dataclass(frozen=True, kw_only=True)
class Flags:
    """The switches of an overload, which `_abi.OverloadTable` explains."""

    protected: bool = False
    virtual: str | None = None
    implicit: bool = False
    scratch: bool = False
    exact: bool = False
    lends: bool = False
    detached: bool = False
    element: bool = False
    witness: str | None = None
    unowned: bool = False
    factory: bool = False
    template: bool = False
    variadic: bool = False
    after_list: int = 0
    late: bool = False


NO_FLAGS = Flags()


@dataclass(frozen=True, kw_only=True)
class OverloadPlan:
    """`thunks` and `subclass_thunks` go by the number of arguments. `body` is the private function that runs it."""

    signature: str
    doc: str
    this: Wire | None
    parameters: tuple[ParameterPlan, ...]
    result: Wire
    hint: str
    thunks: Mapping[int, str] | None
    subclass_thunks: Mapping[int, str] | None = None
    effects: tuple[Effect, ...] = ()
    contents: Contents | None = None
    flags: Flags = NO_FLAGS
    body: str | None = None
    guesses: tuple[Guess, ...] = ()

    @property
    def deleted(self) -> bool:
        return not self.thunks and not self.subclass_thunks


@dataclass(frozen=True)
class Frozen:
    """An instance that the package has, for its template's stub: the hint of its brackets, and what they give."""

    brackets: str | None
    hint: str
    signature: PySignature | None


@dataclass(frozen=True, kw_only=True)
class TemplatePlan:
    """What makes a call open, as `_abi.TemplateTable` explains. One that is `subscripted` also takes brackets."""

    kind: str = ""
    name: str = ""
    of: str = ""
    counts: tuple[tuple[int, int], ...] = ()
    converts: bool = False
    first: bool = False
    subscripted: bool = False
    docs: tuple[str, ...] = ()
    frozen: tuple[Frozen, ...] = ()


@dataclass(frozen=True)
class TemplateAttribute:
    """A template of classes or of variables. `kind`, `name` and `of` are those of the questions that it asks."""

    kind: str
    name: str
    of: str
    doc: str
    frozen: tuple[Frozen, ...]


@dataclass(frozen=True, kw_only=True)
class Answer:
    """An `_abi.AnswerTable`, but that `call` is the key of a definition."""

    refusal: str = ""
    type: str = ""
    has_class: bool = False
    key: str | None = None
    call: str = ""
    plain: bool = False
    undeduced: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class DeferredPlan:
    """A type that is bound on first use, with what may convert to it, so that other values need not wait for that.

    It `takes` objects of these classes, and perhaps Python's own `values`. It `converts` by a constructor template.
    """

    spelling: str
    takes: tuple[str, ...] = ()
    values: bool = False
    converts: bool = False


@dataclass(frozen=True, kw_only=True)
class CallPlan:
    """What `_call.<identifier>` runs. `role` is function, method, operator or constructor."""

    identifier: str
    name: str
    role: str
    overloads: tuple[OverloadPlan, ...]
    subclass_overloads: tuple[OverloadPlan, ...] = ()
    template: TemplatePlan | None = None


@dataclass(frozen=True)
class PyParameter:
    name: str
    hint: str = ""
    default: str = ""


@dataclass(frozen=True, kw_only=True)
class PySignature:
    parameters: tuple[PyParameter, ...]
    hint: str
    doc: str = ""


@dataclass(frozen=True)
class Runs:
    """Says that a function equals a call whenever its arguments fit that call, so the accelerator may skip its body.

    With `retry`, the body also takes over when the call is refused before C++ runs. `gives` is `self` for a
    function that returns its receiver, and `not` for one that negates the result.
    """

    call: str
    retry: bool = False
    gives: str = ""
    subscripted: bool = False


@dataclass(frozen=True, kw_only=True)
class PyFunction:
    """`stubs` are what a type checker sees, when that is not `signature`."""

    name: str
    signature: PySignature
    body: tuple[str, ...] | Body
    decorator: str = ""
    stubs: tuple[PySignature, ...] = ()
    runs: Runs | None = None
    # The calls that are the steps of its loop, if it does nothing but start one.
    iterates: tuple[str, ...] = ()
    # For a name that takes brackets, and that a checker must therefore see as an object: its instances.
    frozen: tuple[Frozen, ...] | None = None


@dataclass(frozen=True)
class PyAttribute:
    """`value` is an expression; the stub has `name: hint`, or `name = alias`. Either side may be missing."""

    name: str
    value: str = ""
    hint: str = ""
    alias: str = ""
    template: TemplateAttribute | None = None


@dataclass(frozen=True, kw_only=True)
class VirtualPlan:
    index: int
    names: tuple[str, ...]
    pure: bool
    result: Wire
    arguments: tuple[Wire, ...]


@dataclass(frozen=True, kw_only=True)
class SubclassPlan:
    delete: str
    attach: str
    methods: tuple[VirtualPlan, ...]
    # Private virtual methods: a subclass could not fall back on their C++ versions.
    sealed: tuple[str, ...]


@dataclass(frozen=True)
class ExportPlan:
    """`call` finds the memory of the cells."""

    call: str
    cell: Cell


@dataclass(frozen=True, kw_only=True)
class LayoutPlan:
    """A class as the runtime needs it. `bases` holds key, upcast and whether it is virtual."""

    name: str
    size: int
    # The identifier of a call.
    constructor: str
    trivially_copyable: bool = False
    polymorphic: bool = False
    view: str | None = None
    delete: str | None = None
    array: str | None = None
    share: str | None = None
    bases: tuple[tuple[str, str, bool], ...] = ()
    offsets: Mapping[str, int] = field(default_factory=dict)
    subclass: SubclassPlan | None = None
    fields: tuple[str, ...] = ()
    # What `inspect.signature` shows of the constructor.
    signature: str | None = None
    # The properties that `repr` shows.
    shown: tuple[str, ...] = ()
    accepts: tuple[tuple[str, str, str, str], ...] = ()
    # The class that a forwarding holder stands for.
    holds: str | None = None
    # The thunk that gives the size of a container, which Python does not otherwise know.
    measure: str | None = None
    export: ExportPlan | None = None
    pool: bool = False
    copies_to_move: bool = False
    javacpp: bool = False
    undefined: bool = False  # It is only declared, so as in JavaCPP `T()` is a null wrapper.
    converts: bool = False  # by a constructor template
    # The members that only templates give it, and those of them that `dir` leaves out.
    templates: tuple[str, ...] = ()
    unlisted: tuple[str, ...] = ()
    aggregate: str | None = None  # "whole" if `fields` are all that it has, and otherwise "partly"
    pointers: tuple[str, ...] = ()  # those of `fields` that point at an unknown number of elements
    copies: bool = False  # a subclass's instance can be made by the copy constructor
    unreachable: tuple[str, ...] = ()  # virtual methods whose overrides C++ would never call
    protected: tuple[str, ...] = ()  # the members that only a Python subclass has
    conversions: tuple[str, ...] = ()  # the calls that give what C++ converts it to by itself
    text: str | None = None  # the call that converts it to text
    compared_as: str | None = None  # "container", "value" or "bool", if it converts to one
    absent: tuple[str, ...] = ()  # the names that it would have, had they not been left out


@dataclass(frozen=True, kw_only=True)
class ClassPlan:
    """`bases` are hints. An exception class has no layout. `private` functions run the overloads of its calls.

    `search` is the call that answers `in`, where Python would otherwise loop over the object.
    """

    key: str
    doc: str
    bases: tuple[str, ...]
    layout: LayoutPlan | None
    attributes: tuple[PyAttribute, ...] = ()
    methods: tuple[PyFunction, ...] = ()
    calls: tuple[CallPlan, ...] = ()
    private: tuple[PyFunction, ...] = ()
    search: str | None = None


@dataclass(frozen=True, kw_only=True)
class EnumPlan:
    key: str
    doc: str
    spelling: str
    scoped: bool
    members: tuple[tuple[str, int, str], ...]
    mask: int | None = None  # the bits of one that is unsigned
    operators: tuple[tuple[str, str], ...] = ()  # each dunder, with the key of its function


@dataclass(frozen=True, kw_only=True)
class FunctionPlan:
    """A free function, or a variable's accessors, whose type is then `variable_hint`."""

    key: str
    functions: tuple[PyFunction, ...]
    calls: tuple[CallPlan, ...]
    variable_hint: str | None = None
    private: tuple[PyFunction, ...] = ()


Definition = ClassPlan | EnumPlan | FunctionPlan


@dataclass(frozen=True)
class Export:
    """A name in a namespace: a `definition` (or its `member`), a `variable`, a `module` or a `helper`'s name.

    Or it is a `template`, or an `instance` that is bound on first use.
    """

    kind: str
    target: str
    member: str | None = None
    template: TemplateAttribute | None = None
    listed: bool = True


@dataclass(frozen=True, kw_only=True)
class NamespacePlan:
    key: str
    exports: Mapping[str, Export]
    constants: Mapping[str, Constant]
    has_absences: bool = False  # the build left out some of its names


@dataclass(frozen=True, kw_only=True)
class ExceptionPlan:
    match: str
    message: str | None = None
    key: str | None = None
    builtin: str | None = None


@dataclass(frozen=True, kw_only=True)
class TypeFacts:
    """What a signature needs to know of a bound class or enum. A package hands these to those that inherit it."""

    key: str
    scoped: bool = False
    complete: bool = True
    polymorphic: bool = False
    ownable: bool = True
    copyable: bool = True
    self_contained: bool = False
    global_new: bool = False
    view: str | None = None
    # Hints for what converts to it implicitly.
    also_takes: tuple[str, ...] = ()
    ancestors: tuple[str, ...] = ()


@dataclass(frozen=True)
class LayoutCheck:
    """It goes with the thunks of its `group`, since they need the class complete anyway.

    An enum has no group, and neither has a class that may have no thunk of its own.
    """

    type: str
    conditions: tuple[str, ...]
    group: str | None

    @property
    def symbol(self) -> str:
        return self.symbol_of(self.type)

    @staticmethod
    def symbol_of(type: str) -> str:
        return f"layout of {type}"


@dataclass(frozen=True, kw_only=True)
class Plan:
    """`definitions` has bases before derived classes. `derived` gives key and downcast, by base."""

    definitions: tuple[Definition, ...]
    namespaces: tuple[NamespacePlan, ...]
    thunks: tuple[Thunk, ...]
    trampolines: tuple[Trampoline, ...]
    adapters: tuple[Adapter | ArrayAdapter, ...]
    exceptions: tuple[ExceptionPlan, ...]
    derived: Mapping[str, tuple[tuple[str, str], ...]]
    types: Mapping[str, TypeFacts]
    report: tuple[Entry, ...]
    layout_checks: tuple[LayoutCheck, ...] = ()
    python_modules: tuple[Path, ...] = ()  # those that the adapters in use need
    javacpp: bool = False  # its parameters also take the wrappers that JavaCPP's would
    answers: Mapping[str, Answer] = field(default_factory=dict)  # by the key of their question
    deferred: Mapping[str, DeferredPlan] = field(default_factory=dict)  # by key
    # Why declarations were left out, by the scope and the name that each would have had.
    absent: Mapping[str, Mapping[str, tuple[str, ...]]] = field(default_factory=dict)
