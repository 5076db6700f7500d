"""What the generator and the runtime share: file names, and the vocabulary of tables and of questions.

This module imports nothing of the project. The generator imports nothing else of the runtime but `_store`.
"""

from __future__ import annotations

import os

# Rises whenever generated packages come to need something new of the runtime.
ABI = 5

INDEX = "_cxxmirror.json"
TYPES = "_types.json"
ANSWERS = "_answers.json"
ABSENT = "_absent.json"  # why declarations were left out, by the scope and the name that each would have had
RECIPE = "_recipe.zip"  # what it takes to compile further instances
MANIFEST_MARK = "cxxmirror manifest: "

# ---- Wires ----

# How a thunk's result is read, and the attribute of a generated module's `_shim` that reads it so.
RETURNS = {"": "void", "?": "bool", "q": "int64", "Q": "uint64", "d": "double", "O": "object"}

# A wire says how one type crosses. In a table it is a list: its kind, then the arguments that are named here.
# `code` is a `struct` code, `key` names a class or an enum of the package, and `release` is a thunk's symbol.
# A parameter's wire that also takes an array ends in a `BulkTable`.
# Each kind has how its result is read, or None where that follows from its arguments.
WIRES: dict[str, tuple[str | None, str]] = {
    "void": ("", ""),
    "receiver": ("", ""),
    "nothing": ("O", ""),
    "boxed": ("O", "wire"),
    "nullptr": ("O", ""),
    "bool": ("?", ""),
    "int": (None, "code bits?"),
    "float": ("d", "code"),
    "char": ("q", "size"),
    "enum": (None, "key code bits?"),
    "text": ("O", "width order"),
    "cstring": ("O", "width binary?"),
    "bytes": ("O", ""),
    "lent text": ("O", ""),
    "owned text": ("Q", "release"),
    "untyped": ("Q", "const"),
    "numbers": ("Q", "wire code const reference extent?"),
    "pointers": ("Q", "wire wire reference"),
    # A value that `lasts` is stored by C++, so an array that took its last value would miss later writes.
    "changed": ("O", "wire wire reference lasts?"),
    "owned memory": ("Q", "wire release"),
    # With `ends`, a wrapper that is passed as an rvalue is of no use afterwards.
    "this": ("Q", "key mode ends?"),
    "reference": ("Q", "key const"),
    "pointer": ("Q", "key const"),
    "moved": ("Q", "key prefers ends?"),
    "value": ("Q", "key const"),
    # A result that `keeps` has a deleter that may point into the call's sources.
    "owned": ("Q", "key const release any_kind keeps?"),
    "freed": ("Q", "key when"),
    "shared": ("O", "key const"),
    "native span": ("Q", "key"),
    "array": ("O", "key"),
    "number array": ("O", "code"),
    "holder": ("Q", ""),
    # Memory that only an array can stand for: an address, or with `counted` record(count, address).
    "cells": ("Q", "counted nullable?"),
    "sequence": ("O", "wire shape length? lone?"),
    "packed": ("O", "wire shape length? writable? lone?"),
    "map": ("O", "wire wire"),
    "tuple": ("O", "wire*"),
    "optional": ("O", "wire"),
    "nullable": ("O", "wire"),
    "variant": ("O", "wire*"),
    # A container that is already in C++ crosses by address: record(address, 0). Any other value: record(0, slot).
    "in place": ("O", "spelling writable wire"),
    "stream": ("O", "method"),
    "exception": ("O", "nullable"),
    "function": ("O", "spelling wire wire*"),
    "function pointer": ("O", "spelling wire wire*"),
    # An array with dimensions. `dtypes` and `shape` are lists of words, and `*` is a free length.
    "ndarray": ("O", "dtypes const shape? layout? access? column? lends?"),
    # A class in one of the package's Python helpers turns a value into one of the wire, and back.
    "adapted": ("O", "module name wire"),
    # Any other type: `cxxmirror._codecs.<module>.<name>(*arguments)` turns it into a value of the wire, and back.
    "codec": (None, "module name wire argument*"),
}


