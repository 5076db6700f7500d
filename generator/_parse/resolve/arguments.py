"""The C++ types that a Python argument may stand for, in the order in which they are tried."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

from cxxmirror import _abi
from generator._parse.ask.probes import ANYTHING, value_of
from generator._parse.clang.text import split_brackets, split_list
from generator._parse.resolve import callables

_MOST_VARIANTS = 64
_STRING = "std::basic_string<char>"
_CHANGEABLE = ("std::vector<", "std::map<", "std::set<")
_INT = re.compile(r"(?<!unsigned )\bint\b")


class Role(Enum):
    VALUE = auto()
    OBJECT = auto()  # one that is already in C++
    HANDLE = auto()  # a pointer to such an object. It never mends a body, which would then work on the address.
    ITERATOR = auto()  # a pointer to a vector's first element. It mends only a body that uses it as an iterator.
    CALLABLE = auto()  # one whose signature is still to be found
    UNTYPED = auto()  # it converts to any type, and none is deduced from it


@dataclass(frozen=True)
class Form:
    """`type` is None for `{}`. With a `wrapping`, that is what is passed, with the argument in place of `$`."""

    type: str | None
    role: Role = Role.VALUE
    wrapping: str = ""

    @property
    def expression(self) -> str:
        return "{}" if self.type is None else (self.wrapping or "$").replace("$", value_of(self.type))


ANY = Form(ANYTHING, Role.UNTYPED)
BRACES = Form(None, Role.UNTYPED)
Variant = tuple[Form, ...]
# A class that checks text while compiling may also take it as the one field of a struct, which defers the check.
_TEXT_AT_RUN_TIME = Form(f"const {_STRING}&", wrapping="{{$}}")


def with_text_at_run_time(forms: Variant) -> Iterator[Variant]:
    for position, form in enumerate(forms):
        if form.type in (_STRING, "const char*"):
            yield (*forms[:position], _TEXT_AT_RUN_TIME, *forms[position + 1 :])


def with_temporaries(forms: Variant) -> Variant:
    """Each object as an rvalue. It is const, so that nothing is moved from it."""

    def temporary(form: Form) -> Form:
        held = f"const {str(form.type).removeprefix('const ')}"
        return Form(held, wrapping=f"static_cast<{held}&>($)")

    return tuple(temporary(each) if each.role is Role.OBJECT else each for each in forms)


def is_changeable(form: Form) -> bool:
    """Whether it is a Python container that C++ gets as a temporary."""
    return form.role is Role.VALUE and str(form.type).startswith(_CHANGEABLE) and str(form.type).endswith(">")


def forms_of(argument: str, position: int) -> list[Form]:
    if argument == _abi.UNTYPED:
        return [ANY, BRACES]
    if argument == _abi.TEXT:
        return [Form(_STRING), Form("const char*"), ANY]
    if argument.startswith(f"{_abi.CALLABLE} "):
        return [*_callable_forms(argument.removeprefix(f"{_abi.CALLABLE} "), position), ANY, BRACES]
    if argument.endswith("&"):
        held = argument.removesuffix("&")
        handles = (f"{held}*", f"std::shared_ptr<{held}>", f"std::unique_ptr<{held}>")
        return [Form(argument, Role.OBJECT), *(Form(each, Role.HANDLE) for each in handles)]
    if argument.endswith("*") and not argument.startswith(("const ", "void")):  # a typed pointer
        return [Form(argument), Form(f"{argument.removesuffix('*').strip()}&"), ANY]
    if not is_changeable(Form(argument)):
        return [Form(argument), ANY]
    template, elements = split_brackets(argument, "<")
    pointers = [Form(f"{elements}*", Role.ITERATOR)] if template == "std::vector" else []
    return [Form(argument), Form(f"{argument}&"), *pointers, ANY]


def _callable_forms(signature: str, position: int) -> list[Form]:
    """A class that an annotation names is lent as it is, or else as const."""
    result, listed = split_brackets(signature, "(")
    if listed == "..." or result == _abi.UNTYPED:
        return [Form(callables.stand_in(position, None if result == _abi.UNTYPED else result), Role.CALLABLE)]
    read_only = ", ".join(f"const {each}" if each.endswith("&") else each for each in split_list(listed or ""))
    return [Form(f"std::function<{result}({each})>") for each in dict.fromkeys((listed, read_only))]


def variants(arguments: Sequence[str]) -> list[Variant]:
    """Those that depart least from each argument's first form come first. Integers widen all together."""
    spellings = [list(arguments)]
    if any(re.search(r"\blong\b", each) for each in arguments):
        is_value = [not each.endswith("&") and not each.startswith(_abi.CALLABLE) for each in arguments]
        spellings.append([_INT.sub("long", each) if ok else each for each, ok in zip(arguments, is_value, strict=True)])
    choices = [[forms_of(each, position) for position, each in enumerate(one)] for one in spellings]
    furthest = sum(len(each) - 1 for each in choices[0])
    found = (each for steps in range(furthest + 1) for one in choices for each in _departing(one, steps))
    # Where many arguments are alike, as in a pack of texts, they all need the same form.
    alike = (tuple(forms[min(step, len(forms) - 2)] for forms in choices[0]) for step in (1, 2))
    return list(dict.fromkeys((*islice(found, _MOST_VARIANTS), *alike)))


def _departing(choices: Sequence[Sequence[Form]], steps: int) -> Iterator[Variant]:
    if not choices:
        yield from [()] * (steps == 0)
    elif steps <= sum(len(each) - 1 for each in choices):
        for step, form in enumerate(choices[0][: steps + 1]):
            yield from ((form, *rest) for rest in _departing(choices[1:], steps - step))
