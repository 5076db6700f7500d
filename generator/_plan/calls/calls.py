"""Something to call: a declared function, or one that the plan writes, with the C++ that invokes it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from generator._model.declarations import Function, FunctionKind, Parameter, Place
from generator._model.types import Type
from generator._plan.context.rulebook import NO_SETTINGS, Settings
from generator._plan.convert.base import OUT, Conversion, Direction
from generator._plan.ir.data import NO_FLAGS, Flags
from generator._plan.ir.omissions import Guess
from generator._plan.names.spelling import as_value, qualified

NOWHERE = Place("", 0)  # of the calls that the plan writes for a container
Expression = Callable[[Sequence[str]], str]


@dataclass(frozen=True, kw_only=True)
class Change:
    """The options of a thunk's `change_`, and the type of the elements that it may move out, if any."""

    options: str
    moved: str | None

    @property
    def statement(self) -> str:
        moves = f"std::is_move_constructible_v<{self.moved}>" if self.moved else "false"
        return f"cxm::Changer<{moves}> change_({self.options});"


@dataclass(frozen=True, kw_only=True)
class Call:
    """`expression` gets the arguments, and finds the receiver as `self`.

    `receiver` is `const`, `mutable` or `rvalue`. `owner` is the class that it is called on or constructs.
    """

    function: Function
    expression: Expression
    owner: Type | None = None
    receiver: str | None = None
    settings: Settings = NO_SETTINGS
    class_settings: Settings = NO_SETTINGS
    # The deleted overloads of the same name.
    siblings: tuple[Function, ...] = ()
    signature: str | None = None
    result_way: Direction = OUT
    result: Conversion | None = None
    # Read-only receivers are accepted, although the expression needs a mutable `self`.
    unchecked_const: bool = False
    stores: bool = False
    # Where the pointers that it overwrites are in the receiver.
    offsets: tuple[int, ...] = ()
    # The container that it changes, with its offset in the receiver.
    changed: tuple[Type, int] | None = None
    bits: int | None = None
    # The shape in which the only argument crosses, although its type has a class.
    shape: str | None = None
    # Statements that come before the call.
    checks: tuple[str, ...] = ()
    change: Change | None = None
    # The address of what the last argument is assigned to, in terms of `self` and the other arguments.
    assigned: str | None = None
    subclass_expression: Expression | None = None
    # False for a constructor that only a Python subclass may use.
    direct: bool = True
    flags: Flags = NO_FLAGS
    includes: tuple[str, ...] = ()
    guesses: tuple[Guess, ...] = ()


def written(
    name: str, result: Type, *parameters: tuple[str, Type], place: Place, const: bool = False, may_block: bool = False
) -> Function:
    """A function that no header declares."""
    return Function(
        name=name,
        place=place,
        kind=FunctionKind.METHOD,
        parameters=tuple(Parameter(name=each, type=type, written=qualified(type)) for each, type in parameters),
        result=result,
        const=const,
        may_block=may_block,
    )


def doing_more(function: Function, may_block: bool) -> Function:
    """For a thunk that runs further code beside the function. If that may block, no argument can rule it out."""
    return replace(function, may_block=True, brief=False, dispatches=(), blocks_only_in=()) if may_block else function


def shortened(function: Function, count: int) -> Function:
    """With its first parameters only. The defaults of the others are code that runs beside it."""
    flows = function.flows and tuple(each for each in function.flows if max(each.source, each.target) < count)
    return doing_more(replace(function, parameters=function.parameters[:count], flows=flows), True)


def giving_value(call: Call) -> Call:
    """Python's protocols give a number itself where C++ gives a reference to it."""
    value = as_value(call.function.result)
    if value is call.function.result:
        return call
    return replace(call, function=replace(call.function, result=value), settings=call.settings.checks_only())


def formatted(template: str) -> Expression:
    """An expression in which `$0`, `$1` and so on stand for the arguments."""

    def expression(arguments: Sequence[str]) -> str:
        text = template
        for position, argument in reversed(list(enumerate(arguments))):
            text = text.replace(f"${position}", argument)
        return text

    return expression


def invocation(callee: str) -> Expression:
    return lambda arguments: f"{callee}({', '.join(arguments)})"


def template_arguments(function: Function) -> str:
    """`operator<` needs a space before them."""
    return (
        f" {function.template_arguments}"
        if function.name.endswith("<") and function.template_arguments
        else function.template_arguments
    )


def cpp_name(function: Function) -> str:
    return f"{function.suffix.member if function.suffix else function.name}{template_arguments(function)}"


def call_of(function: Function, callee: str) -> Expression:
    plain, suffix = invocation(callee), function.suffix
    return plain if suffix is None else lambda arguments: suffix.text.replace("{}", plain(arguments), 1)


def free_expression(function: Function) -> Expression:
    """The brackets keep a macro of the same name away. A hidden friend must go without, to be found at all."""
    name = cpp_name(function)
    is_friend = function.kind is FunctionKind.FRIEND
    return call_of(function, name if is_friend else f"(::{'::'.join((*function.namespace, name))})")


def receiver_mode(function: Function) -> str:
    return "const" if function.const else "rvalue" if function.ref_qualifier == "&&" else "mutable"