def returns_of(wire: Sequence[Any]) -> str:
    """The key in `RETURNS` for a thunk whose result crosses by this wire."""
    kind = wire[0]
    if kind == "codec":
        return returns_of(wire[3])
    if kind in ("int", "enum"):
        return "q" if wire[1 if kind == "int" else 2].islower() else "Q"
    return WIRES[kind][0] or ""


# ---- Arrays ----

# NumPy's name for each type of number, with its kind and its size.
DTYPES = {
    "bool": ("b", 1),
    **{f"int{8 * size}": ("i", size) for size in (1, 2, 4, 8)},
    **{f"uint{8 * size}": ("u", size) for size in (1, 2, 4, 8)},
    **{f"float{8 * size}": ("f", size) for size in (2, 4, 8)},
    **{f"complex{8 * size}": ("c", size) for size in (8, 16)},
    "longdouble": ("f", 16),
    "clongdouble": ("c", 32),
}

# The layouts that C++ may ask for, in the order of `Layout` in arrays.hpp.
ANY_STRIDES = "any"  # it copies the elements
STRIDED = "strided"  # every stride is positive
BY_ROWS = "rows"  # C order, perhaps with gaps along the first axis
BY_COLUMNS = "columns"  # Fortran order, perhaps with gaps along the last
C_ORDER = "C"
FORTRAN_ORDER = "F"
LAYOUTS = (ANY_STRIDES, STRIDED, BY_ROWS, BY_COLUMNS, C_ORDER, FORTRAN_ORDER)

# What C++ does with an array, which decides whether it may get a converted copy.
READS = "reads"
WRITES = "writes"  # never a copy
SHARES = "shares"  # it may write, so what it does to a copy is passed on
UPDATES = "updates"  # it may write, and its last value comes back by another way
ACCESSES = (READS, WRITES, SHARES, UPDATES)

# ---- Effects ----

# An effect is `[kind, source, target]`, and says what outlives a call. A fourth item lists the offsets of pointers in
# the target that the call writes. The effect then lasts only until they are overwritten again.
BORROW = "borrow"  # a reference or a view in the result may point into the source
KEEP = "keep"  # the target keeps the source alive
HOLD = "hold"  # the same, but if the two end together, the source may go first
# A hold by a target that the source shares. C++ hides that ring from the collector, so it ends with Python's own share.
HOLD_BACK = "hold_back"
INHERIT = "inherit"  # the target keeps what the source keeps, as a copy must
MOVE = "move"  # the same, and also what the source views
SWAP = "swap"  # a move in both directions

# A source or a target is a parameter's position, or one of these.
RECEIVER = "receiver"
SCRATCH = "scratch"  # as a source: the C++ values that the thunk converted its arguments into
RESULT = "result"  # as a target: the results that own their objects; as a source: the constructed object
HOLDER = "holder"  # as a target: those results, or else the first object argument, or else the process
PROCESS = "process"  # as a target: nothing lets go of the source
POINTEES = "pointees"  # as the target that holds the receiver: what it keeps and points at, from the listed offsets

# ---- Ranks ----

# How well a value fits a wire. Lower is better, and wires add small amounts to order types of one kind.
EXACT = 0
PROMOTED = 100  # an int for a float, a bool for an int
FOREIGN = 200  # an object that a preset accepts for a class
DUCK = 300  # something that merely has __index__ or __float__
MOVED = 500
IMPLICIT = 1000  # through a converting constructor
LATE = 50_000  # such as an array that has to be converted; its overload loses to any that needs no such thing
BY_TEMPLATE = 70_000  # through a constructor template, which is the last resort
OUT_OF_RANGE = 100_000  # the right type, so the error is OverflowError

# ---- Questions ----

# The key of a class or an enum that is bound on first use starts so. The index has the rest under "deferred".
DEFERRED = "?:"
# An instance's shim has this in place of `cxxmirror_attach`, since the package's symbols come before its own.
ATTACH_INSTANCE = "cxxmirror_attach_instance"

# The kinds of question, with the keys that each has beside `kind`.
QUESTIONS = {
    "class": "name",  # bind the class or the enum of this spelling
    "type": "name of? brackets",
    "deduced type": "name of? arguments? keywords?",
    "variable": "name of? brackets",
    "function": "name brackets? arguments? keywords?",
    "method": "name of brackets? arguments? keywords?",
    "constructor": "of arguments? keywords?",
    "subclass constructor": "of arguments? keywords?",
    "conversion": "of arguments",  # an implicit one, by a constructor
    "operator": "name of arguments?",
    "reflected": "name of arguments",  # the receiver is the right operand
}
# A program goes on when C++ refuses one of these, so the refusal is frozen too.
TENTATIVE = ("conversion", "operator", "reflected")

UNBINDABLE = "it has no Python form: "  # how a refusal starts that is not the compiler's

# An argument is a C++ type, which ends in `&` for an object that is already in C++, or one of these.
TEXT = "str"
UNTYPED = "?"
ANY_TYPE = "*"  # only in the key of an answer that holds whatever this argument is
CALLABLE = "callable"  # then its result and its parameters, as in `callable int(double)`, `callable ?(...)`


def question_key(question: Mapping[str, Any]) -> str:
    return ascii(sorted(question.items()))


def question_text(question: Mapping[str, Any]) -> str:
    """As a message shows it."""
    kind, of = question["kind"], question.get("of", "").removeprefix("const ").rstrip("& ")
    text = "::".join(filter(None, (of, question.get("name"))))
    if "brackets" in question:
        text += f"<{', '.join(each if isinstance(each, str) else each['text'] for each in question['brackets'])}>"
    if kind not in ("class", "type", "variable"):
        arguments, keywords = question.get("arguments", ()), question.get("keywords", ())
        names = [""] * (len(arguments) - len(keywords)) + [f"{name}=" for name in keywords]
        text += f"({', '.join(name + each for name, each in zip(names, arguments, strict=True))})"
    return text.replace("std::basic_string<char>", "std::string")


def installed_version(folder: str) -> str | None:
    """The version that a manifest records for a Python package: its dist-info folder's, which is quick to find."""
    site, name = os.path.split(folder)
    prefix, suffix = f"{name.lower()}-", ".dist-info"
    entries = (entry for entry in os.listdir(site) if entry.lower().startswith(prefix) and entry.endswith(suffix))
    return next((entry[len(prefix) : -len(suffix)] for entry in entries), None)


# ---- The table of a part ----

TYPE_CHECKING = False  # `typing` takes longer to import than a whole package
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any, NotRequired, TypedDict

    class StructTable(TypedDict):
        size: int
        alignment: int
        fields: list[list[Any]]  # name, offset, a `Dtype` or "char" for text, and extents

    Dtype = str | StructTable

    class BulkTable(TypedDict):
        dtype: Dtype
        shape: NotRequired[list[int | None]]  # None is a free length. Without it, any dimensions do.
        rank: int  # of an array that fits as it is
        writes: NotRequired[bool]
        any_sign: NotRequired[bool]  # of bytes
        least: NotRequired[int]  # the number of elements that the declaration asks for

    class ParameterTable(TypedDict):
        name: str
        wire: str  # a key of the part's "wires"
        optional: NotRequired[bool]
        constant: NotRequired[list[Any]]  # holds the default, where the compiler folded it
        default: NotRequired[OverloadTable]  # fetches a default that only C++ knows
        out: NotRequired[bool]  # not passed, but returned after the result
        counts: NotRequired[list[int]]  # the parameter whose elements this one counts, and their size

    class OverloadTable(TypedDict):
        """The slots of a thunk are the scratch, the receiver and the arguments, in that order."""

        signature: NotRequired[str]
        # The function of the module that runs it. It is absent where the public function is that body.
        body: NotRequired[str]
        this: NotRequired[str]
        parameters: NotRequired[list[ParameterTable]]
        result: str
        returns: str
        # By number of arguments. A shorter one leaves the rest to C++'s defaults, and a deleted overload has none.
        thunks: dict[str, str]
        effects: NotRequired[list[list[Any]]]
        # A container that it changes, which is what its effects on the receiver concern: its offset in the receiver, a
        # thunk that lists the pointers in it, one of the same slots that lists those in the arguments or None, and
        # whether it only adds elements.
        contents: NotRequired[list[Any]]
        exact: NotRequired[bool]  # takes no argument through a converting constructor
        implicit: NotRequired[bool]  # is a converting constructor
        template: NotRequired[bool]
        variadic: NotRequired[bool]  # its last parameter also gathers trailing arguments
        after_list: NotRequired[int]  # or else a run of integers is gathered, for the parameter that so many follow
        late: NotRequired[bool]  # it loses to any overload that is not
        scratch: NotRequired[bool]
        lends: NotRequired[bool]  # what its callbacks are given lasts as long as its receiver and arguments
        detached: NotRequired[bool]  # its result does not point into its receiver
        element: NotRequired[bool]  # its result is an element of a container, an optional, a variant or a unique_ptr
        witness: NotRequired[str]  # the thunk that says whether that element is still there
        unowned: NotRequired[bool]  # constructs an object that is never destroyed
        factory: NotRequired[bool]  # constructs through a function, and its object is held as that result would be
        virtual: NotRequired[str]  # the name under which a Python subclass overrides it
        protected: NotRequired[bool]

    class QuestionTable(TypedDict):
        kind: str
        name: NotRequired[str]  # qualified, unless it is a member's
        of: NotRequired[str]  # the class, as an argument if there is a receiver
        brackets: NotRequired[list[str | dict[str, str]]]  # spellings at global scope, or {"text": ...}
        arguments: NotRequired[list[str]]
        keywords: NotRequired[list[str]]  # the names of the last arguments

    class AnswerTable(TypedDict, total=False):
        refusal: str
        type: str  # a spelling
        has_class: bool  # as opposed to a Python value
        key: str  # of that type's class or enum, or of a variable
        call: list[str]  # a part, and a call in its table
        plain: bool  # C++ chooses an overload that is no template
        undeduced: list[int]  # the answer is under a question that has ANY_TYPE for these arguments
        unit: str  # in the cache: the unit that has the key or the call
        question: QuestionTable  # in the cache: what the program asked

    class TemplateTable(TypedDict):
        """What makes a call open: with it, C++ is asked about arguments that no overload takes."""

        kind: str  # of the question; or `item` for `x[i] = v`, or empty if there is only `converts`
        name: NotRequired[str]
        of: NotRequired[str]
        counts: NotRequired[list[list[int]]]  # the least and the most arguments of each template, where -1 is any
        converts: NotRequired[bool]  # an operand may be made by a constructor template
        first: NotRequired[bool]  # C++ is also asked before an overload takes the call by a conversion

    class CallTable(TypedDict):
        template: NotRequired[TemplateTable]
        name: str  # for a constructor, the key of its class
        role: str  # function, method, operator or constructor
        overloads: list[OverloadTable]
        subclass_overloads: NotRequired[list[OverloadTable]]  # the constructors of a Python subclass

    class PartTable(TypedDict):
        """A class names its constructor's call under "constructor", and the wires of its virtual methods."""

        fingerprint: str
        definitions: dict[str, str]
        enums: NotRequired[dict[str, str]]  # the C++ name of each
        masks: NotRequired[dict[str, int]]  # the bits of each scoped enum that is unsigned
        operators: NotRequired[dict[str, dict[str, str]]]  # of each enum: the key of the function for each dunder
        classes: dict[str, dict[str, Any]]
        wires: dict[str, list[Any]]
        calls: dict[str, CallTable]
